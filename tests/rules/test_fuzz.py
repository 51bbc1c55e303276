"""Any stream of events, however garbled, leaves the referee standing."""

import random
from collections.abc import Iterator

import pytest

from referee import events
from referee.rules import NOTICES, CallKind, Input, InputKind, Score, begin, in_words, rule_set, step
from referee.rules.rule_sets import RULE_SETS
from referee.table.blindness import Blindness
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import BALL, Layout, Outline, Position, Team
from tests.rules.notation import NAMES, piece
from tests.rules.pitches import football_pitch, rugby_pitch

FIGURES = [piece(name) for name in ("h1", "h2", "h3", "hk", "a1", "a2", "a3", "ak")]


class Garbler:
    """Flicks that are mostly plausible, with events lost, swapped and misnumbered."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.t = 0.0

    def measured(self) -> Measured:
        return Measured(self.dice.choice([0.0, self.dice.gauss(3, 6)]), self.dice.choice([0.0, 1.0]))

    def position(self) -> Position:
        x = self.dice.choice([0, 520, -520, self.dice.uniform(-650, 650)])
        y = self.dice.choice([0, 30, self.dice.uniform(-440, 440)])
        return Position(Point(x, y), Outline(22, self.dice.choice([14, 22])), self.dice.choice([0.0, 1.0]))

    def layout(self) -> Layout:
        return {each: self.position() for each in (BALL, *FIGURES) if self.dice.random() < 0.9}

    def now(self) -> float:
        self.t += self.dice.uniform(-0.05, 0.4)
        return self.t

    def flick(self, number: int) -> Iterator[events.Event | Input]:
        dice, flicked = self.dice, self.dice.choice([BALL, *FIGURES])
        side, ball = dice.choice(list(Side)), self.position()
        yield events.Struck(self.now(), number, flicked, self.layout())
        for _ in range(dice.choice([0, 1, 1, 1, 2, 3])):
            mover, other = dice.choice([(flicked, BALL), (flicked, BALL), dice.sample([BALL, *FIGURES], 2)])
            doubts = (0.02, dice.random() < 0.2, dice.random() < 0.9)
            yield events.Touch(
                self.now(), number, mover, other, ball.at, self.layout(), self.measured(), *doubts
            )
        if dice.random() < 0.3:
            yield events.AtPosts(self.now(), number, side, ball.at, self.measured(), self.measured())
        if dice.random() < 0.2:
            axis = dice.choice(list(Axis))
            yield events.Crossing(self.now(), number, axis, side, ball, self.measured(), self.measured())
        nearest = dice.choice([None, self.measured()])
        yield events.Settled(self.now(), number, self.layout(), nearest, dice.random() < 0.9)
        if dice.random() < 0.2:
            yield events.Placed(self.now(), flicked, self.layout())
        if dice.random() < 0.15:
            yield Input(self.now(), InputKind.PASSING, dice.choice(list(Team)))
        if dice.random() < 0.03:
            yield events.ViewLost(self.now(), dice.choice(list(Blindness)))
            yield events.ViewBack(self.now(), self.layout(), dice.random() < 0.5)
        yield events.Tick(self.now())

    def stream(self, flicks: int) -> list[events.Event | Input]:
        numbers = (number - (self.dice.random() < 0.02) for number in range(flicks))
        whole = [event for number in numbers for event in self.flick(number) if self.dice.random() < 0.97]
        places = [place + self.dice.choice([0, 0, 0, 0, 3.5]) for place in range(len(whole))]
        return [whole[place] for place in sorted(range(len(whole)), key=places.__getitem__)]


@pytest.mark.parametrize("name", RULE_SETS)
@pytest.mark.parametrize("seed", range(3))
def test_garbled_events_give_well_formed_calls_and_a_score_that_adds_up(name, seed):
    rules = rule_set(name)
    state = begin(rules, football_pitch() if rules.game == "football" else rugby_pitch())
    score, kinds = Score(), set()
    for happening in Garbler(seed).stream(400):
        scored, (state, calls) = state.ledger.scored, step(state, happening)
        if scored and state.score[scored[0]] < score[scored[0]]:
            assert any(not call.sure for call in calls), "a score is taken away only with a question"
            score = score.plus(scored[0], -scored[1])
        for call in calls:
            kinds.add(call.kind)
            assert ("?" in in_words(call, NAMES)) is not call.sure
            if call.kind not in NOTICES:
                assert call.rule
                assert call.team
                score = score.plus(call.team, rules.points.get(call.kind, 0))
            if call.kind in (CallKind.THROW_IN, CallKind.LINE_OUT, CallKind.FREE_KICK, CallKind.SCRUM):
                assert call.at
    assert state.score == score
    assert len(state.flicks) <= 8
    assert len(kinds) >= 7, "the stream should reach most kinds of call"

"""Seeded matches with disobedient players, lost events and random overrules.

MATCHES=1000 in the environment runs that many, in place of a quick few.
"""

import os

import pytest

from referee.events import ViewBack
from referee.match.umpire import Umpire
from referee.rules import CallKind, Input, Reason, Score, in_words
from referee.rules.engine import periods
from referee.rules.engine.phases import Carrying, Holding, Loose, OpenPlay, awaits
from referee.rules.engine.shoot_out import SHOTS, is_shoot_out, taken
from referee.table.pieces import Team
from tests.rules.line_ups import kick_off
from tests.rules.notation import NAMES
from tests.rules.players import Players

SEEDS = range(int(os.environ.get("MATCHES", 25)))
UNRULY_TURNS = 70
TURNS_TO_FINISH = 600
"""Many times what two halves, extra time and a shoot-out take."""


def added_up(players: Players) -> Score | None:
    """The score by the calls that stand, unless the players have set it or taken points away."""
    calls = [decision.call for decision in players.umpire.log.standing]
    if any(
        isinstance(said, Input) and said.kind in ("score", "appeal", "retake", "red_card")
        for said, _ in players.heard
    ):
        return None
    if any(decision.swing != Score() for decision in players.umpire.log.standing):
        assert any(call.reason in (Reason.NO_GOAL, Reason.NOT_GROUNDED) or call.amends for call in calls)
        return None
    return Score(*(sum(call.points or 0 for call in calls if call.team is team) for team in Team))


def check(players: Players) -> None:
    state = players.state
    assert min(state.score.home, state.score.away) >= 0
    assert added_up(players) in (None, state.score)
    assert abs(max(taken(state.shots, Team.HOME), SHOTS) - max(taken(state.shots, Team.AWAY), SHOTS)) <= 1
    assert players.prompt


def check_the_calls(players: Players) -> None:
    for decision in players.decisions:
        assert ("?" in in_words(decision.call, NAMES, players.state.rules.terms)) is not decision.call.sure
    conversion_due = None
    for call in (decision.call for decision in players.umpire.log.standing):
        assert call.points is None or call.points >= players.state.rules.points[call.kind]
        if call.kind is CallKind.CONVERSION and call.reason is Reason.BETWEEN_THE_POSTS:
            assert call.team is conversion_due, "a conversion needs its own try"
            conversion_due = None
        elif call.kind is CallKind.TRY:
            conversion_due = call.team


@pytest.mark.parametrize("seed", SEEDS)
def test_an_unruly_match_keeps_a_possible_score_and_can_always_be_finished(seed):
    players = Players(seed)
    for _ in range(UNRULY_TURNS):
        players.take_a_turn()
        check(players)

    players.behave()
    for _ in range(TURNS_TO_FINISH):
        if periods.is_over(players.state):
            break
        if not players.state.clock.timed and periods.is_in_a_period(players.state):
            players.say("end_period")
        else:
            players.take_a_turn()
    assert players.prompt.startswith(("Full time", "Paused"))
    check(players)
    check_the_calls(players)

    replay = Umpire(players.opening_state)
    assert [made for happening, t in players.heard for made in replay.take(happening, t)] == players.decisions


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_has_gone_before_two_flicks_bring_the_referee_back_in_step(seed):
    players = Players(seed)
    for _ in range(players.dice.randrange(UNRULY_TURNS)):
        players.take_a_turn()
    players.behave()
    players.say("resume").send(ViewBack(players.t, players.layout, ball_moved=False))
    if periods.is_over(players.state) or players.state.shots or is_shoot_out(players.state.phase):
        # There is no open play to come back to.
        players = Players(seed, 0, 0, 0)
    team = players.dice.choice(list(Team))
    players.say("clock", clock_s=1)
    if awaits(players.state.phase, CallKind.KICK_OFF) or getattr(players.state.phase, "strays", None):
        # Two flicks at a dead ball may only be a chance tried again.
        kick_off(players, team)
    for _ in range(2):
        players.play_cleanly(team)

    assert isinstance(players.state.phase, OpenPlay | Holding | Loose | Carrying)
    assert players.state.phase.team is team
    players.forget().play_cleanly(team)
    assert [call for call in players.calls if not call.endswith(f"R7 possession {team}")] == []

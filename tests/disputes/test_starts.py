"""Where a dispute's clip starts, and how play is said to stand there."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from referee.disputes.opening import opening_of, state_of
from referee.disputes.schema import PlayersVerdict, StateOfPlay, Told
from referee.disputes.scoring import Mark, finding, is_the_referees, mark
from referee.disputes.stretch import Stretch
from referee.rules import CallKind, Input, InputKind, Score
from referee.table.pieces import BALL, Team
from tests.disputes.findings import briefly
from tests.rules.notation import football, rugby
from tests.rules.players import Players


def stretch_of(played, call=None):
    log = played.umpire.log
    history = SimpleNamespace(steps=log.steps, entries=())
    return Stretch.of_call(history, call or log.standing[-1].call)


def from_the_best_start(stretch):
    """By way of JSON, and with nothing that came before."""
    start, state = stretch.starts(0.0)[0], stretch.steps[0].before
    opening = StateOfPlay.model_validate_json(start.opening.model_dump_json(exclude_defaults=True))
    events = [step.happening for step in stretch.steps if not isinstance(step.happening, Input)]
    inputs = [Told.of(said, t=said.t).as_input(said.t) for said in start.inputs]
    since = sorted((each for each in (*events, *inputs) if each.t > start.t), key=lambda each: each.t)
    return start, finding(state_of(opening, state.rules, state.pitch, start.t), since, stretch.incident)


def test_the_clip_goes_back_as_far_as_a_figures_touches_are_counted_and_no_further():
    played = football().flick("h7", "ball", ball=(10, 0)).flick("h7", "ball", ball=(20, 0))
    before_t = played.t
    for x in (30, 40, 50, 60):
        played.flick("h9", "ball", ball=(x, 0))
    start, found = from_the_best_start(stretch_of(played))
    assert played.last.reason == "flick_limit"
    assert briefly(found) == [f"{played.last.kind} away"]
    assert before_t <= start.t < before_t + 2


def test_a_pass_that_was_declared_long_before_is_still_a_pass():
    played = rugby().say("passing", "home").tick(20).flick("h9", "ball", ball=(90, 40))
    start, found = from_the_best_start(stretch_of(played))
    assert start.t > 20
    assert (briefly(found), found.calls[0].reason) == (["scrum away"], "forward_pass")


def test_an_earlier_overrule_is_part_of_how_play_stands():
    played = football().flick("h9", "ball", ball=(0, 420)).say("other_team")
    played.place(ball=(0, 390), h9=(0, 410)).flick("h9", "ball", ball=(0, 300)).flick("h7", nearest_mm=30)
    _, found = from_the_best_start(stretch_of(played))
    assert briefly(found) == ["possession away"]


def test_what_the_players_gave_is_not_taken_for_the_referees_call():
    played = football().flick("h9", "ball", ball=(50, 0))
    t = played.t
    played.say("award", "away", award="free_kick").tick(3)
    stretch = Stretch.at(SimpleNamespace(steps=played.umpire.log.steps, entries=()), t)
    start, found = from_the_best_start(stretch)
    assert start.inputs == ()
    assert mark(found, PlayersVerdict(call="free_kick", team="away")) is Mark.WRONG


def test_what_follows_from_a_call_not_being_made_is_not_held_against_the_referee():
    played = football().flick("h9", "a4", "ball", ball=(0, 420))
    stretch = stretch_of(played)
    assert briefly(stretch.found) == ["free_kick away"]
    start = stretch.steps[0].before
    no_foul = [step.happening for step in stretch.steps if getattr(step.happening, "other", BALL) == BALL]
    mended = finding(start, no_foul, stretch.incident)
    assert [each.call for each in mended.undisputed] == [CallKind.THROW_IN]
    assert (
        mark(mended, PlayersVerdict(call="nothing"))
        is mark(mended, PlayersVerdict(call="throw_in"))
        is Mark.RIGHT
    )


@pytest.mark.parametrize("seed", range(5))
def test_every_ruling_of_a_simulated_match_is_made_again_from_its_start(seed):
    players = Players(seed, disobedience=0, loss=0, meddling=0)
    for _ in range(16):
        players.take_a_turn()
    calls = [each.call for each in players.umpire.log.standing if is_the_referees(each.call)]
    assert len(calls) > 2
    for call in calls:
        _, found = from_the_best_start(stretch_of(players, call))
        assert [(each.call, each.team, each.sure) for each in found.calls] == [
            (call.kind, call.team, call.sure)
        ]


def test_an_opening_keeps_all_that_names_no_figure():
    state = rugby(rules="rugby-league").say("attacks_right", "away").state
    ledger = replace(state.ledger, tackles=4, moves=(Team.AWAY,), flagged=Team.HOME, onside_flicks=2)
    state = replace(
        state,
        score=Score(0, 6),
        ledger=ledger,
        clock=state.clock.stopped(9.0),
        ruled_against=Team.AWAY,
        layout={},
    )
    assert state_of(opening_of(state, 9.0), state.rules, state.pitch, 9.0) == state


def test_a_word_that_was_overheard_is_still_so_in_a_dispute():
    said = Input(1.0, InputKind.PASSING, Team.HOME, overheard=True)
    assert Told.model_validate_json(Told.of(said, t=said.t).model_dump_json()).as_input(said.t) == said

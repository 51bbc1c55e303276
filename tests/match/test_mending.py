"""One action is one entry, an overrule acts on the call on show, and a match can be finished and mended."""

import pytest

from referee.errors import InputError
from referee.events import ViewBack, ViewLost
from referee.match.corrections import correction
from referee.match.event_log import MOST_OVERRULES
from referee.output.exports import text
from referee.output.exports.screen import Titling
from referee.rules import CallKind, Input, InputKind, Score
from referee.rules.engine.periods import is_over
from referee.table import Blindness, Team
from tests.output.recorded import counts, football, history_of, rugby
from tests.rules.line_ups import goal, kick_off


def under_way():
    return kick_off(football("kick_off:home"), "home")


def finished():
    return under_way().say("end_match")


def on_show(match):
    shown = match.umpire.log.on_show
    return shown and match.umpire.writer.worded(shown).words


def whistles(match):
    return [(each.words, each.stands) for each in history_of(match).calls if each.call.kind == "full_time"]


def test_undo_after_an_overrule_in_a_pause_gives_the_goal_back():
    match = goal(football("play:away"), "away").say("pause").say("other_team")
    assert (match.state.score, match.say("undo").state.score) == (Score(1, 0), Score(0, 1))


def test_both_scores_are_set_and_undone_as_one():
    match = goal(football("play:away"), "away").say("both_scores", score=(3, 2))
    assert (match.state.score, match.say("undo").state.score) == (Score(3, 2), Score(0, 1))


def test_a_new_result_has_one_final_whistle_and_none_for_a_score_that_never_was():
    match = finished().say("both_scores", score=(1, 2))
    assert whistles(match) == [("Full time; a draw.", False), ("Full time; won by blue.", True)]
    assert [words for words, stands in whistles(match.say("undo")) if stands] == ["Full time; a draw."]


@pytest.mark.parametrize("kind", ["other_team", "play_on"])
@pytest.mark.parametrize(
    "notice",
    [
        lambda match: match.say("clock", clock_s=60),
        lambda match: match.send(ViewLost(match.wait(1), Blindness.DARK)).send(
            ViewBack(match.wait(1), match.layout, False)
        ),
        lambda match: match.say("end_match"),
    ],
    ids=["corrected", "can see again", "a whistle"],
)
def test_an_overrule_does_not_reach_past_a_notice_to_an_earlier_goal(notice, kind):
    match = notice(goal(under_way(), "home")).say(kind)
    assert (match.words, match.state.score) == ("There is no call to change.", Score(1, 0))


def test_an_input_that_was_refused_does_not_come_into_force_after_an_undo():
    match = under_way().say("end_period").say("end_period").say("undo")
    assert match.phase == "OpenPlay home"


@pytest.mark.parametrize("which", [0, -1], ids=["the first call", "the one in its place"])
def test_an_overruled_call_is_restored_by_either_number(which):
    match = kick_off(goal(under_way(), "home").say("other_team").say("play_on"), "away")
    numbers = [each.number for each in history_of(match).calls if each.call.ruling_id.kind == "goal"]
    assert match.say("restore", call=numbers[which]).state.score == Score(1, 0)
    assert match.say("undo").state.score == Score(0, 0)


def test_the_call_on_show_does_not_go_stale():
    match = goal(under_way(), "home")
    scored = on_show(match)
    assert on_show(match.say("pause").say("resume").say("toss")) == scored
    assert on_show(match.say("end_period")) == "Half time. Blue to kick off next."
    assert on_show(match.say("resume")) is None


@pytest.mark.parametrize("stage", [[], ["pause"], ["end_period"], ["extra_time"]])
def test_a_match_can_be_ended_at_any_moment_and_that_undone(stage):
    match = under_way()
    for kind in stage:
        match.say(kind)
    before = match.state
    assert (match.say("end_match").words, history_of(match).scoresheet.is_over) == (
        "Full time; a draw.",
        True,
    )
    assert is_over(kick_off(match, "away").state)
    assert not is_over(match.say("undo").state)
    assert match.state.score == before.score


@pytest.mark.parametrize(
    ("game", "kind", "row", "points"), [(football, "goal", "goals", 1), (rugby, "try", "tries", 5)]
)
def test_a_missed_score_counts_at_its_own_time_and_leaves_play_alone(game, kind, row, points):
    match = game().tick(10).tick(30).tick(30)
    phase = match.phase
    history = history_of(match.say("missed_score", "away", award=kind, when_s=20.0))
    assert (match.phase, history.score, counts(match)[row]) == (phase, Score(0, points), (0, 1))
    assert "00:00:20,000 --> " in text.subtitles_srt(history).decode()
    assert [Titling(history, history.names).at(t).score.away for t in (19, 21)] == [0, points]
    [added] = history.calls
    assert match.say("other_team", call=added.number).state.score == Score(points, 0)


def test_disallowing_a_goal_after_the_score_was_set_lowers_it():
    match = kick_off(goal(under_way(), "home"), "away").say("both_scores", score=(3, 2))
    [scored] = (each for each in history_of(match).calls if each.call.kind == "goal")
    assert match.say("play_on", call=scored.number).state.score == history_of(match).score == Score(2, 2)


@pytest.mark.parametrize(
    ("said", "complaint"),
    [
        (Input(0, InputKind.END_MATCH), "over already"),
        (Input(0, InputKind.MISSED_SCORE, Team.HOME, award=CallKind.TRY, when_s=1.0), "a kind: goal"),
        (Input(0, InputKind.MISSED_SCORE, Team.HOME, award=CallKind.GOAL, when_s=999.0), "from 0 to"),
        (Input(0, InputKind.MISSED_SCORE, Team.HOME, award=CallKind.GOAL, when_s=0.5), "added at that time"),
        (Input(0, InputKind.RESTORE, call=1), "cannot be restored"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(said, complaint):
    match = finished().say("missed_score", "away", award="goal", when_s=0.5)
    with pytest.raises(InputError, match=complaint):
        correction(history_of(match), said)


def test_one_call_cannot_be_overruled_for_ever():
    match = goal(football(), "home")
    for _ in range(1000):
        match.say("other_team")
    history = history_of(match)
    assert sum(each.call.kind == "goal" for each in history.calls) == 1 + MOST_OVERRULES
    assert match.words == "That does not apply now."
    with pytest.raises(InputError, match="changed too often"):
        correction(history, Input(0, InputKind.PLAY_ON, call=history.scoresheet.standing[0].number))


def test_a_goal_that_a_goal_kick_took_away_is_not_counted_or_listed_among_the_scores():
    match = (
        goal(under_way(), "home").place(ball=(540, 120), a4=(570, 120)).flick("a4", "ball", ball=(400, 100))
    )
    assert [each.call.kind for each in history_of(match).counted] == ["under_way", "goal_kick"]
    assert [each.call.kind for each in history_of(match.say("no")).counted][:2] == ["under_way", "goal"]

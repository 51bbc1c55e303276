"""A stored match as it finally stands, and judged again under other rules."""

import pytest

from referee.events import ViewBack, ViewLost
from referee.match.history import History, Unseen
from referee.rules import NOTICES, Choices, Level, Reopened, Score
from referee.store.transcript import Transcript
from referee.table.blindness import Blindness
from tests.match.script import FOOTBALL, new_transcript, new_umpire, play, rejudged, stream
from tests.rules.notation import brief, football

STRICT_OFFSIDE = Choices("football", ("strict-offside",))


def recorded(choices=FOOTBALL, **spots):
    """A match in the rules' notation, played on a stored table from the kick-off."""
    match, transcript = football(**spots), new_transcript(choices)
    match.umpire = new_umpire(transcript)
    return match.say("has_ball", "home")


def history_of(transcript) -> History:
    return transcript.history()


def rulings(history):
    return [(brief(each.call), each.stands) for each in history.calls if each.call.kind not in NOTICES]


def shot_with_a_figure_offside(choices):
    match = recorded(choices, ball=(350, 0), h9=(320, 0), h7=(500, 100), a4=(400, 200), ak=(590, 0))
    return match.flick("h9", "ball", ball=(630, 20))


def test_an_overruled_call_is_listed_just_before_the_one_in_its_place():
    match = recorded().flick("h9", "ball", ball=(0, 430))
    number = match.umpire.log.standing[-1].number
    history = history_of(match.tick(30).say("other_team", call=number).umpire.writer)
    first, second = history.calls[-2:]
    assert rulings(history)[-2:] == [("F24 throw_in away", False), ("F24 throw_in home", True)]
    assert (first.number, first.replaced_by, first.corrections) == (number, second.number, ())
    assert second.corrections == ("yes", "other_team", "play_on")


def test_a_question_is_open_until_it_is_answered():
    match = recorded().flick("h9", "ball", ball=(0, 410.2))
    asked = history_of(match.umpire.writer).calls[-1]
    answered = history_of(match.say("no").umpire.writer).calls[-1]
    assert (asked.is_open, answered.is_open) == (True, False)
    assert asked.corrections[:2] == answered.corrections[:2] == ("yes", "no")


def test_each_call_has_the_score_as_it_now_stands_after_it():
    match = shot_with_a_figure_offside(STRICT_OFFSIDE).say("play_on")
    scores = [each.after.score for each in history_of(match.umpire.writer).calls if each.stands]
    assert scores[-2:] == [Score(0, 0), Score(1, 0)]


def test_an_unseen_stretch_ends_with_the_view_the_recording_or_the_match():
    match = recorded()
    for happening in (
        ViewLost(1.0, Blindness.DARK),
        ViewLost(2.0, Blindness.COVERED),
        ViewBack(3.0, match.layout, False),
        ViewLost(4.0, Blindness.COVERED),
        Reopened(5.0),
        ViewLost(6.0, Blindness.CAMERA_MOVED),
    ):
        match.t = happening.t
        match.send(happening)
    assert history_of(match.tick(3).umpire.writer).unseen == (
        Unseen(1.0, 3.0, Blindness.DARK),
        Unseen(4.0, 5.0, Blindness.COVERED),
        Unseen(6.0, 9.0, Blindness.CAMERA_MOVED),
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_steps_and_the_same_rules_both_give_the_match_again(seed):
    transcript = new_transcript()
    play(new_umpire(transcript), stream(seed, a_side=4), 400)
    history = history_of(transcript)
    *_, last = history.steps()
    again, left_out = rejudged(history, FOOTBALL)

    def standing(history):
        return [(each.call.t, brief(each.call)) for each in history.calls if each.stands]

    assert any(not each.stands for each in history.calls)
    assert last.after == history.state
    assert (standing(history_of(again)), left_out) == (standing(history), 0)


def test_half_a_letter_in_a_stored_name_is_read_as_a_question_mark():
    rows = new_transcript().rows
    rows["match"] = [rows["match"][0].replace(b'"red"', rb'"r\ud83dd"')]
    assert list(Transcript(rows).history().names.values()) == ["r?d", "blue"]


def test_other_options_give_other_calls():
    history = history_of(shot_with_a_figure_offside(FOOTBALL).umpire.writer)
    again = history_of(rejudged(history, STRICT_OFFSIDE)[0])
    assert (rulings(history)[-1], history.state.score) == (("F21 goal home", True), Score(1, 0))
    assert (rulings(again)[-1], again.state.score) == (("F40 free_kick away", True), Score(0, 0))


def test_an_overrule_of_a_call_that_is_not_made_does_not_fall_on_another():
    match = shot_with_a_figure_offside(STRICT_OFFSIDE).say("play_on")
    transcript, left_out = rejudged(
        history_of(match.umpire.writer), Choices("football", level=Level.FRIENDLY)
    )
    assert (history_of(transcript).state.score, left_out) == (Score(1, 0), 1)


def test_an_overrule_follows_its_call_to_another_clause():
    match = recorded().flick("h9", "ball", ball=(0, 430)).say("other_team")
    again = history_of(rejudged(history_of(match.umpire.writer), Choices("fistf"))[0])
    assert [(each.call.kind, each.call.team, each.stands) for each in again.calls[-2:]] == [
        ("throw_in", "away", False),
        ("throw_in", "home", True),
    ]


def test_a_correction_made_after_the_match_is_as_late_under_other_rules():
    match = shot_with_a_figure_offside(FOOTBALL)
    goal = match.umpire.log.standing[-1].number
    match.place(ball=(0, 0), h9=(-200, 0), h7=(-200, 100), a4=(30, 0)).flick("a4", "ball", ball=(-60, 0))
    history = history_of(match.flick("a4").tick(5).say("play_on", call=goal).umpire.writer)
    again = history_of(rejudged(history, Choices("football", level=Level.FRIENDLY))[0])
    assert [each.late_t for said in again.state.verdicts.values() for each in said] == [history.end_t]
    assert (rulings(again), again.state.score) == (rulings(history), Score(0, 0))

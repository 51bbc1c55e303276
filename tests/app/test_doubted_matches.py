"""Whatever is made of a stored match follows the reading that the players bore out."""

import pytest

from referee.disputes.stretch import Stretch
from referee.output.exports import EXPORTS, export, text
from referee.output.stats import statistics
from referee.output.stats.keyframes import keyframes
from referee.rules import in_words
from referee.table.geometry import Measured
from tests.match.script import rejudged
from tests.output.recorded import counts, football, history_of, simulated
from tests.rules.engine.test_doubts import FOUL, INTERCEPTED, KEPT, MISS, plays
from tests.rules.notation import NAMES, brief, nothing
from tests.rules.test_simulated_matches import added_up


def standing(history):
    return [(each.call.t, brief(each.call)) for each in history.calls if each.stands]


def judged_again(history):
    transcript, left_out = rejudged(history, history.rules.choices)
    assert left_out == 0
    return transcript.history()


@pytest.mark.parametrize(
    ("best", "truth", "next_up"),
    [(KEPT, INTERCEPTED, "a4"), (INTERCEPTED, KEPT, "h7"), (nothing, MISS, "a4")],
)
def test_the_calls_and_statistics_are_those_of_the_match_as_it_was_played(best, truth, next_up):
    doubted, plain = football().either(0.9, best, truth), truth(football())
    for match in (doubted, plain):
        plays(plays(match, next_up), next_up)
    history = history_of(doubted)
    assert history.differs_from is None
    assert counts(doubted) == counts(plain)
    assert standing(history) == standing(history_of(plain)) == standing(judged_again(history))


def test_a_call_that_was_recorded_quietly_is_exported_and_can_be_disputed(tmp_path):
    match = plays(plays(football().tick(3).either(0.9, KEPT, INTERCEPTED), "a4"), "a5")
    history = history_of(match)
    for name in ("page", "zip"):
        export(name, tmp_path, history, tmp_path / EXPORTS[name].file_name)
    assert "Blue to play" in (tmp_path / "report.html").read_text(encoding="utf-8")
    found = Stretch.of_call(history, history.calls[0].call).found
    assert [(each.call, each.team, each.sure) for each in found.calls] == [("possession", "away", True)]


def test_a_call_from_a_runner_up_has_its_margin():
    history = history_of(plays(football().either(0.9, nothing, MISS), "a4").end())
    call = history.calls[0].call
    assert (call.margin_mm, call.measurement.length_mm) == (8, Measured(8, 1))


@pytest.mark.parametrize("explanations", [(FOUL, KEPT), (KEPT, FOUL)])
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_answered_question_can_be_judged_again_and_disputed(explanations, answer):
    match = football().tick(3).either(0.6, *explanations)
    asked = match.last
    history = history_of(match.say(answer))
    assert standing(judged_again(history)) == standing(history)
    stretch = Stretch.of_call(history, history.calls[-1].call)
    assert [(each.call, each.sure) for each in stretch.found.calls] == [(asked.kind, False)]
    assert stretch.starts(0.0)


@pytest.mark.parametrize("seed", range(10))
def test_an_unruly_match_full_of_doubts_is_stored_whole(seed):
    players = simulated(seed, 60, doubt=0.15, meddling=0.3)
    history, calls = history_of(players), [each.call for each in players.umpire.log.standing]
    assert history.replayed.made == players.decisions
    assert [each.call for each in history.calls if each.stands and each.call not in calls] == []
    assert [step.after for step in history.steps()][-1].phase == players.state.phase
    assert all(("?" in in_words(call, NAMES)) is not call.sure for call in calls)
    assert statistics(history).rows
    assert keyframes(history)
    assert text.calls_csv(history)
    assert text.subtitles_srt(history)
    assert added_up(players.end()) in (None, players.state.score)


@pytest.mark.parametrize("seed", range(5))
def test_the_same_rules_settle_the_same_doubts_in_the_same_way(seed):
    players = simulated(seed, 40, doubt=0.15, meddling=0, loss=0)
    history = history_of(players.end())
    assert standing(judged_again(history)) == standing(history)

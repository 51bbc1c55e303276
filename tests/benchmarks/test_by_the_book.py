"""The players who follow the books, and the marking of the referee on them."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from benchmarks.by_the_book import tally
from benchmarks.by_the_book.__main__ import main
from benchmarks.by_the_book.marking import judge, mark
from benchmarks.by_the_book.playing import PLAYERS, play
from benchmarks.by_the_book.spoiling import KINDS, Spoiling, harm_of, spoil
from referee.events import Settled, Struck
from referee.match.ports import Decision
from referee.rules import Call, CallKind, Evidence
from referee.table import BALL, Team

SEEDS = {"football": (0, 6), "fistf": (0,), "rugby-union": (4,), "rugby-league": (1,), "rugby-sevens": (0, 1)}
"""Between them, these matches have each kind of incident."""
FOOTBALL = {
    *("kick-off", "dribble", "pass", "block", "late block", "brush", "miss", "interception", "onside flick"),
    *("throw-in", "positioning flick", "goal kick", "corner", "shot", "save", "foul", "free kick", "penalty"),
    *("warm-up shot", "warm-up touch", "replayed shot", "stand up", "fetch", "pack up"),
}
RUGBY = {
    *("kick-off", "gather", "missed gather", "run", "block", "brush", "pass", "tackle", "knock-on"),
    *("passer flicked back", "passer placed back", "runner's kick", "team-mate's kick", "drop kick"),
    *("scrum", "line-out", "drop-out", "try", "conversion", "ball rolls off the tee"),
    *("warm-up shot", "replayed shot"),
}

played = cache(play)


def matches(*rules):
    return [played(name, seed) for name in rules or PLAYERS for seed in SEEDS[name]]


def call(t, kind, team, **details):
    return Call(t=t, kind=kind, team=team, evidence=Evidence(t, {}), **details)


def perfect(match, *planted):
    """The decisions of a referee that makes every true call, and then any others."""
    true = [
        call(doing.start_t, each.kind, each.team, points=each.points)
        for doing in match.doings
        for each in doing.calls
    ]
    return [Decision(each, each.t, number) for number, each in enumerate([*true, *planted], 1)]


def first(match, incident):
    return next(doing for doing in match.doings if doing.incident == incident)


def a_goal():
    return next(
        (match, doing, each)
        for match in matches("football")
        for doing in match.doings
        for each in doing.calls
        if each.kind is CallKind.GOAL
    )


def test_a_seed_gives_the_same_match_and_spoiling_again():
    match, again = played("rugby-sevens", 0), play("rugby-sevens", 0)
    assert again == match != played("rugby-sevens", 1)
    assert spoil(again) == spoil(match)


@pytest.mark.parametrize(
    ("rules", "incidents"),
    [(("football", "fistf"), FOOTBALL), (("rugby-union", "rugby-league", "rugby-sevens"), RUGBY)],
)
def test_play_covers_each_kind_of_incident(rules, incidents):
    assert incidents - {doing.incident for match in matches(*rules) for doing in match.doings} == set()


@pytest.mark.parametrize("rules", PLAYERS)
def test_the_events_are_those_of_a_real_table(rules):
    match = matches(rules)[0]
    seen = [doing for doing in match.doings if doing.events]
    for earlier, later in pairwise(seen):
        opening, closing = later.events[0], later.events[-1]
        assert earlier.end_t < later.start_t
        was, now = earlier.events[-1].after, opening.before if isinstance(opening, Struck) else opening.after
        assert now.keys() == was.keys()
        unexplained = {piece for piece in now if now[piece].at != was[piece].at}
        assert unexplained <= ({opening.piece} if opening is closing or later.incident == "scrum" else set())
        if isinstance(closing, Settled):
            for moved in (opening.piece, BALL):
                at = complex(*closing.after[moved].at)
                assert all(
                    abs(at - complex(*there.at)) > 21 for n, there in closing.after.items() if n != moved
                )


def test_only_play_between_the_whistles_has_calls():
    for match in matches():
        for doing in match.doings:
            if doing.incident != "time" and (doing.calls or doing.is_play):
                assert any(start_t <= doing.start_t < end_t - 2 for start_t, end_t in match.halves)


def test_a_perfect_referee_gets_full_marks():
    for match in matches():
        marks = mark(match, perfect(match))
        assert (marks.wrong, marks.never_made, marks.questions, marks.is_score_right) == ((), (), (), True)


def test_a_planted_call_is_wrong_unless_it_is_a_question_or_names_the_true_turn():
    match = played("football", 0)
    dribble = first(match, "dribble")
    t, team = dribble.start_t, dribble.to_play
    wrong = (call(t, CallKind.FREE_KICK, team), call(t, CallKind.POSSESSION, team.opponents))
    harmless = (call(t, CallKind.FREE_KICK, team, sure=False), call(t, CallKind.POSSESSION, team))
    marks = mark(match, perfect(match, *wrong, *harmless))
    assert marks.wrong == wrong
    assert [question.call for question in marks.questions] == [harmless[0]]


def test_a_goal_given_twice_is_wrong_and_stays_so_when_it_is_withdrawn():
    match, doing, goal = a_goal()
    again = call(doing.end_t + 1, CallKind.GOAL, goal.team, points=1)
    decisions = perfect(match, again)
    marks = mark(match, decisions)
    assert (marks.wrong, marks.is_score_right) == ((again,), False)
    noted = Decision(call(again.t, CallKind.NOTED, None), again.t, 999, withdraws=(decisions[-1].number,))
    marks = mark(match, [*decisions, noted])
    assert (marks.wrong, marks.is_score_right) == ((again,), True)


def test_a_goal_to_the_wrong_side_is_wrong_and_never_made():
    match, doing, goal = a_goal()
    decisions = [
        replace(each, call=replace(each.call, team=goal.team.opponents))
        if (each.call.t, each.call.kind) == (doing.start_t, CallKind.GOAL)
        else each
        for each in perfect(match)
    ]
    marks = mark(match, decisions)
    assert (len(marks.wrong), marks.never_made, marks.is_score_right) == (1, ((doing, goal),), False)


@pytest.mark.parametrize("kind", KINDS)
def test_a_spoiling_changes_one_thing_during_play(kind):
    match, spoiling = next((m, found) for m in matches() if (found := spoil(m, kind)))
    assert any(start_t <= spoiling.start_t < end_t + 10 for start_t, end_t in match.halves)
    changed = spoiling.lost if kind.startswith("lost") else spoiling.invented
    assert len(changed) == 1 or (isinstance(changed[0], Struck) and isinstance(changed[-1], Settled))
    gained = len(spoiling.events(match)) - len(match.events())
    assert gained == (-len(changed) if kind.startswith("lost") else len(changed))


def test_any_doing_can_be_offered_to_any_spoiler():
    for match in matches():
        for doing, following in pairwise(each for each in match.doings if each.events):
            for spoiler in KINDS.values():
                assert all(lost or invented for lost, invented in spoiler(doing, following, Random(0)))


def test_harm_is_what_a_spoiling_adds():
    match = played("football", 0)
    spoilt, later = first(match, "dribble"), match.halves[1][0] - 1
    spoiling = Spoiling("lost-flick", spoilt.start_t, spoilt.end_t)
    anyway = call(later - 1, CallKind.PENALTY, Team.HOME)

    def harm(*planted):
        clean, after = mark(match, perfect(match, anyway)), mark(match, perfect(match, anyway, *planted))
        found = harm_of(spoiling, clean, after)
        return len(found.wrong), found.has_false_whistle, found.has_unasked_score

    assert harm() == (0, False, False)
    assert harm(call(spoilt.start_t, CallKind.PENALTY, Team.AWAY)) == (1, False, False)
    assert harm(call(later, CallKind.POSSESSION, Team.AWAY)) == (1, False, False)
    assert harm(call(later, CallKind.SHOOT_OUT, Team.AWAY)) == (1, True, False)
    assert harm(call(later, CallKind.GOAL, Team.AWAY, points=1)) == (1, True, True)
    assert harm(call(later, CallKind.GOAL, Team.AWAY, points=1, sure=False)) == (0, False, False)


def test_the_referee_knows_the_players_goal_for_one():
    match, doing, goal = a_goal()
    events = [event for event in match.events() if event.t <= doing.end_t + 1]
    goals = [each.call for each in judge(match, events) if each.call.kind is CallKind.GOAL]
    assert (goals[-1].team, goals[-1].t > doing.start_t) == (goal.team, True)


@pytest.mark.parametrize(("planted", "status"), [((), 0), ((call(1.0, CallKind.PENALTY, Team.HOME),), 1)])
def test_the_command_fails_on_one_wrong_call(planted, status, monkeypatch, capsys):
    monkeypatch.setattr(tally, "play", played)
    monkeypatch.setattr(tally, "judge", lambda match, events: perfect(match, *planted))
    assert main(["--matches", "5", "--spoilt"]) == status
    assert ("penalty, at" in capsys.readouterr().out) == bool(planted)


def test_the_timeline_shows_the_players_the_spoiling_and_the_referee(capsys):
    assert main(["--timeline", "0", "--rules", "rugby-sevens", "--spoilt", "lost-flick"]) == 0
    out = capsys.readouterr().out
    assert all(words in out for words in ("kick-off: ball(0,0)", "SPOILT, lost-flick", "#1 ", "True score"))


@pytest.mark.parametrize("rules", PLAYERS)
def test_the_referee_never_punishes_play_by_the_book_and_recovers_from_a_spoilt_event(rules):
    marks = tally.Tally()
    marks.add(rules, 0, tally.ANY_KIND)
    assert (marks.shortfalls(), marks.spoilt[rules]["runs"]) == ([], 1)


@pytest.mark.parametrize(
    ("rules", "seed"),
    [("rugby-sevens", 1032), ("rugby-sevens", 1054), ("fistf", 1162)],
    ids=["a scrum's ball stops on the spot", "a scrum is set by the spot", "a miss from off the pitch"],
)
def test_nor_does_it_punish_play_that_looks_like_something_else(rules, seed):
    marks = tally.Tally()
    marks.add(rules, seed)
    assert marks.shortfalls() == []

"""What each level calls, and keeping up with players who go their own way."""

import pytest

from referee.table.geometry import Measured
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import gather, given, passed, played_in, running, scored

LEVELS = ("friendly", "standard", "strict")


def lofted_out(level: str, rules: str) -> Match:
    match = rugby(rules=rules, level=level).say("drop_kick", "home")
    return match.flick("h9", "ball", ball=(200, 430), height=Measured(30, 5))


CALLED_FROM = [
    ("friendly", "R32", lambda level: scored(level=level)),
    ("friendly", "R11", lambda level: passed(10, level=level)),
    ("friendly", "R14", lambda level: gather(passed(level=level), "h10", 70)),
    ("friendly", "R24", lambda level: running(level=level).flick("h9", "ball", "ball>a4")),
    ("friendly", "R29", lambda level: running(level=level).flick("a4", "ball")),
    ("friendly", "R54", lambda level: running(level=level).flick("h9", "ball", ball=(0, 430))),
    (
        "friendly",
        "R55",
        lambda level: given("penalty", rules="rugby-league", level=level).flick("ball", ball=(90, 430)),
    ),
    ("standard", "R6", lambda level: rugby("kick_off:home", level=level).flick("ball", ball=(60, 0))),
    ("standard", "R12", lambda level: gather(passed(level=level, h10=(50, 200)).forget(), "h10", 20)),
    (
        "standard",
        "R23",
        lambda level: running(level=level).flick("a4", a4=(200, 0)).flick("a5", a5=(200, 90)),
    ),
    ("standard", "R40", lambda level: running(level=level).flick("h9", "ball", ball=(300, 0), flew=True)),
    ("standard", "R50", lambda level: lofted_out(level, "rugby-union")),
    ("standard", "R56", lambda level: lofted_out(level, "rugby-league")),
    ("strict", "R10", lambda level: running(level=level).place(h10=(65, -26))),
    ("strict", "R43", lambda level: given("penalty", ball=(90, 0), level=level).flick("ball", ball=(300, 0))),
]


@pytest.mark.parametrize(("gentlest", "clause", "incident"), CALLED_FROM)
def test_each_level_calls_more_than_the_last(gentlest, clause, incident):
    called = [level for level in LEVELS if clause in (call.rule for call in incident(level).made)]
    assert called == list(LEVELS[LEVELS.index(gentlest) :])


def run_on(match: Match, flicks: int = 4) -> Match:
    """Red runs up the middle, and blue blocks after each flick."""
    match.forget().move(ball=(60, 0), h9=(0, 0))
    for n in range(1, flicks + 1):
        match.flick("h9", "ball", ball=(60 + 80 * n, 0), h9=(80 * n - 20, 0)).flick(
            "a5", a5=(150, -100 - 30 * n)
        )
    return match


IGNORED = {
    "tackle": lambda: running().flick("h9", "ball", "ball>a4"),
    "miss": lambda: running().flick("h9"),
    "kick": lambda: running().flick("h10", "ball"),
    "forward pass": lambda: passed(10),
    "knock-on": lambda: gather(passed(), "h10", 70),
    "offside": lambda: gather(passed(), "h9", 20),
    "put back": lambda: running().flick("a4", "ball"),
    "line-out": lambda: running().flick("h9", "ball", ball=(80, 430)),
    "drop-out": lambda: running().flick("h9", "ball", ball=(630, 0)),
    "mark": lambda: given("mark", team="away"),
    "kick-off": lambda: running().say("award", "away", award="kick_off"),
}


@pytest.mark.parametrize("ignored", IGNORED)
def test_a_side_that_runs_on_after_a_call_is_followed(ignored):
    match = run_on(IGNORED[ignored]())
    assert match.calls in ([], ["R7 play_on home"])
    assert match.phase == "Holding home"


def test_players_who_do_without_the_conversion_kick_off():
    match = scored().forget().place(ball=(0, 0)).flick("a4", "ball", ball=(-200, 0))
    assert (match.calls[-1], match.state.score.home) == ("R5 loose_ball away", 5)


def test_players_who_deny_a_try_and_clear_the_ball_are_followed():
    match = scored().forget().flick("a4", "ball", ball=(400, 100), a4=(450, 100))
    assert (match.calls, match.state.score.home) == (["R34 loose_ball away?", "R34 loose_ball home"], 0)
    assert match.say("no").state.score.home == 5


@pytest.mark.parametrize("level", LEVELS)
def test_tidying_by_hand_draws_no_call(level):
    match = played_in(level=level).forget().place(ball=(200, 0), h9=(120, 0), a4=(260, 0), a5=(300, 90))
    match.flick("a4", "ball", ball=(100, 50), a4=(200, 0)).flick("h9", h9=(0, 90)).flick(
        "a4", "ball", ball=(0, 0)
    )
    assert (match.calls, match.phase) == ([], "Holding away")

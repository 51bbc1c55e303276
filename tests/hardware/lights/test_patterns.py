"""What the lights show, and that it is safe for the players and the camera."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from referee.hardware.lights import FEWEST_LEDS, MOST_LEDS
from referee.hardware.lights.patterns import LIVE, LightMode, Situation, lamps, moment, pixels, situation
from referee.hardware.lights.strip import LEVELS_PER_LED, OFF, WHITE, levelled, vivid
from referee.table.pieces import Team
from tests.rules.line_ups import goal, kick_off
from tests.rules.notation import Match, football, rugby

HOME, AWAY = Team
KITS = {HOME: (255, 0, 0), AWAY: (0, 0, 255)}
TIMES = [step / 20 for step in range(41)]
WITH_NO_SIDE = (
    LightMode.NO_MATCH,
    LightMode.LOOSE,
    LightMode.INTERVAL,
    LightMode.OVER,
    LightMode.PAUSED,
    LightMode.CANNOT_SEE,
)
MOST_COUNTED = {LightMode.HAS_BALL: 5, LightMode.LOOSE: 5, LightMode.RESTART: 5, LightMode.OVER: 0}
PLAIN = [
    *(Situation(mode) for mode in (*WITH_NO_SIDE, LightMode.WHISTLE)),
    *(Situation(LightMode.SCORE, team) for team in Team),
    *(
        Situation(mode, team, n)
        for mode, most in MOST_COUNTED.items()
        for team in Team
        for n in range(most + 1)
    ),
]
ALL = PLAIN + [replace(now, question=True) for now in PLAIN if now.mode in (*MOST_COUNTED, LightMode.PAUSED)]


def now(match: Match) -> Situation:
    return situation(match.state, match.umpire.log.question is not None)


def shape(shown: Situation, t: float = 0.0, leds: int = 30) -> str:
    return "".join(".#"[pixel != OFF] for pixel in pixels(shown, t, leds, KITS))


def test_footballs_touches_are_counted_for_the_figure_that_has_them():
    match = football()
    assert [now(match.flick("h9", "ball")).count for _ in range(3)] == [1, 2, 3]
    assert lamps(now(match), 0) == {"home", "count 1", "count 2", "count 3"}
    assert shape(now(match)) == "..#######.#.#.#..............."
    assert now(match.flick("h7", "ball")) == Situation(LightMode.HAS_BALL, HOME, 1)
    assert now(match.flick("h7")) == Situation(LightMode.HAS_BALL, AWAY, 0)


def test_leagues_tackles_are_counted_through_the_play_the_ball():
    match = rugby(rules="rugby-league", options=["six-tackles"]).flick("h9", "ball", "ball>a4")
    assert now(match) == Situation(LightMode.RESTART, HOME, 1)
    assert now(match.say("passing", "home")) == Situation(LightMode.HAS_BALL, HOME, 1)


def test_positioning_flicks_count_down_for_each_side_in_turn():
    match = football().say("award", "home", award="free_kick")
    seen = [now(match)]
    for step, name in enumerate(("h7", "h7", "a5", "a5")):
        seen.append(now(match.flick(name, **{name: (200 + 40 * step, 200)})))
    assert [(each.count, each.counted) for each in seen] == [
        (2, HOME),
        (1, HOME),
        (2, AWAY),
        (1, AWAY),
        (0, None),
    ]
    assert lamps(seen[2], 0) == {"home", "stop", "count 1", "count 2"}


def test_play_that_is_called_back_is_stopped_until_the_pieces_are_back_or_it_goes_on():
    def called_back() -> Match:
        return football().flick("h9", "ball").flick("a4", "ball")

    assert now(called_back()).mode is LightMode.RESTART
    assert now(called_back().place(ball=(0, 0), a4=(100, 50))).mode is LightMode.HAS_BALL
    assert now(called_back().flick("h9", "ball")).mode is LightMode.HAS_BALL


def test_the_course_of_a_match():
    assert situation(None, False).mode is LightMode.NO_MATCH
    match = kick_off(football("kick_off:home"), "home")
    assert now(match.flick("h7", "ball", "ball>a4?")).question
    assert now(match.say("no").say("pause")) == Situation(LightMode.PAUSED)
    assert now(goal(match.say("resume"), "home")) == Situation(LightMode.RESTART, AWAY)
    assert moment(match.last) == Situation(LightMode.SCORE, HOME)
    assert moment(replace(match.last, sure=False)) is None
    assert situation(replace(match.state, blind=True), False).mode is LightMode.CANNOT_SEE
    assert now(match.say("end_period")).mode is LightMode.INTERVAL
    assert moment(match.last) == Situation(LightMode.WHISTLE)
    assert now(kick_off(match, "away", -1).say("end_period")) == Situation(LightMode.OVER, HOME)
    assert now(rugby("loose:away")) == Situation(LightMode.LOOSE, AWAY)


@pytest.mark.parametrize("leds", [FEWEST_LEDS, 24, 30, 61])
def test_no_two_situations_look_alike_on_the_strip_even_without_colour(leds):
    looks = {shown: tuple(shape(shown, t, leds) for t in TIMES[::5]) for shown in ALL}
    alike = [{a.mode, b.mode} for a, b in combinations(ALL, 2) if looks[a] == looks[b]]
    # Who has scored is in the colour, on the LEDs, and in the kick-off that follows.
    assert alike == [{LightMode.SCORE}]


def test_nor_on_the_plain_leds_save_that_a_loose_ball_shows_as_the_gatherers():
    looks = {shown: tuple(lamps(shown, t) for t in TIMES[::5]) for shown in ALL}
    alike = {frozenset({a.mode, b.mode}) for a, b in combinations(ALL, 2) if looks[a] == looks[b]}
    assert alike == {LIVE}


def test_nothing_moves_while_the_ball_is_live_or_could_be_played():
    for shown in ALL:
        if shown.mode in (*LIVE, LightMode.RESTART, LightMode.INTERVAL):
            assert len({(lamps(shown, t), *pixels(shown, t, 30, KITS)) for t in TIMES[::5]}) == 1


def test_nothing_flashes_more_than_twice_a_second():
    for shown in PLAIN:
        frames = [(lamps(shown, t), shape(shown, t)) for t in TIMES]
        assert sum(before != after for before, after in pairwise(frames)) <= 2 * 2 * TIMES[-1]


@pytest.mark.parametrize("leds", [FEWEST_LEDS, 16, 23, 24, 25, 26, 30, 60, MOST_LEDS])
def test_the_strip_gives_the_same_small_total_whatever_it_shows(leds):
    for shown in ALL:
        frame = levelled(pixels(shown, 1.25, leds, KITS), 1.0)
        assert len(frame) == leds
        assert sum(map(sum, frame)) == pytest.approx(LEVELS_PER_LED * leds, rel=0.03), shown


def test_dull_and_black_kits_can_still_be_shown():
    assert vivid((20, 25, 22)) == vivid((200, 200, 200)) == WHITE
    red, green, blue = vivid((20, 30, 90))
    assert (blue, max(red, green) < 30) == (255, True)

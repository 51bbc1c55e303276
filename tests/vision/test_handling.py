"""Pieces that are lifted and put down elsewhere: a change of ends, and a ball taken off the table."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from referee.table.pieces import BALL, Team
from referee.table.sighting import Motion
from referee.vision.detection.detector import Detector
from referee.vision.tracker import Tracker
from tests.staging import props
from tests.staging.painter import Stroke, Thing
from tests.staging.script import piece
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import LINE_UP, RUGBY_STUDIO, first_sighting, review

FIRST_HALF = LINE_UP | {"hk": (-588, 10), "ak": (588, -10)}
SECOND_HALF = {name: (-x, -y) for name, (x, y) in FIRST_HALF.items()}
"""Every figure stands exactly where an opponent stood."""
LOOSELY = {name: (x, y + 45 * (name != "ball")) for name, (x, y) in SECOND_HALF.items()}


def drawn(places):
    kits = {"h": props.REDS, "a": props.BLUES}
    return [props.figure(complex(*at), kits[name[0]]) for name, at in places.items() if name != "ball"]


def keepers(sighting):
    return {known.team: seen.position.at for known, seen in sighting.pieces.items() if known.keeper}


def assert_stands_as(places, sighting):
    assert len(sighting.pieces) == len(places)
    for name, at in places.items():
        there = [p for p, seen in sighting.pieces.items() if math.dist(seen.position.at, at) < 1.5]
        assert [(p.team, p.keeper) for p in there] == [(piece(name).team, piece(name).keeper)], name


def watch(extras, seconds):
    return review(STUDIO.film(STUDIO.script(ball=(0, 0)).wait(seconds), extras, fps=25), STUDIO.table)


def test_a_recording_may_open_on_the_second_half():
    assert_stands_as(SECOND_HALF, first_sighting(STUDIO.photo(SECOND_HALF), STUDIO.table))


def test_a_recording_that_opens_in_mid_play_is_of_the_first_half():
    attacking = SECOND_HALF | {"hk": (-588, 10), "ak": (588, -10), "h1": (575, 70), "a2": (450, -60)}
    attacking |= {"a3": (480, 200), "h4": (-400, 0)}
    assert_stands_as(attacking, first_sighting(STUDIO.photo(attacking), STUDIO.table))


@pytest.mark.parametrize("after", [SECOND_HALF, LOOSELY], ids=["place for place", "loosely"])
def test_teams_that_swap_ends_under_their_hands_are_followed_with_their_keepers(after):
    def table(t):
        if t < 0.5:
            return drawn(FIRST_HALF)
        return [props.palm(at) for at in after.values() if at != (0, 0)] if t < 1.1 else drawn(after)

    seen = watch(table, 4.5)
    assert_stands_as(after, seen.sightings[-1])
    assert seen.everyone == set(seen.opening)


def test_teams_that_are_cleared_off_and_set_out_again_are_followed_with_their_keepers():
    seen = watch(lambda t: drawn(FIRST_HALF if t < 0.5 else LOOSELY if t > 3.5 else {}), 5.5)
    assert set(seen.sightings[85].pieces) == {BALL}
    assert_stands_as(LOOSELY, seen.sightings[-1])
    assert seen.everyone == set(seen.opening)


def test_a_figure_that_leaves_print_which_it_hid_at_set_up_is_not_left_behind():
    letter = Thing((Stroke(100 + 44j, 100 + 56j, 6.0, (150, 165, 140), (0.0, 0.0)),))
    spells = [drawn({"h1": (100, 50)}), [props.palm((100, 70))], drawn({"h1": (290, 90)})]
    photos = [
        next(STUDIO.film(STUDIO.script(ball=(0, 0)), lambda t, now=now: [letter, *now])) for now in spells
    ]
    tracker = Tracker(STUDIO.table)
    for t in (frame / 25 for frame in range(42)):
        sighting = tracker.see(replace(photos[(t > 0.5) + (t > 0.8)], t=t))
    assert_stands_as({"ball": (0, 0), "h1": (290, 90)}, sighting)


def test_a_figure_carried_in_view_to_the_other_end_keeps_its_name():
    script = STUDIO.script(**FIRST_HALF)
    for name, (x, y) in SECOND_HALF.items():
        if name != "ball":
            script.carry(name, (x, y - 50 * (1 if name[0] == "h" else -1)), 0.6)
    seen = review(STUDIO.film(script.wait(1.5), fps=25), STUDIO.table)
    assert_stands_as({name: pose.at for name, pose in script.now.items()}, seen.sightings[-1])
    assert max(seen.errors_mm(script).values()) < 1.5


def test_a_defender_that_slides_into_the_goal_area_does_not_become_the_keeper():
    places = FIRST_HALF | {"h1": (200, 100), "h2": (300, -100), "h4": (-480, -70)}
    script = STUDIO.script(**places).flick("h4", to=(-596, -75)).rest(0.8)
    last = review(STUDIO.film(script, fps=25), STUDIO.table).sightings[-1]
    assert keepers(last)[Team.HOME] == pytest.approx((-588, 10), abs=1.5)


def leather(at):
    return props.ball(complex(*at), RUGBY_STUDIO.ball, RUGBY_STUDIO.ball_rgb)


def rugby_photo(*things):
    script = RUGBY_STUDIO.script(h1=(60, 0), a1=(230, 108))
    return next(RUGBY_STUDIO.film(script, lambda t: things))


def ball_found_after_s(spells, at):
    """Shows each photo for so long, and times the finding of the ball in the last."""
    tracker, frame = Tracker(RUGBY_STUDIO.table), 0
    for photo, seconds in spells:
        first = frame
        for frame in range(first + 1, first + 1 + round(25 * seconds)):
            ball = tracker.see(replace(photo, t=frame / 25)).pieces.get(BALL)
            if ball and ball.motion is not Motion.HIDDEN and math.dist(ball.position.at, at) < 1.5:
                return (frame - first) / 25
    return math.inf


def test_a_ball_that_was_off_the_table_for_a_minute_is_found_at_once():
    spells = [(rugby_photo(leather((100, 50))), 0.4), (rugby_photo(), 60)]
    assert ball_found_after_s([*spells, (rugby_photo(leather((-400, -250))), 1)], (-400, -250)) <= 0.2


@pytest.mark.parametrize(("out_at", "within_s"), [((170, 0), 0.2), ((330, -60), 0.6)], ids=["near", "far"])
def test_a_ball_is_found_when_it_comes_out_of_a_scrummer_that_stands_where_it_lay(out_at, within_s):
    scrummer = props.scrummer((110, 50))
    setting_down = rugby_photo(scrummer, props.palm((110, 70)))
    spells = [(rugby_photo(leather((100, 50))), 0.4), (setting_down, 0.4), (rugby_photo(scrummer), 4)]
    assert ball_found_after_s([*spells, (rugby_photo(scrummer, leather(out_at)), 1)], out_at) <= within_s


def test_a_ball_put_down_where_some_clutter_lay_is_found():
    spells = [(rugby_photo(leather((100, 50))), 0.4), (rugby_photo(props.wedge((-213, 100))), 4)]
    assert ball_found_after_s([*spells, (rugby_photo(leather((-200, 100))), 1)], (-200, 100)) <= 0.4


def test_a_front_row_set_down_against_the_scrummer_is_found():
    row = {f"h{n}": (-246, 77 + 23 * n) for n in range(3)}
    before = {"h0": (100, 0), "h1": (200, -100), "h2": (300, 200)}

    def table(t):
        return drawn(before) if t < 0.4 else [props.scrummer((-200, 100)), *drawn(row)] if t > 1 else []

    script = RUGBY_STUDIO.script(ball=(0, -200)).wait(3.6)
    seen = review(RUGBY_STUDIO.film(script, table, fps=25), RUGBY_STUDIO.table)
    assert_stands_as(row | {"ball": (0, -200)}, seen.sightings[-1])


def test_no_frame_takes_many_close_looks_however_much_has_changed(monkeypatch):
    looks, look = Counter(), Detector.__init__

    def counted(detector, view, *where):
        looks[now_t] += 1
        look(detector, view, *where)

    frames = STUDIO.film(STUDIO.script(ball=(0, 0)).wait(3), lambda t: drawn(FIRST_HALF) * (t < 0.5), fps=50)
    tracker = Tracker(STUDIO.table)
    monkeypatch.setattr(Detector, "__init__", counted)
    for frame in frames:
        now_t = frame.t
        tracker.see(frame)
    assert max(count for t, count in looks.items() if t < 0.5) <= 4
    # Fourteen figures have been lifted at once, and four at a time are sought, in two places each.
    assert 0 < max(count for t, count in looks.items() if t > 1) <= 8

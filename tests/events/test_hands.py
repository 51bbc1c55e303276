"""Pieces that are carried, let go or jogged, and fingers that pass for the ball."""

from dataclasses import replace

import pytest

from referee.events import Placed, Settled, Struck
from referee.table.geometry import Point
from referee.table.pieces import BALL
from referee.table.sighting import Motion
from tests.events.sightings import Cover, follow
from tests.staging.script import Script, piece
from tests.staging.telling import only, story

PASS = ["struck h9", "h9>ball", "settled"]


def altered(sightings, name, change):
    """`change` rewrites each sighting of that piece on the move."""
    known = piece(name)
    for sighting in sightings:
        seen = sighting.pieces[known]
        moving = seen.motion is Motion.MOVING
        yield replace(sighting, pieces={**sighting.pieces, known: change(seen)}) if moving else sighting


def test_figures_carried_one_after_another_are_all_placed(eye):
    places = {f"h{n}": (-300, 60 * n - 200) for n in range(1, 6)}
    script = Script(places | {"ball": (0, 300)})
    for name, (x, y) in places.items():
        script.carry(name, (-x, y), over_s=0.6)
    assert story(eye.events(script.rest())) == [f"placed {name}" for name in places]


def test_a_figure_hidden_halfway_through_a_carry_is_placed_once(eye):
    script = Script({"h9": (0, 0), "ball": (-200, 0)}).carry("h9", (400, 100), over_s=1.5).rest()
    placed = only(Placed, eye.events(script, hidden={"h9": (1.0, 1.5)}))
    assert placed.after[piece("h9")].at == pytest.approx((400, 100), abs=1)


def test_a_figure_set_down_out_of_sight_is_placed_before_it_is_flicked(eye):
    script = Script({"h9": (-200, 0), "ball": (0, 0)}).carry("h9", (-60, 0)).wait(0.6)
    events = eye.events(script.flick("h9", to=(30, 0)).rest(), hidden={"h9": (1.07, 1.7)})
    assert story(events) == ["placed h9", *PASS]


@pytest.mark.parametrize("inside_s", [0.2, 0.8])
def test_a_ball_dropped_into_the_scrummer_is_struck_as_it_rolls_out(eye, inside_s):
    script = Script({"ball": (0, 200), "a4": (130, 10)}).carry("ball", (0, 0))
    dropped_t, out_t = script.t - 0.15, script.t + inside_s + 0.06
    events = eye.events(script.wait(inside_s).roll(to=(220, 0)).rest(), hidden={"ball": (dropped_t, out_t)})
    assert story(events) == ["struck ball", "ball>a4", "settled"]
    assert only(Struck, events).before[BALL].at == pytest.approx((40, 0), abs=20)
    assert only(Settled, events).after[BALL].at == pytest.approx(script.now["ball"].at, abs=1)


@pytest.mark.parametrize("held_s", [0, 0.4], ids=["in one movement", "after a pause"])
def test_a_ball_tossed_in_from_the_touchline_is_struck_and_is_not_out(eye, held_s):
    script = Script({"ball": (100, 450), "a4": (8, 270)}).carry("ball", (0, 415)).wait(held_s)
    events = eye.events(script.kick((0, 290), peak_mm=40).rest())
    assert [contact.names for contact in script.contacts] == [{"ball", "a4"}]
    assert story(events) == ["placed ball"] * bool(held_s) + ["struck ball", "ball>a4", "settled"]


@pytest.mark.parametrize("from_t", [0.65, 0.75, 0.85])
def test_a_carried_ball_whose_fingers_go_unnoticed_for_a_moment_is_placed(eye, from_t):
    script = Script({"ball": (0, 0)}).carry("ball", (200, 0)).rest()

    def unnoticed(seen):
        return replace(seen, touched=seen.touched and not from_t < seen.since_t < from_t + 0.125)

    assert story(follow(altered(eye.sightings(script), "ball", unnoticed))) == ["placed ball"]


def test_fingertips_taken_for_a_carried_ball_are_no_flick(eye):
    script = Script({"ball": (0, 0)}).carry("ball", (0, 200)).rest()

    def on_the_next_finger(seen):
        x, y = seen.position.at
        astray = replace(seen.position, at=Point(x + 60, y))
        return replace(seen, position=astray if seen.since_t < 0.7 else seen.position, touched=True)

    assert story(follow(altered(eye.sightings(script), "ball", on_the_next_finger))) == ["placed ball"]


@pytest.mark.parametrize("first_seen_mm", [4, 7, 10])
def test_a_figure_that_sets_off_as_it_comes_from_under_the_finger_is_flicked_once(eye, first_seen_mm):
    frame_t = 0.6 + 0.37 / eye.fps
    script = Script({"h9": (-50, 0), "ball": (0, 0)}, opening_s=frame_t - first_seen_mm / 660)
    events = eye.events(script.flick("h9", to=(50, 0)).rest(), hidden={"h9": (0.43, 0.59)})
    assert story(events) == PASS


@pytest.mark.parametrize("aiming_s", [0.02, 0.15, 0.5])
@pytest.mark.parametrize("jog_mm", [3, 7, 10])
def test_a_jog_from_the_finger_is_no_flick_of_its_own(eye, jog_mm, aiming_s):
    script = Script({"h9": (-90, 0), "ball": (0, 0)}).flick("h9", to=(jog_mm - 90, 0)).rest(aiming_s)
    assert story(eye.events(script.flick("h9", to=(30, 0)).rest())) == PASS


def test_a_figure_shoved_by_a_finger_that_stays_against_it_is_not_flicked_however_long_the_aim(eye):
    script = Script({"h9": (-90, 0), "ball": (0, 0)}).carry("h9", (-82, 0), over_s=0.12).wait(2)
    finger = Cover(0, script.t, (-140, -95))
    assert story(eye.events(script.flick("h9", to=(30, 0)).rest(), cover=finger)) == PASS


def test_a_false_start_and_the_flick_after_it_are_one_miss(eye):
    script = Script({"h9": (-120, 30), "ball": (0, 0)}).flick("h9", to=(-102, 30)).rest(0.04)
    events = eye.events(script.flick("h9", to=(60, 30)).rest())
    assert story(events) == ["struck h9", "settled"]
    assert only(Settled, events).nearest_mm.value == pytest.approx(8, abs=1)


def test_a_feeble_flick_that_is_left_at_that_is_still_a_flick(eye):
    events = eye.events(Script({"h9": (-60, 0), "ball": (0, 0)}).flick("h9", to=(-51, 0)).rest(1))
    assert story(events) == ["struck h9", "settled"]
    assert only(Settled, events).nearest_mm.value == pytest.approx(29, abs=1)


def test_a_carry_that_is_noticed_late_is_no_flick(eye):
    """Half covered by fingers, a figure can pass for still until it is well under way."""
    script = Script({"h9": (0, 0), "ball": (-200, 0)}).carry("h9", (120, 0), over_s=0.5).rest()

    def still_at_first(seen):
        return replace(seen, motion=Motion.STILL, since_t=0.0) if seen.since_t < 0.6 else seen

    assert story(follow(altered(eye.sightings(script), "h9", still_at_first))) == ["placed h9"]

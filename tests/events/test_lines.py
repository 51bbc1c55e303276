"""The ball against the boundary, on the cloth and in the air. The paint ends at x = 600 and y = 400."""

from dataclasses import replace

import pytest

from referee.events import AtPosts, Crossing
from referee.table.geometry import Axis, Side
from referee.table.markings import Game
from tests.events.sightings import FOOTBALL_TABLE
from tests.scenery import plain_table
from tests.staging.script import RUGBY_BALL, Script
from tests.staging.telling import only, story

RUGBY_TABLE = plain_table(Game.RUGBY)


def rolled(start, to):
    return Script({"ball": start}).roll(to).rest()


@pytest.mark.parametrize("side", Side)
def test_a_ball_just_out(eye, side):
    events = eye.events(rolled((50, side * 300), to=(120, side * 413)))
    assert story(events) == ["struck ball", "over touchline", "settled"]
    crossing = only(Crossing, events)
    assert (crossing.axis, crossing.side) == (Axis.Y, side)
    assert crossing.margin_mm.value == pytest.approx(2, abs=0.8)
    assert crossing.ball.at == pytest.approx((118.8, side * 411), abs=1.5)


def test_a_ball_just_in(eye):
    assert story(eye.events(rolled((50, 300), to=(120, 409)))) == ["struck ball", "settled"]


def test_a_ball_too_close_to_call(eye):
    assert story(eye.events(rolled((50, 300), to=(120, 411)))) == [
        "struck ball",
        "over touchline?",
        "settled",
    ]


def test_a_ball_that_goes_out_and_comes_back_off_a_figure_was_out(eye):
    script = Script({"ball": (450, 200), "ak": (640, 200)}).roll(to=(800, 200)).rest()
    assert script.now["ball"].at.x < 600
    assert story(eye.events(script)) == ["struck ball", "over end line", "ball>ak", "settled"]


def test_a_throw_in_from_beyond_the_line_is_not_out(eye):
    assert story(eye.events(rolled((0, 414), to=(40, 250)))) == ["struck ball", "settled"]


def test_a_ball_near_the_corner_is_out_over_the_line_that_it_cleared_first(eye):
    crossing = only(Crossing, eye.events(rolled((505, 295), to=(660, 450))))
    assert (crossing.axis, crossing.side) == (Axis.X, Side.PLUS)
    assert crossing.ball.at == pytest.approx((611, 401), abs=1.5)


def test_a_shot_that_vanishes_into_the_net_crossed_the_line(eye):
    script = Script({"ball": (380, -10)}).roll(to=(1580, 110)).until_ball_passes(600)
    vanished_t = script.t
    events = eye.events(script.until_ball_passes(640).stop("ball").wait(2), hidden={"ball": (vanished_t, 99)})
    crossing = only(Crossing, events)
    assert (crossing.axis, crossing.side) == (Axis.X, Side.PLUS)
    assert crossing.ball.at == pytest.approx((611, 13), abs=3)
    assert crossing.margin_mm.value > 0


@pytest.mark.parametrize(("x", "y", "over"), [(-300, 409, ["over touchline"]), (300, 413, [])])
def test_a_chalk_line_is_judged_as_drawn(eye, x, y, over):
    pitch = FOOTBALL_TABLE.pitch
    chalk = replace(pitch.touchlines[Side.PLUS], waver_mm=(0.0, -4.0, 0.0, 4.0, 0.0))
    table = replace(FOOTBALL_TABLE, pitch=replace(pitch, touchlines={**pitch.touchlines, Side.PLUS: chalk}))
    assert story(eye.over(table).events(rolled((x, 300), to=(x, y)))) == ["struck ball", *over, "settled"]


def kick_at_the_posts(eye, landing, peak_mm):
    """The posts stand at x = 500, 125 mm apart, and the bar is 60 mm up."""
    script = Script({"ball": (250, -40)}, RUGBY_BALL).kick(landing, peak_mm).until_ball_passes(500)
    there = script.now["ball"]
    posts = only(AtPosts, eye.over(RUGBY_TABLE).events(script.until_ball_passes(680).stop("ball").rest()))
    assert posts.end is Side.PLUS
    assert posts.at.y == pytest.approx(there.at.y, abs=2 * posts.inside_mm.sigma)
    assert posts.above_mm.value == pytest.approx(there.height_mm + 7.5 - 60, abs=3 * posts.above_mm.sigma)
    return {"inside": posts.inside_mm, "above": posts.above_mm}


@pytest.mark.parametrize(
    ("landing", "peak_mm", "inside", "above"),
    [((680, 40), 130, True, True), ((680, 40), 30, True, False), ((680, 200), 130, False, True)],
    ids=["over", "under", "wide"],
)
def test_a_rugby_kick_at_the_posts(eye, landing, peak_mm, inside, above):
    margins = kick_at_the_posts(eye, landing, peak_mm).values()
    assert [(margin.value > 0, margin.sure) for margin in margins] == [(inside, True), (above, True)]


def test_a_kick_that_appears_wide_only_because_it_is_high_is_good(eye):
    """It passes 56 mm from the middle, and appears at 67."""
    assert kick_at_the_posts(eye, (680, 125), 200)["inside"].value > 0


def test_a_kick_that_skims_the_bar_is_in_doubt(eye):
    assert not kick_at_the_posts(eye, (680, 40), 54)["above"].sure


def test_a_rugby_ball_played_along_the_cloth_between_the_posts_is_no_kick_at_them(eye):
    script = Script({"ball": (300, 0), "h9": (250, 0)}, RUGBY_BALL).flick("h9", to=(365, 0)).rest()
    assert script.now["ball"].at.x > 550
    assert story(eye.over(RUGBY_TABLE).events(script)) == ["struck h9", "h9>ball", "settled"]


def test_a_chip_over_a_figure_does_not_touch_it(eye):
    script = Script({"ball": (150, 200), "a4": (230, 200)}).kick((310, 200), peak_mm=70).rest()
    assert not script.contacts
    assert story(eye.events(script)) == ["struck ball", "settled"]


def test_a_chip_over_the_bar_is_given_its_height(eye):
    script = Script({"ball": (380, 20)}).kick((760, 20), peak_mm=110).until_ball_passes(611)
    height_mm = script.now["ball"].height_mm
    off_the_table_t = script.until_ball_passes(700).t
    crossing = only(Crossing, eye.events(script.rest(), hidden={"ball": (off_the_table_t, 99)}))
    assert crossing.height_mm.value == pytest.approx(height_mm, abs=2 * crossing.height_mm.sigma)
    assert crossing.height_mm.value > 60
    assert crossing.ball.at.y == pytest.approx(20, abs=2)


def test_a_shot_along_the_cloth_has_no_height(eye):
    script = Script({"ball": (380, 20)}).roll(to=(1500, 20)).until_ball_passes(645).stop("ball").rest()
    assert only(Crossing, eye.events(script)).height_mm.value == 0


@pytest.mark.parametrize("peak_mm", [80, 150])
def test_a_chip_down_the_wing_that_only_appears_to_cross_the_line_is_in(eye, peak_mm):
    script = Script({"ball": (-200, 392)}).kick((0, 392), peak_mm).rest()
    assert max(seen.position.at.y for each in eye.sightings(script) for seen in each.pieces.values()) > 415
    assert story(eye.events(script)) == ["struck ball", "settled"]

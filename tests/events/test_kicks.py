"""A rugby ball flicked up the wedge. The posts stand at x = 500 with the bar 60 mm up; touch is y = 400."""

import pytest

from referee.events import AtPosts, Crossing, Settled
from referee.events.linesman import PostsWatch
from referee.events.moves import Move, Path, PathPoint
from referee.table import BALL, Game, Point, Position
from tests.scenery import plain_table
from tests.staging.script import RUGBY_BALL, Script
from tests.staging.telling import only, story

RUGBY_TABLE = plain_table(Game.RUGBY)


def played(ball, towards, through_mm=40):
    """Up to the moment when h9 meets the ball."""
    spot = complex(*ball)
    way = (complex(*towards) - spot) / abs(complex(*towards) - spot)
    start, end = spot - 60 * way, spot + through_mm * way
    script = Script({"ball": ball, "h9": (start.real, start.imag)}, RUGBY_BALL)
    script.flick("h9", to=(end.real, end.imag))
    while not script.contacts:
        script.wait(0.001)
    return script


@pytest.mark.parametrize(
    ("ball", "landing", "peak_mm"),
    [((330, 0), (600, 0), 90), ((300, 150), (600, -60), 120), ((250, 0), (620, 0), 30)],
    ids=["straight", "angled", "under the bar"],
)
def test_a_wedge_kick_reaches_the_posts(eye, ball, landing, peak_mm):
    script = played(ball, landing).kick(landing, peak_mm).until_ball_passes(500)
    above_mm = script.now["ball"].height_mm + 7.5 - 60
    events = eye.over(RUGBY_TABLE).events(script.rest())
    assert story(events) == ["struck h9", "h9>ball", "at posts", "over end line", "settled"]
    posts = only(AtPosts, events)
    assert posts.above_mm.value == pytest.approx(above_mm, abs=15)
    assert posts.above_mm.sure
    assert only(Settled, events).flew


@pytest.mark.parametrize(
    ("ball", "landing", "peak_mm"),
    [((-300, 200), (0, 460), 100), ((-300, 300), (-250, 480), 60), ((-300, 200), (-50, 370), 100)],
    ids=["long", "short", "bouncing first"],
)
def test_a_wedge_kick_into_touch_has_its_place_and_height(eye, ball, landing, peak_mm):
    script = played(ball, landing).kick(landing, peak_mm)
    while script.now["ball"].at.y < 407.5:
        script.wait(0.001)
    there = script.now["ball"]
    crossing = only(Crossing, eye.over(RUGBY_TABLE).events(script.rest()))
    assert crossing.height_mm.value == pytest.approx(there.height_mm, abs=20)
    assert crossing.ball.at.x == pytest.approx(there.at.x, abs=12)


def test_a_kick_for_ground_flew(eye):
    script = played((-200, 0), (100, 0)).kick((100, 0), peak_mm=80).rest()
    assert only(Settled, eye.over(RUGBY_TABLE).events(script)).flew


@pytest.mark.parametrize("through_mm", [150, 900], ids=["firmly", "hard"])
def test_a_ball_played_along_the_cloth_into_touch_did_not_fly(eye, through_mm):
    script = played((-300, 200), (0, 460), through_mm).wait(0.01).stop("h9").rest()
    events = eye.over(RUGBY_TABLE).events(script)
    assert only(Crossing, events).height_mm.value == 0
    assert not only(Settled, events).flew


def test_a_low_kick_that_passed_for_a_roll_reaches_the_posts_once_it_proves_to_be_the_kicker_s():
    move = Move(BALL, Path(Position(Point(300, 0), RUGBY_BALL, 0.3), rested_t=0), left_t=0.03)
    move.path.steps += [
        PathPoint(n / 30, Position(Point(300 + 30 * n, 0), RUGBY_BALL, 1)) for n in range(1, 11)
    ]
    posts, move.ended = PostsWatch(move, RUGBY_TABLE.pitch, RUGBY_TABLE.camera), True
    assert posts.watch(0.4) is None
    move.unaided = True
    assert posts.watch(0.45).above_mm.value < 0
    assert posts.watch(0.5) is None

import numpy as np
import pytest

from referee.events import Crossing
from referee.output.pictures.call_picture import (
    BORDER_MM,
    CLOSE_UP_PX,
    MOST_PX_PER_MM,
    draw_call,
    draw_for_report,
)
from referee.output.pictures.canvas import YELLOW
from referee.output.pictures.exhibit import choose_exhibit, exact_exhibit, measurement_in, where_measured
from referee.output.wording import clock
from referee.rules import (
    BallAndLine,
    Call,
    CallKind,
    ContactPoint,
    Evidence,
    FlightPath,
    Gap,
    LineAcross,
    Miss,
)
from referee.rules.engine.findings import Ruler
from referee.rules.engine.rulings import decided_by
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.markings import Game
from referee.table.pieces import BALL, Team
from tests.scenery import BLUE_TWO, CAMERA, CLOTH_RGB, RED_NINE, line_up, moment, plain_table, still

TOUCHLINE = BallAndLine(plain_table().pitch.touchlines[Side.PLUS])
MARKS = [
    Gap(BLUE_TWO, 50.8),
    TOUCHLINE,
    LineAcross(-35.0, RED_NINE),
    ContactPoint(Point(-20, 0), (RED_NINE, BALL)),
    Miss(RED_NINE, Point(-200, 30)),
    FlightPath(Point(0, 0), Point(500, 20)),
]


def call(mark, pieces, t=1.0, **more):
    layout = {piece: seen.position for piece, seen in pieces.items()}
    return Call(t=t, kind=CallKind.SCRUM, team=Team.HOME, evidence=Evidence(t, layout, mark), **more)


def ruler(pieces):
    return Ruler(plain_table().pitch, 1.0, call(None, pieces).evidence.layout)


def decided(finding):
    return decided_by(call(None, {}), finding)


def showing(mark, pieces):
    if isinstance(mark, Gap) and pieces:
        return decided(ruler(pieces).within(mark.piece, mark.limit_mm))
    return call(mark, pieces, margin_mm=6.0)


def out_by(margin_mm):
    """The ball leaves the touchline at (100, 411), and goes on for this far."""
    leaving = ruler({BALL: still(100.0, 411.0)})
    crossing = Crossing(1.0, 1, Axis.Y, Side.PLUS, leaving.layout[BALL], Measured(margin_mm, 0.3))
    return decided(leaving.crossed(TOUCHLINE.line, crossing))


def close_up(call, moments, game=Game.FOOTBALL):
    picture = draw_call(call, "Knock-on: the gap was 56 mm. Scrum to red.", moments, plain_table(game))
    return np.asarray(picture, int)[: CLOSE_UP_PX[1]]


def yellow_pixels(picture):
    return (np.abs(picture - YELLOW).max(-1) < 40).sum()


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("moments", [[moment(1.0, line_up())], []], ids=["on the frame", "on a diagram"])
def test_every_kind_of_evidence_is_drawn(mark, game, moments):
    assert yellow_pixels(close_up(showing(mark, line_up()), moments, game)) > 50


@pytest.mark.parametrize("mark", [*MARKS, None], ids=lambda mark: type(mark).__name__)
def test_a_call_whose_pieces_were_not_found_still_shows_the_table(mark):
    picture = close_up(call(mark, {}, margin_mm=6.0), [moment(1.0, {})])
    assert np.median(picture[200:400, 500:800], (0, 1)) == pytest.approx((40, 120, 60), abs=3)


def test_the_close_up_is_rectified_to_the_cloth():
    at = Point(500.0, 300.0)
    picture = close_up(call(None, {}, at=at), [moment(1.0, {BALL: still(*at)})])
    rows, columns = np.nonzero(picture.min(-1) > 150)
    offset_mm = (np.array([columns.mean(), rows.mean()]) - np.divide(CLOSE_UP_PX, 2)) * (1, -1)
    assert at + offset_mm / picture_scale() == pytest.approx(CAMERA.against_cloth(at, 11.0), abs=0.7)


def picture_scale():
    return min(MOST_PX_PER_MM, CLOSE_UP_PX[1] / (2 * BORDER_MM))


def test_a_ball_out_is_shown_where_it_was_measured_not_where_it_crossed():
    path = ((1.0, 100.0, 411.0), (1.1, 120.0, 417.0), (1.2, 190.0, 440.0))
    exhibit = choose_exhibit(out_by(6.0), [moment(t, {BALL: still(x, y)}) for t, x, y in path])
    assert (exhibit.t, where_measured(out_by(6.0), exhibit.layout)) == (1.1, None)
    assert measurement_in(out_by(6.0), exhibit.layout).ends == ((120.0, 400.0), (120.0, 406.0))


def test_if_no_frame_has_the_ball_that_far_out_the_picture_outlines_where_it_got_to():
    out, leaving = out_by(30.0), [moment(1.0, {BALL: still(100.0, 411.0)})]
    assert measurement_in(out, out.evidence.layout).ends == ((100.0, 400.0), (100.0, 430.0))
    assert where_measured(out, out.evidence.layout).at == (100.0, 441.0)
    bare = call(TOUCHLINE, {BALL: still(100.0, 411.0)})
    assert yellow_pixels(close_up(out, leaving)) > yellow_pixels(close_up(bare, leaving)) + 2000


def test_a_later_frame_stands_in_only_if_the_pieces_have_not_moved():
    earlier = call(Gap(RED_NINE, 50.8), line_up(), t=1.0)
    assert choose_exhibit(earlier, [moment(9.0, line_up())]).t == 9.0
    assert choose_exhibit(earlier, [moment(9.0, {**line_up(), BALL: still(80.0, 0.0)})]).moment is None


@pytest.mark.parametrize(("t", "shown"), [(0.0, "0:00.0"), (59.96, "1:00.0"), (5403.54, "90:03.5")])
def test_times_read_as_on_a_video_player(t, shown):
    assert clock(t) == shown


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
@pytest.mark.parametrize("pieces", [line_up(), {}], ids=["found", "not found"])
def test_the_reports_close_up_shows_every_kind_of_evidence_on_the_cloth(mark, pieces):
    shown = showing(mark, pieces)
    picture = np.asarray(
        draw_for_report(shown, choose_exhibit(shown, [moment(1.0, pieces)]), plain_table()), int
    )
    assert picture.shape == (600, 800, 3)
    assert np.median(picture, (0, 1)) == pytest.approx(CLOTH_RGB, abs=3)
    assert yellow_pixels(picture) > 50 or not pieces


def test_two_pieces_far_apart_along_an_offside_line_are_each_shown_close():
    pieces = {RED_NINE: still(104.0, -300.0), BALL: still(100.0, 300.0)}
    edges = (ruler(pieces).edge(piece, Side.PLUS) for piece in (RED_NINE, BALL))
    offside = decided(ruler(pieces).lead(*edges))
    picture = np.asarray(
        draw_for_report(offside, choose_exhibit(offside, [moment(1.0, pieces)]), plain_table()), int
    )
    ball_half, figure_half = picture[:296], picture[304:]
    assert (ball_half.min(-1) > 200).sum() > np.pi * (3.5 * 11) ** 2
    assert yellow_pixels(figure_half) > 4000 > 2 * yellow_pixels(ball_half)


def test_a_figure_at_the_edge_of_the_picture_is_written_on_the_side_that_has_room():
    at_posts = {BALL: still(500.0, 20.0)}
    kick = decided(ruler(at_posts).inside_post(Measured(30.0, 1.0), MARKS[-1]))
    picture = np.asarray(draw_for_report(kick, choose_exhibit(kick, []), plain_table()), int)
    assert yellow_pixels(picture[:, :650]) > 3 * yellow_pixels(picture[:, 650:])


def test_the_report_takes_no_frame_but_the_right_one():
    def rolling(*times):
        return [moment(t, {BALL: still(1000 * (t - 1), 0.0)}) for t in times]

    touch = call(ContactPoint(Point(11, 0), (BALL, BLUE_TWO)), {BALL: still(0.0, 0.0)})
    assert exact_exhibit(touch, rolling(0.985, 1.005, 1.025)).t == 1.005
    assert exact_exhibit(touch, rolling(0.965, 1.025, 1.045)) is None


def test_a_ball_measured_as_it_is_struck_is_shown_in_the_frame_before():
    moments = [
        moment(t, {BALL: still(100.0, y)}) for t, y in ((0.985, 417.0), (1.005, 430.0), (1.025, 480.0))
    ]
    struck = decided(ruler({BALL: still(100.0, 417.0)}).cleared(TOUCHLINE.line, BALL, Side.PLUS))
    assert exact_exhibit(struck, moments).t == 0.985

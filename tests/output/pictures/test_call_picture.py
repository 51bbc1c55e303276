import numpy as np
import pytest

from referee.output.pictures.call_picture import (
    BORDER_MM,
    CLOSE_UP_PX,
    MOST_PX_PER_MM,
    draw_call,
    draw_for_report,
)
from referee.output.pictures.canvas import YELLOW
from referee.output.pictures.exhibit import choose_exhibit, exact_exhibit, margin_span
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
from referee.table.geometry import Point, Side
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


def close_up(call, moments, game=Game.FOOTBALL):
    picture = draw_call(call, "Knock-on: the gap was 56 mm. Scrum to red.", moments, plain_table(game))
    return np.asarray(picture, int)[: CLOSE_UP_PX[1]]


def yellow_pixels(picture):
    return (np.abs(picture - YELLOW).max(-1) < 40).sum()


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("moments", [[moment(1.0, line_up())], []], ids=["on the frame", "on a diagram"])
def test_every_kind_of_evidence_is_drawn(mark, game, moments):
    assert yellow_pixels(close_up(call(mark, line_up(), margin_mm=6.0), moments, game)) > 50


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
    moments = [moment(t, {BALL: still(100.0, y)}) for t, y in ((1.0, 411.0), (1.1, 417.0), (1.2, 440.0))]
    out = call(TOUCHLINE, {BALL: still(100.0, 411.0)}, margin_mm=6.0)
    exhibit = choose_exhibit(out, moments)
    assert exhibit.t == 1.1
    assert margin_span(out, exhibit.layout) == ((100.0, 400.0), (100.0, 406.0))


def test_no_distance_is_drawn_that_disagrees_with_the_call():
    out = call(TOUCHLINE, {BALL: still(100.0, 411.0)}, margin_mm=12.0)
    assert margin_span(out, out.evidence.layout) is None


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
    shown = call(mark, pieces, margin_mm=6.0)
    picture = np.asarray(
        draw_for_report(shown, choose_exhibit(shown, [moment(1.0, pieces)]), plain_table()), int
    )
    assert picture.shape == (600, 800, 3)
    assert np.median(picture, (0, 1)) == pytest.approx(CLOTH_RGB, abs=3)
    assert yellow_pixels(picture) > 50 or not pieces


def test_two_pieces_far_apart_along_an_offside_line_are_each_shown_close():
    pieces = {RED_NINE: still(104.0, -300.0), BALL: still(100.0, 300.0)}
    offside = call(LineAcross(111.0, RED_NINE), pieces, margin_mm=4.0)
    picture = np.asarray(
        draw_for_report(offside, choose_exhibit(offside, [moment(1.0, pieces)]), plain_table()), int
    )
    ball_half, figure_half = picture[:296], picture[304:]
    assert (ball_half.min(-1) > 200).sum() > np.pi * (3.5 * 11) ** 2
    assert yellow_pixels(figure_half) > 4000 > 2 * yellow_pixels(ball_half)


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
    assert exact_exhibit(call(TOUCHLINE, {BALL: still(100.0, 417.0)}, margin_mm=6.0), moments).t == 0.985

import itertools
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.calibration.corners import find_corners
from referee.calibration.measures import Measures
from referee.calibration.pitch import PitchFit, fit_pitch
from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.geometry import Point, Side
from referee.table.markings import Game
from referee.vision.camera.lines import course, markings
from tests.scenery import Scene, camera_over, knocked, plain_pitch, worst_error_mm

CAMERA = camera_over()
FOOTBALL = Measures(Game.FOOTBALL, 1200, 800, 1165)
RUGBY = replace(FOOTBALL, game=Game.RUGBY, posts_mm=(85, 50))
CORNERS = CAMERA.project([(600, 400), (-600, -400), (600, -400), (-600, 400)])


@cache
def picture_of(game: Game):
    """With figures on and beside the lines, a goal over each end and lettering past a touchline."""
    scene = Scene(plain_pitch(game), CAMERA, chequer=0.08)
    for at in [(0, 0), (-300, 120), (305, -200), (-200, 396), (440, 60), (-505, -90)]:
        scene.disc(Point(*at), 20, (190, 30, 34), 6)
        scene.disc(Point(*at), 14, (235, 235, 230), 6)
    for end in Side:
        scene.bar(Point(end * 598, -64), Point(end * 598, 64), 4, (240, 240, 240), 60)
    for x in range(200, 420, 30):
        scene.bar(Point(x, 435), Point(x + 20, 435), 3, (215, 220, 205))
    return scene.picture()


def edge_errors(fit: PitchFit, pitch, camera: Camera = CAMERA):
    """For every line, how far the fit misplaces the outer edge of its paint, all along it."""
    found, drawn = (itertools.chain(*markings(each)) for each in (fit.pitch, pitch))
    for fitted, true in zip(found, drawn, strict=True):
        outwards = Side.of(true.middle_mm)
        edge = course(true, np.linspace(*true.span_mm, 42)[2:-2])
        edge[:, true.axis] += outwards * true.width_mm / 2
        seen = [Point(*point) for point in fit.camera.locate(camera.project(edge))]
        yield (
            fitted,
            np.array([fitted.far_edge(at, outwards).value - outwards * at[true.axis] for at in seen]),
        )


@pytest.mark.parametrize("measures", [FOOTBALL, RUGBY], ids=["football", "rugby"])
def test_every_line_is_found_to_within_its_stated_doubt(measures):
    fit = fit_pitch(picture_of(measures.game), measures)
    assert worst_error_mm(fit.camera, CAMERA) < 0.3
    assert fit.residual_mm < 0.15
    for line, errors in edge_errors(fit, plain_pitch(measures.game)):
        assert np.abs(errors).max() < 2 * line.sigma_mm < 0.5
        assert line.width_mm == pytest.approx(3.0, abs=0.4)  # a third of a pixel
        assert not line.waver_mm
    if measures is FOOTBALL:
        assert fit.pitch.circle_radius_mm == pytest.approx(90, abs=0.3)
        assert math.dist(fit.pitch.penalty_spots[Side.PLUS], (490, 0)) < 1
    else:
        assert (fit.pitch.goal_width_mm, fit.pitch.bar_height_mm) == (85, 50)


@pytest.mark.parametrize(
    ("cloth", "paint"),
    [((24, 124, 128), (42, 138, 141)), ((225, 230, 235), (150, 60, 60))],
    ids=["faint on teal", "red on snow"],
)
def test_the_cloth_need_not_be_green_nor_the_lines_white(cloth, paint):
    picture = Scene(plain_pitch(), CAMERA, cloth, paint, chequer=0.05).picture()
    assert worst_error_mm(fit_pitch(picture, FOOTBALL).camera, CAMERA) < 0.4


def test_a_wide_lens_well_to_one_side():
    camera = camera_over(mm_per_px=1.4, position_mm=(-60, -380, 850), barrel=0.13)
    fit = fit_pitch(Scene(plain_pitch(), camera).picture(), replace(FOOTBALL, camera_height_mm=840))
    assert worst_error_mm(fit.camera, camera) < 0.4
    assert math.dist(fit.camera.position_mm, camera.position_mm) < 20


def test_chalk_lines_are_judged_as_drawn():
    chalked = plain_pitch(waver_mm=2.5)
    fit = fit_pitch(Scene(chalked, CAMERA).picture(), FOOTBALL)
    for line, errors in edge_errors(fit, chalked):
        assert np.abs(errors).max() < 0.5
        assert line.sigma_mm < 0.4
    assert np.ptp(fit.pitch.touchlines[Side.PLUS].waver_mm) > 3
    assert worst_error_mm(fit.camera, CAMERA) < 2.5


@pytest.mark.parametrize(("quarter_turns", "sign"), [(1, 1), (2, -1)], ids=["upright", "upside down"])
def test_x_runs_to_the_right_or_the_top_of_a_turned_picture(quarter_turns, sign):
    fit = fit_pitch(np.rot90(picture_of(Game.FOOTBALL), quarter_turns), FOOTBALL)
    (column, row), (width, height) = CAMERA.project((500, 300)), CAMERA.size_px
    for _ in range(quarter_turns):
        column, row, width, height = row, width - 1 - column, height, width
    assert fit.camera.locate((column, row)) == pytest.approx((sign * 500, sign * 300), abs=0.3)


def test_roughly_clicked_corners_in_any_order_give_the_same_fit():
    clicks = CORNERS + np.array([(7, -5), (-6, -8), (4, 9), (-9, 3)])
    fit = fit_pitch(picture_of(Game.FOOTBALL), FOOTBALL, [tuple(click) for click in clicks])
    assert worst_error_mm(fit.camera, CAMERA) < 0.3


def test_a_missing_marking_is_guessed_and_says_so():
    pitch = plain_pitch()
    area = pitch.goal_areas[Side.PLUS]
    missing = [*pitch.shooting_lines.values(), area.front, *area.sides.values()]
    fitted = fit_pitch(Scene(pitch, CAMERA, without=missing).picture(), FOOTBALL).pitch
    assert fitted.shooting_lines[Side.PLUS].middle_mm == pytest.approx(300, abs=1)
    assert fitted.shooting_lines[Side.PLUS].sigma_mm > 10
    assert fitted.goal_areas[Side.PLUS].front.middle_mm == pytest.approx(545, abs=1.5)
    assert fitted.goal_areas[Side.PLUS].front.sigma_mm > 2
    assert fitted.goal_areas[Side.MINUS].front.sigma_mm < 0.3


def test_a_tape_that_is_a_little_out_does_not_bend_the_lines():
    fit = fit_pitch(picture_of(Game.FOOTBALL), replace(FOOTBALL, width_mm=807))
    assert fit.pitch.length_mm / fit.pitch.width_mm == pytest.approx(1.5, abs=0.003)
    assert all(np.abs(errors).max() < 0.3 for _, errors in edge_errors(fit, plain_pitch()))


@pytest.mark.parametrize(
    "picture",
    [
        np.zeros((400, 600, 3), np.uint8),
        np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8),
        np.zeros((2, 2, 3), np.uint8),
    ],
    ids=["black", "noise", "tiny"],
)
def test_a_picture_without_a_pitch_suggests_corners(picture):
    with pytest.raises(InputError, match=r"No pitch was found.*--corners"):
        fit_pitch(picture, FOOTBALL)


@pytest.mark.parametrize(
    ("measures", "turn_degrees"),
    [(FOOTBALL, (9, 0, 0)), (RUGBY, (0, 8, 0)), (FOOTBALL, (0, 0, 13))],
    ids=["touchline", "dead-ball line", "corners"],
)
def test_a_pitch_partly_out_of_view_is_refused(measures, turn_degrees):
    picture = Scene(plain_pitch(measures.game), knocked(CAMERA, turn_degrees=turn_degrees)).picture()
    with pytest.raises(InputError, match="out of view"):
        fit_pitch(picture, measures)


def test_a_hidden_touchline_is_named():
    pitch = plain_pitch()
    with pytest.raises(InputError, match="boundary line or the halfway line is hidden"):
        fit_pitch(Scene(pitch, CAMERA, without=[pitch.touchlines[Side.MINUS]]).picture(), FOOTBALL)


def test_a_fisheye_lens_is_named_if_the_pitch_is_not_found_through_it(monkeypatch):
    picture = picture_of(Game.FOOTBALL)
    found = find_corners(picture)
    astray = replace(found, corners=(found.corners + found.corners.mean(0)) / 2, bend=0.32)
    monkeypatch.setattr("referee.calibration.pitch.find_corners", lambda _: astray)
    with pytest.raises(InputError, match="lens bends"):
        fit_pitch(picture, FOOTBALL)


def test_a_view_from_the_side_is_refused():
    camera = camera_over(mm_per_px=1.6, position_mm=(0, -1500, 1000))
    with pytest.raises(InputError, match="too far to one side"):
        fit_pitch(Scene(plain_pitch(), camera).picture(), replace(FOOTBALL, camera_height_mm=1000))


def test_a_wrong_size_is_refused_with_the_likely_width():
    with pytest.raises(InputError, match=r"does not fit the picture.* (79\d|80\d) mm wide"):
        fit_pitch(picture_of(Game.FOOTBALL), replace(FOOTBALL, width_mm=830))


def test_a_wrong_height_is_refused_when_perspective_shows_it():
    camera = camera_over(mm_per_px=1.4, position_mm=(0, -400, 1100))
    with pytest.raises(InputError, match=r"does not fit the picture.*height"):
        fit_pitch(Scene(plain_pitch(), camera).picture(), replace(FOOTBALL, camera_height_mm=1500))


@pytest.mark.parametrize(("drawn", "typed"), [(Game.RUGBY, FOOTBALL), (Game.FOOTBALL, RUGBY)])
def test_the_wrong_game_is_refused_with_the_right_one(drawn, typed):
    with pytest.raises(InputError, match=f"Use --game {drawn}"):
        fit_pitch(picture_of(drawn), typed)


@pytest.mark.parametrize(
    ("corners", "words"),
    [
        ([(100, 100), (900, 100), (900, 700)], "four different"),
        ([(100, 100), (100, 100), (900, 700), (100, 700)], "four different"),
        ([(100, 100), (900, math.nan), (900, 700), (100, 700)], "four different"),
        ([(-40, 100), (900, 100), (900, 700), (100, 700)], "out of view"),
        ([(260, 180), (860, 180), (860, 600), (260, 600)], "between those corners"),
    ],
)
def test_useless_corners_are_refused(corners, words):
    with pytest.raises(InputError, match=words):
        fit_pitch(picture_of(Game.FOOTBALL), FOOTBALL, corners)

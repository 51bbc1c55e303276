"""Kits and ball, learnt from a drawn line-up."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.calibration import kits
from referee.calibration.kits import learn_line_up
from referee.calibration.setup import change_kits
from referee.calibration.sizes import measure_base, measure_football
from referee.errors import InputError
from referee.table.geometry import Point
from referee.table.markings import Game
from referee.table.pieces import BALL, Outline, Team
from referee.vision.camera.plan import Plan, Sheet
from tests.scenery import CAMERA as OVERHEAD
from tests.scenery import CLOTH_RGB, knocked
from tests.staging.painter import Stroke, Thing
from tests.staging.props import BLACK, BLUE, ORANGE, RED, REDS, WHITE, YELLOW, Kit
from tests.staging.script import piece
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import LINE_UP, first_sighting

MIXED = {"ball": (80, 80), "h1": (300, 100), "h2": (104, 80), "a1": (-300, -100), "a2": (323, 100)}


def assert_tells_the_teams_apart(studio, table):
    pieces = first_sighting(studio.photo(MIXED), table).pieces
    nearest = {min(MIXED, key=lambda n: math.dist(MIXED[n], s.position.at)): p for p, s in pieces.items()}
    assert {name: found.team for name, found in nearest.items()} == {name: piece(name).team for name in MIXED}
    assert (len(pieces), nearest["ball"]) == (len(MIXED), BALL)


def names(table):
    return table.kits[Team.HOME].colour_name, table.kits[Team.AWAY].colour_name, table.ball.colour_name


def test_teams_go_by_their_rims_with_home_on_the_left():
    assert names(STUDIO.table) == ("red", "blue", "white")


def test_the_pieces_and_their_shadows_are_taken_off_the_cloth():
    cloth = STUDIO.table.cloth
    for name in ("h1", "h5", "a4"):
        x, y = LINE_UP[name]
        row, column = len(cloth) // 2 - y, cloth.shape[1] // 2 + x
        assert np.abs(cloth[row - 20 : row + 20, column - 20 : column + 20] - np.int16(CLOTH_RGB)).max() < 12


def test_sizes_that_are_not_typed_are_measured_to_within_a_pixel():
    line_up = replace(STUDIO, base_mm=23.0, ball=Outline.circle(18.0)).learn(None, None)
    sizes = [look.outline.long_mm for look in (*line_up.kits.values(), line_up.ball)]
    assert sizes == pytest.approx([23, 23, 18], abs=STUDIO.camera.mm_per_px(Point(0, 0)))


def softly_drawn(*discs, cloth_rgb=CLOTH_RGB):
    """A plan of discs, each (x, y, diameter, colour), blurred as a lens would blur them."""
    plan = np.full((808, 808, 3), cloth_rgb, np.uint8)
    for x, y, diameter, rgb in discs:
        cv2.circle(plan, (404 + round(8 * x), 404 - round(8 * y)), round(4 * diameter), rgb, -1)
    light = cv2.resize(cv2.GaussianBlur(plan**2.2, (0, 0), 7), (101, 101), interpolation=cv2.INTER_AREA)
    return (light ** (1 / 2.2)).astype(np.uint8)


@pytest.mark.parametrize("rim", [(110, 30, 50), (30, 40, 110)])
def test_a_base_with_a_dark_rim_is_not_measured_by_its_white_disc(rim):
    plan = softly_drawn((0, 0, 21, rim), (0, 0, 16, WHITE))
    assert measure_base(plan, OVERHEAD, [[Point(0, 0)]]).long_mm == pytest.approx(21, abs=1.2)


def test_a_ball_is_not_measured_by_its_spots_or_its_shadow():
    spots = [(7.5 * math.cos(turn), 7.5 * math.sin(turn), 5.5, BLACK) for turn in np.arange(5) * math.tau / 5]
    plan = softly_drawn((4, -3, 22, [level // 3 for level in CLOTH_RGB]), (0, 0, 22, WHITE), *spots)
    at, outline = measure_football(plan, OVERHEAD, Point(2, 1))
    assert (*at, outline.long_mm) == pytest.approx((0, 0, 22), abs=1.2)


def test_a_size_that_cannot_be_seen_is_asked_for():
    with pytest.raises(InputError, match="Measure across a base"):
        measure_base(softly_drawn((0, 0, 21, CLOTH_RGB), (0, 0, 14, WHITE)), OVERHEAD, [[Point(0, 0)]])
    with pytest.raises(InputError, match="Measure across the ball"):
        measure_football(softly_drawn((0, 0, 22, WHITE), cloth_rgb=(90, 90, 90)), OVERHEAD, Point(0, 0))


def test_a_new_ball_and_new_kits_that_differ_only_in_their_rims():
    studio = replace(STUDIO, home=Kit(YELLOW, WHITE, BLUE), away=Kit(BLACK, WHITE, BLUE), ball_rgb=ORANGE)
    table = change_kits([studio.photo()], STUDIO.table)
    assert names(table) == ("yellow", "black", "orange")
    assert (table.pitch, table.ball.outline) == (STUDIO.pitch, STUDIO.ball)
    assert_tells_the_teams_apart(studio, table)


def test_new_kits_on_another_table_are_refused():
    elsewhere = replace(STUDIO, game=Game.RUGBY, camera=knocked(STUDIO.camera, (0, 0, 300), (0, 0, 20)))
    with pytest.raises(InputError, match="calibrate afresh"):
        change_kits([elsewhere.photo()], STUDIO.table)


def test_kits_whose_bases_match_are_refused_whatever_the_shirts():
    with pytest.raises(InputError, match="cannot be told apart"):
        replace(STUDIO, away=REDS._replace(shirt=BLUE)).learn(22, STUDIO.ball)


def test_a_line_up_with_no_ball_near_the_spot_is_refused_though_a_figure_is_there():
    with pytest.raises(InputError, match="no ball on the centre spot"):
        STUDIO.learn(22, STUDIO.ball, LINE_UP | {"ball": (40, -150), "h7": (-30, 10)})


@pytest.mark.parametrize("kicker", [(-35, -10), (-5, 3)], ids=["beside it", "on the spot"])
def test_a_ball_a_few_centimetres_off_the_spot_is_not_mistaken_for_the_kicker(kicker):
    line_up = STUDIO.learn(22, STUDIO.ball, LINE_UP | {"ball": (30, 35), "h7": kicker})
    (portrait,) = line_up.ball.portraits
    assert math.dist(portrait.at, STUDIO.camera.against_cloth(Point(30, 35), 11)) < 0.6
    assert [len(centres) for centres in line_up.centres] == [7, 6]


def test_a_ball_off_the_spot_may_have_the_colour_of_the_other_half_s_team():
    studio = replace(STUDIO, home=Kit(WHITE, WHITE, WHITE))
    (portrait,) = studio.learn(22, STUDIO.ball, LINE_UP | {"ball": (40, 10), "h7": (-30, 0)}).ball.portraits
    assert math.dist(portrait.at, (40, 10)) < 2


def test_a_line_up_with_one_team_missing_is_refused():
    with pytest.raises(InputError, match="0 figures in the right half"):
        STUDIO.learn(22, STUDIO.ball, {name: at for name, at in LINE_UP.items() if name[0] != "a"})


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        (RED, "red"),
        ((120, 24, 44), "claret"),
        (ORANGE, "orange"),
        ((120, 72, 36), "brown"),
        (YELLOW, "yellow"),
        (CLOTH_RGB, "green"),
        ((130, 190, 235), "sky blue"),
        (BLUE, "blue"),
        ((20, 30, 96), "navy"),
        ((120, 50, 170), "purple"),
        (WHITE, "white"),
        ((115, 115, 120), "grey"),
        (BLACK, "black"),
    ],
)
def test_colours_have_the_names_that_players_use(rgb, name):
    assert kits.name_of(rgb) == name


@pytest.mark.parametrize(
    ("rim", "neighbours", "name"),
    [
        pytest.param((102, 101, 91), (147, 192, 172), "black", id="glossy and sharp"),
        pytest.param((105, 80, 82), (90, 130, 117), "claret", id="dulled by the cloth"),
        pytest.param((147, 98, 91), (128, 156, 124), "red", id="blurred by a webcam"),
    ],
)
def test_a_rim_gets_back_its_own_colour_and_no_other(rim, neighbours, name):
    assert kits.name_of(kits.unbled(rim, neighbours)) == name


@pytest.mark.parametrize(
    ("home", "away", "called"),
    [
        ((RED, WHITE), (BLUE, WHITE), ("red", "blue")),
        ((RED, WHITE), (RED, RED), ("red and white", "red")),
        ((RED, WHITE), ((220, 50, 40), WHITE), ("home", "away")),
    ],
)
def test_the_two_teams_never_share_a_name(home, away, called):
    assert kits.team_names(home, away) == called


def test_print_beside_the_centre_spot_does_not_pull_the_ball_s_portrait_aside():
    letters = [
        Thing((Stroke(x - 14j, x + 2j, 7.0, (150, 165, 140), (0.0, 0.0)),)) for x in (-22, -11, 11, 22)
    ]
    frame = next(STUDIO.film(STUDIO.script(**LINE_UP), lambda t: letters))
    plan = Plan(STUDIO.camera, Sheet.around(STUDIO.pitch), (0.0, 0.0))
    (portrait,) = learn_line_up(frame, plan, STUDIO.pitch, STUDIO.base_mm, STUDIO.ball).ball.portraits
    assert math.dist(portrait.at, STUDIO.camera.against_cloth(Point(0, 0), 11)) < 0.5

"""A piece is found, and known for what it is, in light and on paint that its portrait never showed."""

import math
from dataclasses import replace

import pytest

from referee.errors import InputError
from referee.table.file import load_table
from referee.table.geometry import Point
from referee.table.pieces import BALL, Outline, Team
from referee.vision.camera.plan import Plan
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.background import Background
from referee.vision.detection.detector import PLAIN, Detector
from referee.vision.detection.illumination import LightMeter
from referee.vision.tracker import Tracker
from tests.samples import ROOT
from tests.staging import props
from tests.staging.props import BLACK, LEATHER, ORANGE, RED, WHITE, Kit
from tests.staging.studio import FOOTBALL_STUDIO, RUGBY_STUDIO, Studio, first_sighting

DARK_DISCS = Studio(home=Kit(ORANGE, BLACK, ORANGE))


def photo_of(studio, *things):
    return next(studio.film(studio.script(ball=(0, -200)), lambda t: things))


def merit(studio, frame, team, at):
    table, background = studio.table, Background(studio.table.cloth)
    kind = Appearance(table.kits[team] if team else table.ball, background, table.camera, team)
    view = LightMeter(Plan(table.camera, background.sheet, (0.0, 0.0)), background).view(frame)
    return Detector(view, table.camera.against_cloth(Point(*at), kind.height_mm), 24).fit_sharp(kind).merit


def glossy(kit, level):
    return Kit(*(tuple(min(round((c**2.2 + level**2.2) ** (1 / 2.2)), 255) for c in rgb) for rgb in kit))


def test_a_base_that_mirrors_the_lamp_is_still_its_own_side_s():
    frame = photo_of(DARK_DISCS, props.figure(200 + 100j, glossy(DARK_DISCS.home, 90)))
    (figure,) = set(first_sighting(frame, DARK_DISCS.table).pieces) - {BALL}
    assert figure.team is Team.HOME


def test_a_kit_that_was_learnt_in_gloss_is_plain_without_it():
    studio = replace(DARK_DISCS, home=glossy(DARK_DISCS.home, 90))
    assert (
        merit(studio, photo_of(studio, props.figure(200 + 100j, DARK_DISCS.home)), Team.HOME, (200, 100))
        > PLAIN
    )


def test_a_white_base_fits_about_as_well_on_a_line_as_off_it():
    studio = Studio(home=Kit(WHITE, WHITE, RED))
    frame = photo_of(studio, *(props.figure(z, studio.home) for z in (250j, 60 + 250j)))
    on, off = (merit(studio, frame, Team.HOME, (x, 250)) for x in (0, 60))
    assert on == pytest.approx(off, abs=0.2)


def test_a_base_in_the_colour_of_a_rugby_ball_is_too_round_to_be_one():
    studio = replace(RUGBY_STUDIO, home=Kit(LEATHER, LEATHER, WHITE))
    frame = photo_of(studio, props.figure(200 + 100j, studio.home))
    assert merit(studio, frame, None, (200, 100)) < PLAIN < merit(studio, frame, None, (0, -200))
    seen = first_sighting(frame, studio.table).pieces
    assert math.dist(seen[BALL].position.at, (0, -200)) < 1


def test_a_base_whose_figure_hides_all_of_its_disc_is_refused_in_words():
    table = FOOTBALL_STUDIO.table
    kits = {team: replace(kit, outline=Outline.circle(12)) for team, kit in table.kits.items()}
    with pytest.raises(InputError, match="A base 12 mm across shows too little"):
        Tracker(replace(table, kits=kits, ball=replace(table.ball, outline=Outline.circle(8))))


def test_portraits_too_small_to_learn_from_are_refused_in_words():
    with pytest.raises(InputError, match=r"portraits .* too small"):
        Tracker(load_table(ROOT / "tests" / "table" / "format-1-football.json"))

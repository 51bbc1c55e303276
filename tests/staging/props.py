"""What stands on a table, or leans over it."""

from typing import NamedTuple

from referee.table.pieces import RIM_HEIGHT_MM, Outline
from tests.staging.painter import Rgb, Stroke, Thing, disc
from tests.staging.script import BASE, FOOTBALL, Place

SKIN, SLEEVE, HAIR = (214, 160, 130), (70, 74, 92), (58, 42, 32)
WHITE, BLACK, YELLOW = (236, 236, 230), (28, 28, 30), (232, 204, 44)
RED, BLUE, ORANGE, LEATHER = (200, 36, 36), (36, 66, 196), (240, 128, 30), (176, 104, 52)


class Kit(NamedTuple):
    rim: Rgb
    disc: Rgb
    shirt: Rgb


REDS, BLUES = Kit(RED, WHITE, RED), Kit(BLUE, BLUE, WHITE)


def figure(z: complex, kit: Kit, smear: complex = 0j, base_mm: float = BASE.long_mm) -> Thing:
    strokes = (
        disc(z, base_mm, kit.rim, RIM_HEIGHT_MM),
        disc(z, 0.72 * base_mm, kit.disc, RIM_HEIGHT_MM),
        Stroke(z, z, 4.0, BLACK, (RIM_HEIGHT_MM, 16.0)),
        Stroke(z - 2j, z + 2j, 5.0, kit.shirt, (20.0, 24.0)),
        disc(z, 4.0, HAIR, 30.0),
    )
    return Thing(strokes, smear)


def fallen_figure(at: Place, kit: Kit) -> Thing:
    """The base on its edge, and the man lying along x."""
    z = complex(*at)
    return Thing(
        (
            Stroke(z + 4, z + 13, 4.0, BLACK, (8.0, 6.0)),
            Stroke(z + 15, z + 21, 8.0, kit.shirt, (6.0, 4.0)),
            disc(z + 27, 4.0, HAIR, 3.0),
            disc(z, BASE.long_mm, kit.rim, 11.0, stretch=0.45),
        )
    )


def ball(
    z: complex, outline: Outline = FOOTBALL, rgb: Rgb = WHITE, height_mm: float = 0.0, smear: complex = 0j
) -> Thing:
    """Darker towards its edge, as a sphere is."""
    middle_mm, stretch = height_mm + outline.short_mm / 2, outline.long_mm / outline.short_mm
    red, green, blue = (round(0.86 * level) for level in rgb)
    shells = ((1.0, (red, green, blue)), (0.7, rgb))
    return Thing(tuple(disc(z, s * outline.short_mm, tint, middle_mm, stretch) for s, tint in shells), smear)


def rod(keeper: complex) -> Thing:
    """Out through the back of the nearer goal, to the fist that holds it."""
    back = 1 if keeper.real > 0 else -1
    handle = keeper + back * 130
    return Thing((Stroke(keeper + back * 12, handle, 4.0, BLACK, (4.0, 4.0)), disc(handle, 50.0, SKIN, 20.0)))


def arm(tip: complex, way: complex) -> list[Thing]:
    """A finger whose tip is at `tip`, pointing along `way`, with the hand and sleeve behind it."""
    return [
        Thing((Stroke(tip - 7 * way, tip - 45 * way, 14.0, SKIN, (8.0, 40.0)),)),
        Thing((Stroke(tip - 75 * way, tip - 105 * way, 66.0, SKIN, (45.0, 55.0)),)),
        Thing((Stroke(tip - 150 * way, tip - 300 * way, 64.0, SLEEVE, (60.0, 120.0)),)),
    ]


def palm(at: Place) -> Thing:
    """Flat, and just clear of the figures' heads."""
    z = complex(*at)
    return Thing((Stroke(z, z - 40j, 100.0, SKIN, (45.0, 45.0)),))


def head(at: Place, height_mm: float) -> Thing:
    """With the shoulders behind it."""
    z = complex(*at)
    shoulders = Stroke(z - 150 - 150j, z + 150 - 150j, 170.0, SLEEVE, (height_mm - 60, height_mm - 60))
    return Thing((shoulders, disc(z, 170.0, HAIR, height_mm)))


def scrummer(at: Place) -> Thing:
    """A hollow egg with a hole in its top."""
    z = complex(*at)
    return Thing((disc(z, 48.0, LEATHER, 15.0, stretch=1.5), disc(z, 22.0, BLACK, 32.0)))


def wedge(at: Place) -> Thing:
    z = complex(*at)
    return Thing(tuple(Stroke(z + y, z + y + 26, 8.0, WHITE, (1.0, 12.0)) for y in (-6j, 0j, 6j)))


def kicker(at: Place, kit: Kit) -> Thing:
    """An outsize full-back in the team's colours, on an oblong stand."""
    z = complex(*at)
    return Thing(
        (
            Stroke(z - 8, z + 8, 26.0, BLACK, (3.0, 3.0)),
            Stroke(z, z + 14, 5.0, SKIN, (25.0, 8.0)),
            Stroke(z - 6j, z + 6j, 11.0, kit.shirt, (42.0, 42.0)),
            disc(z, 8.0, HAIR, 55.0),
        )
    )

"""Measuring the printed two-inch card, as a check that owes nothing to the tape or the lines' positions."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from referee.calibration.card_sheet import DOT_MM
from referee.calibration.tracing import Grey, to_grey
from referee.errors import InputError
from referee.table import TWO_INCHES_MM, Point
from referee.table.camera import Camera
from referee.table.table import Picture, Table
from referee.video.frame import Frame
from referee.vision.camera.lines import Floats, read_profiles
from referee.vision.camera.pose_tracker import Alignment, PoseTracker

_MOST_SCALE_ERROR = 0.15
"""Enough to measure a card that was shrunk to fit the page, or a table with a badly mistyped size."""
_SQUARE_MM = 2.5
"""How unequal the sides of one card, or its diagonals, may look."""
_INK = 0.6
"""A dot is darker than this share of the paper round it."""
_PALER = 1.25
_SHADED_PAPER = 170.0
"""Paper is this much paler than the cloth, unless the cloth itself is near this grey level."""
_ROUND = 0.85
"""The share of its enclosing circle that a dot fills at least. A square fills 0.64."""
_FINE_MM = 0.25


@dataclass(frozen=True, slots=True)
class Card:
    """One check card, as measured."""

    at: Point
    spans_mm: tuple[float, ...]
    """The four sides of its square of dots, each of which should be two inches."""

    @property
    def error_mm(self) -> float:
        """The error of the worst span; positive if it measures too long."""
        return max((span - TWO_INCHES_MM for span in self.spans_mm), key=abs)


@dataclass(frozen=True, slots=True)
class CardReading:
    """Every check card in one picture."""

    cards: tuple[Card, ...]
    """At least one, in order of x."""

    @property
    def error_mm(self) -> float:
        """The error of the worst span on any card."""
        return max((card.error_mm for card in self.cards), key=abs)


def measure_card(picture: Picture, table: Table) -> CardReading:
    """Measure every card in an RGB picture. A knock to the camera is corrected first, as it is in play."""
    camera, grey = _aligned(picture, table), to_grey(picture)
    cards = []
    for square in _squares(_dots(grey, camera, table.cloth)):
        dots = np.array([_centre(grey, camera, dot) for dot in square])
        spans = np.linalg.norm(dots - np.roll(dots, 1, 0), axis=1)
        cards.append(Card(Point(*dots.mean(0).tolist()), tuple(spans.tolist())))
    if not cards:
        raise InputError(
            "No check card was found in the picture. Print it at 100% on white paper and lay it flat on the "
            "pitch, with all four dots uncovered and out of the lamp's glare."
        )
    return CardReading(tuple(sorted(cards, key=lambda card: card.at)))


def _aligned(picture: Picture, table: Table) -> Camera:
    pose_tracker = PoseTracker(table.pitch, table.camera, table.cloth)
    if pose_tracker.check(Frame.from_rgb(0.0, picture)) is Alignment.LOST:
        raise InputError(
            "The lines in this picture are not where the table file has them. Take it from the calibrated "
            "camera, or calibrate afresh."
        )
    return pose_tracker.camera


def _plan(grey: Grey, camera: Camera, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """A grid of points on the cloth, and the brightness at each."""
    places = np.stack(np.meshgrid(xs, ys), axis=-1)
    return places, read_profiles(grey, camera.project(places).astype(np.float32)[:, None])


def _dots(grey: Grey, camera: Camera, cloth: Picture) -> Floats:
    """The centres of dark discs of about the right size on paper, to a millimetre."""
    ys, xs = (np.arange(side, dtype=np.float64) - side // 2 for side in cloth.shape[:2])
    _, plan = _plan(grey, camera, xs, ys)
    paler = min(_PALER, _SHADED_PAPER / max(float(np.median(to_grey(cloth))), 1.0))
    paper = cv2.morphologyEx(
        plan.astype(np.float32), cv2.MORPH_CLOSE, np.ones((round(1.3 * DOT_MM) | 1,) * 2)
    )
    ink = (plan < _INK * paper) & (paper > paler * np.median(plan))
    contours, _ = cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    dots = []
    for contour in contours:
        (column, row), radius = cv2.minEnclosingCircle(contour)
        sized = abs((2 * radius + 1) / DOT_MM - 1) < 2 * _MOST_SCALE_ERROR
        if sized and cv2.contourArea(contour) > _ROUND * math.pi * (radius - 0.5) ** 2:
            dots.append((xs[0] + column, ys[0] + row))
    return np.array(dots, np.float64).reshape(-1, 2)


def _squares(dots: Floats) -> Iterator[Floats]:
    """Fours of dots on the corners of a square, each in order round it. No dot serves twice."""
    if len(dots) < 4:
        return
    tree, used = KDTree(dots), set[int]()
    sides = {pair: math.dist(*dots[list(pair)]) for pair in itertools.permutations(range(len(dots)), 2)}
    for first, second in sorted(sides, key=lambda pair: abs(sides[pair] - TWO_INCHES_MM)):
        if abs(sides[first, second] / TWO_INCHES_MM - 1) > _MOST_SCALE_ERROR:
            return
        across = (dots[second] - dots[first])[::-1] * [-1, 1]
        misses, others = tree.query(dots[[second, first]] + across)
        four = [first, second, *np.asarray(others).tolist()]
        if np.max(misses) < _SQUARE_MM and used.isdisjoint(four):
            used.update(four)
            yield dots[four]


def _centre(grey: Grey, camera: Camera, dot: Floats) -> Floats:
    """The centroid of the ink. Only its rim is weighed by brightness, so glare and shade barely count."""
    reach = 0.7 * DOT_MM
    steps = np.arange(-reach, reach + _FINE_MM / 2, _FINE_MM)
    places, plan = _plan(grey, camera, dot[0] + steps, dot[1] + steps)
    radii = np.linalg.norm(places - dot, axis=-1)
    ink, paper = np.median(plan[radii < DOT_MM / 4]), np.median(plan[radii > 0.9 * reach])
    weights = np.clip(2 * (paper - plan) / max(paper - ink, 1.0) - 0.5, 0, 1) * (radii < reach)
    return np.asarray((places * weights[..., None]).sum((0, 1)) / weights.sum())

"""Finds the figures' heads. A figure stands upright, so its lean in the picture shows where the camera is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.table import FIGURE_HEIGHT_MM, RIM_HEIGHT_MM, Point
from referee.table.camera import Camera
from referee.table.table import Look, Picture
from referee.vision.camera.lines import Flags, Floats, spread
from referee.vision.camera.plan import Sheet
from referee.vision.detection.appearance import lean_mm

_Vectors = NDArray[np.complex128]
"""On the cloth, as x + iy."""

_HEAD_RADIUS_MM = 2.0
_RISE_MM = FIGURE_HEIGHT_MM - _HEAD_RADIUS_MM - RIM_HEIGHT_MM
"""From the top of a base to the middle of the head."""
_RISE_SIGMA_MM = 3.5
"""Sets differ in height, from 27 to 39 mm."""
_SHARED = np.array([0.6, 0.3, 0.3])
"""Errors that all heads share, in units of their scatter. Blur and hair put each head's edge further out
or in, and light from one side shifts them all in x and y."""
_BLUR_PX = 0.7
"""How far blur spreads a figure beyond its head."""
_LEAST_SCATTER_MM, _STRAY_SIGMAS = 0.5, 2.5
"""A figure rocks, and is posed, by the first. A head that strays by more than the second counts for less."""
_FEWEST = 6
"""Fewer heads do not show their own scatter."""
_HALF_MM = 60
"""Of the square that is searched. It holds a tall figure in the far corner, seen from a low tripod."""
_BLEED_MM = 2.0
"""How far beyond a base its colour spreads."""
_SHADE = (0.6, 1.1)
"""Shadows and lamps scale a colour by this much, after gamma."""
_UNLIKE_LEVELS = 20.0
"""A colour this far from what was expected is as likely as not a part of the figure."""
_BODY_MM = 1.2
_SOLID = 0.4
"""The blurred middle of a figure is more unlike its background than this."""
_STEP_MM = 0.25
_TURNS_RAD = np.radians(np.arange(-40, 40.1, 0.5))
_LONGEST = 2.2
"""Where a head is sought, about the lean that the first guess at the camera expects."""
_LEAST_LEAN_MM = 4.0
"""A head that leans less is among the shoulders."""


@dataclass(frozen=True, slots=True, eq=False)
class Heads:
    """The pixels of some figures' bases, and of the middles of their heads, each shaped (figure, 2)."""

    bases: Floats
    heads: Floats
    ways: _Vectors
    """In which each should roughly lean. Taking the measured ways would favour too short a lean."""
    weights: Floats
    """For each, one over its uncertainty in millimetres: along its lean, and across."""
    scatter_mm: float
    """How far a head usually strays from where the others put it."""

    @classmethod
    def weighed(cls, bases: Floats, heads: Floats, camera: Camera) -> "Heads":
        """Trusted as far as they agree with one another, wherever the camera is."""
        at, leans = _apparent(camera, bases, heads)
        ways, weights = np.exp(1j * np.angle(at - complex(*camera.position_mm[:2]))), np.ones((len(at), 2))
        # Under any camera the leans spread from one point, in proportion to their distance from it.
        freedoms = np.column_stack([at, np.ones(len(at)), np.full(len(at), 1j)])
        terms, wanted = _along_and_across(freedoms, ways[:, None]), _along_and_across(leans, ways)
        for _ in range(8):
            flat = weights.T.ravel()
            best = np.linalg.lstsq(terms * flat[:, None], wanted * flat, rcond=None)[0]
            misses = (wanted - terms @ best).reshape(2, -1).T
            scatter = np.maximum([spread(each) for each in misses.T], _LEAST_SCATTER_MM)
            strays = np.linalg.norm(misses / scatter, axis=1, keepdims=True) / _STRAY_SIGMAS
            weights = 1 / scatter / np.hypot(1, strays**2)
        return cls(bases, heads, ways, weights, float(np.hypot(*scatter)))

    def misfit(self, camera: Camera) -> Floats:
        """How far they are from standing upright under that camera, once their shared errors are fitted."""
        x, y, z = camera.position_mm
        at, leans = _apparent(camera, self.bases, self.heads)
        slopes = (at - complex(x, y)) / (z - FIGURE_HEIGHT_MM)
        shared = np.column_stack([slopes, self.ways, np.ones(len(at)), np.full(len(at), 1j)])
        weights = self.weights.T.ravel()
        sigmas_mm = np.append(_RISE_SIGMA_MM, _SHARED * self.scatter_mm)
        terms = _along_and_across(shared * sigmas_mm, self.ways[:, None]) * weights[:, None]
        misses = _along_and_across(leans - _RISE_MM * slopes, self.ways) * weights
        errors = np.linalg.solve(terms.T @ terms + np.eye(len(sigmas_mm)), terms.T @ misses)
        return np.concatenate([misses - terms @ errors, errors])


def find_heads(plan: Picture, cloth: Picture, camera: Camera, kits: Iterable[Look]) -> Heads | None:
    """The heads in a plan view of the line-up, if enough show. `cloth` is that view with no pieces."""
    pairs = [pair for kit in kits for pair in _bases_and_heads(plan, cloth, camera, kit)]
    if len(pairs) < _FEWEST:
        return None
    pixels = camera.project(pairs)
    return Heads.weighed(pixels[:, 0], pixels[:, 1], camera)


def _apparent(camera: Camera, bases: Floats, heads: Floats) -> tuple[_Vectors, _Vectors]:
    """Where each base appears on the cloth, and how far from there its head does."""
    base, head = (np.asarray(camera.locate(pixels) @ [1, 1j], np.complex128) for pixels in (bases, heads))
    return base, head - base


def _along_and_across(vectors: _Vectors, ways: _Vectors) -> Floats:
    turned = vectors / ways
    return np.concatenate([turned.real, turned.imag])


def _bases_and_heads(
    plan: Picture, cloth: Picture, camera: Camera, kit: Look
) -> Iterator[tuple[Point, Point]]:
    centres = [portrait.at for portrait in kit.portraits]
    seen, behind = (np.array([_square(picture, at) for at in centres]) for picture in (plan, cloth))
    radii = np.hypot(*np.mgrid[-_HALF_MM : _HALF_MM + 1, -_HALF_MM : _HALF_MM + 1])
    on_base = radii < kit.outline.mean_radius_mm + _BLEED_MM
    behind[:, on_base] = _bare_base(seen, radii[on_base], on_base)
    for at, figure in zip(centres, _unlike(seen, behind), strict=True):
        expected = complex(*lean_mm(camera, at))
        if abs(expected) > _LEAST_LEAN_MM and (reach := _reach(figure, expected)):
            lean = reach * (1 - (_HEAD_RADIUS_MM + _BLUR_PX * camera.mm_per_px(at)) / abs(reach))
            yield at, Point(at.x + lean.real, at.y + lean.imag)


def _square(picture: Picture, at: Point) -> Floats:
    middle = Sheet(*picture.shape[:2]).pixel(at)
    return np.asarray(cv2.getRectSubPix(picture, (2 * _HALF_MM + 1,) * 2, middle), np.float64)


def _bare_base(seen: Floats, radii_mm: Floats, on_base: Flags) -> Floats:
    """A base's colour at those radii: the median round every base, to which no one figure makes any odds."""
    rings_mm, colours = np.arange(3.0, radii_mm.max(), 0.5), seen[:, on_base]
    profile = np.array([np.median(colours[:, np.abs(radii_mm - r) < 0.4], (0, 1)) for r in rings_mm])
    return np.column_stack([np.interp(radii_mm, rings_mm, channel) for channel in profile.T])


def _unlike(seen: Floats, behind: Floats) -> Floats:
    """For each pixel, from 0 to 1: is it something other than what is behind, in light or in shadow?"""
    shade = np.clip((seen * behind).sum(-1) / np.maximum((behind**2).sum(-1), 1), *_SHADE)
    misfit = ((seen - shade[..., None] * behind) ** 2).sum(-1) / _UNLIKE_LEVELS**2
    return np.asarray(misfit / (1 + misfit))


def _reach(figure: Floats, expected: complex) -> complex | None:
    """From the base's middle to the top of the head: the ray that runs through most of the figure."""
    steps = np.arange(0, min(_LONGEST * abs(expected) + 2 * _HEAD_RADIUS_MM, _HALF_MM), _STEP_MM)
    ways = expected / abs(expected) * np.exp(1j * _TURNS_RAD)
    rays = (ways[:, None] * steps).astype(np.complex64)
    blurred = cv2.GaussianBlur(figure.astype(np.float32), (0, 0), _BODY_MM)
    gains = cv2.remap(blurred, _HALF_MM + rays.real, _HALF_MM - rays.imag, cv2.INTER_LINEAR) - _SOLID
    # Weighted outwards, since the legs may be the colour of the base, and every ray begins among them.
    totals = np.cumsum(gains * steps, axis=1)
    way, step = np.unravel_index(totals.argmax(), totals.shape)
    if not 0 < way < len(ways) - 1 or not 2 * _HEAD_RADIUS_MM < steps[step] < steps[-1]:
        return None
    return complex(ways[way] * steps[step])

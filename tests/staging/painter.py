"""Paints things on a picture of the empty table, frame after frame, redoing only what has changed."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.table.geometry import Point
from referee.table.table import Picture
from referee.video.frame import Frame

Rgb = tuple[int, int, int]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in even pixels."""

_GAMMA = 2.2
_SHADOW_PER_MM = 0.3 - 0.2j
"""How far a shadow falls from under something a millimetre up."""
_SHADE = 0.3


@dataclass(frozen=True, slots=True)
class Stroke:
    """A round-ended bar from one point and height to another, or a disc if they are the same."""

    start: complex
    end: complex
    width_mm: float
    rgb: Rgb
    heights_mm: tuple[float, float]
    stretch: float = 1.0
    """Along x, which makes a disc an oval."""


def disc(z: complex, diameter_mm: float, rgb: Rgb, height_mm: float, stretch: float = 1.0) -> Stroke:
    return Stroke(z, z, diameter_mm, rgb, (height_mm, height_mm), stretch)


@dataclass(frozen=True, slots=True)
class Thing:
    strokes: tuple[Stroke, ...]
    """The lowest first."""
    smear: complex = 0j
    """How far it moves while the shutter is open."""

    @property
    def top_mm(self) -> float:
        return max(max(stroke.heights_mm) for stroke in self.strokes)


class Painter:
    def __init__(self, camera: Camera, empty: Picture) -> None:
        self._camera = camera
        self._empty = (empty / np.float32(255)) ** np.float32(_GAMMA)
        self._frame = Frame.from_rgb(0.0, empty)
        self._boxes: dict[Thing, Box] = {}
        self._soft_mm = 2.2 * camera.mm_per_px(Point(0, 0))
        width, height = camera.size_px
        columns, rows = ((np.arange(-1, side // 8 + 2) + 0.5) * 8 - 0.5 for side in (width, height))
        mesh = camera.locate(np.stack(np.meshgrid(columns, rows), -1)).astype(np.float32)
        fine = cv2.resize(mesh, None, fx=8, fy=8)[8 : 8 + height, 8 : 8 + width]
        self._cloth = fine[..., 0] + 1j * fine[..., 1]

    def frame(self, t: float, things: Iterable[Thing]) -> Frame:
        before = self._boxes
        ordered = sorted(things, key=lambda thing: thing.top_mm)
        self._boxes = {thing: before.get(thing) or self._box(thing) for thing in ordered}
        both = before | self._boxes
        for box in _merged(both[thing] for thing in before.keys() ^ self._boxes.keys()):
            self._repaint(box)
        planes = self._frame
        return Frame(t, planes.y.copy(), planes.u.copy(), planes.v.copy(), planes.encoding)

    def _repaint(self, box: Box) -> None:
        left, top, right, bottom = box
        light = self._empty[top:bottom, left:right].copy()
        for paint in (self._shade, self._paint):
            for thing, other in self._boxes.items():
                if shared := _shared(box, other):
                    x0, y0, x1, y1 = shared
                    paint(thing, light[y0 - top : y1 - top, x0 - left : x1 - left], self._cloth[y0:y1, x0:x1])
        part = Frame.from_rgb(0.0, cv2.convertScaleAbs(cv2.pow(light, 1 / _GAMMA), alpha=255))
        self._frame.y[top:bottom, left:right] = part.y
        self._frame.u[top // 2 : bottom // 2, left // 2 : right // 2] = part.u
        self._frame.v[top // 2 : bottom // 2, left // 2 : right // 2] = part.v

    def _shade(self, thing: Thing, light: np.ndarray, cloth: np.ndarray) -> None:
        covers = [
            _cover(cloth, *_shadow(s), s.width_mm, self._soft_mm + max(s.heights_mm) / 8, s.stretch)
            for s in thing.strokes
        ]
        light *= (1 - _SHADE * np.max(covers, 0))[..., None]

    def _paint(self, thing: Thing, light: np.ndarray, cloth: np.ndarray) -> None:
        count = 1 + int(abs(thing.smear) / 1.5)
        exposed = np.zeros_like(light)
        for n in range(count):
            instant, behind = light.copy(), cloth - thing.smear * ((n + 0.5) / count - 0.5)
            for stroke in thing.strokes:
                cover = _cover(behind, *self._apparent(stroke), self._soft_mm, stroke.stretch)
                instant += cover[..., None] * ((np.float32(stroke.rgb) / 255) ** _GAMMA - instant)
            exposed += instant
        light[:] = exposed / count

    def _apparent(self, stroke: Stroke) -> tuple[complex, complex, float]:
        x, y, z = self._camera.position_mm
        under, (low, high) = complex(x, y), (z / (z - height) for height in stroke.heights_mm)
        width_mm = stroke.width_mm * (low + high) / 2
        return under + (stroke.start - under) * low, under + (stroke.end - under) * high, width_mm

    def _box(self, thing: Thing) -> Box:
        corners = []
        for stroke in thing.strokes:
            *ends, width_mm = self._apparent(stroke)
            reach = (width_mm * stroke.stretch + abs(thing.smear)) / 2 + max(stroke.heights_mm) / 16 + 4
            corners += [end + reach * (1 + 1j) * 1j**n for end in (*ends, *_shadow(stroke)) for n in range(4)]
        pixels = self._camera.project([(z.real, z.imag) for z in corners]).clip(0, self._camera.size_px)
        (left, top), (right, bottom) = np.floor(pixels.min(0) / 2) * 2, np.ceil(pixels.max(0) / 2) * 2
        return int(left), int(top), int(right), int(bottom)


def _shadow(stroke: Stroke) -> tuple[complex, complex]:
    low, high = stroke.heights_mm
    return stroke.start + low * _SHADOW_PER_MM, stroke.end + high * _SHADOW_PER_MM


def _cover(
    cloth: np.ndarray, start: complex, end: complex, width_mm: float, soft_mm: float, stretch: float
) -> np.ndarray:
    away = cloth - start
    if along := end - start:
        away -= np.clip((away * (1 / along)).real, 0, 1) * along
    away.real /= stretch
    return np.clip(0.5 + (width_mm / 2 - np.abs(away)) / soft_mm, 0, 1)


def _shared(one: Box, other: Box) -> Box | None:
    left, top, right, bottom = *map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])
    return (left, top, right, bottom) if left < right and top < bottom else None


def _merged(boxes: Iterable[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in filter(lambda box: _shared(box, box), boxes):
        for other in [other for other in merged if _shared(box, other)]:
            merged.remove(other)
            box = (*map(min, box[:2], other[:2]), *map(max, box[2:], other[2:]))
        merged.append(box)
    return merged

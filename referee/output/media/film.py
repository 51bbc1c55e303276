"""What a match's small film keeps: the table without the room, and only the frames that are needed."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.match.ports import Moment
from referee.output.media.room import all_grey, outline_px, without_the_room
from referee.output.pictures.canvas import table_reach_mm
from referee.table import Pitch
from referee.table.camera import Camera
from referee.table.sighting import Motion
from referee.video.frame import Frame, Plane

USUAL_PX = (1136, 640)
"""The long side and the short, whichever way up. A quarter of a review's time goes by this area."""
_NEAR_ENOUGH = 1.2
"""It may be this much coarser or finer, to shrink by a whole number. Any other takes as long as encoding."""

_BLOCK_PX = 16
"""H.264 works in squares of this size."""

MOST_FPS = 60
"""While a piece moves."""
RESTING_FPS = 10
"""Enough to follow the players' hands."""
BEFORE_S = 0.08
"""A flick is seen a frame or two after it begins. Frames wait this long at full size, in case one follows."""
AFTER_S = 0.06
"""A piece creeps for a moment after it is taken to be still."""

_JITTER = 0.15
"""The share of a step by which a frame may come early, and still be kept."""


@dataclass(frozen=True, slots=True)
class Crop:
    """The part of the camera's frame that is filmed, and the size that it is shrunk to."""

    corner_px: tuple[int, int]
    span_px: tuple[int, int]
    """Of the camera's frame."""
    size_px: tuple[int, int]
    """Of the film's."""

    @classmethod
    def round(cls, pitch: Pitch, camera: Camera) -> Self:
        low, high = _bounds_px(pitch, camera)
        span = np.maximum(high - low, _BLOCK_PX)
        scale = min(1.0, USUAL_PX[0] / span.max(), USUAL_PX[1] / span.min())
        if 1 / _NEAR_ENOUGH <= round(1 / scale) * scale <= _NEAR_ENOUGH:
            scale = 1 / round(1 / scale)
        size = np.maximum(np.round(span * scale) // _BLOCK_PX * _BLOCK_PX, _BLOCK_PX)
        return cls((0, 0), _even(size / scale), _even(size)).following(pitch, camera)

    def following(self, pitch: Pitch, camera: Camera) -> Self:
        """The crop moved to keep the table in the middle, since a film cannot change its size."""
        low, high = _bounds_px(pitch, camera)
        corner = np.clip((low + high - self.span_px) / 2, 0, np.subtract(camera.size_px, self.span_px))
        return replace(self, corner_px=_even(corner))

    def camera(self, camera: Camera) -> Camera:
        """The camera as the film sees it. Evening the sides makes its scales differ, by under a pixel."""
        scales = np.divide(self.size_px, self.span_px)
        x, y = ((np.subtract(camera.centre_px, self.corner_px) + 0.5) * scales - 0.5).tolist()
        focal_px = camera.focal_px * float(scales.mean())
        return replace(camera, size_px=self.size_px, focal_px=focal_px, centre_px=(x, y))

    def frame(self, frame: Frame) -> Frame:
        return replace(frame, y=self._cut(frame.y, 1), u=self._cut(frame.u, 2), v=self._cut(frame.v, 2))

    def _cut(self, plane: Plane, coarseness: int) -> Plane:
        left, top, width, height, *size = (
            px // coarseness for px in (*self.corner_px, *self.span_px, *self.size_px)
        )
        part = plane[top : top + height, left : left + width]
        if width > 2 * size[0]:
            # Interpolation would skip pixels, and the lines would break up. Halving is the one quick average.
            part = cast(Plane, cv2.resize(part, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR))
        return cast(Plane, cv2.resize(part, size, interpolation=cv2.INTER_LINEAR))


class TableShot:
    """Makes the film's frames. It follows the table with one crop, and lets none of the room through."""

    camera: Camera
    """The one that gives the film's own pixels, as of the latest moment. It is the same object until that
    changes."""

    def __init__(self, pitch: Pitch) -> None:
        self._pitch = pitch
        self._crop: Crop | None = None
        self._seen_by: Camera | None = None

    def frame(self, moment: Moment) -> Frame:
        crop = self._crop or Crop.round(self._pitch, moment.camera)
        if moment.camera != self._seen_by:
            self._crop = crop = crop.following(self._pitch, moment.camera)
            self._seen_by, self.camera = moment.camera, crop.camera(moment.camera)
        frame = crop.frame(moment.frame)
        if moment.sighting.blind:
            return all_grey(frame)
        # A crop's corners hold the room, unless the camera is square to the table.
        return without_the_room(frame, table_reach_mm(self._pitch), self.camera)


class Pacing:
    """Chooses the frames to film: many while a piece moves, and few at rest."""

    def __init__(self) -> None:
        self._waiting: deque[Moment] = deque()
        self._moved_t = self._taken_t = self._kept_t = -math.inf

    def take(self, moment: Moment) -> list[Moment]:
        """The frames that are now known to be wanted."""
        t = moment.frame.t
        if any(seen.motion is Motion.MOVING for seen in moment.sighting.pieces.values()):
            self._moved_t = t
        if _is_due(t - self._taken_t, MOST_FPS):
            self._taken_t = t
            self._waiting.append(moment)
        return self._kept_before(t - BEFORE_S)

    def finish(self) -> list[Moment]:
        """The rest, so that the film ends when the match does."""
        return list(self._waiting)

    def _kept_before(self, before_t: float) -> list[Moment]:
        kept = []
        while self._waiting and (t := self._waiting[0].frame.t) < before_t:
            moment = self._waiting.popleft()
            if t <= self._moved_t + AFTER_S or _is_due(t - self._kept_t, RESTING_FPS):
                self._kept_t = t
                kept.append(moment)
        return kept


def _bounds_px(pitch: Pitch, camera: Camera) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The box round the table."""
    outline = outline_px(table_reach_mm(pitch), camera)
    return np.clip(outline.min(0), 0, camera.size_px), np.clip(outline.max(0), 0, camera.size_px)


def _even(pair: NDArray[np.float64]) -> tuple[int, int]:
    """The pair in even numbers, since colour comes in blocks of two by two."""
    x, y = (round(value) // 2 * 2 for value in pair.tolist())
    return x, y


def _is_due(waited_s: float, fps: int) -> bool:
    return waited_s * fps >= 1 - _JITTER

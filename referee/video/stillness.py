"""Telling when nothing moves, and when a picture was only saved twice."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.video.frame import Frame, Plane

Mask = NDArray[np.bool_]
Outline = NDArray[np.float64] | None
"""A polygon in shares of the picture's sides. None stands for the middle of the picture."""

SAMPLE_S = 0.16
"""A hand cannot come and go between frames this far apart."""
FEWEST_SAMPLES = 4
"""Half a second: a shorter pause is a hand changing direction."""
MOST_SAMPLES = 7
"""Enough to average away noise and flicker."""

_GREY = 128
_CELLS = 240
"""Along the picture's longer side, which makes a base two or three cells across."""
_LIGHT_CELLS = 15
"""A change that is even over this many cells is flicker or a soft shadow."""
_CHANGE_LEVELS = (16, 32)
"""The least change that counts, in a clean picture and a noisy one. A piece makes more than either."""
_CHANGE_MEDIANS = 4
"""Noise does not reach this many times its median."""
_MOST_SWAY_CELLS = 0.6
"""A camera that has moved further is somewhere else."""
_FEW_EDGES = 1e4
"""In squared levels per cell: a few pieces' worth, so that one piece moving is not the picture moving."""
STRAY_CELLS = 2
"""Fewer than one piece changes by arriving or leaving."""
_MARGIN = 0.2
"""The share of each side of the picture where players may stand, while the table's place is unknown."""

_SAMPLES = 240
"""Along the picture's longer side, and half as close down it, where they cost more. No piece fits between."""
_RECODING_LEVELS = 12
"""Encoding a picture a second time changes no pixel by more."""
_SUDDEN = 4
"""Nothing that moves slows so many times over between two frames, unless it has stopped."""
_LONGEST_S = 0.11
"""A picture that lasts longer is of a table that has come to rest."""


@dataclass(frozen=True, slots=True, eq=False)
class Thumbnail:
    """A frame shrunk for comparing with others, whatever the exposure or a slight sway."""

    yuv: NDArray[np.float32]

    @classmethod
    def of(cls, frame: Frame) -> Thumbnail:
        scale = _CELLS / max(frame.size_px)
        size = [math.ceil(side * scale) for side in frame.size_px]
        planes = [cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in (frame.y, frame.u, frame.v)]
        yuv = cv2.merge(planes).astype(np.float32)
        yuv[..., 1:] -= _GREY
        return cls(yuv)

    def inside(self, outline: Outline) -> Mask:
        if outline is None:
            outline = _MARGIN + (1 - 2 * _MARGIN) * np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)
        mask = np.zeros(self.yuv.shape[:2], np.uint8)
        cv2.fillPoly(mask, [(outline * mask.shape[::-1]).round().astype(np.int32)], (1,))
        return mask > 0

    def changed(self, other: Thumbnail) -> Mask:
        if self.yuv.shape != other.yuv.shape:
            return np.ones(self.yuv.shape[:2], np.bool_)
        exposure = (cv2.mean(self.yuv)[0] + 1) / (cv2.mean(other.yuv)[0] + 1)
        change = self.yuv - exposure * other.yuv
        change -= cv2.blur(change, (_LIGHT_CELLS,) * 2)
        edges = cv2.morphologyEx(self.yuv, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        y, u, v = cv2.split(np.abs(change) - self._sway_cells(change[..., 0]) * edges)
        most = np.maximum(y, np.maximum(u, v))
        return cast(Mask, most > np.clip(_CHANGE_MEDIANS * np.median(most[::4, ::4]), *_CHANGE_LEVELS))

    def _sway_cells(self, change: NDArray[np.float32]) -> float:
        """How far the whole picture has shifted (Lucas and Kanade). Every edge changes in proportion."""
        slopes = np.stack([np.gradient(self.yuv[..., 0], axis=n) for n in (0, 1)], -1).reshape(-1, 2)
        shift = np.linalg.solve(slopes.T @ slopes + _FEW_EDGES * np.eye(2), slopes.T @ change.ravel())
        return min(float(np.abs(shift).sum()), _MOST_SWAY_CELLS)

    def matches(self, other: Thumbnail, outline: Outline) -> bool:
        return int(np.count_nonzero(self.changed(other) & self.inside(outline))) <= STRAY_CELLS


@dataclass(frozen=True, slots=True, eq=False)
class Still:
    """A few frames between which nothing moved."""

    thumbnail: Thumbnail
    frames: list[Frame]

    @property
    def t(self) -> float:
        return self.frames[0].t


class Stillness:
    """Gathers samples into stills. A long pause gives one after another."""

    def __init__(self) -> None:
        self._growing: Still | None = None

    def add(self, frame: Frame, outline: Outline) -> Still | None:
        """The still that ended before this frame, if any. Only what is within `outline` need keep still."""
        thumbnail, still = Thumbnail.of(frame), self._growing
        if (
            still is not None
            and len(still.frames) < MOST_SAMPLES
            and frame.size_px == still.frames[0].size_px
            and thumbnail.matches(still.thumbnail, outline)
        ):
            still.frames.append(frame.copy())
            return None
        ended = self.finish()
        self._growing = Still(thumbnail, [frame.copy()])
        return ended

    def finish(self) -> Still | None:
        still, self._growing = self._growing, None
        return still if still is not None and len(still.frames) >= FEWEST_SAMPLES else None


def sampled(frames: Iterable[Frame]) -> Iterator[Frame]:
    """One frame every `SAMPLE_S`."""
    due_t = -math.inf
    for frame in frames:
        if frame.t >= due_t:
            # Timestamps are rounded, so one that is due may be a hair early.
            due_t = frame.t + SAMPLE_S - 1e-3
            yield frame


class RepeatDetector:
    """Finds the copies with which a slow camera or recorder fills gaps, in which a rolling ball stops.

    The frames of a still table are alike too, and are not repeats: their news is that nothing has moved.
    """

    def __init__(self) -> None:
        self._samples: Plane | None = None
        self._t, self._change = -math.inf, 0.0

    def is_repeat(self, frame: Frame) -> bool:
        """Whether this frame is a copy of the last. Frames must be of one size, and in order."""
        stride = max(max(frame.size_px) // _SAMPLES, 1)
        samples = frame.y[:: 2 * stride, ::stride].copy()
        change = 0.0 if self._samples is None else cv2.norm(samples, self._samples, cv2.NORM_INF)
        if change <= _RECODING_LEVELS and _SUDDEN * change < self._change and frame.t - self._t < _LONGEST_S:
            return True
        self._samples, self._t, self._change = samples, frame.t, change
        return False

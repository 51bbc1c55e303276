"""Noticing that the camera was knocked or the cloth has slipped, and correcting for it from the lines.

Every frame gets a glance at about a thousand pixels. Only when that raises a doubt are the lines read
properly, and only when that fails are they searched for.
"""

from __future__ import annotations

import math
from enum import Enum, auto

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.table.markings import FootballPitch, RugbyPitch
from referee.table.table import Picture
from referee.video.frame import Frame, Plane
from referee.vision.camera import realign
from referee.vision.camera.landmarks import STRETCH_MM, Landmarks

_PROBES_EACH_WAY = 28
_TEST_BITS = 2 * 8 * _PROBES_EACH_WAY
_WAYS = tuple((1 << 8 * _PROBES_EACH_WAY) - 1 << start for start in (0, _TEST_BITS // 2))
"""The probes on lines that run along the pitch, and those on lines across it."""
_SAMPLES = 5
"""Along each probe. They halve the noise, and lie close enough to share the processor's cache."""
_ON_PAINT = 0.33
_OFF_PAINT = 0.55
"""A probe's offset, in blurs, that counts as on and as off the paint. Noise seldom jumps the gap."""
_SUDDEN_SHARE = 0.25
_SUDDEN_PROBES = 3
"""A knock takes at least this share, and number, of one way's probes off the paint between two frames."""
_FEW_SHARE = 0.3
"""With less than this share of one way's probes on the paint, the glance cannot vouch for the camera."""
_CREEP_S = 0.4
"""Glances are averaged for this long, so that creep shows within two such spells."""
_CREEP_MM = 0.25
_RETRY_S = 0.25
_WORTH_CORRECTING_MM = 0.42
_WORTH_REFINING_MM = 0.2
"""At the worst corner. A correction makes vision start afresh, which costs nothing on the first frame."""


class Alignment(Enum):
    HOLDING = auto()
    """The lines are where the camera says."""
    CORRECTED = auto()
    """They had moved, and the camera has been refitted on this frame."""
    LOST = auto()
    """They cannot be found: the table is covered, dark, or another one."""


class PoseTracker:
    """Keeps `camera` true to the lines. `cloth` is the empty table in plan, as in `Table.cloth`."""

    def __init__(self, pitch: FootballPitch | RugbyPitch, camera: Camera, cloth: Picture) -> None:
        self._marks = Landmarks.of(pitch, camera, cloth)
        self._camera = camera
        self._glance: _Glance | None = None
        """None before the lines are first found, and while they are lost."""
        self._looked_t = -math.inf

    @property
    def camera(self) -> Camera:
        return self._camera

    def forget(self) -> None:
        """The next frame has nothing to do with the last, so its lines are read in full."""
        self._glance, self._looked_t = None, -math.inf

    def check(self, frame: Frame) -> Alignment:
        if frame.size_px != self._camera.size_px or not len(self._marks.stations):
            return Alignment.LOST
        waited_s = abs(frame.t - self._looked_t)
        if self._glance is None:
            return self._look(frame) if waited_s >= _RETRY_S else Alignment.LOST
        if self._glance.jolted(frame.y):
            return self._look(frame)
        if waited_s >= _CREEP_S:
            self._looked_t = frame.t
            if self._glance.crept():
                return self._look(frame)
        return Alignment.HOLDING

    def _look(self, frame: Frame) -> Alignment:
        self._looked_t = frame.t
        placing = realign.look_near(frame.y, self._camera, self._marks)
        worth_mm = _WORTH_REFINING_MM if self._glance is None else _WORTH_CORRECTING_MM
        if self._glance is not None and placing.supported and placing.moved_mm(self._camera) < worth_mm:
            return Alignment.HOLDING
        if not placing.trusted:
            placing = realign.look_far(frame.y, self._camera, self._marks)
        if not placing.trusted:
            self._glance = None
            return Alignment.LOST
        moved = placing.moved_mm(self._camera) >= worth_mm
        if moved:
            self._camera = placing.camera
        self._glance = _Glance(self._marks, self._camera, frame.y)
        return Alignment.CORRECTED if moved else Alignment.HOLDING


class _Glance:
    """Probes that each read four places across a line: both edges of the paint, and the cloth beyond.

    Each new frame empties the processor's cache, so a call into numpy costs far more than its arithmetic.
    Hence every test is one matrix product, and sets of probes are plain integers with a byte for each.
    """

    def __init__(self, marks: Landmarks, camera: Camera, luma: Plane) -> None:
        ways = [np.flatnonzero(way) for way in (marks.lengthwise, ~marks.lengthwise)]
        picks = (np.arange(_PROBES_EACH_WAY) + 0.5) / _PROBES_EACH_WAY
        stations = marks.stations[np.concatenate([way[(picks * len(way)).astype(np.intp)] for way in ways])]
        paint = marks.paint
        edge = max(paint.width_mm / 2, paint.blur_mm)
        offsets = np.array([-paint.flank_mm, -edge, edge, paint.flank_mm])
        self._pixels = stations.pixels(camera, offsets, STRETCH_MM / 2, _SAMPLES).reshape(
            len(stations), -1, 2
        )

        # Weights for the four places. Tilt over contrast is the offset of the paint, in blurs.
        level, nearer, further = paint.shape(edge + np.array([0, -0.5, 0.5]) * paint.blur_mm)
        shade = float(paint.shade(offsets)[2])
        tilt = np.array([shade, -1, 1, -shade]) * level / (2 * (nearer - further)) * paint.polarity
        contrast = np.array([-1, 1, 1, -1]) / 2 * paint.polarity
        faintest = np.array([1, 0, 0, 1]) / 2 * realign.FAINTEST * level * np.median(marks.boldness)
        sides = [limit * contrast + sign * tilt for limit in (_OFF_PAINT, _ON_PAINT) for sign in (-1, 1)]
        self._tests = (np.tile([contrast, contrast - faintest, *sides], _SAMPLES) / _SAMPLES).astype(
            np.float32
        )
        self._tilt = np.tile(tilt, _SAMPLES) / _SAMPLES
        self._floors = np.zeros((len(self._tests), len(stations)), np.float32)
        self._floors[0] = realign.LEAST_CONTRAST * level

        self._blur_mm = paint.blur_mm
        self._leverage = realign.leverage(camera, stations.at, stations.across)
        self._corner_leverage = realign.corner_leverage(camera, marks)
        self._on_paint = 0
        self._recent: list[Plane] = []
        self._doubted = np.zeros(len(self._corner_leverage))
        """The creep that was last reported. If it was not corrected, it was not real."""
        self.jolted(luma)

    def jolted(self, luma: Plane) -> bool:
        """Whether many probes have left the paint since the last frame. Arms cover them a few at a time."""
        samples = np.asarray(cv2.remap(luma, self._pixels, None, cv2.INTER_LINEAR), np.uint8)
        self._recent.append(samples)
        passed = int.from_bytes((self._tests.dot(samples.T) > self._floors).tobytes(), "little")
        near = passed & passed >> _TEST_BITS & passed >> 2 * _TEST_BITS & passed >> 3 * _TEST_BITS
        before, self._on_paint = self._on_paint, near & passed >> 4 * _TEST_BITS & passed >> 5 * _TEST_BITS
        left = before & ~near
        return left.bit_count() >= _SUDDEN_PROBES and any(
            (left & way).bit_count() >= max(_SUDDEN_SHARE * (before & way).bit_count(), _SUDDEN_PROBES)
            for way in _WAYS
        )

    def crept(self) -> bool:
        """Whether the glances since the last such question suggest a small shift, or show too little."""
        samples = np.mean(self._recent, axis=0).T
        self._recent.clear()
        scores = self._tests @ samples
        passed = scores > self._floors
        if passed.all(0).reshape(2, -1).mean(1).min() < _FEW_SHARE:
            return True
        seen = passed[0] & passed[1]
        offsets_mm = (self._tilt @ samples)[seen] / scores[0, seen] * self._blur_mm
        creep = self._corner_leverage @ realign.knock(self._leverage[seen], offsets_mm, self._blur_mm)
        if min(np.abs(creep).max(), np.abs(creep - self._doubted).max()) < _CREEP_MM:
            return False
        self._doubted = creep
        return True

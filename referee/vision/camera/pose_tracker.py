"""Camera pose tracking: follows the camera by the lines.

Sway, creep and a jolt are measured as a warp of the picture, and the reference camera stays as it is. Only
when that fails are the lines searched for, and the reference fitted again.
"""

import math
from enum import Enum, auto

import cv2
import numpy as np

from referee.table import FootballPitch, Point, RugbyPitch
from referee.table.camera import Camera
from referee.table.table import Picture
from referee.video.frame import Frame
from referee.vision.camera import realign
from referee.vision.camera.lines import Landmarks
from referee.vision.camera.stabiliser import AS_CALIBRATED, Pose, Stabiliser, WarpMeasurement

_SURE_SUPPORT = 0.35
"""Of the probes each way. Slipping onto a neighbouring line satisfies a quarter at most."""
_LEAST_SUPPORT = 0.1
"""So few, if they are where they were and no better place is found, are all that a head has left."""
_CLEARLY_BETTER = 0.1
"""The gain in support for which lines found further off are preferred."""
_MOST_WARP_MM = 10.0
"""A camera that has moved further sees the pieces' heights differently, by over 0.1 mm."""
_RETRY_S, _RECHECK_S = 0.25, 1.0
"""How often to search while the lines are lost, and while only a few of them show."""
_WORTH_REFITTING_MM, _WORTH_REDRAWING_MM = 0.2, 0.35
"""At the worst corner."""

_CELLS = 320
"""Along the picture's longer side. Averaging down to this removes noise and keeps any sharp edge."""
_EDGE_LEVELS = 4.0
"""How far an edge in focus stands out from its neighbourhood, in any but a dark picture."""
_LEAST_EDGES = 0.002
"""The share of the picture. A single edge that runs across it makes five times this."""


class Alignment(Enum):
    """How a frame's lines stand to the camera."""

    HOLDING = auto()
    """The lines are where the reference camera and the warp say."""
    CORRECTED = auto()
    """They had moved further than a warp is trusted, and the reference has been refitted on this frame."""
    LOST = auto()
    """They cannot be found: the table is covered, dark, or another one."""


class PoseTracker:
    """Keeps `camera` true to the lines. `cloth` is the empty table in plan, as in `Table.cloth`."""

    def __init__(self, pitch: FootballPitch | RugbyPitch, camera: Camera, cloth: Picture) -> None:
        self._marks = Landmarks.of(pitch, camera, cloth)
        self.reference = camera
        """The camera whose pixels `pose` warps."""
        self._camera, self._camera_pose = camera, AS_CALIBRATED
        self._compared_pose = AS_CALIBRATED
        self._stabiliser: Stabiliser | None = None
        """None before the lines are first found."""
        self._searched_t, self._lost = -math.inf, False

    @property
    def pose(self) -> Pose:
        """The pose in the last frame in which the lines were found."""
        return self._stabiliser.pose if self._stabiliser else AS_CALIBRATED

    @property
    def camera(self) -> Camera:
        """The reference and the warp as one camera, to within half a millimetre. It is for drawing."""
        pose, drawn = self.pose, self._camera_pose
        is_new, self._compared_pose = pose is not self._compared_pose, pose
        if is_new and self._in_mm(pose.warp.distance_px(drawn.warp)) >= _WORTH_REDRAWING_MM:
            self._camera, self._camera_pose = realign.warped(self.reference, pose.warp, self._marks), pose
        return self._camera

    def forget(self) -> None:
        """Has the next frame's lines read in full, since it has nothing to do with the last."""
        self._refer_to(self.camera)
        self._searched_t = -math.inf

    def is_steady(self, t: float) -> bool:
        """Whether the lines need not be read at that time, if nothing else in the picture has moved."""
        return not self._lost and self._stabiliser is not None and self._stabiliser.is_steady(t)

    def check(self, frame: Frame) -> Alignment:
        """Brings the pose up to date with a frame."""
        if frame.size_px != self.reference.size_px:
            return Alignment.LOST
        alignment = self._follow(frame, self._stabiliser) if self._stabiliser else self._find(frame)
        self._lost = alignment is Alignment.LOST
        return alignment

    def _find(self, frame: Frame) -> Alignment:
        placing = self._search(frame) if self._due(frame, _RETRY_S) else None
        if placing is None:
            return Alignment.LOST
        moved = placing.moved_mm(self.reference) >= _WORTH_REFITTING_MM
        self._begin(frame, placing.camera if moved else self.reference)
        return Alignment.CORRECTED if moved else Alignment.HOLDING

    def _follow(self, frame: Frame, stabiliser: Stabiliser) -> Alignment:
        if (reading := stabiliser.read(frame)) is None:
            return Alignment.HOLDING
        jolted = not self._lost and stabiliser.jolted(reading)
        if jolted or reading.support < _SURE_SUPPORT:
            reading = _better(reading, stabiliser.search(frame.y))
        holds = reading.support >= _LEAST_SUPPORT * (2 if self._lost else 1)
        if holds:
            stabiliser.accept(frame, reading)
        if reading.support < _SURE_SUPPORT or self._in_mm(self.pose.warp.largest_px) > _MOST_WARP_MM:
            due = jolted or self._due(frame, _RECHECK_S if holds else _RETRY_S)
            placing = self._search(frame) if due else None
            if placing and not (holds and placing.moved_mm(self.reference) < _MOST_WARP_MM / 2):
                self._begin(frame, placing.camera)
                return Alignment.CORRECTED
        return Alignment.HOLDING if holds else Alignment.LOST

    def _due(self, frame: Frame, every_s: float) -> bool:
        return abs(frame.t - self._searched_t) >= every_s

    def _search(self, frame: Frame) -> realign.Placing | None:
        self._searched_t = frame.t
        return realign.place(frame.y, self.camera, self._marks)

    def _begin(self, frame: Frame, camera: Camera) -> None:
        self._refer_to(camera)
        self._stabiliser = Stabiliser(self._marks, camera)
        if reading := self._stabiliser.read(frame):
            self._stabiliser.accept(frame, reading)

    def _refer_to(self, camera: Camera) -> None:
        self.reference = self._camera = camera
        self._stabiliser, self._camera_pose = None, AS_CALIBRATED

    def _in_mm(self, length_px: float) -> float:
        return length_px * self.reference.mm_per_px(Point(0, 0))


def featureless(frame: Frame) -> bool:
    """Whether nothing in it is in focus. A camera that has only been moved still sees a table or a room."""
    scale = _CELLS / max(frame.size_px)
    small = cv2.resize(frame.y, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = np.abs(small - cv2.blur(small, (5, 5)))
    return bool((detail > _EDGE_LEVELS).mean() < _LEAST_EDGES)


def _better(near: WarpMeasurement, further: WarpMeasurement) -> WarpMeasurement:
    """The reading to keep. A few lines can vouch for the place where they were, but not for a new one."""
    convincing = further.support >= max(near.support + _CLEARLY_BETTER, 2 * _LEAST_SUPPORT)
    return further if convincing else near

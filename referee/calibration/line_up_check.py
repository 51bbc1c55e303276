"""A quick count of what stands on a known pitch, to tell whether a picture is worth calibrating from."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.calibration import pieces
from referee.table import FootballPitch, Point, RugbyPitch
from referee.table.camera import Camera
from referee.table.line_up import is_lined_up
from referee.table.table import Picture
from referee.video.frame import Frame
from referee.vision.camera.plan import Floats, Plan, Sheet
from referee.vision.camera.pose_tracker import Alignment, PoseTracker
from referee.vision.detection.background import Background

_STEP_MM = 2
"""Fine enough for a base, at a quarter of the pixels."""
_PLAIN_STEP_MM, _PLAIN_STEPS = 8, 31
"""A median this many steps wide sees past an arm."""
_PAINT_MM, _BLUR_PX = 8, 3
"""Together, wider than a crossing of two lines appears, and narrower than any piece."""
_HAND_MM = 42
"""No piece is this thick, even with its shadow or a neighbour."""
_FINGER_MM = 45
"""How far from a hand something round may be a part of it."""
_GOALMOUTH_MM = 50
"""Keepers are moved about while all else waits, so this much of each end is left out."""
_SPOT_HALF_MM = 40
"""Half the side of a square that holds the ball and the cloth round it."""
_HIDDEN = 0.6
"""Paint covers less than this share of the cloth at the centre spot, and a hand more."""
_ANOTHER_COLOUR = 0.4
"""In units of the cloth's brightness. More than a ball changes by being turned or nudged."""
_MISCOUNT = 2
"""Figures that touch count as one, and a crossing of lines may count as a figure."""
_HALFWAY_MM = 5
"""Anything this near the halfway line is in neither half, and is usually the centre circle crossing it."""
_EMPTIED = 0.6
"""With less than this share of its cover left, the spot has lost its ball, however round its paint."""


@dataclass(frozen=True, slots=True)
class LineUpCount:
    """The figures in each half, what is on or near the centre spot, and whether a hand is over the pitch."""

    left: int
    right: int
    ball_colour: tuple[float, ...] | None
    """Of whatever is nearest the centre spot, in units of the cloth's brightness."""
    hand: bool

    @property
    def figures(self) -> int:
        return self.left + self.right

    @property
    def both_teams(self) -> bool:
        """Whether each half holds a team. Until the kits are known, no straggler can be told."""
        return is_lined_up(self.left) and is_lined_up(self.right)

    @property
    def lined_up(self) -> bool:
        """Whether both teams and the ball are in place, as far as can be told without the kits."""
        return self.both_teams and self.ball_colour is not None

    def follows_kick_from(self, before: LineUpCount) -> bool:
        """Whether the piece on the spot is now another, as when the kicker stops where the ball was."""
        still_setting_up = self.figures > before.figures + _MISCOUNT
        if self.ball_colour is None or before.ball_colour is None or still_setting_up:
            return False
        return math.dist(self.ball_colour, before.ball_colour) > _ANOTHER_COLOUR


class LineUpCheck:
    """Counts the pieces on a pitch whose kits are unknown. `frame` is one in which `camera` sees it."""

    def __init__(self, pitch: FootballPitch | RugbyPitch, camera: Camera, frame: Frame) -> None:
        self._pitch, self._sheet = pitch, Sheet.around(pitch)
        self._plan = Plan(camera, self._sheet)
        self._ball_at = camera.against_cloth(Point(0, 0), pieces.BALL_RADII_MM[0])
        """Where the ball of the latest line-up appears."""
        self._first_picture = self._plan.rgb(frame)
        self._spot_cloth: Background | None = None
        self._share_with_ball = 0.0

    @property
    def pitch(self) -> tuple[FootballPitch | RugbyPitch, Camera]:
        return self._pitch, self._plan.camera

    @property
    def outline(self) -> NDArray[np.float64]:
        """Where the figures stand in the picture, in shares of its sides."""
        camera = self._plan.camera
        x, y = self._pitch.length_mm / 2 - _GOALMOUTH_MM, self._pitch.width_mm / 2
        rim = np.array([(-x, -y), (0, -y), (x, -y), (x, y), (0, y), (-x, y)])
        return np.asarray(camera.project(rim) / camera.size_px, np.float64)

    def follow(self, frame: Frame) -> bool:
        """Allows for a camera that has been nudged. False if the lines are no longer to be found."""
        pose_tracker = PoseTracker(self._pitch, self._plan.camera, self._first_picture)
        if pose_tracker.check(frame) is Alignment.LOST:
            return False
        self._plan = Plan(pose_tracker.camera, self._sheet)
        return True

    def count(self, frame: Frame) -> LineUpCount:
        picture = self._plan.every(_STEP_MM).rgb(frame)
        stride = _PLAIN_STEP_MM // _STEP_MM
        plain = cv2.medianBlur(picture[::stride, ::stride].copy(), _PLAIN_STEPS)
        size = self._sheet.columns, self._sheet.rows
        coarse = _cover(picture, Background(cast(Picture, cv2.resize(plain, picture.shape[1::-1]))))
        covered = cast(Floats, cv2.resize(coarse, size))

        hands = cv2.morphologyEx((covered > 0.5).view(np.uint8), cv2.MORPH_OPEN, _square(_HAND_MM))
        on_pitch = np.zeros_like(hands)
        corner = Point(_GOALMOUTH_MM - self._pitch.length_mm / 2, self._pitch.width_mm / 2)
        left, top = self._sheet.pixel(corner)
        on_pitch[round(top) : -round(top), round(left) : -round(left)] = 1
        hands = cv2.morphologyEx(hands * on_pitch, cv2.MORPH_OPEN, _square(_HAND_MM // 2))
        covered[cv2.dilate(hands, _square(2 * _FINGER_MM)) > 0] = 0

        places = self._pieces(covered * on_pitch)
        ball = self._ball_among(places)
        self._ball_at = ball or self._ball_at
        self._spot_cloth = Background(cast(Picture, cv2.resize(plain, size)[self._around_spot].copy()))
        figures = [at for at in places if at != ball and abs(at.x) > _HALFWAY_MM]
        on_left, colour = sum(at.x < 0 for at in figures), None
        if ball:
            self._share_with_ball = self._cover_of_spot(frame, self._spot_cloth)[1]
            patch = self._plan.part(*self._sheet.square(ball, round(pieces.BALL_RADII_MM[0]))).rgb(frame)
            colour = tuple(patch.mean((0, 1)) / (self._spot_cloth.rgb.mean() + 1))
        return LineUpCount(on_left, len(figures) - on_left, colour, bool(hands.any()))

    def spot_is_bare(self, frame: Frame) -> bool:
        """Whether the ball has gone, and is not merely hidden. Cheap enough for every sample."""
        if self._spot_cloth is None or frame.size_px != self._plan.camera.size_px:
            return False
        covered, share = self._cover_of_spot(frame, self._spot_cloth)
        if share < _EMPTIED * self._share_with_ball:
            return True
        return share < _HIDDEN and all(
            math.hypot(*at) >= pieces.BALL_OFF_SPOT_MM for at in self._pieces(covered)
        )

    def _cover_of_spot(self, frame: Frame, cloth: Background) -> tuple[Floats, float]:
        """The cover round the spot, and its mean where the ball would be."""
        covered = _cover(self._plan.part(*self._around_spot).rgb(frame), cloth)
        on_spot = Sheet(*covered.shape).square(Point(0, 0), pieces.BALL_OFF_SPOT_MM)
        return covered, float(covered[on_spot].mean())

    def _pieces(self, covered: Floats) -> list[Point]:
        half_mm = int(_PAINT_MM + _BLUR_PX * self._plan.camera.mm_per_px(Point(0, 0))) // 2
        thick = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * half_mm + 1,) * 2)
        unpainted = cast(Floats, cv2.morphologyEx(covered, cv2.MORPH_OPEN, thick))
        return [blob.apparent for blob in pieces.find_round_blobs(unpainted, self._pitch) if blob.solid]

    def _ball_among(self, places: list[Point]) -> Point | None:
        """The piece nearest the spot, if that is near enough. Only the kits can tell it from a figure."""
        off_mm = {at: pieces.off_spot_mm(at, self._plan.camera) for at in places}
        near = (at for at in places if off_mm[at] < pieces.BALL_NEAR_SPOT_MM)
        return min(near, key=off_mm.__getitem__, default=None)

    @property
    def _around_spot(self) -> tuple[slice, slice]:
        return self._sheet.square(self._ball_at, _SPOT_HALF_MM)


def _cover(picture: Picture, cloth: Background) -> Floats:
    return 1 - cloth.showing(cloth.tones(picture), (slice(None), slice(None)))


def _square(side_mm: int) -> NDArray[np.uint8]:
    return np.ones((side_mm, side_mm), np.uint8)

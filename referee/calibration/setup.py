"""Calibration's entry points: from the set-up picture and a tape measure to a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from referee.calibration import accuracy, failures
from referee.calibration.failures import Findings
from referee.calibration.kits import LineUp, learn_line_up
from referee.calibration.lean import find_heads
from referee.calibration.measures import Measures
from referee.calibration.pitch import PitchFit, fit_pitch
from referee.calibration.sizes import check_scale
from referee.errors import InputError
from referee.table import Outline
from referee.table.table import Table
from referee.video.frame import Frame, Plane
from referee.vision.camera.chroma_offset import colour_shift_px
from referee.vision.camera.lines import corners_mm
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.camera.pose_tracker import Alignment, PoseTracker
from referee.vision.camera.warp import in_chroma

_SLIGHT_MM = 0.3
"""A camera that adds less doubt than this is surer than the pieces are, and the figures cannot better it."""
_ANY_BALL = Outline.circle(20.0)

_MOST_CORNERS, _FEWEST_CORNERS = 200, 12
_CORNER_QUALITY, _CORNER_GAP_PX = 0.01, 20
_STRAY_PX = 0.5
"""A corner that misses the picture's common motion by more is on a player, or on a caption."""
_STILL_PX = 0.15
"""Resampling a frame that has moved less would blur it more than the movement does."""


def calibrate(
    frames: Sequence[Frame], measures: Measures, corners: Sequence[tuple[float, float]] | None = None
) -> Table:
    """The table in a few still frames of the line-up. `corners` are rough pixels, if the player gave any."""
    frame = stacked(frames)
    with failures.showing(Findings(frame)):
        fit = fit_pitch(frame.rgb(), measures, corners)
    with failures.showing(Findings(frame, (fit.pitch, fit.camera))):
        if measures.camera_height_mm is None or (measures.width_mm is None and fit.doubt_mm > _SLIGHT_MM):
            fit = _by_the_lean(frame, fit, measures)
        error_mm = accuracy.error_mm(fit.doubt_mm)
        if measures.camera_height_mm is None and error_mm > accuracy.MOST_ERROR_MM:
            # From a tripod, even a taped height leaves the width in doubt.
            is_aside = accuracy.tilt_degrees(fit.camera) > accuracy.TRIPOD_DEGREES
            raise failures.height_needed(error_mm, width_too=is_aside and measures.width_mm is None)
        line_up = _line_up(frame, fit, measures.base_mm, measures.ball)
        check_scale(line_up.plan, fit.camera, line_up.centres, line_up.ball.portraits[0].at, measures)
    return _table(fit, line_up)


def change_kits(
    frames: Sequence[Frame], table: Table, base_mm: float | None = None, ball: Outline | None = None
) -> Table:
    """The same pitch with other teams or another ball. Sizes that are not given stay as they were."""
    frame = stacked(frames)
    pose_tracker = PoseTracker(table.pitch, table.camera, table.cloth)
    if frame.size_px != table.camera.size_px or pose_tracker.check(frame) is Alignment.LOST:
        raise InputError(
            "The lines in this picture are not where the table file has them. "
            "If the table or the camera has changed, calibrate afresh."
        )
    base_mm = base_mm or next(iter(table.kits.values())).outline.long_mm
    fit = PitchFit(pose_tracker.camera, table.pitch, table.residual_mm, table.doubt_mm)
    with failures.showing(Findings(frame, (fit.pitch, fit.camera))):
        return _table(fit, _line_up(frame, fit, base_mm, ball or table.ball.outline))


def stacked(frames: Sequence[Frame]) -> Frame:
    """The median of the frames, which has less noise and flicker than any one.

    They are first aligned with the earliest, or a swaying camera would blur the lines and the pieces.
    """
    first, *others = frames
    corners = (
        cv2.goodFeaturesToTrack(first.y, _MOST_CORNERS, _CORNER_QUALITY, _CORNER_GAP_PX) if others else None
    )
    if corners is not None:
        others = [_aligned(frame, first, corners) for frame in others]
    y, u, v = (
        np.sort([getattr(frame, plane) for frame in (first, *others)], axis=0)[len(frames) // 2]
        for plane in "yuv"
    )
    return replace(first, y=y, u=u, v=v)


def _by_the_lean(frame: Frame, fit: PitchFit, measures: Measures) -> PitchFit:
    """The pitch fitted again, to the figures' heads as well as the lines."""
    pitch, camera = fit.pitch, fit.camera
    # The ball's size is no matter yet, and may not show until the camera is right.
    line_up = _line_up(frame, fit, measures.base_mm, measures.ball or _ANY_BALL)
    if (heads := find_heads(line_up.plan, line_up.cloth, camera, line_up.kits.values())) is None:
        return fit
    corners = [(x, y) for x, y in camera.project(corners_mm(pitch.length_mm, pitch.width_mm))]
    return fit_pitch(frame.rgb(), measures, corners, [heads])


def _line_up(frame: Frame, fit: PitchFit, base_mm: float | None, ball: Outline | None) -> LineUp:
    pitch, camera = fit.pitch, fit.camera
    plan = Plan(camera, Sheet.around(pitch), colour_shift_px(frame, camera, pitch))
    return learn_line_up(frame, plan, pitch, base_mm, ball)


def _table(fit: PitchFit, line_up: LineUp) -> Table:
    return Table(
        fit.pitch, fit.camera, fit.residual_mm, line_up.cloth, line_up.kits, line_up.ball, fit.doubt_mm
    )


def _aligned(frame: Frame, first: Frame, corners: cv2.typing.MatLike) -> Frame:
    moved, found, _ = cv2.calcOpticalFlowPyrLK(first.y, frame.y, corners, corners.copy())
    before, after = corners[found > 0], moved[found > 0]
    if len(before) < _FEWEST_CORNERS:
        return frame
    matrix, agreeing = cv2.findHomography(before, after, cv2.RANSAC, _STRAY_PX)
    if matrix is None or np.median(np.linalg.norm(after - before, axis=1)[agreeing[:, 0] > 0]) < _STILL_PX:
        return frame
    colour = in_chroma(np.asarray(matrix, np.float64))
    return replace(frame, y=_undone(frame.y, matrix), u=_undone(frame.u, colour), v=_undone(frame.v, colour))


def _undone(plane: Plane, matrix: cv2.typing.MatLike) -> Plane:
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cast(
        Plane, cv2.warpPerspective(plane, matrix, plane.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    )

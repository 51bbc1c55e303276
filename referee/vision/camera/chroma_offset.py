"""How far a frame's colour planes lie from its brightness.

Cameras and encoders site colour samples up to half a pixel apart and seldom say which way, and the edge
of a piece is mostly an edge of colour. The painted lines show in both, so they measure it.
"""

from typing import cast

import cv2
import numpy as np

from referee.table import Line, Pitch
from referee.table.camera import Camera
from referee.video.frame import Frame
from referee.vision.camera.plan import Floats

_USUAL_SHIFT_PX, _USUAL_SPREAD_PX = np.array([0.35, 0.25]), 0.25
"""The standards allow none or half a pixel on each axis. This stands in where the lines are too faint."""
_ACROSS_MM = np.linspace(-9, 9, 19)
_PROFILES = 240
_STRETCHES = 4
"""Each line is measured in this many parts, whose disagreement says how far to trust them."""


def colour_shift_px(frame: Frame, camera: Camera, pitch: Pitch) -> tuple[float, float]:
    """The offset of the frame's colour from its brightness, along x and y."""
    luma = cv2.resize(frame.y, frame.u.shape[::-1], interpolation=cv2.INTER_AREA)
    rows, wanted = [], []
    for line in (*pitch.touchlines.values(), *pitch.end_lines.values(), pitch.halfway):
        where = ((camera.project(_across(line)) - 0.5) / 2).astype(np.float32)
        half_stride = (where[:, 1:2] - where[:, :1]) / 2
        ridge = _ridges(luma, where)
        slope = _ridges(luma, where - half_stride) - _ridges(luma, where + half_stride)
        strides_px = 2 * (where[:, 1] - where[:, 0]).reshape(_STRETCHES, -1, 2).mean(1)
        profiles = np.stack([ridge, slope, _ridges(frame.u, where), _ridges(frame.v, where)], -1)
        for typical, stride_px in zip(_medians(profiles), strides_px, strict=True):
            tint, slip = np.linalg.lstsq(typical[:, :2], typical[:, 2:], rcond=None)[0]
            rows.append(stride_px / (stride_px @ stride_px))
            wanted.append(np.clip(slip @ tint / (tint @ tint + 1e-6), -2, 2))
    across, slips = np.array(rows), np.array(wanted)
    misfit = slips - across @ np.linalg.lstsq(across, slips, rcond=None)[0]
    # Stretches of one line share most of their error, so each line counts about once.
    doubt = (_STRETCHES * float(np.mean(misfit**2)) + 1e-4) / _USUAL_SPREAD_PX**2
    dx, dy = np.linalg.solve(
        across.T @ across + doubt * np.eye(2), across.T @ slips + doubt * _USUAL_SHIFT_PX
    )
    return float(dx), float(dy)


def _medians(profiles: Floats) -> Floats:
    """Each stretch's median profile, which is clear of pieces and hands. Sorting is quicker than `median`."""
    ranked = np.sort(profiles.reshape(_STRETCHES, -1, *profiles.shape[1:]), 1)
    count = ranked.shape[1]
    return cast(Floats, (ranked[:, (count - 1) // 2] + ranked[:, count // 2]) / 2)


def _across(line: Line) -> Floats:
    points = np.empty((_PROFILES, len(_ACROSS_MM), 2), np.float32)
    points[..., line.axis] = line.middle_mm + _ACROSS_MM
    points[..., line.axis.other] = np.linspace(*line.span_mm, _PROFILES)[:, None]
    return points


def _ridges(plane: cv2.typing.MatLike, where: Floats) -> Floats:
    """Profiles across a line, less their level and any step: mown stripes often change at a line."""
    step = np.tanh(_ACROSS_MM / 1.5)
    profiles = cv2.remap(plane, where[..., 0], where[..., 1], cv2.INTER_LINEAR).astype(np.float32)
    profiles -= profiles.mean(1, keepdims=True)
    return cast(Floats, profiles - np.outer(profiles @ step, step) / (step @ step))

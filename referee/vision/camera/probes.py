"""A quick reading of where the paint lies, at a few short stretches of line."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.video.frame import Plane
from referee.vision.camera.landmarks import STRETCH_MM, Landmarks
from referee.vision.camera.lines import Floats, Indices, Paint
from referee.vision.camera.realign import FAINTEST, LEAST_CONTRAST
from referee.vision.camera.warp import Warp

_SAMPLES = 3
"""Along each probe. They average the noise, and lie close enough to share the processor's cache."""
_BOLDEST = 2.5
"""A ridge this many times as bold as the paint is a piece or a finger."""


class Probes:
    """Profiles across the `chosen` stations, each of which finds paint up to `reach_mm` to either side.

    Each new frame empties the processor's cache, so a call into numpy costs more than its arithmetic.
    Hence all the filters, at all the offsets, are one matrix product.
    """

    def __init__(self, marks: Landmarks, chosen: Indices, camera: Camera, reach_mm: float) -> None:
        paint = replace(marks.paint, step_mm=marks.paint.blur_mm)
        filters, reach = _filters(paint), math.ceil(reach_mm / paint.step_mm)
        width, shifts = filters.shape[1], 2 * reach + 1
        bank = np.zeros((len(filters), shifts, width + shifts - 1), np.float32)
        for shift in range(shifts):
            bank[:, shift, shift : shift + width] = filters
        self._bank = np.tile(bank, _SAMPLES).transpose(0, 2, 1) / np.float32(_SAMPLES)
        across = (np.arange(bank.shape[2]) - bank.shape[2] // 2) * paint.step_mm
        pixels = marks.stations[chosen].pixels(camera, across, STRETCH_MM, _SAMPLES)
        self._pixels = pixels.reshape(len(chosen), -1, 2)
        self._boldness, self._each = marks.boldness[chosen], np.arange(len(chosen))
        self._step_mm, self._reach = paint.step_mm, reach

    def read(self, luma: Plane, warp: Warp) -> tuple[Floats, Floats]:
        """Each probe's offset to the paint in millimetres, and the paint's contrast, or 0 if it saw none."""
        samples = cv2.remap(luma, warp.luma(self._pixels), None, cv2.INTER_LINEAR)
        responses = samples.astype(np.float32) @ self._bank
        ridges = np.minimum(responses[0], responses[1], out=responses[0])
        best = ridges.argmax(1)
        contrast, _, tilt, fall, cloth = responses[:, self._each, best]
        usual = self._boldness * cloth
        seen = (contrast > np.maximum(FAINTEST * usual, LEAST_CONTRAST)) & (contrast < _BOLDEST * usual)
        seen &= np.abs(tilt) < fall
        steps = best - self._reach + np.divide(tilt, fall, out=np.zeros(len(best)), where=seen)
        return steps * self._step_mm, contrast * seen


def _filters(paint: Paint) -> Floats:
    """Weights for a profile centred on the paint.

    They give its contrast with each flank, its tilt, how fast that falls with each step, and the cloth.
    """
    half, step = math.ceil(paint.flank_mm / paint.step_mm), paint.step_mm
    offsets = np.arange(-half, half + 1, dtype=np.float64) * step
    left, middle, right = np.eye(len(offsets))[[0, half, -1]]
    fall = paint.balance(offsets + step / 2) - paint.balance(offsets - step / 2)
    signed = np.array([middle - left, middle - right, paint.balance(offsets), fall - fall.mean()])
    return np.vstack([paint.polarity * signed, (left + right) / 2])

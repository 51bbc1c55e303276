"""Illumination correction: one frame, read as tones under the light of the set-up picture."""

from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from referee.compiled import Bytes3, Doubles1, Doubles2, Floats3, compiled
from referee.video.frame import Encoding, Frame
from referee.vision.camera.plan import RUN_OFF_MM, Bytes, Plan, Taps
from referee.vision.camera.stabiliser import AS_CALIBRATED, Pose
from referee.vision.camera.warp import NO_WARP, Warp
from referee.vision.detection.background import Background
from referee.vision.detection.local_light import Lighting, LightMap, LightMapper

_METER_GRID = (14, 20)
_INSET_MM = RUN_OFF_MM + 15
"""Just inside the lines."""
_FRESH_S = 0.15
"""Automatic exposure drifts by no more than a shadow does in this time."""
_BLACK_LEVELS = 16.0
"""Added to both sides of a ratio, so that a channel in which the cloth is nearly black counts for little."""
_MUCH_HIDDEN = 0.25
"""With more of the lines hidden than this, what hides them could outvote the cloth."""
_FEWEST_POINTS = 12
_UNSHADED = (0.6, 0.8)
"""The quantiles of the cloth's brightness that are clear of shadows, and of a patch of sun."""
_UNEVENNESS, _DEEPEST_BROAD_SHADOW = 1.03, 1.25
"""How much brighter than the usual those are by chance, and at most because the usual is in shadow."""
_FEWEST_LIT = 5
"""The edges of pieces and lines pass for glare at a point or two."""

_to_rgb = cache(Encoding.to_rgb)


@dataclass(frozen=True, slots=True, eq=False)
class Patches:
    """Sun or glare on a part of the table."""

    to_rgb: NDArray[np.float64]
    """From the frame's YUV, undoing what has changed over the whole table."""
    light_map: LightMap


class View(NamedTuple):
    """One frame, with all that is needed to read it as the calibrated camera saw the table."""

    frame: Frame
    plan: Plan
    background: Background
    to_tones: NDArray[np.float64]
    light: float
    """The brightness of the cloth, as a share of what it was at calibration."""
    pose_sigma_mm: float = 0.0
    """How far out any position read in this frame may be, on each axis, because the camera's pose is."""
    warp: Warp = NO_WARP
    """From the pixels of the plan's camera to this frame's."""
    tint: float = 1.0
    """The light in its strongest channel over that in its weakest, each as a share of what it was."""
    patches: Patches | None = None

    def tones(self, taps: Taps, *, smooth: bool = True) -> Bytes:
        """What the plan's camera would show at those taps, were it still and the light unchanged."""
        if self.patches is None:
            return taps.read(self.frame, self.warp, self.to_tones, smooth=smooth)
        yuv, white = taps.read(self.frame, self.warp, smooth=smooth), self.frame.encoding.white
        return self.patches.light_map.undone(
            yuv, white, taps, self.patches.to_rgb, self.background.from_rgb, smooth=smooth
        )


class LightMeter:
    """Undoes changes of exposure, white balance, lamps and sun, by what they do to the cloth."""

    def __init__(self, plan: Plan, background: Background) -> None:
        self._plan, self._background = plan, background
        rows, columns = (
            np.linspace(_INSET_MM, side - _INSET_MM, count).astype(int)
            for side, count in zip((plan.sheet.rows, plan.sheet.columns), _METER_GRID, strict=True)
        )
        self._points = plan.sheet.points(columns, rows)
        self._taps = plan.taps(self._points)
        self._expected = background.picture[np.ix_(rows, columns)].astype(np.float32)
        self._metered: View | None = None
        self._mapper: LightMapper | None = None

    def view(self, frame: Frame, pose: Pose = AS_CALIBRATED) -> View:
        """The frame's view, by the last reading of the light unless that is stale."""
        last = self._metered
        if last and 0 <= frame.t - last.frame.t < _FRESH_S and frame.encoding == last.frame.encoding:
            return self._seen(frame, pose, last.to_tones, last.light, last.tint, last.patches)
        return self.meter(frame, pose)

    def meter(self, frame: Frame, pose: Pose = AS_CALIBRATED) -> View:
        """The frame's view, by a fresh reading of the light."""
        to_rgb = _to_rgb(frame.encoding)
        seen = self._taps.read(frame, pose.warp, to_rgb)
        ratios = _ratios(seen, self._expected)[self._uncovered(pose)]
        ratios.sort(axis=0)
        light = _tightest_half(ratios)
        # That half may be one broad shadow, which the background allows for as it does not for brightness.
        left = self._lighting(seen, light)
        gains = np.sort(left.gain[left.on_cloth]).tolist()
        if len(gains) >= _FEWEST_POINTS:
            upper = fmean(gains[round(_UNSHADED[0] * len(gains)) : round(_UNSHADED[1] * len(gains))])
            if upper > _UNEVENNESS:
                light *= min(upper / _UNEVENNESS, _DEEPEST_BROAD_SHADOW)
                left = self._lighting(seen, light)
        restored, channels = _restored(to_rgb, light), light.tolist()
        to_tones = self._background.from_rgb @ restored
        patches, tint = self._patches(frame, pose, left, restored[:3]), max(channels) / min(channels)
        self._metered = self._seen(frame, pose, to_tones, fmean(channels), tint, patches)
        return self._metered

    def _seen(
        self,
        frame: Frame,
        pose: Pose,
        to_tones: NDArray[np.float64],
        light: float,
        tint: float,
        patches: Patches | None,
    ) -> View:
        return View(
            frame, self._plan, self._background, to_tones, light, pose.sigma_mm, pose.warp, tint, patches
        )

    def _lighting(self, seen: Bytes, light: NDArray[np.float64]) -> Lighting:
        """What is left to explain at each of the meter's points, once that light is undone."""
        return Lighting.of(_undone(seen, light), self._expected)

    def _patches(
        self, frame: Frame, pose: Pose, left: Lighting, to_rgb: NDArray[np.float64]
    ) -> Patches | None:
        """Any sun or glare. The costly map is made only once the meter's own points have found some."""
        if not (self._metered and self._metered.patches) and np.count_nonzero(left.lit) < _FEWEST_LIT:
            return None
        self._mapper = self._mapper or LightMapper(self._plan, self._background)
        light_map = self._mapper.measure(frame, pose, to_rgb)
        return Patches(to_rgb, light_map) if light_map else None

    def _uncovered(self, pose: Pose) -> slice | NDArray[np.bool_]:
        """The points to go by: under a head, only those whose nearest stretch of line shows."""
        if np.count_nonzero(~pose.in_view) <= _MUCH_HIDDEN * len(pose.in_view):
            return slice(None)
        clear = pose.in_view[cdist(self._points.reshape(-1, 2), pose.probes_mm).argmin(1)]
        return clear if clear.sum() >= _FEWEST_POINTS else slice(None)


@compiled
def _ratios(seen: Bytes3, expected: Floats3) -> Doubles2:
    """The light at each point, in each channel."""
    now, before, ratios = seen.reshape(-1), expected.reshape(-1), np.empty(seen.size)
    for n in range(len(ratios)):
        ratios[n] = (now[n] + _BLACK_LEVELS) / (before[n] + _BLACK_LEVELS)
    return ratios.reshape(-1, 3)


@compiled
def _tightest_half(ratios: Doubles2) -> Doubles1:
    """The mean of that half of each sorted column. Hands and their shadows are the other half."""
    light, half = np.empty(3), len(ratios) // 2
    for channel in range(3):
        own, best = ratios[:, channel], 0
        for start in range(len(own) - half):
            if own[start + half] - own[start] < own[best + half] - own[best]:
                best = start
        light[channel] = own[best : best + half].sum() / half
    return light


@compiled
def _undone(seen: Bytes3, light: Doubles1) -> Floats3:
    colours, undone = seen.reshape(-1), np.empty(seen.size, np.float32)
    for n in range(len(undone)):
        undone[n] = (colours[n] + _BLACK_LEVELS) / light[n % 3] - _BLACK_LEVELS
    return undone.reshape(seen.shape)


@compiled
def _restored(to_rgb: Doubles2, light: Doubles1) -> Doubles2:
    """The 4 by 4 affine matrix from a frame's YUV to its RGB with that light undone."""
    restored = np.zeros((4, 4))
    for channel in range(3):
        for term in range(4):
            restored[channel, term] = to_rgb[channel, term] / light[channel]
        restored[channel, 3] += _BLACK_LEVELS * (1 / light[channel] - 1)
    restored[3, 3] = 1
    return restored

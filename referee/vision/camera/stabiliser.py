"""Image stabilisation: measures the picture's small movements from the lines, so that they can be undone."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from referee.compiled import Doubles1, Doubles2, Floats1, Floats2, compiled, inlined
from referee.table import Point
from referee.table.camera import Camera
from referee.video.frame import Frame, Plane
from referee.vision.camera.equations import dot, eliminate, invert
from referee.vision.camera.lines import STRETCH_MM, Flags, Floats, Indices, Landmarks, Paint, Stations
from referee.vision.camera.realign import FAINTEST, LEAST_CONTRAST
from referee.vision.camera.sampling import read_levels
from referee.vision.camera.warp import NO_WARP, TERMS, Warp, WarpModel

_SAMPLES = 3
"""Along each probe. They average the noise, and lie close enough to share the processor's cache."""
_BOLDEST = 2.5
"""A ridge this many times as bold as the paint is a piece or a finger."""

_MODES = (
    # How fast the picture shifts and changes shape, in mm/s, and how likely that is beforehand.
    (0.15, 0.03, 0.9),  # still, or creeping
    (3.0, 0.1, 0.07),  # quivering
    (40.0, 0.5, 0.02),  # swaying
    (10.0, 3.0, 0.009),  # nodding, twisting or refocusing
    (150.0, 50.0, 0.001),  # knocked
)
_LOG_PRIORS = np.log([prior for *_, prior in _MODES])
_AT_FIRST_MM = 0.5
"""How far out a camera that has just been fitted may be."""
_LONGEST_STEP_S = 0.2
"""A stand springs back, so the picture strays no further in a longer gap."""

_PROBES_EACH_WAY = 64
_NEAR_BLURS = 2.0
"""About two pixels, which is as far as a swaying picture moves between frames."""
_WIDE_MM = 12.0
"""As far as a jolted picture does, and less than half the gap between any two lines."""
_NEAR_TOLERANCES, _WIDE_TOLERANCES = np.array([2.0, 0.6]), np.array([30.0, 10.0, 4.0, 2.0, 1.0])
"""In blurs: the error past which a probe is little heeded, in each round of a fit."""
_AGREES_BLURS = 0.8
"""A probe that finds paint further than this from the fitted line has found something else."""
_LEAST_SCATTER_MM = 0.06
"""Compression repeats still parts of a picture exactly, which does not make them exact."""
_PLAIN_CONTRAST = 20.0
"""Grey levels. Noise limits a reading of fainter paint; the nap limits any bolder."""
_LOOSE_PX = 5.0
"""It only steadies the terms that the lines in view leave undecided."""
_SUDDEN_LOSS = 0.25
"""Arms cover the probes a few at a time. A jolt takes at least this share of one way's at once."""
_BIAS_S = 2.0
"""How long a probe takes to learn where its own stretch of paint really lies."""
_SHAKE_SHARE, _SHAKE_S = 0.15, 0.3
"""Smear, a rolling shutter and compression each move the pieces a little differently from the lines: by
this share of the picture's last movement, and for about this long."""
_FIT_EVERY_S = 0.1
_UNMOVED_MM, _UNMOVED_LOSSES = 0.06, 3
"""Between fits, a frame is passed if the corners seem to have moved less, and no more probes are lost."""


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """How one frame stands to the reference camera."""

    warp: Warp = NO_WARP
    sigma_mm: float = 0.0
    """Of a position read through the warp, on each axis, at the corners of the pitch."""
    probes_mm: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """Places on the lines."""
    in_view: Flags = field(default_factory=lambda: np.zeros(0, bool))
    """Which of them showed their paint."""


AS_CALIBRATED = Pose()


class WarpMeasurement(NamedTuple):
    """The warp that best fits one frame, taken alone."""

    terms: Floats
    information: Floats
    gain: Floats
    """Turns the probes' offsets into terms."""
    errors_mm: Floats
    agreeing: Flags
    shares: tuple[float, float]
    """Of the probes on lines along the pitch, and of those on lines across it, how many agree."""

    @property
    def support(self) -> float:
        return min(self.shares)


class Stabiliser:
    """Follows the warp from what `camera` sees to what each frame shows."""

    def __init__(self, marks: Landmarks, camera: Camera) -> None:
        ways = [np.flatnonzero(way) for way in (marks.lengthwise, ~marks.lengthwise)]
        picks = (np.arange(_PROBES_EACH_WAY) + 0.5) / _PROBES_EACH_WAY
        chosen = np.concatenate([way[(picks * len(way)).astype(np.intp)] for way in ways])
        self._stations, self._blur_mm = marks.stations[chosen], marks.paint.blur_mm
        self._near = Probes(marks, chosen, camera, _NEAR_BLURS * self._blur_mm)
        self._wide = Probes(marks, chosen, camera, _WIDE_MM)
        self._model = WarpModel(camera.project(marks.corners))
        self._leverage = _leverage(self._model, camera, self._stations)
        mm_per_px, corners = camera.mm_per_px(Point(0, 0)), self._model.at_corners
        self._to_variance = corners.T @ corners * mm_per_px**2 / len(corners)
        """From the terms' squares and products to the mean square movement of the corners, in mm²."""
        self._filter = MotionFilter(mm_per_px)
        self._bias_mm = np.zeros(len(chosen))
        """Without it, the fit would shift whenever an arm changed which probes are in view."""
        self._shake_mm = 0.0
        self._last: WarpMeasurement | None = None
        self._fitted_t = -math.inf
        self.pose = AS_CALIBRATED

    def is_steady(self, t: float) -> bool:
        """Whether the picture has lately stood still, and no fit is due."""
        return self._shake_mm < _UNMOVED_MM and 0 < t - self._fitted_t < _FIT_EVERY_S

    def read(self, frame: Frame) -> WarpMeasurement | None:
        """Measures the warp near the last. None if the lines are plainly still there, which saves a fit."""
        offsets, contrast = self._near.read(frame.y, self.pose.warp)
        if self._last and abs(frame.t - self._fitted_t) < _FIT_EVERY_S:
            step = self._last.gain @ ((offsets - self._bias_mm) * (contrast > 0))
            losses = np.count_nonzero(self._last.agreeing & (contrast == 0))
            if losses <= _UNMOVED_LOSSES and self._size_mm(step) < _UNMOVED_MM:
                return None
        return self._fit(self._filter.terms, offsets, contrast, _NEAR_TOLERANCES)

    def search(self, luma: Plane) -> WarpMeasurement:
        """Measures the warp, looking as far off as a jolt takes the lines."""
        rough = self._fit(self._filter.terms, *self._wide.read(luma, self.pose.warp), _WIDE_TOLERANCES).terms
        return self._fit(rough, *self._near.read(luma, self._model.warp(rough)), _NEAR_TOLERANCES)

    def jolted(self, reading: WarpMeasurement) -> bool:
        """Whether many probes have lost their paint since the last reading that was accepted."""
        pairs = zip(reading.shares, (self._last or reading).shares, strict=True)
        return any(now < (1 - _SUDDEN_LOSS) * before for now, before in pairs)

    def accept(self, frame: Frame, reading: WarpMeasurement) -> None:
        elapsed_s, self._fitted_t, self._last = abs(frame.t - self._fitted_t), frame.t, reading
        before = self._filter.terms
        self._filter.update(elapsed_s, reading.terms, reading.information)
        moved_mm = self._size_mm(self._filter.terms - before)
        self._shake_mm = max(moved_mm, self._shake_mm * math.exp(-elapsed_s / _SHAKE_S))
        # These errors are what no warp explains, so the biases cannot swallow a slow creep.
        self._bias_mm += min(elapsed_s / _BIAS_S, 1 / 2) * reading.errors_mm * reading.agreeing
        sigma_mm = math.sqrt(
            np.vdot(self._filter.covariance, self._to_variance) + (_SHAKE_SHARE * self._shake_mm) ** 2
        )
        self.pose = Pose(self._model.warp(self._filter.terms), sigma_mm, self._stations.at, reading.agreeing)

    def _size_mm(self, terms: Floats) -> float:
        return math.sqrt(terms @ self._to_variance @ terms)

    def _fit(self, start: Floats, offsets: Floats, contrast: Floats, tolerances: Floats) -> WarpMeasurement:
        """From what the probes read through the warp of `start`."""
        step, information, gain, errors, agreeing = _reweighted(
            self._leverage, offsets - self._bias_mm, contrast, tolerances, self._blur_mm
        )
        along, across = agreeing[:_PROBES_EACH_WAY].tolist(), agreeing[_PROBES_EACH_WAY:].tolist()
        shares = sum(along) / _PROBES_EACH_WAY, sum(across) / _PROBES_EACH_WAY
        return WarpMeasurement(start + step, information, gain, errors, agreeing, shares)


class Probes:
    """Profiles across the `chosen` stations, each of which finds paint up to `reach_mm` to either side."""

    def __init__(self, marks: Landmarks, chosen: Indices, camera: Camera, reach_mm: float) -> None:
        paint = replace(marks.paint, step_mm=marks.paint.blur_mm)
        self._filters, self._step_mm = _filters(paint).astype(np.float32), paint.step_mm
        half = self._filters.shape[1] // 2 + math.ceil(reach_mm / paint.step_mm)
        across = np.arange(-half, half + 1) * paint.step_mm
        pixels = marks.stations[chosen].pixels(camera, across, STRETCH_MM, _SAMPLES)
        self._pixels = np.ascontiguousarray(pixels.reshape(len(chosen), -1, 2), np.float32)
        self._boldness = marks.boldness[chosen].astype(float)

    def read(self, luma: Plane, warp: Warp) -> tuple[Floats, Floats]:
        """Each probe's offset to the paint in millimetres, and the paint's contrast, or 0 if it saw none."""
        samples = read_levels(luma, self._pixels, warp.matrix)
        return _ridges(samples, self._filters, self._boldness, self._step_mm)


class MotionFilter:
    """A Kalman filter for each kind of camera motion, merged by how well each explains the frame."""

    def __init__(self, mm_per_px: float) -> None:
        speeds_mm_s = [[shift] * 2 + [shape] * (TERMS - 2) for shift, shape, _ in _MODES]
        self._speeds = np.array(speeds_mm_s) / mm_per_px
        self.terms: Floats = np.zeros(TERMS)
        self.covariance: Floats = np.eye(TERMS) * (_AT_FIRST_MM / mm_per_px) ** 2

    def update(self, elapsed_s: float, measured: Floats, information: Floats) -> None:
        """Takes a measurement. `information` is the inverse of its covariance, and may be singular."""
        self.terms, self.covariance = _filtered(
            self.terms, self.covariance, self._speeds, min(elapsed_s, _LONGEST_STEP_S), measured, information
        )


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


@compiled
def _reweighted(
    leverage: Doubles2, offsets: Doubles1, contrast: Doubles1, tolerances: Doubles1, blur_mm: float
) -> tuple[Doubles1, Doubles2, Doubles2, Doubles1, Flags]:
    """Iteratively reweighted least squares: a step of the terms, and the rest of a `WarpMeasurement`."""
    probes, errors, step = len(offsets), offsets.copy(), np.empty(TERMS)
    weights, normal, system = np.empty(probes), np.empty((TERMS, TERMS)), np.empty((TERMS, TERMS + probes))
    for tolerance in tolerances:
        for n in range(probes):
            trust = min(contrast[n] / _PLAIN_CONTRAST, 1) ** 2
            weights[n] = trust / (1 + (errors[n] / (tolerance * blur_mm)) ** 2) ** 2
        # The normal equations, beside the weighted leverage, which solving turns into the gain.
        for term in range(TERMS):
            for n in range(probes):
                system[term, TERMS + n] = leverage[term, n] * weights[n]
            for other in range(TERMS):
                system[term, other] = normal[term, other] = dot(system[term, TERMS:], leverage[other])
            system[term, term] += (_LEAST_SCATTER_MM / _LOOSE_PX) ** 2
        eliminate(system)
        for term in range(TERMS):
            step[term] = dot(system[term, TERMS:], offsets)
        for n in range(probes):
            errors[n] = offsets[n] - dot(leverage[:, n], step)
    agreeing, squares = np.empty(probes, np.bool_), 0.0
    for n in range(probes):
        agreeing[n] = abs(errors[n]) < _AGREES_BLURS * blur_mm and contrast[n] > 0
        squares += weights[n] * errors[n] ** 2
    variance = squares / max(agreeing.sum() - TERMS, 1) + _LEAST_SCATTER_MM**2
    return step, normal / variance, system[:, TERMS:], errors, agreeing


@compiled
def _filtered(
    terms: Doubles1,
    covariance: Doubles2,
    speeds: Doubles2,
    elapsed_s: float,
    measured: Doubles1,
    information: Doubles2,
) -> tuple[Doubles1, Doubles2]:
    """The terms and their covariance after a measurement: each mode's, weighted by its evidence."""
    surprise, pull, modes = measured - terms, np.empty(TERMS), len(speeds)
    for term in range(TERMS):
        pull[term] = dot(information[term], surprise)
    covariances, steps, evidence = np.empty((modes, TERMS, TERMS)), np.empty((modes, TERMS)), np.empty(modes)
    for mode in range(modes):
        own = covariances[mode]
        for term, other in np.ndindex(own.shape):
            own[term, other] = (
                covariance[term, other] + (term == other) * (speeds[mode, term] * elapsed_s) ** 2
            )
        log_shrinkage = invert(own)
        own += information
        log_shrinkage += invert(own)
        for term in range(TERMS):
            steps[mode, term] = dot(own[term], pull)
        evidence[mode] = _LOG_PRIORS[mode] + (dot(steps[mode], pull) - log_shrinkage) / 2
    weights, new_terms, merged = np.exp(evidence - max(evidence)), np.empty(TERMS), np.empty((TERMS, TERMS))
    total = sum(weights)
    for term in range(TERMS):
        new_terms[term] = terms[term] + dot(weights, steps[:, term]) / total
        for other in range(TERMS):
            merged[term, other] = dot(weights, covariances[:, term, other]) / total
    return new_terms, merged


@compiled
def _ridges(
    samples: Floats2, filters: Floats2, boldness: Doubles1, step_mm: float
) -> tuple[Doubles1, Doubles1]:
    length = samples.shape[1] // _SAMPLES
    shifts, profile = length - filters.shape[1] + 1, np.empty(length, np.float32)
    offsets_mm, contrasts = np.empty(len(samples)), np.zeros(len(samples))
    for probe in range(len(samples)):
        profile.fill(0)
        for along in range(_SAMPLES):
            for n in range(length):
                profile[n] += samples[probe, along * length + n] / _SAMPLES
        best, contrast = 0, -math.inf
        for shift in range(shifts):
            ridge = min(_response(profile, shift, filters, 0), _response(profile, shift, filters, 1))
            if ridge > contrast:
                best, contrast = shift, ridge
        tilt, fall = _response(profile, best, filters, 2), _response(profile, best, filters, 3)
        usual = boldness[probe] * _response(profile, best, filters, 4)
        offsets_mm[probe] = (best - shifts // 2) * step_mm
        if max(FAINTEST * usual, LEAST_CONTRAST) < contrast < _BOLDEST * usual and abs(tilt) < fall:
            offsets_mm[probe] += tilt / fall * step_mm
            contrasts[probe] = contrast
    return offsets_mm, contrasts


@inlined
def _response(profile: Floats1, shift: int, filters: Floats2, which: int) -> float:
    total = 0.0
    for n in range(filters.shape[1]):
        total += profile[np.uint64(shift + n)] * filters[which, n]
    return total


def _leverage(model: WarpModel, camera: Camera, stations: Stations) -> Floats:
    """For one unit of each term, how many millimetres each station's paint seems to move across its line."""
    pixels = camera.project(stations.at)
    mm_per_px = stations.offsets_of(camera.locate(pixels + np.eye(2)[:, None]))
    return np.ascontiguousarray(np.einsum("an,nat->tn", mm_per_px, model.jacobian(pixels)))

"""Reading painted lines: brightness profiles taken across them, and where the paint lies in each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import correlate1d
from scipy.special import ndtr

from referee.table import FootballPitch, Line, Point, RugbyPitch, Side
from referee.table.camera import Camera
from referee.table.table import Picture

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

BLUR_PX = 0.85
"""The usual softness of a focused camera, as a Gaussian's sigma: lens, pixel and interpolation together."""
_LEAST_BLUR_MM = 0.6
"""However fine the picture, paint on nap has no sharper edge than this."""
_KNOT_MM = 12.0
"""The camera is evaluated this far apart across a line; interpolating between errs by 0.01 mm."""
_SIGMAS_PER_MAD = 1.4826

STRETCH_MM = 12.0
_STEP_MM = 20.0
_LIKE_PAINT = (0.5, 2.0)
"""Multiples of the boundary's contrast. Less is a gap between dashes; more is a goal or a piece."""
_LEAST_CONTRAST = 2.0
"""Grey levels."""
_MOST_OFF_MM = 0.6
"""Where the empty table shows its line further than this from the pitch's, something else is in the way."""


def spread(values: Floats) -> float:
    """The standard deviation about zero, judged by the median so that strays do not count."""
    return _SIGMAS_PER_MAD * float(np.median(np.abs(values))) if values.size else 0.0


def corners_mm(length_mm: float, width_mm: float) -> Floats:
    """The corners of a pitch, anticlockwise from (-x, -y)."""
    x, y = length_mm / 2, width_mm / 2
    return np.array([[-x, -y], [x, -y], [x, y], [-x, y]])


def markings(pitch: FootballPitch | RugbyPitch) -> list[list[Line]]:
    """Every straight line, grouped with its mirror images: touchlines, end lines, then the inner ones."""
    groups = [pitch.touchlines, pitch.end_lines]
    boxes: list[list[Line]] = []
    if isinstance(pitch, FootballPitch):
        groups.append(pitch.shooting_lines)
        for areas in (pitch.penalty_areas, pitch.goal_areas):
            boxes.append([areas[end].front for end in Side])
            boxes.append([areas[end].sides[side] for end in Side for side in Side])
    else:
        groups += [pitch.goal_lines, pitch.twenty_fives, pitch.ten_yard_lines]
    return [*([group[side] for side in Side] for group in groups), [pitch.halfway], *boxes]


def course(line: Line, along_mm: Floats) -> Floats:
    """Points on the middle of the paint, shaped (n, 2), at those places along the line."""
    points = np.column_stack([along_mm, along_mm])
    points[:, line.axis] = [line.middle_at(Point(along, along)) for along in along_mm]
    return points


@dataclass(frozen=True, slots=True, eq=False)
class Stations:
    """Short stretches of line, each to be read as one profile."""

    at: Floats
    across: Floats
    """Unit vectors square to the line."""
    line: Indices
    """Which of the lines each is on."""

    @classmethod
    def on(cls, lines: Sequence[Line], step_mm: float) -> Stations:
        """Stations evenly spaced along lines, half a step clear of each end, where another often joins."""
        places = []
        for line in lines:
            start, end = line.span_mm
            count = max(round((end - start) / step_mm), 1)
            places.append(course(line, start + (np.arange(count) + 0.5) * (end - start) / count))
        owner = np.repeat(np.arange(len(lines)), [len(points) for points in places])
        return cls(np.concatenate(places), np.eye(2)[[line.axis for line in lines]][owner], owner)

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, chosen: Flags | Indices) -> Stations:
        return Stations(self.at[chosen], self.across[chosen], self.line[chosen])

    @property
    def along(self) -> Floats:
        return self.across[:, ::-1] * [-1.0, 1.0]

    def shifted(self, offsets_mm: Floats) -> Floats:
        return self.at + self.across * offsets_mm[:, None]

    def offsets_of(self, points_mm: Floats) -> Floats:
        """The inverse of `shifted`. Leading axes are kept."""
        return np.asarray(((points_mm - self.at) * self.across).sum(-1))

    def pixels(
        self, camera: Camera, offsets_mm: Floats, stretch_mm: float, samples: int
    ) -> NDArray[np.float32]:
        """Where to sample the picture, shaped (station, sample along the line, offset, 2)."""
        count = 2 * math.ceil(np.ptp(offsets_mm) / 2 / _KNOT_MM) + 1
        knots = np.linspace(offsets_mm[0], offsets_mm[-1], count)
        blend = np.maximum(1 - np.abs(offsets_mm[:, None] - knots) / (knots[1] - knots[0]), 0)
        middles = self.at[:, None] + self.across[:, None] * knots[:, None]
        half = self.along[:, None] * (stretch_mm / 2)
        ends = blend @ camera.project([middles - half, middles + half])
        first, last = ends.astype(np.float32)[:, :, None]
        shares = ((np.arange(samples, dtype=np.float32) + 0.5) / samples)[:, None, None]
        return np.asarray(first + (last - first) * shares, np.float32)


def read_profiles(
    grey: NDArray[Any], pixels: NDArray[np.float32], interpolation: int = cv2.INTER_LINEAR
) -> Floats:
    """Brightness across each station, averaged along the line. Beyond the picture's edge it is zero."""
    places = pixels.reshape(len(pixels), -1, 2)
    seen = cv2.remap(grey, places[..., 0], places[..., 1], interpolation)
    return np.asarray(seen.reshape(pixels.shape[:-1]).mean(axis=1, dtype=np.float64))


@dataclass(frozen=True, slots=True)
class Paint:
    """What a line looks like in a profile that is sampled every `step_mm`."""

    width_mm: float
    blur_mm: float
    polarity: int = 1
    """1 for paint paler than the cloth, -1 for darker."""
    step_mm: float = 0.5

    @classmethod
    def seen_by(cls, camera: Camera, width_mm: float, polarity: int) -> Paint:
        return cls(width_mm, max(BLUR_PX * camera.mm_per_px(Point(0, 0)), _LEAST_BLUR_MM), polarity)

    @property
    def flank_mm(self) -> float:
        """From the middle of the paint to the nearest cloth that its blur does not reach."""
        return self.width_mm / 2 + 2.5 * self.blur_mm

    def offsets(self, reach_mm: float) -> Floats:
        """Where to sample in order to find a line up to `reach_mm` from its station."""
        steps = math.ceil((reach_mm + self.flank_mm) / self.step_mm) + 2
        return np.arange(-steps, steps + 1, dtype=np.float64) * self.step_mm

    def shape(self, offsets_mm: Floats) -> Floats:
        half = self.width_mm / 2
        return np.asarray(ndtr((offsets_mm + half) / self.blur_mm) - ndtr((offsets_mm - half) / self.blur_mm))

    def shade(self, offsets_mm: Floats) -> Floats:
        """From -1 to 1: what cloth that is paler on one side of the line adds to its profile."""
        half = self.width_mm / 2
        begun, ended = ndtr((offsets_mm + half) / self.blur_mm), ndtr((offsets_mm - half) / self.blur_mm)
        return np.asarray(begun + ended - 1)

    def contrast(self, profiles: Floats) -> Floats:
        """How far each place stands out from both its flanks, in grey levels. An edge scores nothing."""
        flank = max(round(self.flank_mm / self.step_mm), 1)
        core = 2 * int(self.width_mm / 3 / self.step_mm) + 1
        smooth = correlate1d(profiles, np.full(core, self.polarity / core), mode="nearest")
        contrast = np.zeros_like(profiles)
        flanks = np.maximum(smooth[:, : -2 * flank], smooth[:, 2 * flank :])
        contrast[:, flank:-flank] = smooth[:, flank:-flank] - flanks
        return contrast

    def balance(self, offsets_mm: Floats) -> Floats:
        """Weights that sum a profile to zero when it is centred on the paint.

        They ignore a change of shade beneath the line, since mown stripes often meet there.
        """
        slope = self.shape(offsets_mm - self.step_mm / 2) - self.shape(offsets_mm + self.step_mm / 2)
        shade = self.shade(offsets_mm)
        return np.asarray(slope - shade * (slope @ shade) / (shade @ shade))

    def middles(self, profiles: Floats, near: Indices) -> Floats:
        """The offset of the paint found at about sample `near` of each profile; NaN if it is no line."""
        tilt = correlate1d(profiles, self.polarity * self.balance(self.offsets(0.0)), mode="nearest")
        rows, last = np.arange(len(profiles)), profiles.shape[1] - 2
        place: Floats = near.astype(np.float64)
        for _ in range(3):  # Newton's method, on a curve that is nearly straight
            below = np.clip(np.floor(place), 0, last).astype(np.intp)
            fall = tilt[rows, below] - tilt[rows, below + 1]
            place = np.clip(tilt[rows, below] / np.maximum(fall, 1e-9), -2, 3) + below
        settled = (fall > 0) & (np.abs(place - below - 0.5) < 1)
        settled &= np.abs(place - near) * self.step_mm < self.width_mm / 2 + self.blur_mm
        return np.where(settled, (place - (profiles.shape[1] - 1) / 2) * self.step_mm, np.nan)


@dataclass(frozen=True, slots=True, eq=False)
class Landmarks:
    """The stretches of painted line by which the camera's pose is measured."""

    lines: list[Line]
    """The touchlines, the end lines, the next pair across the pitch, then the rest."""
    stations: Stations
    marking: Indices
    """For each station, which group of mirror-image lines it is on."""
    boldness: Floats
    """For each station, its contrast as a share of the cloth's brightness, which light does not change."""
    paint: Paint
    corners: Floats

    @classmethod
    def of(cls, pitch: FootballPitch | RugbyPitch, camera: Camera, cloth: Picture) -> Landmarks:
        """The landmarks of a pitch, kept only where `cloth` really shows the paint."""
        groups = markings(pitch)
        lines = [line for group in groups for line in group]
        stations = Stations.on(lines, _STEP_MM)
        paint = Paint.seen_by(camera, float(np.median([line.width_mm for line in lines[:4]])), 1)
        offsets = paint.offsets(0.0)
        places = stations.pixels(_plan_camera(cloth), offsets, STRETCH_MM, samples=6)
        profiles = read_profiles(np.asarray(cv2.cvtColor(cloth, cv2.COLOR_RGB2GRAY)), places)
        middle, outer = len(offsets) // 2, stations.line < 4
        if np.median(profiles[outer, middle] - profiles[outer, 0]) < 0:
            paint = replace(paint, polarity=-1)
        contrast = paint.contrast(profiles)[:, middle]
        boldness = contrast / np.maximum(profiles[:, [0, -1]].mean(1), 1)
        least, most = np.multiply(_LIKE_PAINT, np.median(boldness[outer]))
        kept = (contrast > _LEAST_CONTRAST) & (boldness > least) & (boldness < most)
        kept &= np.abs(paint.middles(profiles, np.full(len(stations), middle))) < _MOST_OFF_MM
        marking = np.repeat(np.arange(len(groups)), [len(group) for group in groups])[stations.line]
        corners = corners_mm(pitch.length_mm, pitch.width_mm)
        return cls(lines, stations[kept], marking[kept], boldness[kept], paint, corners)

    @property
    def lengthwise(self) -> Flags:
        """Which stations are on lines that run along the pitch. They tell y, and the others x."""
        return np.asarray(self.stations.across[:, 1] > 0)


def _plan_camera(cloth: Picture) -> Camera:
    rows, columns = cloth.shape[:2]
    return Camera((columns, rows), 1.0, (columns // 2, rows // 2), (0, 0), (np.pi, 0, 0), (0, 0, 1.0))

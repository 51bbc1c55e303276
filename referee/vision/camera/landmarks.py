"""The stretches of paint by which a camera can be placed over a known table."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.table.camera import Camera
from referee.table.markings import FootballPitch, Line, RugbyPitch
from referee.table.table import Picture
from referee.vision.camera.lines import Flags, Floats, Indices, Paint, Stations, markings, read_profiles

STRETCH_MM = 12.0
_STEP_MM = 20.0
_LIKE_PAINT = (0.5, 2.0)
"""Multiples of the boundary's contrast. Less is a gap between dashes; more is a goal or a piece."""
_LEAST_CONTRAST = 2.0
"""Grey levels."""
_MOST_OFF_MM = 0.6
"""Where the empty table shows its line further than this from the pitch's, something else is in the way."""


@dataclass(frozen=True, slots=True, eq=False)
class Landmarks:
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
        """Only where `cloth` really shows the paint."""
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
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [pitch.length_mm / 2, pitch.width_mm / 2]
        return cls(lines, stations[kept], marking[kept], boldness[kept], paint, corners)

    @property
    def lengthwise(self) -> Flags:
        """Which stations are on lines that run along the pitch. They tell y, and the others x."""
        return np.asarray(self.stations.across[:, 1] > 0)


def _plan_camera(cloth: Picture) -> Camera:
    rows, columns = cloth.shape[:2]
    return Camera((columns, rows), 1.0, (columns // 2, rows // 2), (0, 0), (np.pi, 0, 0), (0, 0, 1.0))

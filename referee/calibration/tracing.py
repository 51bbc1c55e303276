"""Following a line along the cloth, from a rough idea of where it is."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from referee.table import Line
from referee.table.camera import Camera
from referee.vision.camera.lines import Floats, Indices, Paint, Stations, read_profiles, spread

Grey = NDArray[np.float32]

STATION_MM = 10.0
"""Long enough to average out the nap, short enough to follow a hand-drawn line."""
_LEAST_CONTRAST = 2.5
"""Grey levels. Less than this is the texture of the cloth."""
_SWERVE_COST = 0.35
"""The price of each millimetre sideways, in stations of paint: a figure is never worth the detour."""
_STRAY_COST = 0.25
"""The price, per station, of lying at the very limit of the reach. Of two lines the nearer wins."""
_LIKE_PAINT = (0.45, 2.2)
"""Contrast outside these multiples of the line's own is a gap, or something standing on the line."""
_NEIGHBOURS = 7
_STRAY_SIGMAS = 4.0
_LEAST_STRAY_MM = 0.4


@dataclass(frozen=True, slots=True, eq=False)
class LineTrace:
    """The places where the middle of one line was seen."""

    line: Line
    """Where it was sought."""
    pixels: Floats
    cover: float
    """The share of its stations that showed it."""
    contrast: float
    """In grey levels."""

    def on_cloth(self, camera: Camera) -> tuple[Floats, Floats]:
        """Each point's coordinate along the line, and across it."""
        points = camera.locate(self.pixels)
        return points[:, self.line.axis.other], points[:, self.line.axis]


def trace(grey: Grey, camera: Camera, paint: Paint, line: Line, reach_mm: float) -> LineTrace:
    """Follow the paint within `reach_mm` of `line`, leaving out gaps and whatever stands on it."""
    stations, offsets = Stations.on([line], STATION_MM), paint.offsets(reach_mm)
    profiles = read_profiles(grey, stations.pixels(camera, offsets, STATION_MM, samples=10))
    contrast = paint.contrast(profiles)
    usual = max(float(np.percentile(contrast.max(1), 65)), _LEAST_CONTRAST)  # above the median, for dashes
    # Capped softly, so that nothing is gained by leaving faint paint for a white goal.
    merit = np.tanh(1.5 * np.maximum(contrast, 0) / usual) - _STRAY_COST * (offsets / offsets[-1]) ** 2
    path = _best_path(merit, _SWERVE_COST * paint.step_mm)
    strength, middles = contrast[np.arange(len(path)), path], paint.middles(profiles, path)
    usual = float(np.percentile(strength, 65))
    faintest, strongest = max(_LIKE_PAINT[0] * usual, _LEAST_CONTRAST), _LIKE_PAINT[1] * usual
    seen = np.flatnonzero(np.isfinite(middles) & (strength > faintest) & (strength < strongest))
    if len(seen):
        strays = middles[seen] - median_filter(middles[seen], _NEIGHBOURS, mode="mirror")
        limits = np.full(len(seen), max(_STRAY_SIGMAS * scatter(middles[seen]), _LEAST_STRAY_MM))
        # Near an end the neighbours are all to one side, so the line's own slope parts it from them.
        half = _NEIGHBOURS // 2
        limits[:half] = limits[-half:] = limits[0] + half * spread(np.diff(middles[seen]))
        seen = seen[np.abs(strays) < limits]
    return LineTrace(
        line, camera.project(stations[seen].shifted(middles[seen])), len(seen) / len(path), usual
    )


def scatter(across_mm: Floats) -> float:
    """The noise in single readings of a line, apart from any smooth waver."""
    return spread(np.diff(across_mm, 2)) / 6**0.5


def to_grey(picture: NDArray[np.uint8]) -> Grey:
    return np.asarray(cv2.cvtColor(picture.astype(np.float32), cv2.COLOR_RGB2GRAY), np.float32)


def _best_path(merit: Floats, step_cost: float) -> Indices:
    """The column in each row that gathers most merit, less the cost of moving between rows (Viterbi)."""
    columns = np.arange(merit.shape[1], dtype=np.float64) * step_cost
    totals = merit.copy()
    for row in range(1, len(merit)):
        from_left = np.maximum.accumulate(totals[row - 1] + columns) - columns
        from_right = np.maximum.accumulate((totals[row - 1] - columns)[::-1])[::-1] + columns
        totals[row] += np.maximum(from_left, from_right)
    path = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        path.append(int((total - np.abs(columns - columns[path[-1]])).argmax()))
    return np.array(path[::-1], np.intp)

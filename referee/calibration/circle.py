"""Football's centre circle. It is round, so it shows how much a tilted camera foreshortens the pitch."""

import math
from dataclasses import dataclass

import numpy as np

from referee.calibration.tracing import scatter
from referee.table.camera import Camera
from referee.vision.camera.lines import Flags, Floats, spread

_PRINT_SIGMA = 0.002
"""The share by which printing, and stretching the cloth, may leave a circle out of round."""
_STRAY_SIGMAS, _LEAST_STRAY_MM = 3.0, 0.3
"""A reading that misses the ellipse by more than both is on a figure or a letter."""
_ROUNDS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Circle:
    """The pixels of the middle of the circle's paint, in order round it."""

    pixels: Floats
    sigma: float
    """Of its ovality, were the camera right."""

    @classmethod
    def through(cls, pixels: Floats, camera: Camera) -> "Circle":
        """From rough readings, of which those that stray are left out."""
        points, kept = camera.locate(pixels), np.ones(len(pixels), bool)
        for _ in range(_ROUNDS):
            terms, misses = _ellipse(points, kept)
            kept = np.abs(misses) < max(_STRAY_SIGMAS * spread(misses), _LEAST_STRAY_MM)
        # Noise averages out. A waver does not, and the hand that made it may have drawn an oval too.
        noise = scatter(misses[kept])
        waver = math.sqrt(max(spread(misses) ** 2 - noise**2, 0))
        sigma_mm = math.hypot(noise * math.sqrt(2 / kept.sum()), waver)
        return cls(pixels[kept], math.hypot(2 * sigma_mm / terms[0], _PRINT_SIGMA))

    def misfit(self, camera: Camera) -> Floats:
        """How much longer than wide that camera makes it, in standard deviations."""
        terms, _ = _ellipse(camera.locate(self.pixels), np.ones(len(self.pixels), bool))
        return np.asarray(2 * terms[1:2] / terms[0] / self.sigma)


def _ellipse(points: Floats, kept: Flags) -> tuple[Floats, Floats]:
    """Harmonics of the radius, beginning with its mean and its stretch along x, and each point's miss."""
    x, y = points.T
    radii, turns = np.hypot(x, y), np.arctan2(y, x)
    waves = np.column_stack(
        [np.ones(len(x)), np.cos(2 * turns), np.sin(2 * turns), np.cos(turns), np.sin(turns)]
    )
    terms = np.linalg.lstsq(waves[kept], radii[kept], rcond=None)[0]
    return terms, radii - waves @ terms

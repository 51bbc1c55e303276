"""A Kalman filter for the picture's warp, which is steady on a still camera and quick on a shaken one."""

from __future__ import annotations

import numpy as np

from referee.vision.camera.lines import Floats
from referee.vision.camera.warp import TERMS

_MODES = (
    # How fast the picture shifts and changes shape, in mm/s, and how likely that is beforehand.
    (0.15, 0.03, 0.9),  # still, or creeping
    (3.0, 0.1, 0.07),  # quivering
    (40.0, 0.5, 0.02),  # swaying
    (10.0, 3.0, 0.009),  # nodding, twisting or refocusing
    (150.0, 50.0, 0.001),  # knocked
)
_AT_FIRST_MM = 0.5
"""How far out a camera that has just been fitted may be."""
_LONGEST_STEP_S = 0.2
"""A stand springs back, so the picture strays no further in a longer gap."""


class MotionFilter:
    """Runs one filter for each kind of motion, and merges them by how well each explains the frame."""

    def __init__(self, mm_per_px: float) -> None:
        speeds = np.array([[shift] * 2 + [shape] * (TERMS - 2) for shift, shape, _ in _MODES]) / mm_per_px
        self._process = speeds[:, None] ** 2 * np.eye(TERMS)
        self._log_priors = np.log([prior for *_, prior in _MODES])
        self._identity = np.eye(TERMS)
        self.terms: Floats = np.zeros(TERMS)
        self.covariance: Floats = self._identity * (_AT_FIRST_MM / mm_per_px) ** 2

    def update(self, elapsed_s: float, measured: Floats, information: Floats) -> None:
        """`information` is the inverse of the covariance of the `measured` terms, and may be singular."""
        pull = information @ (measured - self.terms)
        predicted = self.covariance + self._process * min(elapsed_s, _LONGEST_STEP_S) ** 2
        shrinkage = self._identity + predicted @ information
        covariances = np.linalg.solve(shrinkage, predicted)
        steps = covariances @ pull
        evidence = self._log_priors + (steps @ pull - np.linalg.slogdet(shrinkage)[1]) / 2
        weights = np.exp(evidence - evidence.max())
        weights /= weights.sum()
        self.terms = self.terms + weights @ steps
        self.covariance = (weights @ covariances.reshape(len(weights), -1)).reshape(TERMS, TERMS)

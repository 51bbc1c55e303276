"""The outline of the oval ball, seen from above. Its long axis is its own x."""

import numpy as np

from benchmarks.matchsim.rugby.pitch import Pitch
from benchmarks.matchsim.vectors import heading

AROUND = heading(np.linspace(0, 2 * np.pi, 120, endpoint=False)).T


def long_axis(poses: np.ndarray) -> np.ndarray:
    w, x, y, z = np.moveaxis(poses[..., 3:], -1, 0)
    return np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z)], axis=-1)


def extent(pitch: Pitch, poses: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """How far the outline reaches from the centre in each direction."""
    return np.asarray(
        np.sqrt(
            pitch.ball**2
            + (pitch.ball_long**2 - pitch.ball**2) * (long_axis(poses) @ np.transpose(directions)) ** 2
        )
    )


def gap(pitch: Pitch, poses: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The clear distance from the outline to a base."""
    return np.asarray(
        ((places - poses[..., :2]) @ AROUND.T - extent(pitch, poses, AROUND)).max(axis=-1) - pitch.base
    )


def ghost(pitch: Pitch, pose: np.ndarray, push: np.ndarray) -> np.ndarray:
    """Where a base is when it touches the ball so as to push it in this direction."""
    axis = long_axis(pose)
    return np.asarray(
        pose[:2]
        - (pitch.ball**2 * push + (pitch.ball_long**2 - pitch.ball**2) * (axis @ push) * axis)
        / extent(pitch, pose, push)
        - push * pitch.base
    )

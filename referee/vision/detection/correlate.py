"""Correlation of a small picture with a small kernel, as matrix products.

At this size that is several times quicker than OpenCV's transforms.
"""

import numpy as np

from referee.vision.camera.plan import Floats

_RANK = 5
"""Five separable terms give a disc or a ring to within a few per cent."""


class Kernel:
    def __init__(self, weights: Floats) -> None:
        down, strengths, across = np.linalg.svd(weights)
        self._down, self._across = (down * strengths).T[:_RANK], across[:_RANK]
        self._matrices: dict[int, tuple[Floats, Floats]] = {}

    def over(self, picture: Floats) -> Floats:
        """The score of each place at which the kernel fits inside a square picture."""
        side = len(picture)
        if side not in self._matrices:
            down, across = (_sliding(terms, side) for terms in (self._down, self._across))
            self._matrices[side] = (
                down.transpose(1, 0, 2).reshape(-1, side),
                np.concatenate(across, 1).T.copy(),
            )
        down, across = self._matrices[side]
        return (down @ picture).reshape(-1, _RANK * side) @ across


def _sliding(terms: Floats, side: int) -> Floats:
    width = terms.shape[1]
    matrices = np.zeros((len(terms), side - width + 1, side), np.float32)
    for place in range(side - width + 1):
        matrices[:, place, place : place + width] = terms
    return matrices

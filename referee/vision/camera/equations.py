"""Small least-squares problems, solved inside compiled functions."""

import math

import numpy as np

from referee.compiled import Doubles1, Doubles2, inlined


@inlined
def dot(one: Doubles1 | tuple[float, ...], other: Doubles1 | tuple[float, ...]) -> float:
    total = 0.0
    for n in range(len(one)):
        total += one[n] * other[n]
    return total


@inlined
def eliminate(system: Doubles2) -> float:
    """Solves in place by Gauss-Jordan elimination, and gives the logarithm of the determinant.

    The square on the left must be positive definite, as normal equations are, and so need no pivoting.
    """
    log_determinant = 0.0
    for pivot in range(len(system)):
        log_determinant += math.log(system[pivot, pivot])
        for row in range(len(system)):
            share = (system[row, pivot] - (row == pivot)) / system[pivot, pivot]
            for column in range(system.shape[1]):
                system[row, column] -= share * system[pivot, column]
    return log_determinant


@inlined
def invert(matrix: Doubles2) -> float:
    """Likewise, it inverts a positive definite matrix in place."""
    side = len(matrix)
    system = np.empty((side, 2 * side))
    for row in range(side):
        for n in range(side):
            system[row, n], system[row, side + n] = matrix[row, n], row == n
    log_determinant = eliminate(system)
    for row in range(side):
        for n in range(side):
            matrix[row, n] = system[row, side + n]
    return log_determinant

"""Small least-squares problems, solved inside compiled functions."""

from referee.compiled import Doubles2, inlined


@inlined
def eliminate(system: Doubles2) -> None:
    """Solves in place, by Gauss-Jordan elimination. Normal equations need no pivoting."""
    for pivot in range(len(system)):
        for row in range(len(system)):
            share = (system[row, pivot] - (row == pivot)) / system[pivot, pivot]
            for column in range(system.shape[1]):
                system[row, column] -= share * system[pivot, column]

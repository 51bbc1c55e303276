"""Reading pictures between their pixels. Beyond its edge, a picture is taken to go on as it ends.

A row of places is read in steps, each with a loop of its own, so that all but the fetching runs in vectors.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.compiled import Bytes3, BytesView2, Doubles2, Floats1, Floats2, Floats3, compiled, inlined

_ZERO, _HALF, _WHITE = np.float32(0), np.float32(0.5), np.float32(255)
"""In single precision, which a plain number would double."""
_NEXT = np.uint32(1)
"""Unsigned indices spare the test for counting from the end."""

Terms = tuple[np.float32, np.float32, np.float32, np.float32]
Spots = tuple[NDArray[np.uint32], Floats1, NDArray[np.uint32], Floats1]
"""For each place in a row: a column, the way from there to the next, and the same for rows."""


@compiled
def zoomed(mesh: Floats3, zoom: int, top: int, left: int, rows: int, columns: int) -> Floats3:
    """A part of a mesh of places, so many times finer. Its first row and column lie outside the picture."""
    places, line = np.empty((rows, columns, 2), np.float32), np.empty((mesh.shape[1], 2), np.float32)
    cells, across = np.empty(columns, np.uint32), np.empty(columns, np.float32)
    for n in range(columns):
        cells[n], across[n] = _straddle((left + n + 0.5) / zoom + 0.5, len(line))
    for row in range(rows):
        above, down = _straddle((top + row + 0.5) / zoom + 0.5, len(mesh))
        for cell in range(cells[0], cells[-1] + 2):
            for axis in range(2):
                line[cell, axis] = _between(mesh[above, cell, axis], mesh[above + _NEXT, cell, axis], down)
        for n in range(columns):
            for axis in range(2):
                places[row, n, axis] = _between(line[cells[n], axis], line[cells[n] + _NEXT, axis], across[n])
    return places


@compiled
def read_levels(plane: BytesView2, pixels: Floats3, warp: Doubles2) -> Floats2:
    """One plane, at wherever the homography `warp` takes those pixels."""
    rows, columns = pixels.shape[:2]
    levels, spots = np.empty((rows, columns), np.float32), new_spots(columns)
    for row in range(rows):
        aim(spots, pixels[row], warp, plane.shape, True)
        fetch(levels[row], plane, spots, True)
    return levels


@compiled
def read_colours(
    y: BytesView2,
    u: BytesView2,
    v: BytesView2,
    pixels: Floats3,
    warp: Doubles2,
    to_colour: Doubles2,
    from_yuv: Doubles2,
    smooth: bool,
) -> Bytes3:
    """A frame's three planes likewise, mixed by a matrix. Unless `smooth`, the nearest pixels will do."""
    rows, columns = pixels.shape[:2]
    colours, spots = np.empty((rows, 3 * columns), np.uint8), new_spots(columns)
    yuv, colour_warp = np.empty((3, columns), np.float32), np.zeros((3, 3))
    for row, column, term in np.ndindex(3, 3, 3):
        colour_warp[row, column] += to_colour[row, term] * warp[term, column]
    for row in range(rows):
        aim(spots, pixels[row], warp, y.shape, smooth)
        fetch(yuv[0], y, spots, smooth)
        aim(spots, pixels[row], colour_warp, u.shape, smooth)
        fetch(yuv[1], u, spots, smooth)
        fetch(yuv[2], v, spots, smooth)
        mix_into(colours[row], yuv, from_yuv)
    return colours.reshape(rows, columns, 3)


@inlined
def bilinear(plane: NDArray[Any], column: float, row: float) -> Any:
    """One place of a picture, which is at least two pixels each way."""
    (left, across), (top, down) = _straddle(column, plane.shape[1]), _straddle(row, len(plane))
    return _blend(plane, left, across, top, down)


@inlined
def new_spots(count: int) -> Spots:
    cells, shares = np.empty((2, count), np.uint32), np.empty((2, count), np.float32)
    return cells[0], shares[0], cells[1], shares[1]


@inlined
def aim(spots: Spots, pixels: Floats2, warp: Doubles2, shape: tuple[int, ...], smooth: bool) -> None:
    """Points the spots at a row of pixels, as a homography moves them in a picture of that shape."""
    xx, xy, x1 = np.float32(warp[0, 0]), np.float32(warp[0, 1]), np.float32(warp[0, 2])
    yx, yy, y1 = np.float32(warp[1, 0]), np.float32(warp[1, 1]), np.float32(warp[1, 2])
    wx, wy, w1 = np.float32(warp[2, 0]), np.float32(warp[2, 1]), np.float32(warp[2, 2])
    (columns, across, rows, down), flat, rounding = spots, pixels.reshape(-1), _ZERO if smooth else _HALF
    for n in range(len(columns)):
        x, y = flat[2 * n], flat[2 * n + 1]
        depth = wx * x + wy * y + w1
        columns[n], across[n] = _straddle((xx * x + xy * y + x1) / depth + rounding, shape[1])
        rows[n], down[n] = _straddle((yx * x + yy * y + y1) / depth + rounding, shape[0])


@inlined
def fetch(levels: Floats1, plane: NDArray[Any], spots: Spots, smooth: bool) -> None:
    columns, across, rows, down = spots
    if smooth:
        for n in range(len(levels)):
            levels[n] = _blend(plane, columns[n], across[n], rows[n], down[n])
    else:
        for n in range(len(levels)):
            levels[n] = plane[rows[n], columns[n]]


@inlined
def mix_into(colours: NDArray[np.uint8], planes: Floats2, matrix: Doubles2) -> None:
    """Fills a row with a byte for each row of a 3 by 4 affine matrix, in turn."""
    first, second, third = terms(matrix, 0), terms(matrix, 1), terms(matrix, 2)
    for n in range(planes.shape[1]):
        a, b, c = planes[0, n], planes[1, n], planes[2, n]
        colours[3 * n] = _byte(mixed(first, a, b, c))
        colours[3 * n + 1] = _byte(mixed(second, a, b, c))
        colours[3 * n + 2] = _byte(mixed(third, a, b, c))


@inlined
def terms(matrix: Doubles2, row: int) -> Terms:
    """A row of an affine matrix, held where no store can be thought to change it."""
    own = matrix[row]
    return np.float32(own[0]), np.float32(own[1]), np.float32(own[2]), np.float32(own[3])


@inlined
def mixed(by: Terms, first: Any, second: Any, third: Any) -> Any:
    return by[0] * first + by[1] * second + by[2] * third + by[3]


@inlined
def _byte(value: Any) -> Any:
    rounded = value + _HALF if value > _ZERO else _ZERO
    return np.uint8(np.int32(rounded if rounded < _WHITE else _WHITE))


@inlined
def _straddle(place: Any, size: int) -> tuple[Any, Any]:
    """The index before a place, and the way to the next. What is no number at all goes to the start."""
    last, last_but_one = np.float32(size - 1), np.float32(size - 2)
    inside = np.float32(place) if place > _ZERO else _ZERO
    before = np.int32(inside if inside < last_but_one else last_but_one)
    return np.uint32(before), (inside if inside < last else last) - np.float32(before)


@inlined
def _blend(plane: NDArray[Any], left: Any, across: Any, top: Any, down: Any) -> Any:
    upper = _between(plane[top, left], plane[top, left + _NEXT], across)
    lower = _between(plane[top + _NEXT, left], plane[top + _NEXT, left + _NEXT], across)
    return _between(upper, lower, down)


@inlined
def _between(start: Any, end: Any, share: Any) -> Any:
    return np.float32(start) + share * (np.float32(end) - np.float32(start))

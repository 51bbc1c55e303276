"""Reading pictures between their pixels. Beyond its edge, a picture is taken to go on as it ends.

A batch of places is read in steps, each with a loop of its own, so that all but the fetching runs in vectors.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.compiled import (
    Bytes3,
    BytesView2,
    Doubles2,
    Floats1,
    Floats2,
    Floats3,
    compiled,
    inlined,
    prefetch,
)

_ZERO, _HALF, _WHITE = np.float32(0), np.float32(0.5), np.float32(255)
"""In single precision, which a plain number would double."""
_NEXT = np.uint32(1)
"""Unsigned indices spare the test for counting from the end."""

BATCH = 240
"""Enough places for long loops, and few enough to stay in the processor's nearest cache."""

Terms = tuple[np.float32, np.float32, np.float32, np.float32]
Spots = tuple[NDArray[np.uint32], Floats2]
"""For each place in a batch: its column and row, and the way from each of those to the next."""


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
    flat, count = pixels.reshape(-1), pixels.size // 2
    levels, places, spots = np.empty(count, np.float32), np.empty((2, BATCH), np.float32), new_spots()
    corners = np.empty((4, BATCH), np.uint8)
    for start in range(0, count, BATCH):
        size = place(places, flat[2 * start :], warp)
        aim(spots, places, size, (1.0, 0.0, 0.0), plane.shape, True)
        _send_for(plane, spots, size, True)
        fetch(levels[start:], plane, spots, size, corners, True)
    return levels.reshape(pixels.shape[:2])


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
    """A frame's three planes likewise, mixed by a matrix. Unless `smooth`, the nearest pixels will do.

    `to_colour` may only scale and shift.
    """
    flat, count = pixels.reshape(-1), pixels.size // 2
    colours, places = np.empty(3 * count, np.uint8), np.empty((2, BATCH), np.float32)
    spots, colour_spots = new_spots(), new_spots()
    yuv, corners = np.empty((3, BATCH), np.float32), np.empty((4, BATCH), np.uint8)
    for start in range(0, count, BATCH):
        size = place(places, flat[2 * start :], warp)
        aim(spots, places, size, (1.0, 0.0, 0.0), y.shape, smooth)
        _send_for(y, spots, size, smooth)
        aim(colour_spots, places, size, (to_colour[0, 0], to_colour[0, 2], to_colour[1, 2]), u.shape, smooth)
        _send_for(u, colour_spots, size, smooth)
        _send_for(v, colour_spots, size, smooth)
        fetch(yuv[0], y, spots, size, corners, smooth)
        fetch(yuv[1], u, colour_spots, size, corners, smooth)
        fetch(yuv[2], v, colour_spots, size, corners, smooth)
        mix_into(colours[3 * start :], yuv, size, from_yuv)
    return colours.reshape(len(pixels), pixels.shape[1], 3)


@inlined
def bilinear(plane: NDArray[Any], column: float, row: float) -> Any:
    """One place of a picture, which is at least two pixels each way."""
    (left, across), (top, down) = _straddle(column, plane.shape[1]), _straddle(row, len(plane))
    upper = _between(plane[top, left], plane[top, left + _NEXT], across)
    lower = _between(plane[top + _NEXT, left], plane[top + _NEXT, left + _NEXT], across)
    return _between(upper, lower, down)


@inlined
def new_spots() -> Spots:
    return np.empty((2, BATCH), np.uint32), np.empty((2, BATCH), np.float32)


@inlined
def place(places: Floats2, pixels: Floats1, warp: Doubles2) -> int:
    """Fills a batch with where a homography takes the first of those pairs of x and y, and counts them."""
    xx, xy, x1 = np.float32(warp[0, 0]), np.float32(warp[0, 1]), np.float32(warp[0, 2])
    yx, yy, y1 = np.float32(warp[1, 0]), np.float32(warp[1, 1]), np.float32(warp[1, 2])
    wx, wy, w1 = np.float32(warp[2, 0]), np.float32(warp[2, 1]), np.float32(warp[2, 2])
    size = min(len(pixels) // 2, BATCH)
    for n in range(size):
        x, y = pixels[2 * n], pixels[2 * n + 1]
        depth = wx * x + wy * y + w1
        places[0, n], places[1, n] = (xx * x + xy * y + x1) / depth, (yx * x + yy * y + y1) / depth
    return size


@inlined
def aim(
    spots: Spots,
    places: Floats2,
    size: int,
    scale_and_shift: tuple[float, float, float],
    shape: tuple[int, ...],
    smooth: bool,
) -> None:
    """Points the spots at a batch of places, in a picture of that shape."""
    (cells, shares), scale = spots, np.float32(scale_and_shift[0])
    for axis in range(2):
        shift = np.float32(scale_and_shift[1 + axis]) + (_ZERO if smooth else _HALF)
        for n in range(size):
            cells[axis, n], shares[axis, n] = _straddle(scale * places[axis, n] + shift, shape[1 - axis])


@inlined
def _send_for(plane: NDArray[Any], spots: Spots, size: int, smooth: bool) -> None:
    """Prefetches every other spot, which mostly brings its neighbour too."""
    cells = spots[0]
    for n in range(0, size, 2):
        prefetch(plane, cells[1, n], cells[0, n])
        if smooth:
            prefetch(plane, cells[1, n] + _NEXT, cells[0, n])


@inlined
def fetch(
    levels: Floats1, plane: NDArray[Any], spots: Spots, size: int, corners: NDArray[Any], smooth: bool
) -> None:
    """Reads a plane at the spots. `corners` is room for four batches of its own type."""
    cells, shares = spots
    if smooth:
        for n in range(size):
            left, top = cells[0, n], cells[1, n]
            corners[0, n], corners[1, n] = plane[top, left], plane[top, left + _NEXT]
            corners[2, n], corners[3, n] = plane[top + _NEXT, left], plane[top + _NEXT, left + _NEXT]
        for n in range(size):
            upper = _between(corners[0, n], corners[1, n], shares[0, n])
            levels[n] = _between(upper, _between(corners[2, n], corners[3, n], shares[0, n]), shares[1, n])
    else:
        for n in range(size):
            corners[0, n] = plane[cells[1, n], cells[0, n]]
        for n in range(size):
            levels[n] = corners[0, n]


@inlined
def mix_into(colours: NDArray[np.uint8], planes: Floats2, size: int, matrix: Doubles2) -> None:
    """Fills a batch with a byte for each row of a 3 by 4 affine matrix, in turn."""
    first, second, third = terms(matrix, 0), terms(matrix, 1), terms(matrix, 2)
    for n in range(size):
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
def _between(start: Any, end: Any, share: Any) -> Any:
    return np.float32(start) + share * (np.float32(end) - np.float32(start))

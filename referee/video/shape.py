"""The size at which pictures are refereed."""

import math

ENOUGH_VIDEO_PX = 1920
"""Along the longer side. That is finer than the millimetre a pixel at which vision reads the table."""
ENOUGH_PHOTO_PX = 3840
"""One picture costs little, and a photo often shows far more than the table."""

_SAME_SHAPE = 0.015
"""Allows for sides that were rounded to suit an encoder, as 1080 is to 1088."""


def same_shape(one_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    return math.isclose(one_px[0] * other_px[1], one_px[1] * other_px[0], rel_tol=_SAME_SHAPE)


def squared(size_px: tuple[int, int], pixel_shape: float) -> tuple[int, int]:
    """With square pixels. The finer way is made coarser, so that no detail is claimed that is not there."""
    width, height = size_px
    return _even(width * min(pixel_shape, 1)), _even(height / max(pixel_shape, 1))


def reduced(size_px: tuple[int, int], enough_px: int) -> tuple[int, int]:
    """By a whole number, which is quick and averages away noise."""
    times = max(max(size_px) // enough_px, 1)
    return _even(size_px[0] / times), _even(size_px[1] / times)


def _even(side_px: float) -> int:
    return 2 * max(round(side_px / 2), 1)

"""The most video that will be read, and the size at which its pictures are refereed."""

import math
from pathlib import Path

from referee.errors import InputError

LARGEST_VIDEO_PX = (8192, 4608)
"""8K, either way up. One such picture is 57 MB, and a decoder holds several."""
LARGEST_PHOTO_PX = (14400, 10800)
"""155 megapixels, either way up: three times a phone's finest usual setting."""
LONGEST_S = 24 * 3600.0
"""Of all a match's files together. A camera left running through a whole tournament records half as much."""
LARGEST_UPLOAD_BYTES = 100_000_000_000
"""Four hours of a phone's 4K at 60 frames a second."""
LONGEST_SETTING_UP_S = 20 * 60.0
"""Time to iron a cloth and set a table. Reading on only delays the news that there is no line-up."""

ENOUGH_VIDEO_PX = 1920
"""Along the longer side. That is finer than the millimetre a pixel at which vision reads the table."""
ENOUGH_PHOTO_PX = 3840
"""One picture costs little, and a photo often shows far more than the table."""

_SAME_SHAPE = 0.015
"""Allows for sides that were rounded to suit an encoder, as 1080 is to 1088."""

PATIENCE_S = 120.0
"""Time enough to switch on the lamp and step back. After it, the recording is of some other table."""


def check_size(path: Path, size_px: tuple[int, int], largest_px: tuple[int, int] = LARGEST_VIDEO_PX) -> None:
    if max(size_px) > largest_px[0] or size_px[0] * size_px[1] > largest_px[0] * largest_px[1]:
        raise too_large(path, largest_px)


def too_large(path: Path, largest_px: tuple[int, int]) -> InputError:
    limit = "{} by {} pixels".format(*largest_px)
    return InputError(f"{path} has too large a picture: the limit is {limit}. Save a smaller copy.")


def check_duration(what: Path | str, duration_s: float) -> None:
    if duration_s > LONGEST_S:
        raise InputError(
            f"{what} runs for {duration_s / 3600:.1f} hours, and the limit is {LONGEST_S / 3600:.0f}. "
            "Cut it down to the match or, if its clock is wrong, give its frame rate with --fps."
        )


def same_shape(one_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    return math.isclose(one_px[0] * other_px[1], one_px[1] * other_px[0], rel_tol=_SAME_SHAPE)


def squared(size_px: tuple[int, int], pixel_shape: float) -> tuple[int, int]:
    """The size with square pixels. The finer way is made coarser, so that no false detail is claimed."""
    width, height = size_px
    return _even(width * min(pixel_shape, 1)), _even(height / max(pixel_shape, 1))


def reduced(size_px: tuple[int, int], enough_px: int) -> tuple[int, int]:
    """The size divided by a whole number, which is quick and averages away noise."""
    times = max(max(size_px) // enough_px, 1)
    return _even(size_px[0] / times), _even(size_px[1] / times)


def _even(side_px: float) -> int:
    return 2 * max(round(side_px / 2), 1)

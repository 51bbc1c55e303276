"""The most that will be read. Each is far beyond a real match, so that only the wrong file meets it."""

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


def check_size(path: Path, size_px: tuple[int, int], largest_px: tuple[int, int] = LARGEST_VIDEO_PX) -> None:
    if max(size_px) > largest_px[0] or size_px[0] * size_px[1] > largest_px[0] * largest_px[1]:
        raise too_large(path, largest_px)


def too_large(path: Path, largest_px: tuple[int, int]) -> InputError:
    return InputError(
        "{} has too large a picture: the limit is {} by {} pixels. Save a smaller copy.".format(
            path, *largest_px
        )
    )


def check_duration(what: Path | str, duration_s: float) -> None:
    if duration_s > LONGEST_S:
        raise InputError(
            f"{what} runs for {duration_s / 3600:.1f} hours, and the limit is {LONGEST_S / 3600:.0f}. "
            "Cut it down to the match or, if its clock is wrong, give its frame rate with --fps."
        )

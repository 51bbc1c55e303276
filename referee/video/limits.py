"""The most that will be read. Each is far beyond a real match, so that only the wrong file meets it."""

from pathlib import Path

from referee.errors import InputError

LARGEST_VIDEO_PX = (8192, 4608)
"""8K, either way up. One such picture is 57 MB, and a decoder holds several."""
LARGEST_PHOTO_PX = (16384, 12288)
"""The 200 megapixels of the finest phone cameras, either way up."""
LONGEST_S = 24 * 3600.0
"""Of all a match's files together. A camera left running through a whole tournament records half as much."""
LARGEST_UPLOAD_BYTES = 100_000_000_000
"""Four hours of a phone's 4K at 60 frames a second."""


def check_size(path: Path, size_px: tuple[int, int], largest_px: tuple[int, int] = LARGEST_VIDEO_PX) -> None:
    if max(size_px) > largest_px[0] or size_px[0] * size_px[1] > largest_px[0] * largest_px[1]:
        raise InputError(
            "{} is {} by {} pixels, and the limit is {} by {}. Save a smaller copy.".format(
                path, *size_px, *largest_px
            )
        )


def check_duration(what: Path | str, duration_s: float) -> None:
    if duration_s > LONGEST_S:
        raise InputError(
            f"{what} runs for {duration_s / 3600:.1f} hours, and the limit is {LONGEST_S / 3600:.0f}. "
            "Cut it down to the match or, if its clock is wrong, give its frame rate with --fps."
        )

"""Still pictures: a photo, or the opening moments of a video."""

import re
from itertools import takewhile
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from referee.errors import InputError
from referee.files import read_start
from referee.video.frame import Frame, Plane
from referee.video.recording import Recording

OPENING_S = 0.5
"""Short enough that nothing has been flicked yet."""
OPENING_FRAMES = 12
"""Enough to average away noise and flicker."""
LARGEST_PHOTO_BYTES = 256 << 20
"""Well above a 16-bit PNG from a phone."""

_SIGNATURE_BYTES = 12
_PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG|BM|II\*\x00|MM\x00\*|RIFF....WEBP", re.DOTALL)
_HEIF = re.compile(rb"....ftyp(heic|heix|mif1|avif)", re.DOTALL)


def is_photo(path: Path) -> bool:
    """Judged by the content, whatever the name."""
    signature = read_start(path, _SIGNATURE_BYTES)
    if _HEIF.match(signature):
        # FFmpeg would open it, but deliver one tile of the picture.
        raise InputError(f"{path} is a HEIC or AVIF photo, which cannot be read. Save it as JPEG or PNG.")
    return bool(_PHOTO.match(signature))


def read_photo(path: Path) -> Frame:
    """Upright by its EXIF tag, in 8 bits and without transparency."""
    content = read_start(path, LARGEST_PHOTO_BYTES)
    # libpng would print a complaint of its own about a file with no end.
    endless = content.startswith(b"\x89PNG") and b"IEND" not in content
    try:
        picture = None if endless else cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None or min(picture.shape[:2]) < 2:
        raise InputError(f"{path} is not a picture, or is too damaged to read.")
    return Frame.from_rgb(0.0, cast(Plane, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))


def opening_frames(path: Path) -> list[Frame]:
    """A photo as one frame, or a few frames spread over the start of a video."""
    if is_photo(path):
        return [read_photo(path)]
    frames: list[Frame] = []
    with Recording(path) as recording:
        for frame in takewhile(lambda frame: frame.t < OPENING_S, recording):
            if frame.t >= len(frames) * OPENING_S / OPENING_FRAMES:
                frames.append(frame.copy())
    return [frame for frame in frames if frame.size_px == frames[0].size_px]

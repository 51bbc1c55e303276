"""Still pictures: a photo, or the opening moments of a video."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import cast
from warnings import catch_warnings

import av
import cv2
import numpy as np
from PIL import ExifTags, Image

from referee.errors import InputError
from referee.files import read_start
from referee.video.container import open_video
from referee.video.frame import Frame, Plane
from referee.video.limits import LARGEST_PHOTO_PX, check_size, too_large
from referee.video.recording import Recording
from referee.video.timing import USUAL_RATE_HZ

OPENING_S = 0.5
"""Short enough that nothing has been flicked yet."""
OPENING_FRAMES = 12
"""Enough to average away noise and flicker."""
LARGEST_PHOTO_BYTES = 256 << 20
"""Well above a 16-bit PNG from a phone."""

_SIGNATURE_BYTES = 12
_JPEG = b"\xff\xd8\xff"
_FEWEST_JPEGS = 4
_PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG|BM|II\*\x00|MM\x00\*|RIFF....WEBP", re.DOTALL)
_HEIF = re.compile(rb"....ftyp(heic|heix|mif1|avif)", re.DOTALL)
_FOCAL_TAG = "com.apple.quicktime.camera.focal_length.35mm_equivalent"
_FOCAL_MM = (10.0, 150.0)
"""From a phone's widest lens to its longest. A camera that does not know its lens writes 0."""


def is_photo(path: Path) -> bool:
    """Whether a file is a photo, judged by its content, whatever its name."""
    signature = read_start(path, _SIGNATURE_BYTES)
    if _HEIF.match(signature):
        # FFmpeg would open it, but deliver one tile of the picture.
        raise InputError(f"{path} is a HEIC or AVIF photo, which cannot be read. Save it as JPEG or PNG.")
    return bool(_PHOTO.match(signature)) and not (signature.startswith(_JPEG) and _is_mjpeg(path))


def read_photo(path: Path) -> Frame:
    """A photo as a frame: upright by its EXIF tag, in 8 bits and without transparency."""
    content = read_start(path, LARGEST_PHOTO_BYTES)
    check_size(path, _stated_size_px(content, path) or (0, 0), LARGEST_PHOTO_PX)
    # libpng would print a complaint of its own about a file with no end.
    endless = content.startswith(b"\x89PNG") and b"IEND" not in content
    try:
        picture = None if endless else cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None or min(picture.shape[:2]) < 2:
        raise InputError(f"{path} is not a picture, or is too damaged to read.")
    return Frame.from_rgb(0.0, cast(Plane, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))


def tagged_focal_mm(path: Path) -> float | None:
    """The 35 mm equivalent focal length that a photo or video states, if it does."""
    try:
        if is_photo(path):
            with catch_warnings(action="ignore"), Image.open(path) as picture:
                stated = picture.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm]
        else:
            container, stream = open_video(path)
            with container:
                stated = (container.metadata | stream.metadata)[_FOCAL_TAG]
        focal_mm = float(stated)
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):  # Pillow's errors for a damaged tag
        return None
    return focal_mm if _FOCAL_MM[0] <= focal_mm <= _FOCAL_MM[1] else None


class Photo:
    """A photo, read as a `Recording` of one frame is."""

    duration_s, interval_s, pixel_shape, is_hdr = None, 1 / USUAL_RATE_HZ, 1.0, False
    warnings: Sequence[str] = ()

    def __init__(self, path: Path, size_px: tuple[int, int] | None = None) -> None:
        frame = read_photo(path)
        self._frame = frame.resized(size_px or frame.size_px)

    def since(self, from_t: float) -> Iterator[Frame]:
        yield self._frame

    def times(self) -> Iterator[float]:
        yield 0.0

    def glimpses(self, every_s: float) -> Iterator[Frame]:
        yield self._frame


def opening_frames(path: Path) -> list[Frame]:
    """A photo as one frame, or a few frames spread over the start of a video, at the size it was taken."""
    if is_photo(path):
        return [read_photo(path)]
    with Recording(path) as recording:
        return opening_of(recording)


def opening_of(video: Iterable[Frame]) -> list[Frame]:
    frames: list[Frame] = []
    for frame in takewhile(lambda frame: frame.t < OPENING_S, video):
        if frame.t >= len(frames) * OPENING_S / OPENING_FRAMES:
            frames.append(frame.copy())
    return [frame for frame in frames if frame.size_px == frames[0].size_px]


def _is_mjpeg(path: Path) -> bool:
    """Whether JPEGs of one size follow one another. A phone's photo may hold a gain map and a depth map."""
    try:
        with av.open(f"file:{path.absolute()}", format="mjpeg") as container:
            pictures = [bytes(packet) for packet in islice(container.demux(), _FEWEST_JPEGS)]
    except av.FFmpegError:
        return False
    sizes_px = [_stated_size_px(picture, path) for picture in pictures]
    return None not in sizes_px and sizes_px == sizes_px[:1] * _FEWEST_JPEGS


def _stated_size_px(content: bytes, path: Path) -> tuple[int, int] | None:
    """A picture's size from its header alone, if that is whole."""
    try:
        with catch_warnings(action="ignore"), Image.open(io.BytesIO(content)) as picture:
            return picture.size
    except Image.DecompressionBombError as error:
        raise too_large(path, LARGEST_PHOTO_PX) from error
    except (OSError, ValueError):
        return None

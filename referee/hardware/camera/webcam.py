"""USB and built-in webcams."""

import errno
import sys
import time
from functools import partial
from pathlib import Path
from typing import cast

import av
import cv2

from referee.video.feed import SILENT, SourceError
from referee.video.frame import Frame, Plane
from referee.video.sources import Stream

SIZES_PX = ((1920, 1080), (1280, 720))
"""Best first. A driver answers with the nearest that it has."""
ASKED_FPS = 60
"""A driver answers with the fastest that it has, up to this."""
LEAST_FPS = 24
"""Slower than this, a smaller picture is the better bargain."""
BY_ID = Path("/dev/v4l/by-id")
"""Names that outlast replugging, and leave out a Pi's many video devices that are not cameras."""

_FORMATS: tuple[dict[str, str], ...] = ({"input_format": "mjpeg"}, {})
"""MJPEG first, since USB 2 carries only about five uncompressed 1080p frames a second."""
_TROUBLES = {
    errno.ENOENT: "There is no webcam at {}. Plug it in.",
    errno.EBUSY: "Another program is using the webcam at {}.",
    errno.EACCES: "The webcam at {} may not be used. Add this user to the video group.",
}


class LinuxWebcam:
    """A webcam through V4L2, which gives the driver's timestamps. A read can block: run it `Supervised`."""

    def __init__(self, device: Path) -> None:
        self.reopen = partial(LinuxWebcam, device)
        self._stream = _best_mode(device)

    def read(self, timeout_s: float) -> Frame:
        return self._stream.read(timeout_s)

    def close(self) -> None:
        self._stream.close()


class DesktopWebcam:
    """A webcam on macOS or Windows. Frames are timed as they arrive, and time-outs are OpenCV's."""

    def __init__(self, number: int) -> None:
        # Windows's other driver, Media Foundation, can spend minutes opening its hardware transforms.
        self._capture = cv2.VideoCapture(number, cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise SourceError(f"Cannot open webcam {number}. Plug it in, and allow this program to use it.")
        width, height = SIZES_PX[0]
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._capture.set(cv2.CAP_PROP_FPS, ASKED_FPS)
        # Last, since DirectShow goes back to slow, uncompressed pictures at each of the others.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))

    def read(self, timeout_s: float) -> Frame:
        arrived, picture = self._capture.read()
        if not arrived:
            raise SourceError(SILENT)
        return Frame.from_rgb(time.perf_counter(), cast(Plane, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))

    def close(self) -> None:
        self._capture.release()


def first_webcam() -> LinuxWebcam:
    devices = sorted(BY_ID.glob("*-video-index0"))
    if not devices:
        raise SourceError(
            "No camera was found. Plug in a webcam, or switch off and check the camera's ribbon."
        )
    return LinuxWebcam(devices[0])


def _best_mode(device: Path) -> Stream:
    """The first mode that is fast enough, or else the fastest."""
    slow: list[tuple[float, dict[str, str]]] = []
    for width, height in SIZES_PX:
        for pixel_format in _FORMATS:
            options = {"video_size": f"{width}x{height}", "framerate": str(ASKED_FPS), **pixel_format}
            if (stream := _try_mode(device, options)) is not None:
                if stream.stated_fps >= LEAST_FPS:
                    return stream
                slow.append((stream.stated_fps, options))
                stream.close()
    if slow and (stream := _try_mode(device, max(slow, key=lambda mode: mode[0])[1])) is not None:
        return stream
    raise SourceError(f"{device} is not a webcam, or gives no pictures that can be read.")


def _try_mode(device: Path, options: dict[str, str]) -> Stream | None:
    try:
        return Stream(av.open(str(device), format="v4l2", container_options=options))
    except av.FFmpegError as error:
        if error.errno in _TROUBLES:
            raise SourceError(_TROUBLES[error.errno].format(device)) from error
        return None

"""Cameras. Start at `source_for`, which turns what the user typed into a source of frames.

`pi` and `webcam` are the drivers. Either can hang, so `supervised` runs it in a `process` of its own.
"""

import math
import re
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from referee.errors import InputError
from referee.hardware.camera.pi import NoPiCameraError, PiCamera
from referee.hardware.camera.supervised import Supervised
from referee.hardware.camera.webcam import DesktopWebcam, LinuxWebcam, first_webcam
from referee.video.feed import Source
from referee.video.photo import is_photo
from referee.video.recording import Recording
from referee.video.sources import SCHEMES, Playback, Stream
from referee.video.timing import has_clock

MAINS_HZ = (50, 60)


def source_for(
    spec: str, mains_hz: int = 50, loop: bool = False, most_pixels: float = math.inf
) -> Callable[[], Source]:
    """How to open `spec`: "auto", "pi", a webcam's number or device, a stream's address, or a file.

    A camera that is merely absent is no error here, since it may yet be plugged in. Only a Pi camera can
    keep to `most_pixels` by itself.
    """
    if mains_hz not in MAINS_HZ:
        raise InputError(f"Mains electricity is 50 or 60 Hz, not {mains_hz}.")
    if not spec.strip():
        raise InputError(
            "The source is empty. Give auto, pi, a webcam's number, a stream's address or a file."
        )
    if spec == "pi":
        if not _has_picamera2():
            raise InputError(
                "The Pi camera needs picamera2. On a Raspberry Pi, run `sudo apt install python3-picamera2`, "
                "and make the referee's environment with --system-site-packages."
            )
        return Supervised(partial(PiCamera, mains_hz, most_pixels=most_pixels))
    if spec == "auto":
        if not _is_linux():
            return partial(DesktopWebcam, 0)
        return Supervised(partial(_any_camera, mains_hz, most_pixels))
    if re.fullmatch(r"[0-9]{1,3}", spec):
        return _device(f"/dev/video{int(spec)}") if _is_linux() else partial(DesktopWebcam, int(spec))
    if spec.startswith(("/dev/video", "/dev/v4l/")):
        return _device(spec)
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", spec):
        return partial(Stream.at, _checked_address(spec))
    return partial(Playback, _checked_file(Path(spec)), loop)


def _is_linux() -> bool:
    return sys.platform == "linux"


def _has_picamera2() -> bool:
    return find_spec("picamera2") is not None


def _any_camera(mains_hz: int, most_pixels: float) -> Source:
    try:
        return PiCamera(mains_hz, most_pixels=most_pixels)
    except NoPiCameraError:
        return first_webcam()


def _device(name: str) -> Callable[[], Source]:
    if not _is_linux():
        raise InputError(f"{name} names a webcam only on Linux. Give its number instead, such as 0.")
    return Supervised(partial(LinuxWebcam, Path(name)))


def _checked_file(path: Path) -> Path:
    with Recording(path) as recording:
        next(iter(recording))
    if not (is_photo(path) or has_clock(path)):
        raise InputError(
            f"{path} has no timestamps and states no frame rate, so it cannot be played in real time. "
            "Use `referee review` with --fps."
        )
    return path


def _checked_address(address: str) -> str:
    """The address, if it is fit to open. The messages leave it out, since it may hold a password."""
    scheme, rest = address.split("://", 1)
    scheme = scheme.lower()
    if scheme not in SCHEMES:
        raise InputError(
            f"Cannot read {scheme} streams. The address must start with one of: {', '.join(SCHEMES)}."
        )
    try:
        parts = urlsplit(address)
        host, port = parts.hostname, parts.port
    except ValueError as error:
        raise InputError("The stream's address has a host or a port that is not valid.") from error
    if scheme in ("tcp", "udp") and not port:
        raise InputError(f"A {scheme} address needs a port, as in {scheme}://camera.local:8554.")
    # A UDP stream is listened for, so it needs no host.
    if not host and scheme != "udp":
        raise InputError(f"The stream's address needs a host, as in {scheme}://camera.local:8554.")
    return f"{scheme}://{rest}"

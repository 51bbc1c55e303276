"""The Raspberry Pi camera, through picamera2. Stopping it can hang, so run it `Supervised`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from referee.hardware.camera.tuning import steady_tuning
from referee.video.feed import SensorView, SourceError
from referee.video.frame import Encoding, Frame, Plane
from referee.video.thinning import within

Controls = dict[str, Any]
Metadata = Mapping[str, Any]

WANTED_FPS = 50
"""A hard shot moves 80 mm between frames even at this rate."""
LEAST_FPS, LEAST_ROWS = 30, 720
"""A mode below either is too slow or too coarse to referee from, however much it sees."""
WHOLE_VIEW = 0.95
"""The share of the widest mode's view that counts as all of it. Modes trim a few pixels differently."""
MOST_PIXELS = 1920 * 1080
"""About a millimetre of cloth to a pixel. More only costs time."""
QUIET_GAIN = 8.0
"""Above this gain, noise does more harm than the smear of a longer exposure."""
READOUT_US = 500
"""A sensor cannot expose for the whole of a frame."""
USUAL_FOCUS_DIOPTRES = 1.0
"""A metre away, for when the lens finds nothing to focus on."""

AF_MANUAL, AF_CONTINUOUS = 0, 2
AF_SCANNING, AF_FAILED = 1, 3
FLICKER_MANUAL = 1

BUFFERS = 6
"""Enough that the sensor always has one to fill while another is copied."""
STARTING_S = 3.0
"""The longest wait for a frame while starting. The camera keeps its first few to itself."""
STEADY_S = 0.6
"""Settings that have held for this long have settled. White balance is only worked out every few frames."""
STEADY_SHARE = 0.02
"""A smaller change than this cannot be seen."""
SETTLING_S = 4.0
"""If the light is still changing after this long, it is taken as it is."""
TAKING_HOLD = 20
"""Frames. A new setting waits behind every queued buffer, and then for the sensor."""

_ENCODING = Encoding(0.299, 0.114, full_range=False)
"""SMPTE 170M, which is asked for by name because the default depends on the picture's size."""


@dataclass(frozen=True, slots=True)
class SensorMode:
    """A way to run the sensor, and the size of the picture that is asked of it."""

    sensor_px: tuple[int, int]
    bit_depth: int
    picture_px: tuple[int, int]
    frame_us: int


class NoPiCameraError(SourceError):
    """There is no Pi camera to open, as against one that is in trouble."""


class PiCamera:
    """The Pi camera. Every frame has the same exposure, white balance and focus, until `relock`."""

    def __init__(
        self, mains_hz: int = 50, lock: Controls | None = None, most_pixels: float = MOST_PIXELS
    ) -> None:
        try:
            from libcamera import ColorSpace
            from picamera2 import MappedArray, Picamera2
        except ImportError as error:
            raise NoPiCameraError(f"The Pi camera's software cannot be loaded: {error}.") from error
        with steady_tuning():
            cameras = Picamera2.global_camera_info()
        # libcamera lists webcams too.
        numbers = [n for n, camera in enumerate(cameras) if "/usb" not in camera["Id"]]
        if not numbers:
            raise NoPiCameraError("No Pi camera was found. Switch off, and check both ends of its ribbon.")
        try:
            self._camera = Picamera2(numbers[0])
        except RuntimeError as error:
            raise SourceError("The Pi camera cannot be opened. Another program may be using it.") from error
        self._mapped, self._mains_hz, self._lock = MappedArray, mains_hz, lock
        self._most_pixels = most_pixels
        try:
            self._start(ColorSpace.Smpte170m())
        except BaseException:
            self.close()
            raise

    @property
    def reopen(self) -> Callable[[], PiCamera]:
        """An opener with the same lock: hands may be in view by then, and refocusing changes the scale."""
        return partial(PiCamera, self._mains_hz, self._lock, self._most_pixels)

    def read(self, timeout_s: float) -> Frame:
        with self._request(timeout_s) as request, self._mapped(request, "main", write=False) as mapped:
            planes = _planes(mapped.array, *self._size_px)
            return Frame(_time_s(request.get_metadata()), *planes, _ENCODING)

    def relock(self) -> None:
        self._set(automatic(self._mains_hz))
        self._let_take_hold()
        least_gain, most_gain, _ = self._camera.camera_controls["AnalogueGain"]
        gains = least_gain, most_gain
        self._lock = locked(self._settled(), self._mains_hz, self._frame_us, gains)
        self._set(self._lock)
        self._let_take_hold()

    def slow_to(self, most_fps: float) -> None:
        """Changes the rate as it runs. The lock holds, since its exposure is one that fits the fastest."""
        self._slowed_us = max(self._frame_us, round(1e6 / most_fps))
        self._set({"FrameDurationLimits": (self._slowed_us, self._slowed_us)})

    def close(self) -> None:
        try:
            # Stopping waits its turn behind any capture that timed out.
            self._camera.cancel_all_and_flush()
            self._camera.stop()
        finally:
            self._camera.close()

    def _start(self, colour_space: object) -> None:
        # Listing the modes reconfigures the camera, so it comes first.
        modes = [mode for mode in self._camera.sensor_modes if "crop_limits" in mode]
        if not modes:
            raise NoPiCameraError("The camera that was found is not a Pi camera.")
        mode = choose_mode(modes, self._mains_hz, self._most_pixels)
        self._frame_us: int = mode.frame_us
        self._slowed_us = mode.frame_us
        crop_px = next(each["crop_limits"] for each in modes if tuple(each["size"]) == mode.sensor_px)
        self.view = SensorView(self._camera.camera_properties["Model"], crop_px[2])
        configuration = self._camera.create_video_configuration(
            main={"size": mode.picture_px, "format": "YUV420"},
            sensor={"output_size": mode.sensor_px, "bit_depth": mode.bit_depth},
            colour_space=colour_space,
            buffer_count=BUFFERS,
            controls={"FrameDurationLimits": (mode.frame_us, mode.frame_us)},
        )
        self._camera.configure(configuration)
        # The size may have been adjusted.
        self._size_px: tuple[int, int] = self._camera.camera_configuration()["main"]["size"]
        self._camera.start()
        if self._lock is None:
            self.relock()
        else:
            self._set(self._lock)
            self._let_take_hold()

    def _set(self, controls: Controls) -> None:
        """Leaves out what this camera lacks, such as focus, which would raise."""
        offered = self._camera.camera_controls
        self._camera.set_controls({name: value for name, value in controls.items() if name in offered})

    @contextmanager
    def _request(self, timeout_s: float) -> Iterator[Any]:
        try:
            # A wait of zero would mean "give me a job to wait on".
            with self._camera.captured_request(wait=timeout_s or 1e-3) as request:
                yield request
        except TimeoutError as error:
            # The abandoned capture would take the next frame, and never release it.
            self._camera.cancel_all_and_flush()
            raise SourceError(
                "The Pi camera has stopped. If it stays so, switch off and check its ribbon."
            ) from error

    def _watch(self, duration_s: float) -> Iterator[Metadata]:
        """Each frame's settings, for a time by the sensor's own clock."""
        end_s = None
        while True:
            with self._request(STARTING_S) as request:
                metadata = request.get_metadata()
            yield metadata
            end_s = end_s or _time_s(metadata) + duration_s
            if _time_s(metadata) >= end_s:
                return

    def _let_take_hold(self) -> None:
        for _ in self._watch(TAKING_HOLD * self._slowed_us / 1e6):
            pass

    def _settled(self) -> Metadata:
        """The settings once they hold steady. The flags for that differ between libcamera's versions."""
        since = None
        for metadata in self._watch(SETTLING_S):
            if since is None or not _is_steady(since, metadata):
                since = metadata
            elif _time_s(metadata) - _time_s(since) >= STEADY_S:
                break
        return metadata


def choose_mode(
    sensor_modes: Sequence[Metadata], mains_hz: int, most_pixels: float = MOST_PIXELS
) -> SensorMode:
    """The best mode. The whole view comes before speed: the fastest see only the middle of the table.

    `most_pixels` only scales the picture. Another mode might see another view, which no table would fit.
    """
    usable = [mode for mode in sensor_modes if mode["fps"] >= LEAST_FPS and mode["size"][1] >= LEAST_ROWS]
    modes = usable or sensor_modes
    widest = max(map(_view, modes))
    best = max(
        (mode for mode in modes if _view(mode) >= WHOLE_VIEW * widest),
        key=lambda mode: (
            min(mode["fps"], WANTED_FPS),
            min(math.prod(mode["size"]), MOST_PIXELS),
            mode["bit_depth"],
            mode["fps"],
        ),
    )
    width, height = best["size"]
    picture_px = within((width, height), min(most_pixels, MOST_PIXELS))
    # In step with the mains, whatever flicker is left stands still.
    fps = mains_hz if best["fps"] >= mains_hz else min(best["fps"], WANTED_FPS)
    return SensorMode((width, height), best["bit_depth"], picture_px, round(1e6 / fps))


def automatic(mains_hz: int) -> Controls:
    """The controls that leave exposure, colour and focus to the camera. Zero hands a setting back."""
    return {
        "ExposureTime": 0,
        "AnalogueGain": 0.0,
        "ColourGains": (0.0, 0.0),
        "AfMode": AF_CONTINUOUS,
        "AeFlickerMode": FLICKER_MANUAL,
        "AeFlickerPeriod": _flicker_us(mains_hz),
    }


def locked(settled: Metadata, mains_hz: int, frame_us: int, gains: tuple[float, float]) -> Controls:
    """Controls that hold what the camera settled on. Its flicker avoidance stops once exposure is fixed."""
    least_gain, most_gain = gains
    light, period_us = light_of(settled), _flicker_us(mains_hz)
    if light < period_us * least_gain:
        # One whole flicker would be too bright. Such light is mostly daylight, which does not flicker.
        exposure_us = round(light / least_gain)
    else:
        periods = math.ceil(light / (period_us * min(QUIET_GAIN, most_gain)))
        exposure_us = period_us * max(1, min(periods, (frame_us - READOUT_US) // period_us))
    gain = min(max(light / exposure_us, least_gain), most_gain)
    controls: Controls = {"ExposureTime": exposure_us, "AnalogueGain": gain}
    if "ColourGains" in settled:
        controls["ColourGains"] = tuple(settled["ColourGains"])
    if "LensPosition" in settled:
        found = settled.get("AfState") not in (AF_SCANNING, AF_FAILED)
        controls |= {
            "AfMode": AF_MANUAL,
            "LensPosition": settled["LensPosition"] if found else USUAL_FOCUS_DIOPTRES,
        }
    return controls


def light_of(metadata: Metadata) -> float:
    """The exposure, in microseconds, that would give the same picture with no gain."""
    return float(metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0))


def _view(mode: Metadata) -> int:
    _, _, width, height = mode["crop_limits"]
    return int(width * height)


def _flicker_us(mains_hz: int) -> int:
    """A lamp brightens twice in each cycle."""
    return round(1e6 / (2 * mains_hz))


def _time_s(metadata: Metadata) -> float:
    return float(metadata["SensorTimestamp"] / 1e9)


def _is_steady(before: Metadata, after: Metadata) -> bool:
    old, new = (
        [light_of(each), *each.get("ColourGains", (1, 1)), each.get("LensPosition", 1)]
        for each in (before, after)
    )
    return after.get("AfState") != AF_SCANNING and np.allclose(new, old, rtol=STEADY_SHARE)


def _planes(buffer: Plane, width: int, height: int) -> tuple[Plane, Plane, Plane]:
    """Copies out of the camera's memory, where rows are padded and U and V follow Y at half its stride."""
    u, v = buffer[height:].reshape(2, height // 2, buffer.shape[1] // 2)[..., : width // 2]
    return buffer[:height, :width].copy(), u.copy(), v.copy()

"""As much of picamera2 as the referee uses, with its traps. Time passes only as frames are taken."""

# Its defaults are picamera2's own.
# ruff: noqa: B006

from contextlib import contextmanager
from typing import ClassVar

import numpy as np

PADDING, Y, U, V = 255, 50, 100, 150
LATENCY_FRAMES = 8


def mode(size, fps, crop, bit_depth=10):
    return {"size": size, "fps": fps, "crop_limits": (0, 0, *crop), "bit_depth": bit_depth}


MODULE_3 = [
    mode((1536, 864), 120.13, (3072, 1728)),
    mode((2304, 1296), 56.03, (4608, 2592)),
    mode((4608, 2592), 14.35, (4608, 2592)),
]


class Rig:
    """The hardware and the room, for a test to arrange and inspect."""

    def __init__(self):
        self.ids = [
            "/base/axi/pcie@120000/rp1/usb@200000-1:1.0",
            "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a",
        ]
        self.modes = [mode((200, 100), 56.03, (400, 200))]
        self.controls = {
            "FrameDurationLimits": (17848, 1_000_000, 33333),
            "ExposureTime": (26, 1_000_000, 20000),
            "AnalogueGain": (1.0, 16.0, 1.0),
            "ColourGains": (0.0, 32.0, None),
            "AeFlickerMode": (0, 1, 0),
            "AeFlickerPeriod": (100, 1_000_000, None),
            "AfMode": (0, 2, 0),
            "LensPosition": (0.0, 15.0, 1.0),
        }
        self.light_us = 30_000
        self.hunting = False
        self.frames_left = 10_000
        self.skip = 0
        self.held = 0
        self.cameras = []


class ColorSpace:
    @staticmethod
    def Smpte170m():  # noqa: N802
        return "SMPTE170M"


class Picamera2:
    rig: ClassVar[Rig]

    def __init__(self, camera_num=0):
        if any(camera.is_open for camera in self.rig.cameras):
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.rig.cameras.append(self)
        self.number, self.is_open, self.started = camera_num, True, False
        self.config, self.applied, self.pending = None, {}, []
        self.count = self.automatic_since = self.abandoned = self.time_us = 0

    @staticmethod
    def global_camera_info():
        return [{"Id": name} for name in Picamera2.rig.ids]

    @property
    def sensor_modes(self):
        assert not self.started
        self.config = None
        return self.rig.modes

    @property
    def camera_properties(self):
        return {"Model": "imx708_wide"}

    @property
    def camera_controls(self):
        return self.rig.controls

    def create_video_configuration(
        self,
        main={},
        *,
        colour_space=None,
        buffer_count=6,
        controls={},
        sensor={},
    ):
        return {"main": dict(main), "colour_space": colour_space, "controls": controls, "sensor": sensor}

    def configure(self, camera_config=None):
        main = camera_config["main"]
        assert main["format"] == "YUV420"
        main["stride"] = -(-main["size"][0] // 128) * 128
        self.config = camera_config
        self.buffer = np.zeros((main["size"][1] * 3 // 2, main["stride"]), np.uint8)

    def camera_configuration(self):
        return self.config

    def start(self):
        assert self.config
        self.started = True

    def set_controls(self, controls):
        for name in controls.keys() - self.rig.controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.pending.append((self.count + LATENCY_FRAMES, controls))

    @contextmanager
    def captured_request(self, wait=None):
        assert self.started
        assert type(wait) is float, "any other wait may last for ever"
        assert wait > 0
        assert not self.abandoned, "the frame would go to the capture that timed out"
        if not self.rig.frames_left:
            self.abandoned += 1
            raise TimeoutError
        self.rig.frames_left -= 1
        self.count += 1 + self.rig.skip
        frame_us, _ = (self.config["controls"] | self.applied)["FrameDurationLimits"]
        self.time_us += frame_us * (1 + self.rig.skip)
        self.rig.skip = 0
        self.rig.held += 1
        try:
            yield CompletedRequest(self._expose(), self._metadata())
        finally:
            self.buffer[:] = 0
            self.rig.held -= 1

    def cancel_all_and_flush(self):
        self.abandoned = 0

    def stop(self):
        assert not self.abandoned, "this would hang"
        self.started = False

    def close(self):
        self.stop()
        self.is_open = False

    def _expose(self):
        (width, height), stride = self.config["main"]["size"], self.config["main"]["stride"]
        luma, colour = np.split(self.buffer.reshape(-1), [height * stride])
        self.buffer[:] = PADDING
        luma.reshape(height, stride)[:, :width] = Y
        for plane, level in zip(np.split(colour, 2), (U, V), strict=True):
            plane.reshape(height // 2, stride // 2)[:, : width // 2] = level
        return self.buffer

    def _metadata(self):
        while self.pending and self.pending[0][0] <= self.count:
            controls = self.pending.pop(0)[1]
            self.applied |= controls
            if controls.get("ExposureTime") == 0:
                self.automatic_since = self.count
        age = self.count - self.automatic_since
        light_us = self.rig.light_us * (1 - 0.9 ** (age + 1)) * (1 + self.rig.hunting * (age % 2))
        exposure_us = self.applied.get("ExposureTime") or min(round(light_us), 14_000)
        metadata = {
            "SensorTimestamp": 86_400 * 10**9 + 1000 * self.time_us,
            "ExposureTime": exposure_us,
            "AnalogueGain": self.applied.get("AnalogueGain") or light_us / exposure_us,
            "DigitalGain": 1.0,
        }
        if "ColourGains" in self.rig.controls:
            metadata["ColourGains"] = (1.9, 1.6)
        if "AfMode" in self.rig.controls:
            scanning = self.applied.get("AfMode") != 2 or age < 90
            metadata |= {"AfState": 1 if scanning else 2, "LensPosition": 5.0 if scanning else 0.8}
        return metadata


class CompletedRequest:
    def __init__(self, buffer, metadata):
        self.buffer, self.metadata = buffer, metadata

    def get_metadata(self):
        return self.metadata


class MappedArray:
    def __init__(self, request, stream, *, write=True):
        assert stream == "main"
        self._request = request

    def __enter__(self):
        return self

    def __exit__(self, exc_type, exc_value, exc_traceback):
        self._request = None

    @property
    def array(self):
        return self._request.buffer

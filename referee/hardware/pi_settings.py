"""Choosing a Pi camera's mode, and the settings to hold it at."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True, slots=True)
class Mode:
    sensor_px: tuple[int, int]
    bit_depth: int
    picture_px: tuple[int, int]
    frame_us: int


def choose_mode(sensor_modes: Sequence[Metadata], mains_hz: int) -> Mode:
    """The whole view comes before speed: a sensor's fastest modes see only the middle of the table."""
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
    scale = min(1.0, math.sqrt(MOST_PIXELS / (width * height)))
    picture_px = 2 * round(width * scale / 2), 2 * round(height * scale / 2)
    # In step with the mains, whatever flicker is left stands still.
    fps = mains_hz if best["fps"] >= mains_hz else min(best["fps"], WANTED_FPS)
    return Mode((width, height), best["bit_depth"], picture_px, round(1e6 / fps))


def automatic(mains_hz: int) -> Controls:
    """Zero hands a setting back to the camera."""
    return {
        "ExposureTime": 0,
        "AnalogueGain": 0.0,
        "ColourGains": (0.0, 0.0),
        "AfMode": AF_CONTINUOUS,
        "AeFlickerMode": FLICKER_MANUAL,
        "AeFlickerPeriod": _flicker_us(mains_hz),
    }


def locked(settled: Metadata, mains_hz: int, frame_us: int, gains: tuple[float, float]) -> Controls:
    """Holds what the camera settled on. Its own flicker avoidance stops once exposure is fixed."""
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

"""The strip's waveform, against the WS2812B's timings."""

import re

import pytest

from referee.hardware.lights.strip import MOST_LEDS, Strip
from tests.hardware.bench import FakeSpi

FIRST_SHEET_NS = {"T0H": (250, 550), "T0L": (700, 1000), "T1H": (650, 950), "T1L": (300, 600)}
LATER_SHEET_NS = {"T0H": (220, 380), "T0L": (580, 1000), "T1H": (580, 1000)}
"""Its T1L starts at 580 ns, which a bit of one byte cannot meet together with the first sheet."""
RESET_NS = 280_000


def sent(pixels) -> FakeSpi:
    Strip(len(pixels), spi := FakeSpi()).write(pixels)
    return spi


def waveform(spi: FakeSpi) -> list[float]:
    """How long the line is low, then high, and so on."""
    bits = "".join(f"{byte:08b}" for byte in spi.frames[-1])
    return [len(run) * 1e9 / spi.max_speed_hz for run in re.findall("0+|1+", bits)]


@pytest.mark.parametrize("sheet", [FIRST_SHEET_NS, LATER_SHEET_NS])
def test_pulses_are_within_the_data_sheets_limits(sheet):
    green_1_then_0 = waveform(sent([(0, 0b1000_0000, 0)]))[1:5]
    times = dict(zip(("T1H", "T1L", "T0H", "T0L"), green_1_then_0, strict=True))
    assert all(least <= times[name] <= most for name, (least, most) in sheet.items())


def test_a_frame_has_a_reset_at_each_end_and_no_gap_inside():
    before, *pulses, after = waveform(sent([(0, 0, 0), (255, 255, 255), (1, 2, 3)]))
    assert min(before, after) > RESET_NS
    assert len(pulses) == 2 * 3 * 24 - 1
    assert max(pulses) <= 1000


def test_every_level_arrives_in_its_own_colour():
    pixels = [(level, 255 - level, level // 2) for level in range(256)]
    assert sent(pixels[:128]).shown + sent(pixels[128:]).shown == pixels


def test_the_longest_strip_fits_one_transfer_at_a_speed_that_both_boards_can_make():
    spi = sent([(9, 9, 9)] * MOST_LEDS)
    assert len(spi.frames[0]) <= 4096
    assert (spi.opened, spi.mode) == ((0, 0), 0)
    assert all(core_hz % (2 * spi.max_speed_hz) == 0 for core_hz in (200_000_000, 500_000_000))

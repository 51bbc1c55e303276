"""The lights, on mock pins and a stand-in for SPI."""

import errno
import math
import sys
import threading
from types import SimpleNamespace

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory

from referee.hardware import gpio
from referee.hardware.controls import Buttons
from referee.hardware.lights import TEST_S, Lights, display
from referee.hardware.lights.leds import LAMP_PINS, Lamp
from referee.table.pieces import Team
from tests.hardware.bench import PATIENCE_S, Clock, FakeSpi, until
from tests.rules.line_ups import goal
from tests.rules.notation import football

KITS = {Team.HOME: (200, 0, 0), Team.AWAY: (0, 0, 120)}


class Rig:
    def __init__(self, spi: FakeSpi | None = None, leds: int = 30, pins: MockFactory | None = None) -> None:
        # Plain mock pins refuse PWM, so any dimming of the LEDs would fail these tests.
        self.pins, self.spi, self.clock, self.warnings = pins or MockFactory(), spi or FakeSpi(), Clock(), []
        self.lights = Lights(
            self.warnings.append, leds, pin_factory=self.pins, spi=self.spi, clock=self.clock
        )

    @property
    def lit(self) -> set[Lamp]:
        return {lamp for lamp, pin in LAMP_PINS.items() if self.pins.pin(pin).state}

    def show(self, match, question: bool = False) -> None:
        self.lights.show(match.state, question, KITS)


@pytest.fixture
def rigged():
    made = []
    yield lambda *args, **kwargs: made.append(Rig(*args, **kwargs)) or made[-1]
    for rig in made:
        rig.lights.close()
        rig.pins.close()


@pytest.fixture
def no_pi(monkeypatch, tmp_path):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpio, "MODEL", tmp_path / "model")
    monkeypatch.setitem(sys.modules, "spidev", None)


def test_a_change_is_shown_without_waiting_for_the_next_beat(rigged, monkeypatch):
    monkeypatch.setattr(display, "BEAT_S", 100 * PATIENCE_S)
    rig = rigged()
    until(lambda: rig.spi.frames)
    rig.show(football("play:away"), question=True)
    until(lambda: rig.lit == {"away", "question"} and any(rig.spi.shown[0]))
    assert [red == green == 0 < blue for red, green, blue in rig.spi.shown[21:28]] == [True] * 7
    assert (rig.lights.working, rig.warnings) == ((True, True), [])


def test_a_score_is_celebrated_for_a_moment_and_no_whistle_cuts_it_short(rigged):
    rig, match = rigged(), goal(football(), "home")
    rig.lights.call(match.last)
    rig.show(match)
    rig.lights.call(football().say("end_period").last)
    assert rig.lights.frame(102.9)[0] == {"home", "count 2"}
    assert rig.lights.frame(103.0)[0] == {"away", "stop"}


def test_it_ends_as_soon_as_the_ball_is_live_again(rigged):
    rig = rigged()
    rig.lights.call(goal(football(), "home").last)
    rig.show(football("play:away"))
    assert rig.lights.frame(100.0) == rig.lights.frame(100.25) == rig.lights.frame(200.0)


def test_a_lost_camera_shows_until_it_is_back(rigged):
    rig = rigged()
    rig.show(football())
    rig.lights.camera_lost(True)
    assert [rig.lights.frame(t)[0] for t in (100, 101)] == [{"question"}, {"stop"}]
    rig.lights.camera_lost(False)
    until(lambda: rig.lit == {"home"})


@pytest.mark.parametrize(("brightness", "share"), [(0.5, 0.5), (7, 1), (0, 0), (-1, 0), (math.nan, 0)])
def test_brightness_is_capped(rigged, brightness, share):
    rig = rigged()
    full = sum(map(sum, rig.lights.frame(0)[1]))
    rig.lights.set(brightness)
    lamps, pixels = rig.lights.frame(0)
    assert (sum(map(sum, pixels)), bool(lamps)) == (full * share, bool(share))


def test_the_test_runs_through_every_lamp_and_closing_lets_it_finish(rigged):
    rig = rigged()
    rig.lights.test()
    frames = [rig.lights.frame(100 + step / 2) for step in range(len(Lamp))]
    assert [lamps for lamps, _ in frames] == [{lamp} for lamp in Lamp]
    assert [set(pixels) for _, pixels in frames[::3]] == [{(24, 0, 0)}, {(0, 24, 0)}, {(0, 0, 24)}]
    closing = threading.Thread(target=rig.lights.close)
    closing.start()
    rig.clock.t += TEST_S - 0.01
    until(lambda: rig.lit == {"question"})
    rig.clock.t += 1
    until(lambda: rig.spi.opened is None)
    closing.join()
    assert (rig.lit, set(rig.spi.shown)) == (set(), {(0, 0, 0)})


def test_a_strip_that_hangs_holds_nobody_up(rigged):
    writing, release = threading.Event(), threading.Event()

    class Hanging(FakeSpi):
        def writebytes2(self, values):
            writing.set()
            release.wait(PATIENCE_S)
            super().writebytes2(values)

    rig = rigged(Hanging())
    assert writing.wait(PATIENCE_S)
    rig.show(football())
    rig.lights.set(0.5)
    assert rig.spi.frames == []
    release.set()
    until(lambda: rig.lit == {"home"})


def test_a_strip_that_fails_in_play_gives_one_warning_and_the_leds_go_on(rigged):
    rig = rigged()
    rig.spi.error = OSError(errno.EIO, "Input/output error")
    for team in Team:
        rig.show(football(f"play:{team}"))
        until(lambda team=team: rig.lit == {team} and rig.warnings)
    assert (rig.lights.working, len(rig.warnings)) == ((True, False), 1)


@pytest.mark.parametrize(
    ("error", "leds", "advice"),
    [
        (FileNotFoundError(errno.ENOENT, "No such file"), 30, "raspi-config"),
        (PermissionError(errno.EACCES, "Permission denied"), 30, "spi group"),
        (None, 8, "from 15 to 150"),
        (None, 300, "from 15 to 150"),
    ],
)
def test_a_strip_that_cannot_be_used_says_why(rigged, error, leds, advice):
    rig = rigged(FakeSpi(error), leds)
    (warning,) = rig.warnings
    assert (advice in warning, rig.lights.working) == (True, (True, False))


def test_a_pin_in_use_gives_one_warning_and_the_others_are_let_go(rigged):
    with LED(LAMP_PINS[Lamp.STOP], pin_factory=(pins := MockFactory())):
        rig = rigged(pins=pins)
        assert (len(rig.warnings), rig.lights.working) == (1, (False, True))
        LED(LAMP_PINS[Lamp.HOME], pin_factory=pins).close()


@pytest.mark.parametrize(("strip_leds", "count"), [(0, 0), (30, 1)])
def test_another_computer_is_warned_only_if_it_asks_for_a_strip(no_pi, strip_leds, count):
    warnings = []
    lights, buttons = Lights(warnings.append, strip_leds), Buttons(print, warnings.append)
    lights.show(football().state, False, {})
    lights.test()
    lights.close()
    buttons.close()
    assert (len(warnings), lights.working, buttons.working) == (count, (False, False), False)


def test_a_pi_is_known_by_its_model_and_its_pins_can_be_left_alone(no_pi, monkeypatch):
    gpio.MODEL.write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    monkeypatch.setattr("gpiozero.Device.pin_factory", MockFactory())
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=FakeSpi))
    for pins in (True, False):
        lights = Lights(pytest.fail, 30, pins)
        assert lights.working == (pins, True)
        lights.close()

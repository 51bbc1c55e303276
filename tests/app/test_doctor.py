import shutil
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero import LED, Device
from gpiozero.pins.mock import MockFactory

from referee.app.doctor import Diagnosis, Health, computer, devices, within
from referee.hardware import gpio
from referee.hardware.controls.buttons import BUTTON_PINS
from referee.hardware.lights import display
from referee.hardware.lights.leds import LAMP_PINS
from referee.hardware.voice import SpeakerError, voice
from referee.store.settings import Manner
from referee.video.feed import Feed, SourceError
from tests.app.spoiling import lit, stills

OK, UNCHECKED, WARNING, FAULT = Health


def verdicts(findings):
    return {finding.topic: finding.health for finding in findings}


def test_a_check_that_hangs_is_left_behind():
    release = threading.Event()
    (finding,) = within(0.01, "camera", FAULT, lambda: [release.wait()])
    release.set()
    assert (finding.health, finding.words[:19]) == (FAULT, "There was no answer")


def test_a_check_that_crashes_keeps_what_it_had_found():
    def check():
        yield Diagnosis("sound", OK, "It opened.")
        raise OSError("the driver fell over")

    first, second = within(60, "sound", WARNING, check)
    assert (first.health, second.health) == (OK, WARNING)
    assert "the driver fell over" in second.words


def filming(frame, count, then=None):
    """Few enough frames for the feed to hold them all, however slow the reader."""
    frames = (replace(frame, t=n / 30) for n in range(count))

    def read(_):
        if (next_frame := next(frames, None)) is None and then:
            raise then
        return next_frame

    return Feed(lambda: SimpleNamespace(read=read, close=lambda: None))


def test_a_good_camera_passes_with_its_size_and_rate():
    found = list(devices.check_camera(filming(stills("rugby-webcam")[0], 10), None))
    assert verdicts(found) == dict.fromkeys(["camera", "frame rate", "aim", "focus", "light"], OK)
    assert "1280 by 720" in found[0].words
    assert "30 frames a second" in found[1].words


def test_bad_advice_is_a_fault():
    dark = lit(stills("rugby-webcam")[0], 0.2)
    assert verdicts(devices.check_camera(filming(dark, 3), None))["light"] is FAULT


@pytest.mark.parametrize("count", [0, 5], ids=["absent", "unplugged"])
def test_a_camera_that_fails_gives_its_own_complaint(count):
    feed = filming(stills("rugby-webcam")[0], count, SourceError("Check the ribbon."))
    first, *rest = devices.check_camera(feed, None)
    assert (first.health, first.words[:17]) == (FAULT, "Check the ribbon.")
    assert set(verdicts(rest).values()) == {UNCHECKED}


@pytest.mark.parametrize(
    ("fps", "dropped", "health"),
    [(50, 0, OK), (23.976, 0, OK), (15, 0, FAULT), (45, 0.1, WARNING), (20, 0.6, FAULT)],
)
def test_frame_rates(fps, dropped, health):
    assert devices.frame_rate(fps, dropped).health is health


class Card:
    """Plays as fast as it is given samples."""

    def __init__(self, is_there=True):
        self.is_there, self.peak, self._closed = is_there, 0.0, threading.Event()

    def open(self, fill):
        def play():
            while not self._closed.wait(0.002):
                self.peak = max(self.peak, np.abs(fill(4800)).max())

        if not self.is_there:
            raise SpeakerError("no speaker was found")
        threading.Thread(target=play, daemon=True).start()

    def is_playing(self):
        return True

    def close(self):
        self._closed.set()


def test_sound_is_played_but_not_vouched_for(monkeypatch):
    card = Card()
    monkeypatch.setattr(voice, "SoundCard", lambda _: card)
    monkeypatch.setattr(devices, "SPEAKING_S", 120.0)
    (finding,) = devices.check_sound(None, Manner())
    assert finding.health is UNCHECKED
    assert card.peak > 0.1


def test_a_missing_speaker_is_a_warning(monkeypatch):
    monkeypatch.setattr(voice, "SoundCard", lambda _: Card(is_there=False))
    (finding,) = devices.check_sound(None, Manner())
    assert finding.health is WARNING
    assert "no speaker was found" in finding.words


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", factory := MockFactory())
    yield factory
    factory.reset()


def test_a_laptop_has_no_pins_and_that_is_no_fault(monkeypatch, tmp_path):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpio, "MODEL", tmp_path / "model")
    found = [*devices.check_lights(0), *devices.check_buttons(print)]
    assert verdicts(found) == {"LEDs": UNCHECKED, "buttons": UNCHECKED}


def test_the_lamp_test_is_run_but_not_vouched_for(pins, monkeypatch):
    tested = []
    monkeypatch.setattr(display.Lights, "test", lambda lights: tested.append(lights.working))
    (finding,) = devices.check_lights(0)
    assert (finding.health, tested) == (UNCHECKED, [(True, False)])
    assert "only you can tell" in finding.words


def test_pins_that_are_in_use_are_a_warning(pins):
    with LED(next(iter(LAMP_PINS.values()))), LED(next(iter(BUTTON_PINS.values()))):
        found = [*devices.check_lights(0), *devices.check_buttons(print)]
    assert [finding.health for finding in found] == [WARNING, WARNING]


def test_every_button_is_named_as_it_is_pressed(pins, monkeypatch):
    monkeypatch.setattr(devices, "PRESSING_S", 120.0)
    monkeypatch.setattr("referee.hardware.controls.presses.HOLD_S", 0.0)
    waiting, said = list(BUTTON_PINS.values()), []

    def press_the_next(words):
        said.append(words)
        if waiting:
            pins.pin(waiting.pop(0)).drive_low()

    monkeypatch.setattr("referee.hardware.controls.presses.ECHO_S", 0.0)
    assert verdicts(devices.check_buttons(press_the_next)) == {"buttons": OK}
    assert said[1:] == [f"  That was {team} {button}." for team, button in BUTTON_PINS]


def test_buttons_that_stay_silent_are_named_with_their_pins(pins, monkeypatch):
    monkeypatch.setattr(devices, "PRESSING_S", 0.0)
    (finding,) = devices.check_buttons(print)
    assert finding.health is WARNING
    assert "away kick (GPIO 6)" in finding.words


@pytest.fixture
def command(monkeypatch, tmp_path):
    """Makes a command that gives an answer. No other is on the path."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def make(name, answer):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{answer}'\n")
        (tmp_path / name).chmod(0o755)

    return make


@pytest.mark.parametrize(
    ("millidegrees", "throttled", "heat", "power", "words"),
    [
        (52_300, "throttled=0x0", OK, OK, "52 °C"),
        (78_000, "throttled=0x0", WARNING, OK, "Fit a fan"),
        (60_000, "throttled=0xe0000", WARNING, OK, "has at times been slowed"),
        (50_000, "throttled=0x50005", OK, WARNING, "voltage is too low"),
        (50_000, "throttled=0x50000", OK, WARNING, "has at times been too low"),
        (50_000, "Can not open the device", OK, UNCHECKED, "video group"),
        (None, None, UNCHECKED, UNCHECKED, "does not give it"),
    ],
)
def test_heat_and_power(command, monkeypatch, tmp_path, millidegrees, throttled, heat, power, words):
    monkeypatch.setattr(computer, "THERMAL", tmp_path)
    if millidegrees:
        (zone := tmp_path / "thermal_zone0").mkdir()
        (zone / "type").write_text("cpu-thermal\n")
        (zone / "temp").write_text(f"{millidegrees}\n")
        command("vcgencmd", throttled)
    found = list(computer.check_heat())
    assert verdicts(found) == {"temperature": heat, "power": power}
    assert words in " ".join(finding.words for finding in found)


@pytest.mark.parametrize(("state", "words"), [("active", "holds the camera"), ("activating", "journalctl")])
def test_a_service_that_has_the_devices_is_noticed(command, state, words):
    assert list(computer.check_service()) == []
    command("systemctl", state)
    (finding,) = computer.check_service()
    assert words in finding.words
    command("systemctl", "inactive")
    assert list(computer.check_service()) == []


@pytest.mark.parametrize(("free", "health"), [(30e9, OK), (1e9, WARNING), (1e8, FAULT)])
def test_room_on_the_disk(monkeypatch, tmp_path, free, health):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert verdicts(computer.check_disk(tmp_path / "not/yet")) == {"disk": health}
    assert list(tmp_path.iterdir()) == []


def test_a_home_that_cannot_be_written_is_a_fault(tmp_path):
    (tmp_path / "file").touch()
    assert verdicts(computer.check_disk(tmp_path / "file/matches")) == {"disk": FAULT}

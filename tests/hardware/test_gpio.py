"""Finding the header's chip. gpiozero's own lgpio factory runs, on a stand-in for lgpio."""

import sys
from unittest.mock import MagicMock

import pytest
from gpiozero import Device
from gpiozero.pins.local import LocalPiFactory

from referee.hardware import gpio
from referee.hardware.lights import Lights
from referee.hardware.lights.leds import LAMP_PINS

PI_4, PI_5 = 0xC03114, 0xD04170
SYSTEM, FORBIDDEN = "gpio-brcmstb@107d508500", None


@pytest.fixture
def board(tmp_path, monkeypatch):
    """Gives a Pi its revision and its chips' labels. A chip's handle is its number."""

    def fitted(revision, labels):
        def open_chip(number):
            if labels.get(number) is FORBIDDEN:
                raise lgpio.error("can not open gpiochip")
            return number

        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        lgpio.gpiochip_open = open_chip
        lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]]
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: revision)
        return lgpio

    lgpio = MagicMock(error=type("error", (Exception,), {}), gpio_get_mode=lambda handle, pin: 0b10)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.delenv(gpio.CHOSEN_FACTORY, raising=False)
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(gpio, "has_pins", lambda: True)
    yield fitted
    if Device.pin_factory:
        Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("revision", "labels", "header"),
    [
        (PI_4, {0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        (PI_5, {0: SYSTEM, 1: SYSTEM, 4: "pinctrl-rp1"}, 4),
        (PI_5, {0: "pinctrl-rp1", 4: SYSTEM}, 0),
        (PI_5, {4: FORBIDDEN, 11: SYSTEM, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_pins_are_those_of_the_chip_with_the_headers_label(board, revision, labels, header):
    lgpio = board(revision, labels)
    Lights(pytest.fail).close()
    claimed = {call.args[:2] for call in lgpio.gpio_claim_output.call_args_list}
    assert claimed == {(header, pin) for pin in LAMP_PINS.values()}


@pytest.mark.parametrize(("label", "words"), [(SYSTEM, "no GPIO chip"), (FORBIDDEN, "can not open")])
def test_no_other_chip_is_driven_in_its_place(board, label, words):
    lgpio, warnings = board(PI_5, {0: label, 4: label}), []
    Lights(warnings.append).close()
    assert [words in warning for warning in warnings] == [True]
    assert not lgpio.gpio_claim_output.called

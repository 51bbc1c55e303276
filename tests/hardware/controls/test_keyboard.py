"""Keys, from a pseudo-terminal and from a pipe that stands in for a USB keyboard."""

import os
import signal
import subprocess
import sys
import termios
from contextlib import closing
from types import SimpleNamespace

import pytest

from referee.hardware.controls import KEYS, Button, Keyboard, Press, UsbKeyboard, terminal
from referee.hardware.controls.keyboard import EVENT, Typist
from referee.table.pieces import Team
from tests.hardware.bench import PATIENCE_S, until

HOME, AWAY = Team


@pytest.fixture
def pty():
    keys, tty = os.openpty()
    yield keys, tty
    os.close(keys)
    os.close(tty)


def test_there_is_one_key_for_every_press():
    presses = {Press(team, button, held) for team in Team for button in Button for held in (False, True)}
    assert (set(KEYS.values()), len(KEYS)) == (presses, len(presses))


@pytest.mark.parametrize(
    "typed", ["\x1b[A", "\x1b[1;5D", "\x1bOP", "\x1b[[A", "\x1bx", "referee live x", "5\n"]
)
def test_arrows_function_keys_and_pasted_text_are_not_presses(typed):
    assert Typist().presses(typed, 0.0) == []


def test_a_key_kept_down_is_one_press_whatever_caps_lock_says():
    typist = Typist()
    times = (0.0, 0.5, *(0.5 + step / 30 for step in range(90)), 5.0)
    assert [t for t in times if typist.presses("F", t) == [Press(HOME, Button.NO, held=True)]] == [0.0, 5.0]


def test_keys_are_read_singly_and_the_terminal_is_put_back(pty, caplog):
    (keys, tty), presses = pty, []
    before, handler = termios.tcgetattr(tty), signal.getsignal(signal.SIGHUP)
    keyboard = Keyboard(lambda press: presses.append(press) or 1 / 0, fd=tty)
    for count, key in enumerate((b"q", b"k"), 1):
        os.write(keys, key)
        until(lambda count=count: len(caplog.records) == count)
    keyboard.close()
    keyboard.close()
    assert presses == [Press(HOME, Button.FLICK), Press(AWAY, Button.KICK, held=True)]
    assert (termios.tcgetattr(tty), signal.getsignal(signal.SIGHUP)) == (before, handler)


def test_keys_are_read_from_a_windows_console_and_its_arrows_are_not_letters(pty, monkeypatch):
    waiting, presses = [*"\xe0K\x00;q"], []
    msvcrt = SimpleNamespace(kbhit=lambda: bool(waiting), getwch=lambda: waiting.pop(0))
    monkeypatch.setitem(sys.modules, "msvcrt", msvcrt)
    monkeypatch.setattr(sys, "platform", "win32")
    with closing(Keyboard(presses.append, fd=pty[1])):
        until(lambda: presses)
    assert presses == [KEYS["q"]]


def test_a_pipe_is_left_unread():
    reading, writing = os.pipe()
    os.write(writing, b"q")
    keyboard = Keyboard(pytest.fail, fd=reading)
    keyboard.close()
    assert (keyboard.working, os.read(reading, 9)) == (False, b"q")
    os.close(reading)
    os.close(writing)


@pytest.mark.parametrize(("end", "status"), [("1 / 0", 1), ("signal.raise_signal(15)", -signal.SIGTERM)])
def test_the_terminal_is_put_back_after_a_crash_or_a_signal(pty, end, status):
    script = (
        f"import runpy, signal, termios; runpy.run_path({terminal.__file__!r})['SingleKeys'](0)\n"
        f"print(termios.tcgetattr(0)[3] & termios.ECHO, flush=True); {end}"
    )
    before = termios.tcgetattr(pty[1])
    ran = subprocess.run(
        [sys.executable, "-Sc", script], stdin=pty[1], capture_output=True, timeout=PATIENCE_S
    )
    assert (ran.stdout, ran.returncode, termios.tcgetattr(pty[1])) == (b"0\n", status, before)


def test_a_usb_keyboard_may_be_plugged_in_late_and_pulled_out(tmp_path):
    presses, device = [], tmp_path / "usb-Some_Keyboard-event-kbd"
    keyboard = UsbKeyboard(presses.append, devices=tmp_path)
    assert not keyboard.working
    os.mkfifo(device)
    fd = os.open(device, os.O_RDWR)
    # A scan code, W struck, Q repeating, Q let go, and the semicolon struck.
    events = ((4, 16, 1), (1, 17, 1), (1, 16, 2), (1, 16, 0), (1, 39, 1))
    os.write(fd, b"".join(EVENT.pack(0, 0, *event) for event in events))
    until(lambda: len(presses) >= 2)
    device.unlink()
    os.close(fd)
    until(lambda: not keyboard.working)
    keyboard.close()
    assert presses == [KEYS["w"], KEYS[";"]]


def test_the_controls_can_be_imported_where_there_is_no_termios():
    code = "import sys; sys.modules['termios'] = None; import referee.hardware.controls"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

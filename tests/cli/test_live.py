"""`referee live`, with no page and nothing plugged in."""

from dataclasses import replace
from unittest.mock import create_autospec

import numpy as np
import pytest

from referee.cli import live
from referee.store.settings import Home, load_settings
from referee.table.file import table_content
from tests.app.live.rig import blank, budget, plain
from tests.scenery import CAMERA, write_video

pytestmark = pytest.mark.usefixtures("in_the_dark")

FITTINGS = ("Voice", "Lights", "Buttons", "Keyboard", "UsbKeyboard", "Microphone")


class BriefCamera:
    def __init__(self):
        self.frames = [blank(0.0)]

    def read(self, timeout_s):
        return self.frames.pop() if self.frames else None

    def close(self):
        pass


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "plain.table"
    path.write_bytes(plain()[2])
    return path


@pytest.fixture
def run(referee, home, monkeypatch):
    for name in FITTINGS:
        monkeypatch.setattr(live, name, create_autospec(getattr(live, name)))
    monkeypatch.setattr(live, "source_for", lambda spec, mains_hz, most_pixels=None: BriefCamera)
    monkeypatch.setattr(live, "timed", lambda size_px: budget(size_px, 11, 25))
    return lambda *flags: referee("live", "--no-page", "--home", home.path, *flags)


def is_refusal(ran, words):
    return ran.status == 2 and words in " ".join(ran.err.split()) and "Usage" not in ran.err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        *((["--strip", leds], f"from 15 to 150 LEDs, not {leds}.") for leds in (-1, 14, 151)),
        *((["--demo", "--mains", hz], f"50 or 60 Hz, not {hz}.") for hz in (0, 55, 61)),
        *((["--hold", *source], "must be a video file") for source in ([], ["--source", "0"])),
        *((["--size", size], "such as 1280x720") for size in ("", "big", "1280", "320x240", "4k", "0x720")),
        *((["--fps", fps], "from 15 to 60") for fps in (0, 14, 61, "nan")),
    ],
)
def test_flags_that_cannot_work_are_refused_before_anything_is_made(run, home, flags, words):
    assert is_refusal(run(*flags), words)
    assert not home.path.exists()


@pytest.mark.parametrize(("leds", "hz"), [(0, 50), (15, 60), (150, 50)])
def test_the_limits_themselves_are_allowed(run, leds, hz):
    assert run("--strip", leds, "--mains", hz).status == 0
    assert live.Lights.call_args.args[1] == leds


def test_a_usb_keyboard_is_read_only_if_asked_for(run):
    run()
    assert (live.Keyboard.call_count, live.UsbKeyboard.call_count) == (1, 0)
    run("--usb-keyboard")
    assert (live.Keyboard.call_count, live.UsbKeyboard.call_count) == (1, 1)


def test_it_listens_only_if_asked_to_and_never_to_its_own_voice(run):
    run()
    assert live.Microphone.call_count == 0
    run("--microphone", "USB")
    name, *_, spoke_s = live.Microphone.call_args.args
    assert (name, spoke_s) == ("USB", live.Voice.return_value.spoke_s)


def test_a_second_referee_in_the_same_home_touches_nothing(run, home, table):
    with home.occupied():
        assert is_refusal(run("--table", table), "Another referee is using")
    assert (list(home.path.rglob("*")), live.Voice.call_count) == ([home.matches], 0)
    assert run("--table", table).status == 0


def test_the_same_flags_after_a_power_cut_carry_on_with_the_match(run, home, table):
    run("--table", table)
    first = load_settings(home.settings).match
    assert "goes on" in run("--table", table).out
    assert [folder.name for folder in home.matches.iterdir()] == [first]


def test_other_rules_begin_another_match(run, home, table):
    run("--table", table)
    assert "goes on" not in run("--table", table, "--level", "strict").out
    assert len(list(home.matches.iterdir())) == 2


def test_a_film_begins_another_match_each_time(run, home, table, tmp_path):
    film = write_video(tmp_path / "film.mkv", [(0, np.zeros((*CAMERA.size_px[::-1], 3), np.uint8))])
    run("--table", table, "--source", film)
    assert "goes on" not in run("--table", table, "--source", film).out
    assert len(list(home.matches.iterdir())) == 2


def test_a_demonstration_leaves_the_players_own_table_and_match_alone(run, home, table):
    run("--table", table)
    before = {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}
    assert is_refusal(run("--demo"), "would replace the table")
    assert {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "1920 by 1080 pixels and 50 frames a second, of which the video keeps 25."),
        (["--size", "720p", "--fps", 25], "1280 by 720 pixels and 25 frames a second."),
        (["--size", " 1024 X 768", "--fps", 60], "1024 by 768 pixels and 60 frames a second"),
    ],
)
def test_it_says_what_it_has_chosen_or_was_told(run, flags, words):
    assert words in run(*flags).out


def test_a_slow_computer_keeps_to_the_size_of_its_table_and_says_that_it_is_slow(run, table, monkeypatch):
    full = plain()[0]
    table.write_bytes(table_content(replace(full, camera=full.camera.resized((1440, 1080), 2.25))))
    monkeypatch.setattr(live, "timed", lambda size_px: budget(size_px, 100 if size_px[1] > 720 else 9, 10))
    assert "1280 by 720 pixels and 60 frames" in run().out
    run("--table", table)
    ran = run()
    assert "1440 by 1080 pixels and 15 frames" in ran.out
    assert "may miss brisk play" in ran.err


def test_the_manner_is_changed_only_where_a_flag_says_so(run, home):
    def manner(*flags):
        run(*flags)
        kept = load_settings(home.settings).manner
        return kept.assistant, kept.solo

    assert [manner("--assistant", "--solo"), manner(), manner("--no-solo")] == [(True, True)] * 2 + [
        (True, False)
    ]

import re
from pathlib import Path

import pytest

from referee.app.doctor import Health, computer
from referee.app.doctor.speed import speed
from referee.hardware import gpio
from referee.hardware.voice import SpeakerError, speaker, studio
from referee.hardware.voice.clips import name_file
from tests.app.live.rig import FULL, budget
from tests.app.spoiling import FOOTAGE, stills
from tests.scenery import write_video


@pytest.fixture
def doctor(referee, monkeypatch, tmp_path):
    """On a laptop with no speaker. Gives the status, each topic's verdict and all that was printed."""

    def no_speaker(*_):
        raise SpeakerError("no speaker was found")

    monkeypatch.setattr(speaker.SoundCard, "open", no_speaker)
    monkeypatch.setattr(gpio, "MODEL", tmp_path / "model")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(computer, "ROOM_BYTES", 0)
    monkeypatch.setattr("referee.cli.doctor.timed", lambda size_px: budget(size_px, 11, 25))

    def run(source):
        ran = referee("doctor", "--source", source, "--home", tmp_path / "home")
        lines = re.findall(r"^(ok|unchecked|warning|fault) +(frame rate|\w+)", ran.out, re.MULTILINE)
        return ran.status, {topic: health for health, topic in lines}, ran.out + ran.err

    return run


def filmed(folder: Path, picture):
    return write_video(folder / "clip.mkv", [(t_ms, picture) for t_ms in (0, 20, 40)], "ffv1")


def test_a_good_picture_is_enough_and_nothing_is_left_behind(doctor, tmp_path):
    status, found, said = doctor(filmed(tmp_path, stills("rugby-webcam")[0].rgb()))
    assert status == 0
    assert {found[topic] for topic in ("camera", "frame rate", "aim", "focus", "light", "disk")} == {"ok"}
    assert (found["sound"], found["LEDs"], found["buttons"]) == ("warning", "unchecked", "unchecked")
    assert re.search(
        r"```\nreferee .*\n1920x1080 +1.0 +11.0 +11.0 +1.0 +25.0 +55 +50 +25\n1280x720 .*```", said, re.DOTALL
    )
    assert said.endswith("A match can be refereed.\n")
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("judging_ms", "asked_fps", "health"),
    [(23, None, Health.OK), (23, 50, Health.WARNING), (50, None, Health.WARNING), (70, None, Health.FAULT)],
)
def test_speed_is_a_fault_only_if_even_the_slowest_rate_is_out_of_reach(judging_ms, asked_fps, health):
    assert speed(budget(FULL, judging_ms, 25), asked_fps).health is health


def test_faults_are_listed_and_fail_the_command(doctor, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/settings.json").write_text("{")
    (tmp_path / "home/table.table").write_text("not a table")
    status, _, said = doctor(filmed(tmp_path, stills("rugby-webcam")[0].rgb()[::4, ::4] * 0))
    assert status == 1
    assert said.endswith("Not ready. See to: settings, table, aim, focus, light.\n")


def test_the_service_is_left_its_devices(doctor, tmp_path):
    (tmp_path / "systemctl").write_text("#!/bin/sh\necho active\n")
    (tmp_path / "systemctl").chmod(0o755)
    status, found, said = doctor(FOOTAGE / "rugby-webcam/setup.mp4")
    assert status == 1
    assert set(found) == {"table", "speed", "service", "temperature", "power", "disk"}
    assert "sudo systemctl stop referee" in said


def test_a_source_that_cannot_be_is_refused(doctor, tmp_path):
    status, found, said = doctor(tmp_path / "missing.mp4")
    assert (status, found) == (2, {})
    assert "missing.mp4" in said


def test_a_name_is_recorded_where_the_live_referee_looks(referee, monkeypatch, tmp_path):
    class Studio:
        def __init__(self, model):
            self._model = model

        def record(self, phrase, path):
            recorded.append((self._model, phrase, path))

    recorded = []
    monkeypatch.setattr(studio, "Studio", Studio)
    assert referee("say-name", " Real Felt ", "--voice", "cori.onnx", "--home", tmp_path).status == 0
    assert recorded == [(Path("cori.onnx"), "Real Felt.", tmp_path / "names" / name_file("Real Felt"))]


@pytest.mark.parametrize(
    ("name", "words"), [("Rovers", "Piper"), ("R" * 25, "24 letters"), ("?!", "a letter")]
)
def test_a_name_that_cannot_be_recorded_says_why(referee, tmp_path, name, words):
    ran = referee("say-name", name, "--voice", tmp_path / "none.onnx", "--home", tmp_path)
    assert ran.status == 2
    assert words in ran.err

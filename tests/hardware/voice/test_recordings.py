import itertools
import sys

import numpy as np
import pytest

from referee.calibration.kits import name_of
from referee.errors import InputError
from referee.hardware.voice import RATE_HZ, record_name
from referee.hardware.voice.clips import (
    LONGEST_S,
    RECORDINGS,
    decode,
    encode,
    name_file,
    phrase_file,
    recorded_phrases,
    synthesise,
)
from referee.hardware.voice.studio import LEVEL_RMS, polished, quietest_near
from referee.output.speech.phrases import COLOURS, PHRASES
from tests.hardware.voice.listening import pitch_hz


def tone(length_s: float, rate_hz: int = RATE_HZ):
    return np.sin(2 * np.pi * 400 * np.arange(round(length_s * rate_hz)) / rate_hz).astype(np.float32)


def levels(clip):
    return np.sqrt(np.square(clip[: len(clip) // 240 * 240].reshape(-1, 240)).mean(axis=1))


def test_every_phrase_has_its_own_recording_and_there_are_no_others():
    assert sorted(PHRASES - set(recorded_phrases())) == [], "See recordings/README.md."
    assert sorted(map(phrase_file, PHRASES)) == sorted(path.name for path in RECORDINGS.glob("*.opus"))
    assert sum(path.stat().st_size for path in RECORDINGS.iterdir()) < 2_000_000


def test_the_colours_are_those_that_calibration_gives():
    assert {name_of(rgb) for rgb in itertools.product(range(0, 256, 32), repeat=3)} == set(COLOURS)


def test_the_recordings_are_trimmed_unclipped_and_about_as_loud_as_each_other():
    for phrase, clip in recorded_phrases().items():
        level = levels(clip)
        heard = np.flatnonzero(level > 0.01 * level.max())
        loudness = np.sqrt(np.square(level[level > 0.2 * level.max()]).mean())
        assert abs(20 * np.log10(loudness / LEVEL_RMS)) < 3, phrase
        assert max(heard[0], len(level) - heard[-1]) * 240 / RATE_HZ < 0.06, phrase
        assert np.abs(clip).max() < 1, phrase
        assert 0.08 < len(clip) / RATE_HZ < 0.6 + 0.075 * len(phrase), phrase


def test_no_sound_or_recording_begins_or_ends_with_a_click():
    for name, clip in {**synthesise(), **recorded_phrases()}.items():
        assert np.abs(clip[[0, -1]]).max() < 0.02, name


def test_a_take_is_trimmed_and_brought_to_the_common_level():
    take = polished(np.r_[np.zeros(9000), 0.01 * tone(0.5), np.zeros(9000)].astype(np.float32), RATE_HZ)
    assert len(take) / RATE_HZ == pytest.approx(0.5, abs=0.03)
    assert np.median(levels(take)) == pytest.approx(LEVEL_RMS, rel=0.05)


def test_a_take_is_cut_in_the_gap_between_two_words():
    take = np.r_[tone(0.1), np.zeros(600, np.float32), tone(0.1)]
    assert 4800 < quietest_near(take, 6000, RATE_HZ) < 5400


def test_a_recording_keeps_its_pitch_and_length_up_to_a_limit(tmp_path):
    path = tmp_path / "tone.opus"
    for length_s, kept_s in ((0.5, 0.5), (LONGEST_S + 1, LONGEST_S)):
        path.write_bytes(encode(0.5 * tone(length_s, 22_050), 22_050))
        clip = decode(path)
        assert len(clip) / RATE_HZ == pytest.approx(kept_s, abs=0.02)
        assert pitch_hz(clip) == pytest.approx(400, abs=3)


def test_what_is_not_a_recording_is_passed_over(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "torn").write_bytes((RECORDINGS / "offside.opus").read_bytes()[:60])
    assert [decode(tmp_path / name) for name in ("empty", "torn", "missing", ".")] == [None] * 4


def test_any_name_has_a_plain_file_name_of_its_own():
    names = ["../../up", "a/b", "a b", "-rf; $(x)", "東京", "大阪", "", "\0", "\ud800", "x" * 999]
    files = [name_file(name) for name in names]
    assert len(set(files)) == len(names)
    for file in files:
        assert len(file) <= 50
        assert file.removesuffix(".opus").replace("-", "").isalnum()
        assert file.isascii()
        assert file[0].isalnum()


@pytest.mark.parametrize(
    ("name", "refusal"),
    [("Rovers", "pip install"), ("[[?]]", "a letter or a digit"), ("x" * 41, "40 characters")],
)
def test_recording_a_name_says_what_is_wrong(tmp_path, monkeypatch, name, refusal):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(InputError, match=refusal):
        record_name(name, tmp_path / "voice.onnx", tmp_path)
    assert list(tmp_path.iterdir()) == []

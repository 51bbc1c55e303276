import queue
import sys
import time
from contextlib import closing
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.signal import resample_poly

from referee.app.doctor import Health
from referee.app.doctor.devices import check_microphone
from referee.errors import InputError
from referee.hardware.microphone.microphone import Microphone
from referee.hardware.microphone.model import FILES, FOLDER_VARIABLE, model_files
from referee.hardware.microphone.recogniser import Recogniser
from referee.hardware.microphone.remarks import RemarkFinder
from referee.hardware.microphone.words import Word
from referee.hardware.voice.clips import RECORDINGS, decode
from tests.hardware.microphone.sounds import in_a_room, plug_in, word
from tests.hardware.voice.listening import PATIENCE_S


def remarks(*pieces, block=1000):
    sound, finder = resample_poly(in_a_room(*pieces).astype(float), 1, 3).astype(np.int16), RemarkFinder()
    return [each for at in range(0, len(sound), block) for each in finder.add(sound[at : at + block])]


@pytest.mark.parametrize("block", [97, 100_000])
def test_a_word_between_pauses_is_a_remark_but_a_click_or_a_sentence_is_not(block):
    click, sentence = np.hanning(400) * np.resize([1, 1, 1, 0, -1, -1, -1, 0], 400), [word("passing")] * 4
    (only,) = remarks(1.0, word("replay"), 1.0, click, 1.0, *sentence, 1.0, block=block)
    assert only.start_s == pytest.approx(1.0, abs=0.1)


@pytest.mark.usefixtures("speech_model")
def test_the_words_are_told_from_other_remarks():
    others = [decode(RECORDINGS / f"{name}.opus") for name in ("offside", "tackle", "smashing", "red")]
    found = remarks(
        *(piece for said in (word("passing"), *others, word("replay")) for piece in (1.0, said)), 1.0
    )
    assert [*map(Recogniser().word_in, found)] == [Word.PASSING, None, None, None, None, Word.REPLAY]


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"\[listen\]"):
        Recogniser()


def test_the_model_can_be_kept_in_a_folder_and_a_bad_folder_is_named(speech_model, monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(speech_model[0].parent))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert model_files() == speech_model
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"which has no tokenizer\.json"):
        Recogniser()
    (tmp_path / "onnx").mkdir()
    for name in FILES:
        (tmp_path / name).write_text("Not found")
    with pytest.raises(InputError, match="is damaged"):
        Recogniser()


def test_with_no_model_and_no_internet_the_doctor_says_what_is_needed(monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", Mock(side_effect=ConnectionError))
    (found,) = check_microphone("usb", lambda asked: None)
    assert (found.health, "needs the internet once" in found.words) == (Health.WARNING, True)


@pytest.mark.usefixtures("speech_model")
def test_nothing_is_heard_over_the_referees_voice_and_unplugging_is_a_warning(monkeypatch, tmp_path):
    plug_in(monkeypatch, tmp_path, in_a_room(0.3, word("passing"), 0.35, word("replay"), 0.35))
    news, moments = queue.Queue(), [time.monotonic, lambda: 0.0]
    with closing(Microphone("usb", news.put, news.put, lambda: moments.pop(0)())):
        assert news.get(timeout=PATIENCE_S).word is Word.REPLAY
        assert "unplugged. Play goes on without" in news.get(timeout=PATIENCE_S)


@pytest.mark.usefixtures("speech_model")
@pytest.mark.parametrize(
    ("name", "health", "words"),
    [("usb", Health.OK, "It heard “replay”."), ("Yeti", Health.WARNING, "'Yeti' (there is 'USB Mic')")],
)
def test_the_doctor_says_what_it_heard_or_why_it_cannot(monkeypatch, tmp_path, name, health, words):
    plug_in(monkeypatch, tmp_path, in_a_room(0.5, word("replay"), 0.5))
    (found,) = check_microphone(name, lambda asked: None)
    assert (found.health, words in found.words) == (health, True), found.words

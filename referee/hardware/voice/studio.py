"""Recording speech with Piper, which is GPL software that the user installs. A match never needs it."""

import importlib
import os
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np

from referee.errors import InputError
from referee.files import write_whole
from referee.hardware.voice.clips import LONGEST_S, Samples, encode, name_file

BEFORE = "Now look:"
"""Given only a word or two, Piper may babble for seconds. So they follow this, which is then cut off."""
FEWEST_PHONEMES = 14
"""A phrase this long needs nothing before it."""
AFTER = "Parker."
"""Follows a phrase that leads into another, to keep the voice up. The silence of its "p" is easy to cut.
A comma comes between, or "to" would be swallowed and "two" would become "toop"."""
TAKES = 4
SLOWEST_S = (0.25, 0.075)
"""A good take lasts no longer than the first of these, and the second for each phoneme."""
STEADINESS = {"noise_scale": 0.5, "noise_w_scale": 0.4}
"""Less variety than Piper's default, so that phrases recorded apart sound like one sentence."""
WINDOW_S = 0.005
CUT_WITHIN_S = 0.03
"""Piper's timings are good to a couple of its frames, so the cut is at the quietest moment this near."""
SILENCE = 0.02
"""Of the loudest window's level: 34 dB down, which keeps an "f" and drops a breath."""
VOICED = 0.2
"""Loudness is measured over the windows above this much of the loudest, so that pauses do not count."""
LEVEL_RMS = 0.16
PEAK = 0.85
"""Leaves room for the overshoot of compression."""
LONGEST_NAME = 40
"""In characters."""


class Studio:
    """Records phrases with one Piper voice."""

    def __init__(self, model: Path) -> None:
        # Or ONNX Runtime, which Piper uses, reports its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            piper = importlib.import_module("piper")
            importlib.import_module("onnx")
        except ImportError as error:
            raise InputError("Recording speech needs Piper: pip install 'piper-tts[alignment]'") from error
        for path in (model, Path(f"{model}.json")):
            if not path.is_file():
                raise InputError(f"Cannot find {path}. A Piper voice is an .onnx file and its .onnx.json.")
        try:
            self._voice: Any = piper.PiperVoice.load(model, include_alignments=True)
        except Exception as error:  # ONNX's errors share no other base.
            raise InputError(f"Cannot use {model} as a Piper voice: {error}") from error
        self._settings = piper.SynthesisConfig(**STEADINESS)
        self.rate_hz = int(self._voice.config.sample_rate)

    def record(self, phrase: str, path: Path) -> None:
        write_whole(path, encode(self.best_take(phrase), self.rate_hz))

    def best_take(self, phrase: str) -> Samples:
        leads = phrase[-1] not in ".?"
        words = self._phonemes(f"{phrase.rstrip(',')}, {AFTER}" if leads else phrase)
        length = len(words) - (len(self._phonemes(AFTER)) if leads else 0)
        if not any(phoneme.isalpha() for phoneme in words[:length]):
            raise InputError(f"There is nothing to say in '{phrase}'.")
        before = [*self._phonemes(BEFORE), " "] if length < FEWEST_PHONEMES else []
        takes = []
        for _ in range(TAKES):
            takes.append(self._take(before + words, len(before), len(before) + length if leads else None))
            if len(takes[-1]) / self.rate_hz <= SLOWEST_S[0] + SLOWEST_S[1] * length:
                break
        best = min(takes, key=len)
        if len(best) / self.rate_hz > LONGEST_S:
            raise InputError(f"'{phrase}' takes too long to say.")
        return best

    def _phonemes(self, text: str) -> list[str]:
        known = self._voice.config.phoneme_id_map
        spoken = " ".join("".join(sentence) for sentence in self._voice.phonemize(text))
        return [phoneme for phoneme in spoken if phoneme in known]

    def _take(self, phonemes: list[str], first: int, end: int | None) -> Samples:
        ids = self._voice.phonemes_to_ids(phonemes)
        audio, lengths = self._voice.phoneme_ids_to_audio(ids, self._settings, include_alignments=True)
        # A mark opens the sentence, and it and each phoneme are followed by a pad.
        starts = np.cumsum(lengths)[1::2]
        start = quietest_near(audio, int(starts[first - 1]), self.rate_hz) if first else 0
        stop = len(audio) if end is None else quietest_near(audio, int(starts[end - 1]), self.rate_hz)
        return polished(audio[start:stop], self.rate_hz)


def record_name(name: str, model: Path, names_folder: Path) -> Path:
    """Record a team's name with the Piper voice `model`. It takes seconds, and may raise `InputError`."""
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name to be spoken may have {LONGEST_NAME} characters at most.")
    # Piper would take brackets as its own mark-up.
    kept = (
        c if unicodedata.category(c)[0] in "LMN" or c in "'&-" else " " for c in name.replace("\u2019", "'")
    )
    words = " ".join("".join(kept).split())
    if not any(character.isalnum() for character in words):
        raise InputError("A name to be spoken needs a letter or a digit.")
    path = names_folder / name_file(name)
    Studio(model).record(f"{words}.", path)
    return path


def quietest_near(audio: Samples, index: int, rate_hz: int) -> int:
    reach, window = round(CUT_WITHIN_S * rate_hz), round(WINDOW_S * rate_hz)
    start = max(index - reach, 0)
    return start + int(_levels(audio[start : index + reach], window).argmin()) * window + window // 2


def polished(audio: Samples, rate_hz: int) -> Samples:
    """The audio with its silence trimmed, its ends faded, and the loudness of every other phrase."""
    window = round(WINDOW_S * rate_hz)
    levels = _levels(audio, window)
    heard = np.flatnonzero(levels > SILENCE * levels.max())
    audio = audio[max(heard[0] - 2, 0) * window : (heard[-1] + 3) * window]
    loudness = np.sqrt(np.square(levels[levels > VOICED * levels.max()]).mean())
    from_end = np.minimum(np.arange(len(audio)), np.arange(len(audio))[::-1])
    gain = min(LEVEL_RMS / loudness, PEAK / np.abs(audio).max())
    return np.asarray(audio * gain * np.minimum(from_end / window, 1), np.float32)


def _levels(audio: Samples, window: int) -> Samples:
    whole = audio[: len(audio) // window * window].reshape(-1, window)
    return np.asarray(np.sqrt(np.square(whole).mean(axis=1)), np.float32)

"""The samples that are played: recorded phrases, one Ogg Opus file each, and synthesised whistles."""

import hashlib
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from referee.output.speech import phrases
from referee.output.speech.utterance import Sound, TeamName, Words

Samples = NDArray[np.float32]
"""One channel at `RATE_HZ`, from -1 to 1."""

RATE_HZ = 48_000
"""Opus's own rate, and the one that USB speakers and HDMI take without resampling."""
BIT_RATE = 32_000
"""Bits a second: enough for all of the band that Piper fills."""
LONGEST_S = 6.0
"""No phrase or name is this long, so a stray file cannot fill the memory or hold the floor."""
RECORDINGS = Path(__file__).with_name("recordings")
SUFFIX = ".opus"

WHISTLE_HZ = (2650.0, 2890.0)
"""Two chambers, which beat against each other as a real whistle's do."""
PEA_HZ = 34.0
WHISTLE_PEAK = 0.4
"""The ear is keenest at this pitch, so it is kept well below the peaks of speech."""
CHIME_PEAK = 0.45
TONE_PEAK = 0.2
"""A tone comes every few flicks, so it is the softest sound of all."""
ATTACK_S = 0.006
"""Quick enough to be prompt, and slow enough not to click."""
RELEASE_S = 0.03
BREATH_S = 0.09
"""Between blasts."""

AFTER_SOUND_S = 0.1
AFTER_SENTENCE_S = 0.18
AFTER_LEAD_S = 0.015
"""Trimming took away the closure between two words, and this puts it back."""
MOST_NAMES = 64
"""The newest are kept in memory, at about 0.2 MB each."""


class ClipLibrary:
    """Decoded phrases and names. One thread loads while another reads, so each table is replaced whole."""

    def __init__(self, names_folder: Path | None = None) -> None:
        self._names_folder = names_folder
        self._phrases: dict[str, Samples] | None = None
        self._names: dict[str, tuple[int, Samples | None]] = {}

    def load(self) -> None:
        self.refresh_names()
        self._phrases = recorded_phrases()

    def refresh_names(self) -> None:
        if self._names_folder is None:
            return
        try:
            files = sorted((path.stat().st_mtime_ns, path) for path in self._names_folder.glob(f"*{SUFFIX}"))
        except OSError:
            return
        names = {}
        for written, path in files[-MOST_NAMES:]:
            known = self._names.get(path.name)
            names[path.name] = known if known and known[0] == written else (written, decode(path))
        self._names = names

    def spoken(self, words: Iterable[Words]) -> list[Samples] | None:
        """The pieces to play one after another, or None while the recordings are still being decoded."""
        if (recorded := self._phrases) is None:
            return None
        pieces = [_pause(AFTER_SOUND_S)]
        for word in words:
            if isinstance(word, float):
                pieces.append(_pause(word))
            elif isinstance(word, TeamName) and (name := self._name(word)) is not None:
                pieces += [name, _pause(AFTER_LEAD_S if word.leads else AFTER_SENTENCE_S)]
            else:
                for phrase in (
                    phrases.colour(word.colour, word.leads) if isinstance(word, TeamName) else [word]
                ):
                    pause_s = AFTER_SENTENCE_S if phrase[-1] in ".?" else AFTER_LEAD_S
                    pieces += [recorded[phrase], _pause(pause_s)] if phrase in recorded else []
        return pieces

    def _name(self, team: TeamName) -> Samples | None:
        return self._names.get(name_file(team.name), (0, None))[1]


@cache
def recorded_phrases() -> dict[str, Samples]:
    decoded = {phrase: decode(RECORDINGS / phrase_file(phrase)) for phrase in phrases.PHRASES}
    return {phrase: samples for phrase, samples in decoded.items() if samples is not None}


def phrase_file(phrase: str) -> str:
    manner = {".": "", "?": ".asked"}.get(phrase[-1], ".leading")
    return f"{_slug(phrase)}{manner}{SUFFIX}"


def name_file(name: str) -> str:
    """The file for a team's name: safe whatever was typed, and the same however spaced or capitalised."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    digest = hashlib.sha256(plain.encode(errors="replace")).hexdigest()
    return f"{_slug(plain)[:32] or 'team'}-{digest[:12]}{SUFFIX}"


def encode(samples: Samples, rate_hz: int) -> bytes:
    content = io.BytesIO()
    with av.open(content, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=RATE_HZ, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = BIT_RATE
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="mono")
        frame.sample_rate, frame.pts = rate_hz, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return content.getvalue()


def decode(path: Path) -> Samples | None:
    """A recording's samples. None if the file is missing, or is not a recording."""
    pieces, room = [], round(LONGEST_S * RATE_HZ)
    try:
        with path.open("rb") as file, av.open(file, "r", format="ogg") as container:
            for frame in container.decode(audio=0):
                if frame.sample_rate != RATE_HZ or frame.format.name != "fltp":
                    return None
                pieces.append(frame.to_ndarray()[0, :room])
                if (room := room - frame.samples) <= 0:
                    break
    except (OSError, IndexError, ValueError, av.FFmpegError):
        return None
    return np.concatenate(pieces).astype(np.float32, copy=False) if pieces else None


def synthesise() -> dict[Sound, Samples]:
    return {
        Sound.STOPPAGE: _whistle(0.2),
        Sound.SCORE: _whistle(0.7),
        Sound.HALF_TIME: _whistle(0.3, 0.7),
        Sound.FULL_TIME: _whistle(0.3, 0.3, 0.9),
        Sound.QUESTION: _notes((659, 831, 1109), 0.09, 0.22, CHIME_PEAK),
        # One low note and two high ones, so that the sides differ to a poor ear or a poor speaker.
        Sound.HOME: _notes((523,), 0.0, 0.24, TONE_PEAK),
        Sound.AWAY: _notes((784, 784), 0.11, 0.13, TONE_PEAK),
        Sound.NOTED: _notes((1319,), 0.0, 0.08, TONE_PEAK),
        Sound.TROUBLE: _notes((587, 415), 0.16, 0.28, CHIME_PEAK),
        Sound.ALL_WELL: _notes((415, 587), 0.16, 0.22, TONE_PEAK),
    }


def silence(length_s: float) -> Samples:
    return np.zeros(round(length_s * RATE_HZ), np.float32)


def _slug(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", "")))


def _whistle(*blasts_s: float) -> Samples:
    pieces = [piece for blast_s in blasts_s for piece in (_blast(blast_s), silence(BREATH_S))]
    return _scaled(np.concatenate(pieces[:-1]), WHISTLE_PEAK)


def _blast(length_s: float) -> Samples:
    t = np.arange(round(length_s * RATE_HZ)) / RATE_HZ
    pea = np.sin(2 * np.pi * PEA_HZ * t)
    # The pitch climbs as the breath builds, and wavers as the pea goes round.
    turns = 2 * np.pi * np.cumsum(1 - 0.08 * np.exp(-t / 0.015) + 0.015 * pea) / RATE_HZ
    wave = np.sin(WHISTLE_HZ[0] * turns) + 0.5 * np.sin(WHISTLE_HZ[1] * turns)
    breath = 0.04 * np.random.default_rng(0).standard_normal(len(t))
    return _shaped((wave + breath) * (1 + 0.3 * pea))


def _notes(pitches_hz: Sequence[float], apart_s: float, ring_s: float, peak: float) -> Samples:
    t, step = np.arange(round(ring_s * RATE_HZ)) / RATE_HZ, round(apart_s * RATE_HZ)
    notes = np.zeros(step * (len(pitches_hz) - 1) + len(t), np.float32)
    for place, pitch_hz in enumerate(pitches_hz):
        wave = np.sin(2 * np.pi * pitch_hz * t) + 0.25 * np.sin(4 * np.pi * pitch_hz * t)
        notes[place * step : place * step + len(t)] += _shaped(wave * np.exp(-3 * t / ring_s))
    return _scaled(notes, peak)


def _shaped(wave: NDArray[np.float64]) -> Samples:
    t = np.arange(len(wave)) / RATE_HZ
    return np.asarray(wave * np.minimum(np.minimum(t / ATTACK_S, t[::-1] / RELEASE_S), 1), np.float32)


def _scaled(wave: Samples, peak: float) -> Samples:
    return np.asarray(wave * (peak / np.abs(wave).max()), np.float32)


_pause = cache(silence)

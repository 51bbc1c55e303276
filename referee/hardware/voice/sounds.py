"""The whistle, chimes and tones, which are synthesised."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from referee.hardware.voice.clips import RATE_HZ, Samples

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


class Sound(Enum):
    STOPPAGE = auto()
    SCORE = auto()
    HALF_TIME = auto()
    FULL_TIME = auto()
    QUESTION = auto()
    HOME = auto()
    AWAY = auto()
    NOTED = auto()
    TROUBLE = auto()
    ALL_WELL = auto()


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

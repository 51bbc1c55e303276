"""A simulated room: echo, a steady rumble, and the click of the pieces."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.signal import fftconvolve, lfilter

from referee.hardware.microphone.remarks import RATE_HZ, Sound
from referee.hardware.voice.clips import Samples
from referee.hardware.voice.studio import LEVEL_RMS

PAUSE_S = (0.6, 2.2)
"""Between one remark and the next, so that somebody is talking for nearly half of the time."""
CLICK_EVERY_S = 3.0
LOUDNESS_DB = 3.0
"""Each remark is up to this much louder or softer."""
PACE = 0.08
"""And up to this share faster or slower, and so higher or lower."""
FULL_SCALE = 8000
"""A microphone a metre away is far from clipping."""


@dataclass(frozen=True)
class Room:
    """How a room spoils speech on its way to the microphone."""

    echo_s: float
    """The time for an echo to fall by 60 dB."""
    direct_db: float
    """How much louder the direct sound is than its echo."""
    noise_db: float
    """How much louder speech is than the noise."""

    def play(self, takes: Iterable[Samples], seed: int) -> tuple[Sound, list[tuple[float, float]]]:
        """What the microphone hears of the takes, one after another, and when each began and ended."""
        random = np.random.default_rng(seed)
        pieces, spans, at = [np.zeros(2 * RATE_HZ)], [], 2 * RATE_HZ
        for take in takes:
            places = np.arange(0, len(take), 1 + random.uniform(-PACE, PACE))
            said = np.interp(places, np.arange(len(take)), take)
            said *= _gain(random.uniform(-LOUDNESS_DB, LOUDNESS_DB))
            paused = np.pad(said, (0, round(random.uniform(*PAUSE_S) * RATE_HZ)))
            if random.random() < len(paused) / RATE_HZ / CLICK_EVERY_S:
                click = random.normal(0, LEVEL_RMS, 160) * np.exp(-np.arange(160) / 30)
                paused[(start := random.integers(len(paused) - 160)) : start + 160] += click
            pieces.append(fftconvolve(paused, self._echo(random))[: len(paused)])
            spans.append((at / RATE_HZ, (at + len(said)) / RATE_HZ))
            at += len(paused)
        sound = np.concatenate([*pieces, np.zeros(RATE_HZ)])
        noise = lfilter([1.0], [1.0, -0.9], random.standard_normal(len(sound)))
        sound += noise * LEVEL_RMS / noise.std() * _gain(-self.noise_db)
        return (sound * FULL_SCALE).astype(np.int16), spans

    def _echo(self, random: np.random.Generator) -> Samples:
        t = np.arange(round(self.echo_s * RATE_HZ)) / RATE_HZ
        echo = random.standard_normal(len(t)) * 10 ** (-3 * t / self.echo_s) * (t > 0.004)
        echo *= _gain(-self.direct_db) / np.linalg.norm(echo)
        echo[0] = 1
        return np.asarray(echo / np.linalg.norm(echo), np.float32)


ROOMS = {"kitchen": Room(0.4, 3.0, 20.0), "studio": Room(0.4, 40.0, 40.0)}


def _gain(level_db: float) -> float:
    return float(10 ** (level_db / 20))

"""A speaker that takes samples only when a test asks, so that nothing depends on the clock."""

import time
from collections.abc import Callable

import numpy as np

from referee.hardware.voice import RATE_HZ, Samples, SpeakerError
from referee.hardware.voice.speaker import BLOCK
from referee.output.speech.utterance import TeamName
from referee.table.pieces import Team

TEAMS = {Team.HOME: TeamName("red", "red"), Team.AWAY: TeamName("blue", "blue")}
PATIENCE_S = 60.0
"""Only a failing test waits this long."""


class Ear:
    def __init__(self, plugged_in: bool = True) -> None:
        self.plugged_in = plugged_in
        self.tries = 0
        self.fill = None

    def open(self, fill) -> None:
        self.tries += 1
        if not self.plugged_in:
            raise SpeakerError("no speaker was found")
        self.fill = fill

    def is_playing(self) -> bool:
        return self.plugged_in

    def close(self) -> None:
        self.fill = None

    def hear(self, length_s: float) -> Samples:
        return np.concatenate([self.fill(BLOCK) for _ in range(round(length_s * RATE_HZ / BLOCK))])


def eventually(is_so: Callable[[], object]) -> None:
    until_s = time.monotonic() + PATIENCE_S
    while not is_so():
        assert time.monotonic() < until_s
        time.sleep(0.005)


def start_s(heard: Samples, clip: Samples) -> float | None:
    """When the whole of `clip` begins, played as it is with nothing over it."""
    peak = int(np.abs(clip).argmax())
    for start in np.flatnonzero(heard == clip[peak]) - peak:
        if start >= 0 and np.array_equal(heard[start : start + len(clip)], clip):
            return start / RATE_HZ
    return None


def bursts_s(heard: Samples) -> list[float]:
    """How long each stretch of sound lasts."""
    sounding = np.abs(heard[: len(heard) // BLOCK * BLOCK]).reshape(-1, BLOCK).max(axis=1) > 0
    edges = np.flatnonzero(np.diff(np.r_[0, sounding, 0])).reshape(-1, 2)
    return [(end - start) * BLOCK / RATE_HZ for start, end in edges]


def pitch_hz(heard: Samples) -> float:
    return float(np.abs(np.fft.rfft(heard)).argmax() * RATE_HZ / len(heard))

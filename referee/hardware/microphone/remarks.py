"""Finds short remarks in a stream of sound, by loudness alone. Longer talk is never given to a recogniser."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np
from numpy.typing import NDArray

Sound = NDArray[np.int16]
"""One channel at `RATE_HZ`."""

RATE_HZ = 16_000
"""The rate of the recogniser's model."""
FRAME = 160
"""Samples. Loudness is measured, and the lengths below are counted, in these hundredths of a second."""
FRAME_S = FRAME / RATE_HZ
BAND = slice(3, 50)
"""Of a frame's spectrum: 300 Hz to 5 kHz, which leaves out hum and traffic."""
NOISE_FRAMES = 300
NOISE_PERCENTILE = 15
"""Nobody talks for three seconds without a breath, so the quietest frames are the room's own noise."""
ABOVE_NOISE_DB = 7.0
BELOW_PEAK_DB = 22.0
"""Anything this much softer than a remark's loudest moment is only its echo."""
PAUSE_FRAMES = 25
"""A pause this long ends a remark. The one in the middle of "drop kick" is about half as long."""
FEWEST_FRAMES = 8
"""Fewer loud frames than this is the click of a piece."""
MOST_FRAMES = 120
"""Enough for a slow "handing off" and its echo."""
MARGIN_FRAMES = 18
"""Kept on each side of a remark, for a soft "h" or "f"."""


@dataclass(frozen=True, slots=True)
class Remark:
    """A word or two between pauses. Its times are seconds of the stream."""

    start_s: float
    end_s: float
    sound: Sound


class RemarkFinder:
    """Takes sound in blocks of any length, and keeps under two seconds of it."""

    def __init__(self) -> None:
        self._spare: Sound = np.zeros(0, np.int16)
        self._frames: deque[Sound] = deque(maxlen=MARGIN_FRAMES + MOST_FRAMES + PAUSE_FRAMES)
        self._levels_db: deque[float] = deque(maxlen=NOISE_FRAMES)
        self._count = 0
        self._noise_db = self._peak_db = 0.0
        self._loud: deque[tuple[int, float]] = deque(maxlen=NOISE_FRAMES)
        """The number and level of each loud frame since the last pause."""

    def add(self, block: Sound) -> Iterator[Remark]:
        """The remarks that are now known to be over."""
        sound = np.concatenate([self._spare, block])
        whole = len(sound) // FRAME * FRAME
        frames, self._spare = sound[:whole].reshape(-1, FRAME), sound[whole:]
        power = np.square(np.abs(np.fft.rfft(frames * np.hanning(FRAME))[:, BAND])).mean(axis=1)
        for frame, level_db in zip(frames, (10 * np.log10(power + 1)).tolist(), strict=True):
            self._frames.append(frame)
            self._measure(level_db)
            if self._loud and self._count - self._loud[-1][0] >= PAUSE_FRAMES:
                yield from self._remark()
                self._loud.clear()
                self._peak_db = 0.0

    def _measure(self, level_db: float) -> None:
        self._levels_db.append(level_db)
        if self._count % PAUSE_FRAMES == 0:
            self._noise_db = sorted(self._levels_db)[len(self._levels_db) * NOISE_PERCENTILE // 100]
        self._count += 1
        if level_db > max(self._noise_db + ABOVE_NOISE_DB, self._peak_db - BELOW_PEAK_DB):
            self._loud.append((self._count, level_db))
            self._peak_db = max(self._peak_db, level_db)

    def _remark(self) -> Iterator[Remark]:
        first, last = self._loud[0][0] - 1, self._loud[-1][0]
        if len(self._loud) >= FEWEST_FRAMES and last - first <= MOST_FRAMES:
            frames = list(self._frames)[first - MARGIN_FRAMES - self._count : MARGIN_FRAMES - PAUSE_FRAMES]
            yield Remark(first * FRAME_S, last * FRAME_S, np.concatenate(frames))


def resampled(resampler: av.AudioResampler, frame: av.AudioFrame) -> Sound:
    """What a resampler to 16-bit mono at `RATE_HZ` has ready, once it has been given this frame."""
    blocks = [each.to_ndarray()[0] for each in resampler.resample(frame)]
    return np.concatenate([np.zeros(0, np.int16), *blocks], dtype=np.int16)

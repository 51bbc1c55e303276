"""The mixer: which utterance is heard when. Time is counted in the samples that the speaker has taken."""

import math
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from referee.hardware.voice.clips import RATE_HZ, ClipLibrary, Samples, synthesise
from referee.output.speech.utterance import Urgency, Utterance, Words

FADE_S = 0.01
"""What is interrupted dies away over this long, and so does not click."""
TOGETHER_S = 0.15
"""Rulings this close are one decision, such as a goal and full time, and are heard in turn."""
PATIENCE_S = {Urgency.ASIDE: 2.5, Urgency.RULING: 8.0, Urgency.NEWS: 20.0}
"""How long each may wait. An aside is stale by the next flick, and a ruling must outlast the longest."""
MOST_WAITING = 16
"""More than could be said before they were stale."""


@dataclass(eq=False)
class _Turn:
    utterance: Utterance
    given_s: float
    pieces: deque[Samples]
    unspoken: tuple[Words, ...]
    """The words that are not yet among the pieces."""

    def add_to(self, block: Samples) -> None:
        done = 0
        while self.pieces and done < len(block):
            piece = self.pieces.popleft()
            length = min(len(piece), len(block) - done)
            block[done : done + length] += piece[:length]
            done += length
            if length < len(piece):
                self.pieces.appendleft(piece[length:])


class Mixer:
    """Queues and interrupts utterances, and turns them into blocks of samples.

    Any thread may `give` it one. Only the speaker's calls `fill`, so neither waits for a lock.
    """

    def __init__(self, library: ClipLibrary) -> None:
        self.gain = 1.0
        self.spoke_s = -math.inf
        """When the speaker last took anything but a soft tone, by `time.monotonic`."""
        self._library, self._sounds = library, synthesise()
        self._given: deque[Utterance] = deque(maxlen=MOST_WAITING)
        self._waiting: list[_Turn] = []
        self._speaking: _Turn | None = None
        self._over: list[_Turn] = []
        """Tones, and the ends of what was interrupted, which sound over whatever is being said."""
        self._now_s = 0.0
        self._last_gain: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._given or self._waiting or self._speaking or self._over)

    def give(self, utterance: Utterance) -> None:
        self._given.append(utterance)

    def forget(self) -> None:
        """Drop everything, for when the speaker has stopped."""
        self._given.clear()
        self._waiting, self._speaking, self._over = [], None, []

    def fill(self, count: int) -> Samples:
        while self._given:
            self._take_in(self._given[0])
            self._given.popleft()
        block = np.zeros(count, np.float32)
        self._speak(block)
        for turn in self._over:
            turn.add_to(block)
        self._over = [turn for turn in self._over if turn.pieces]
        self._now_s += count / RATE_HZ
        gain, last = self.gain, self._last_gain
        block *= gain if last is None or last == gain else np.linspace(last, gain, count, dtype=np.float32)
        self._last_gain = gain
        return np.clip(block, -1, 1, out=block)

    def _take_in(self, utterance: Utterance) -> None:
        turn = _Turn(
            utterance,
            self._now_s,
            deque([self._sounds[utterance.sound]] if utterance.sound else []),
            utterance.words,
        )
        if utterance.topic:
            self._drop([each for each in self._turns() if each.utterance.topic == utterance.topic])
        if utterance.urgency is Urgency.RULING:
            self._make_way_for(turn)
            return
        if utterance.urgency is Urgency.ASIDE and utterance.sound and (self._turns() or not utterance.words):
            # A late tone would be taken for the next flick's, so it sounds now and only its words wait.
            # Of several at once, the last says how things stand.
            self._over = [
                each for each in self._over if each.given_s < self._now_s or not each.utterance.sound
            ]
            self._over.append(_Turn(utterance, self._now_s, turn.pieces, ()))
            turn.pieces = deque()
        if turn.pieces or turn.unspoken:
            self._waiting = [*self._waiting, turn][-MOST_WAITING:]

    def _make_way_for(self, ruling: _Turn) -> None:
        together = [
            turn
            for turn in self._turns()
            if turn.utterance.urgency is Urgency.RULING and self._now_s - turn.given_s < TOGETHER_S
        ]
        news = [turn for turn in self._turns() if turn.utterance.urgency is Urgency.NEWS]
        if self._speaking and self._speaking not in together:
            cut_short = self._speaking
            self._interrupt(cut_short)
            # If it was news, it is said again from its first word.
            cut_short.pieces, cut_short.unspoken = deque(), cut_short.utterance.words
        ahead = [turn for turn in together if turn is not self._speaking]
        self._waiting = [*ahead, ruling, *news][:MOST_WAITING]

    def _turns(self) -> list[_Turn]:
        return [self._speaking, *self._waiting] if self._speaking else self._waiting

    def _drop(self, turns: list[_Turn]) -> None:
        for turn in turns:
            if turn is self._speaking:
                self._interrupt(turn)
        self._waiting = [each for each in self._waiting if each not in turns]

    def _interrupt(self, turn: _Turn) -> None:
        tail = np.zeros(round(FADE_S * RATE_HZ), np.float32)
        turn.add_to(tail)
        tail *= np.linspace(1, 0, len(tail), dtype=np.float32)
        self._over.append(_Turn(Utterance(None), self._now_s, deque([tail]), ()))
        self._speaking = None

    def _speak(self, block: Samples) -> None:
        if self._speaking is None:
            self._waiting = [turn for turn in self._waiting if not self._is_stale(turn)]
            if not self._waiting:
                return
            self._speaking = self._waiting[0]
            del self._waiting[0]
        turn = self._speaking
        if self.gain:
            self.spoke_s = time.monotonic()
        if turn.unspoken and (pieces := self._library.spoken(turn.unspoken)) is not None:
            turn.pieces.extend(pieces)
            turn.unspoken = ()
        turn.add_to(block)
        if not turn.pieces and (not turn.unspoken or self._is_stale(turn)):
            self._speaking = None

    def _is_stale(self, turn: _Turn) -> bool:
        return self._now_s - turn.given_s > PATIENCE_S[turn.utterance.urgency]

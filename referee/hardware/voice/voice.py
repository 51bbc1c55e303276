"""The referee's voice, as the rest of the program sees it."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from referee.hardware.voice.clips import ClipLibrary
from referee.hardware.voice.mixer import Mixer
from referee.hardware.voice.speaker import LATENCY_S, Output, SoundCard, Speaker
from referee.output.speech.phrases import Notice, Say
from referee.output.speech.script import (
    ACKNOWLEDGEMENT,
    answer_utterance,
    code_utterance,
    notice_utterance,
    utterance_for,
)
from referee.output.speech.utterance import TeamName, Utterance
from referee.rules import Call, Score, State
from referee.store.settings import Talk
from referee.table import Team

NAMES_EVERY_S = 2.0
"""A name that is recorded while the referee is running is picked up within this long."""


class Voice:
    """Speaks calls. Only `wait` blocks, nothing raises, and `warn` may be called from another thread."""

    def __init__(
        self,
        warn: Callable[[str], None],
        device: str | None = None,
        output: Output | None = None,
        names_folder: Path | None = None,
    ) -> None:
        self._warn, self._has_warned = warn, False
        self._talk = Talk.NORMAL
        self._score: Score | None = None
        self._library, self._loaded = ClipLibrary(names_folder), threading.Event()
        self._mixer = Mixer(self._library)
        self._speaker = Speaker(output or SoundCard(device), self._mixer, warn)
        threading.Thread(target=self._keep_library, name="voice", daemon=True).start()

    @property
    def is_working(self) -> bool:
        """False until the speaker has been opened, and while it is missing."""
        return self._speaker.is_working and not self._speaker.closing.is_set()

    def spoke_s(self) -> float:
        """When it was last speaking or whistling, by `time.monotonic`. The microphone must not hear that."""
        return self._mixer.spoke_s

    def set(self, volume: float, talk: Talk) -> None:
        # Squared, so that equal steps sound about equal.
        self._mixer.gain = min(volume, 1.0) ** 2 if volume > 0 else 0.0
        self._talk = Talk(talk) if talk in tuple(Talk) else Talk.NORMAL

    def call(self, call: Call, state: State, teams: Mapping[Team, TeamName]) -> None:
        """Speak a call. `state` is as the call left it."""
        before, self._score = self._score, state.score
        self._speak(call, lambda: utterance_for(call, state, teams, self._talk, before))

    def answer(
        self, call: Call, state: State, teams: Mapping[Team, TeamName], remarks: Iterable[Say]
    ) -> None:
        """Answer "ref?" in full, however little the referee has been told to talk."""
        self._speak(call, lambda: answer_utterance(call, state, teams, remarks))

    def notice(self, what: Notice) -> None:
        self._speaker.give(notice_utterance(what))

    def acknowledge(self) -> None:
        """A short, soft tone, for a player's input that draws no call."""
        self._speaker.give(ACKNOWLEDGEMENT)

    def spell_code(self, code: str) -> None:
        if utterance := code_utterance(code):
            self._speaker.give(utterance)

    def wait(self, timeout_s: float) -> bool:
        """Block until it is ready and has said everything. False if that took too long, or it cannot play."""
        until_s = time.monotonic() + timeout_s
        for event in (self._speaker.was_tried, self._loaded):
            if not event.wait(until_s - time.monotonic()) or not self.is_working:
                return False
        while self._mixer.is_busy and time.monotonic() < until_s:
            time.sleep(LATENCY_S)
        # The last of it is still in the sound card.
        time.sleep(LATENCY_S)
        return self.is_working and not self._mixer.is_busy

    def close(self) -> None:
        self._speaker.closing.set()

    def _speak(self, call: Call, worded: Callable[[], Utterance]) -> None:
        try:
            self._speaker.give(worded())
        except Exception as error:  # A call that cannot be worded must not end the match.
            if not self._has_warned:
                self._has_warned = True
                self._warn(f"A call ({call.kind}) could not be spoken: {error!r}.")

    def _keep_library(self) -> None:
        self._library.load()
        self._loaded.set()
        while not self._speaker.closing.wait(NAMES_EVERY_S):
            self._library.refresh_names()

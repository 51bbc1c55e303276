"""Everything by which the referee makes itself known at the table: voice, lights and terminal."""

import time
from collections.abc import Callable, Mapping
from typing import Protocol

from referee.app.live.assistant import Opinion
from referee.app.live.board import Board, MatchBoard
from referee.hardware.lights import Lights
from referee.hardware.voice import Voice
from referee.match.scoresheet import Worded
from referee.output.speech.phrases import Notice
from referee.output.speech.utterance import TeamName
from referee.rules import State
from referee.rules.engine.periods import is_over
from referee.rules.engine.phases import Interval
from referee.store.settings import Manner
from referee.table import Team
from referee.video.feed import FeedState

WAKING_S = 15.0
"""At boot, a webcam or the Wi-Fi may come up this much later than the referee, and nothing is amiss."""


class Terminal(Protocol):
    """Where calls and notes are printed."""

    def call(self, worded: Worded) -> None: ...

    def note(self, words: str) -> None: ...


class Warnings:
    """Gives each warning once, however often its cause comes round. Any thread may use it."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._given: dict[str, None] = {}

    def __call__(self, message: str) -> None:
        if message not in self._given:
            self._given[message] = None
            self._write(message)

    def latest(self, count: int) -> tuple[str, ...]:
        return tuple(self._given.copy())[-count:]


class Signals:
    """Passes calls and the referee's own state to the voice, the lights and the terminal."""

    def __init__(self, voice: Voice, lights: Lights, warn: Warnings, terminal: Terminal) -> None:
        self.warn = warn
        self._voice, self._lights, self._terminal = voice, lights, terminal
        self._manner = Manner()
        self._camera_lost = self._has_complained = False
        self._waking_until_s = time.monotonic() + WAKING_S

    def set(self, manner: Manner) -> None:
        self._manner = manner
        self._voice.set(manner.volume, manner.talk)
        self._lights.set(manner.brightness)

    def call(self, worded: Worded, state: State, teams: Mapping[Team, TeamName]) -> None:
        if not worded.decision.silent:
            self._voice.call(worded.decision.call, state, teams)
            self._lights.call(worded.decision.call)

    def answer(self, opinion: Opinion, state: State, teams: Mapping[Team, TeamName]) -> None:
        """Speaks the answer to "ref?"."""
        if opinion.call is None:
            self.ready()
        else:
            self._voice.answer(opinion.call, state, teams, opinion.remarks)

    def write(self, worded: Worded) -> None:
        """Prints a call. It is apart from `call`, so that no sound or light waits for a terminal."""
        self._terminal.call(worded)

    def acknowledge(self) -> None:
        self._voice.acknowledge()

    def show(self, board: Board, misfit: str | None = None) -> None:
        """`misfit` says why pictures that are coming cannot be used."""
        match, camera = board.match, board.camera
        colours = {team: kit.rgb for team, kit in match.table.kits.items()} if match else {}
        state = match.state if match and not (self._manner.assistant and _is_unasked(match)) else None
        self._lights.show(state, bool(match and match.question), colours)
        if camera.state is FeedState.LIVE:
            self._waking_until_s = 0.0
        is_awake = time.monotonic() >= self._waking_until_s
        absent = camera.state is FeedState.STALLED or (is_awake and camera.state is FeedState.OPENING)
        if absent is not self._has_complained:
            self._has_complained = absent
            self._terminal.note(f"No picture: {camera.complaint}" if absent else "There is a picture now.")
        if (lost := is_awake and (absent or misfit is not None)) is not self._camera_lost:
            self._camera_lost = lost
            self._lights.camera_lost(lost)
            self._voice.notice(Notice.CAMERA_LOST if lost else Notice.CAMERA_BACK)

    def disk_full(self) -> None:
        self._voice.notice(Notice.DISK_FULL)

    def ready(self) -> None:
        self._voice.notice(Notice.READY)

    def resumed(self, state: State) -> None:
        if not is_over(state):
            self._voice.notice(Notice.MATCH_RESUMED)
            self._terminal.note("The match that was under way goes on.")

    def spell_code(self, code: str) -> None:
        self._voice.spell_code(code)


def _is_unasked(match: MatchBoard) -> bool:
    """Whether play is going on with nothing asked, so that an assistant's lights are to show nothing."""
    return not (
        match.opinion or match.question or match.state.paused or isinstance(match.state.phase, Interval)
    )

"""What the players' presses, words and commands do to a match, and to any replay that is showing."""

from collections.abc import Callable, Iterable
from typing import Protocol

from referee.app.live.board import Board
from referee.app.live.match import LiveMatch
from referee.app.live.signals import Signals
from referee.hardware.controls import Button, Command, Press, meaning
from referee.hardware.microphone.meanings import REQUESTS
from referee.hardware.microphone.words import Word
from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.rules import Input, InputKind


class Announce(Protocol):
    def __call__(self, decisions: Iterable[Decision], was_asked: bool = False) -> None: ...


class Requests:
    """Carries out what is asked of one match. Whatever is told to it ends a replay first."""

    def __init__(
        self, match: LiveMatch, signals: Signals, announce: Announce, now: Callable[[], float]
    ) -> None:
        """`now` is by the feed's clock."""
        self._match, self._signals, self._announce, self._now = match, signals, announce, now

    def tell(self, said: Input, feed_t: float | None = None) -> list[Worded]:
        match = self._match
        if said.kind in (InputKind.PAUSE, InputKind.RESUME):
            match.replays.has_paused = False  # The players have taken the clock over.
        # The replay ends first, so that Undo takes back what the players said.
        self.end_replay()
        decisions = match.tell(said, self._now() if feed_t is None else feed_t)
        if all(decision.silent for decision in decisions):
            self._signals.acknowledge()
        self._announce(decisions, was_asked=True)
        return [match.words(decision) for decision in decisions]

    def hear(self, word: Word, feed_t: float) -> None:
        if word in REQUESTS:
            self.obey(Command.ASK_REF if word is Word.REF else Command.REPLAY)
        elif said := self._match.meant_by(word, feed_t):
            self.tell(said, feed_t)

    def obey(self, command: Command) -> None:
        """Those that are not about a match are the session's."""
        match = self._match
        if command is Command.REPLAY and match.replays.shown is None:
            self.replay(match.fresh_call)
        elif command is Command.ASK_REF:
            opinion = match.assistant.answer(match.umpire.log, match.names)
            self._signals.answer(opinion, match.umpire.state, match.teams)

    def replay(self, decision: Decision | None) -> None:
        if not (decisions := self._match.begin_replay(decision, self._now())):
            self._signals.acknowledge()
        self._announce(decisions)

    def end_replay(self) -> bool:
        """Says whether there was one."""
        was_replaying = self._match.replays.shown is not None
        self._announce(self._match.end_replay(self._now()))
        return was_replaying


def meant_by(press: Press, board: Board, ended_a_replay: bool) -> Input | Command | None:
    """What a press comes to, by the board as it stands with any replay ended.

    It means what it does in play: in the replay's pause, a hand-off would award a try. A press that would
    pause, or ask for a replay, has done enough in ending one.
    """
    match, manner = board.match, board.settings.manner
    meant = meaning(press, match.state if match else None, bool(match and match.question), manner.solo)
    would_pause = press.button is Button.YES_AND_NO and not press.held
    if ended_a_replay and (would_pause or meant is Command.REPLAY):
        return None
    if meant is Command.REPLAY and manner.assistant and match and not match.opinion:
        return Command.ASK_REF
    return meant

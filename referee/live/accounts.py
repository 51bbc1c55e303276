"""Reading and correcting stored matches, in a process whose session may hold one of their records."""

import threading
from collections.abc import Hashable
from pathlib import Path

from referee.files import stamp_of
from referee.library.records import account_of, check_not_in_play
from referee.live.jobs import answer
from referee.live.session import Session
from referee.match.account import Account
from referee.match.record import Warn
from referee.review.folder import RECORD
from referee.review.stored import OutOfDateError, correct, correction
from referee.rules import Input, InputKind, Score

KEPT = 3
"""A match, another judgement of it, and the one being played. Each may take tens of megabytes."""


class Accounts:
    """For any thread but the one that referees."""

    def __init__(self, session: Session | None, warn: Warn) -> None:
        self.session, self._warn = session, warn
        self.using = threading.RLock()
        """Held for any use of a record: a read that came during a write would drop the writer's lock."""
        self._kept: dict[Path, tuple[Hashable, Account]] = {}

    def held(self) -> str | None:
        """The name of the session's match."""
        match = self.session.board.match if self.session else None
        return match.name if match else None

    def of(self, folder: Path) -> Account:
        with self.using:
            session = self._holder_of(folder)
            rows = answer(session.rows_of(folder.name)) if session else None
            if rows is None:
                check_not_in_play(folder)
            stamp = len(rows["entries"]) if rows else stamp_of(folder / RECORD)
            kept = self._kept.pop(folder, None)
            if kept is None or kept[0] != stamp:
                kept = stamp, Account.of(rows, folder / RECORD) if rows else account_of(folder, self._warn)
            self._kept = dict([*self._kept.items(), (folder, kept)][-KEPT:])
            return kept[1]

    def correct(self, folder: Path, said: Input, revision: int) -> Account:
        with self.using:
            account, session = self.of(folder), self._holder_of(folder)
            if _is_overtaken(said, revision, account):
                raise OutOfDateError("This match has changed since you opened it. Look again.")
            said = correction(account, said)
            del self._kept[folder]
            if session and answer(session.correct(folder.name, said)):
                return self.of(folder)
            return correct(folder, said, self._warn, account.revision)

    def _holder_of(self, folder: Path) -> Session | None:
        session, name = self.session, self.held()
        return session if session and name and folder == session.home.matches / name else None


def _is_overtaken(said: Input, revision: int, account: Account) -> bool:
    """A live record grows every second, so only another word counts, or a score that `said` would undo."""
    since = account.entries[revision:]
    if revision > account.revision or any(isinstance(entry.happening, Input) for entry in since):
        return True
    unseen = {worded.decision.number for entry in since for worded in entry.calls}
    standing = [(each.number, each.after.score) for each in account.calls if each.after]
    befores = (Score(0, 0), *(score for _, score in standing))
    scorers = {number for (number, score), before in zip(standing, befores, strict=False) if score != before}
    return said.kind is InputKind.SCORE and not unseen.isdisjoint(scorers)

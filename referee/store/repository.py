"""The library: a folder of match folders."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from referee.app.belongings import copy_match
from referee.errors import InputError
from referee.match.history import History
from referee.progress import Progress, Warn, unwatched
from referee.store.layout import RECORD
from referee.store.names import names_for_now
from referee.store.records import InPlayError, check_not_in_play, history_of
from referee.store.scratch import Scratch, remove, sweep, writing_to
from referee.store.summary import Summary, began, summary_of, summary_of_held
from referee.store.uploads import Upload


class MatchRepository:
    """Any thread may use it, and so may several processes."""

    def __init__(self, folder: Path, held: Callable[[], str | None] = lambda: None) -> None:
        """`held` names the match whose record this process holds. Opening that would drop its lock."""
        self.path, self._held = folder, held

    def names(self) -> list[str]:
        """Newest first."""
        try:
            names = [entry.name for entry in self.path.iterdir() if _is_match(entry)]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error
        return sorted(names, key=lambda name: (began(self.path / name), name), reverse=True)

    def matches(
        self, held: History | None = None, warn: Warn = lambda _: None, progress: Progress = unwatched
    ) -> list[Summary]:
        """Newest first. `held` is the account of the match that this process holds."""
        summaries, firsts, names = [], dict[str, str](), self.names()
        for done, name in enumerate(reversed(names)):
            progress(done / len(names))
            folder = self.path / name
            summary = summary_of_held(folder, held) if name == self._held() else summary_of(folder, warn)
            first = firsts.setdefault(summary.result.fingerprint, name) if summary.result else name
            summaries.append(summary if first == name else replace(summary, repeats=first))
        return summaries[::-1]

    def folder(self, name: str) -> Path:
        if Path(name).name != name or not name or not _is_match(self.path / name):
            raise InputError(f"There is no match called '{name}' in the library.")
        return self.path / name

    def new_folder(self) -> Path:
        """It is made, empty, so that nobody else takes its name. It is listed once it holds a record."""
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            names = names_for_now()
            while True:
                with suppress(FileExistsError):
                    (folder := self.path / next(names)).mkdir()
                    return folder

    @contextmanager
    def reserving(self) -> Iterator[Path]:
        """A new folder, which is given up at the end if nothing has been put in it."""
        folder = self.new_folder()
        try:
            yield folder
        finally:
            with suppress(OSError):
                folder.rmdir()

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A hidden folder in which to make a match. It is removed at the end, unless it has been admitted."""
        folder = Scratch.DRAFT.make_in(self.path)
        try:
            yield folder
        finally:
            remove(folder)

    def admit(self, draft: Path) -> str:
        """Makes a match of a draft or an upload, in one step, and gives its name."""
        folder = self.new_folder()
        with writing_to(self.path):
            if os.name == "nt":  # Elsewhere a folder may take the place of an empty one.
                folder.rmdir()
            draft.rename(folder)
        return folder.name

    def add(self, folder: Path, warn: Warn = lambda _: None) -> str:
        """Copies a match folder in, and gives its name."""
        history = history_of(folder, warn)
        with self.draft() as draft:
            copy_match(folder, history, draft)
            return self.admit(draft)

    def delete(self, name: str) -> None:
        folder = self.folder(name)
        if name == self._held():
            raise InPlayError(name)
        check_not_in_play(folder)
        try:
            folder.rename(Scratch.DELETED.path_in(self.path))
        except OSError as error:
            raise InputError(f"Cannot delete {name}: {error.strerror}.") from error
        sweep(self.path)

    def new_upload(self) -> Upload:
        sweep(self.path)
        return Upload(Scratch.UPLOAD.make_in(self.path))

    def uploads(self) -> list[Upload]:
        """Those that have not become matches: still arriving, under review, or waiting for another try."""
        return [Upload(folder) for folder in sorted(self.path.glob(f"{Scratch.UPLOAD}*"))]

    def upload(self, upload_id: str) -> Upload:
        for upload in self.uploads():
            if upload.id == upload_id:
                return upload
        raise InputError("That upload is no longer here. Send the video again.")


def _is_match(folder: Path) -> bool:
    """A link could lead anywhere. Unlike `Path.exists`, `lexists` raises for no name, however odd."""
    return os.path.lexists(folder / RECORD) and not folder.name.startswith(".") and not folder.is_symlink()

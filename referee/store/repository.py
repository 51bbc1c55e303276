"""The match repository: where matches are begun, saved, opened, corrected, listed and deleted."""

import itertools
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatch
from pathlib import Path

from referee.errors import InputError, NewerFormatError
from referee.match.corrections import correction, overrule_as_stored
from referee.match.history import History
from referee.match.scoresheet import Heading, team_names
from referee.progress import Progress, Warn, unwatched
from referee.rules import Input
from referee.rules.inputs import OVERRULES
from referee.store.bin import (
    Binned,
    binned_folders,
    destroy_bin,
    discard_upload,
    put_in_bin,
    sweep,
    take_from_bin,
)
from referee.store.database import InPlayError, is_in_play
from referee.store.drafts import Scratch, remove, writing_to
from referee.store.layout import (
    CACHE,
    RECORD,
    RECORDINGS,
    REPORT,
    SOURCES,
    contents,
    is_replaced,
    names_for_now,
)
from referee.store.record import Record, history_in, read_rows, save_record
from referee.store.recordings import LIVE_VIDEOS, hand_over, save_sources, sources_of, videos_in
from referee.store.reel import MEDIA, read_reel
from referee.store.summary import Filing, Summary, fingerprint, summarise
from referee.store.transcript import Rows, Transcript
from referee.store.uploads import Upload
from referee.table import Team
from referee.video.recorder import ROOM_BYTES, free_bytes

LATEST = "latest"
"""Stands for the newest match's name."""
HISTORIES_KEPT = 3
"""A match, another judgement of it, and the one being played. Each may take tens of megabytes."""

_OTHER_FILES = (REPORT, SOURCES, CACHE, f"{RECORD}-*", LIVE_VIDEOS)
"""Of a match folder, beyond those that `is_replaced` knows."""


class MatchRepository:
    """A folder of match folders. A method that takes a `folder` serves for a match kept anywhere else too.

    Any thread may use it, and so may several processes.
    """

    def __init__(self, path: Path, warn: Warn = unwatched) -> None:
        self.path, self.warn = path, warn
        self._histories: dict[Path, tuple[Rows, History]] = {}
        self._replaying = threading.Lock()
        self._begun: dict[str, float] = {}
        """The names and places of the matches begun here, of which a full disk may have no trace yet."""

    def names(self) -> list[str]:
        """Newest first. That opens every record, so use `unordered_names` where the order does not matter."""
        return sorted(
            self.unordered_names(), key=lambda name: (Filing.of(self.path / name), name), reverse=True
        )

    def unordered_names(self) -> set[str]:
        try:
            return {entry.name for entry in self.path.iterdir() if _is_match(entry)}
        except FileNotFoundError:
            return set()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error

    def folder(self, name: str) -> Path:
        if Path(name).name != name or not name or not _is_match(self.path / name):
            raise InputError(f"There is no match called '{name}' in the library.")
        return self.path / name

    def name_of(self, typed: str) -> str:
        """The name of the match that a user means by its name, or by `LATEST`."""
        if typed in self.unordered_names():
            return typed
        if typed != LATEST:
            raise InputError(
                f"There is no match called '{typed}' in {self.path}. `referee matches` lists them."
            )
        if not (names := self.names()):
            raise InputError(f"There are no matches in {self.path} yet.")
        return names[0]

    def find(self, typed: str) -> Path:
        """The folder that a user means, by a name or a path. ./NAME is a path whatever the library holds."""
        is_a_name = typed == LATEST or typed in self.unordered_names()
        if not is_a_name and (os.path.lexists(typed) or os.sep in typed):
            return folder_at(Path(typed))
        return self.folder(self.name_of(typed))

    def find_at_rest(self, typed: str) -> Path:
        """As `find`, for work that needs the whole of a match and its video."""
        check_not_in_play(folder := self.find(typed))
        return folder

    def history(self, folder: Path) -> History:
        """The match as it stands, even if it is being played. It is replayed only if it has changed."""
        with self._replaying:
            rows, kept = read_rows(folder / RECORD, self.warn), self._histories.pop(folder, None)
            if kept is None or kept[0] != rows:
                kept = rows, history_in(rows, folder / RECORD)
            self._histories = dict([*self._histories.items(), (folder, kept)][-HISTORIES_KEPT:])
            return kept[1]

    def summary(self, folder: Path) -> Summary:
        return summarise(folder, self.history)

    def summaries(self, progress: Progress = unwatched) -> list[Summary]:
        """Of every match, newest first."""
        names, summaries = self.names(), dict[str, Summary]()
        judgements = defaultdict[str, list[str]](list)
        for done, name in enumerate(reversed(names)):
            progress(done / len(names))
            summary = summaries[name] = self.summary(self.path / name)
            judgements[summary.result.fingerprint if summary.result else name].append(name)
        for first, *others in (each for each in judgements.values() if len(each) > 1):
            # Of equal claims, `max` takes the first, which is here the latest.
            counted = max([*others[::-1], first], key=lambda name: Filing.of(self.path / name).claim_s)
            for name in (first, *others):
                repeats = None if name == first else first
                summaries[name] = replace(summaries[name], repeats=repeats, counts=name == counted)
        return [summaries[name] for name in names]

    def begin(self, heading: Heading) -> Record:
        """A new match, to be played into its record. Even a full disk does not stop it."""
        free = (name for name in names_for_now() if not os.path.lexists(self.path / name))
        name, heading = next(name for name in free if name not in self._begun), self._filed(heading)
        filed_s = self._begun[name] = max([heading.filed_s or 0.0, *(s + 1 for s in self._begun.values())])
        return Record.create(self.path / name / RECORD, replace(heading, filed_s=filed_s), self.warn)

    def resume(self, folder: Path) -> Record:
        """A stored match, to be played on from where it was left."""
        return Record.reopen(folder / RECORD, self.warn)

    def correct(self, folder: Path, said: Input, revision: int | None = None) -> History:
        """Adds a correction to a match's record. `revision` is that of the history that it was made from."""
        with self._changing(folder) as record:
            history = record.found
            said = correction(history, said, revision)
            if history.differs_from and said.kind in OVERRULES:
                record.write(said, said.t, overrule_as_stored(history, said), history.scoresheet.is_over)
            else:
                record.umpire.take(said, said.t)
        return self.history(folder)

    def amend(self, folder: Path, heading: Heading) -> History:
        """Gives a match another heading, such as `renamed` or `chosen` makes."""
        with self._changing(folder) as record:
            record.amend(heading)
        return self.history(folder)

    def chosen(self, heading: Heading) -> Heading:
        """The heading with which a judgement is the one that counts, of those that there are of its match."""
        return replace(heading, chosen_s=Filing.next_s(self._folders()))

    def delete(self, name: str) -> None:
        """Moves a match to the bin. Any other match that uses its video is first given its own."""
        folder = self.folder(name)
        check_not_in_play(folder)
        with writing_to(self.path):
            for other in self._folders():
                if other != folder:
                    with suppress(NewerFormatError):  # Its list of recordings is not ours to change.
                        hand_over(folder, other)
        put_in_bin(folder)
        sweep(self.path)

    def discard(self, upload: Upload) -> None:
        """Moves an upload to the bin, unless nothing of it ever arrived."""
        discard_upload(upload)

    def bin(self) -> list[Binned]:
        """What is in the bin, from the last to be deleted to the first."""
        return [self._binned(binned_id, folder) for binned_id, folder in binned_folders(self.path).items()]

    def is_bin_empty(self) -> bool:
        return not binned_folders(self.path)

    def restore(self, binned_id: str) -> str:
        """Puts back what is in the bin. Gives an upload's id, or a match's name: a new one if it is taken."""
        if (folder := binned_folders(self.path).get(binned_id)) is None:
            raise InputError("That is no longer in the bin.")
        names = itertools.chain([folder.name], (f"{folder.name}-{n}" for n in itertools.count(2)))
        name = next(name for name in names if not os.path.lexists(self.path / name))
        take_from_bin(folder, self.path / name)
        return name.removeprefix(Scratch.UPLOAD)

    def empty_bin(self) -> None:
        """Destroys what is in the bin, for good."""
        destroy_bin(self.path)
        sweep(self.path)

    def is_short_of_room(self) -> bool:
        """Whether it is time to offer what could go. A match is still filmed if the whole of it will fit."""
        return free_bytes(self.path) < ROOM_BYTES

    def names_with_video(self) -> list[str]:
        """The matches whose own videos take room here, oldest first. One that is in play is left out."""
        folders = (self.path / name for name in reversed(self.names()))
        return [
            folder.name
            for folder in folders
            if videos_in(folder, sources_of(folder)) and not is_in_play(folder / RECORD)
        ]

    @contextmanager
    def reserving(self) -> Iterator[Path]:
        """A new match's folder, which is given up at the end if nothing has been put in it."""
        folder = self._new_folder()
        try:
            yield folder
            self._file(folder)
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
        self._file(draft)
        folder = self._new_folder()
        with writing_to(self.path):
            if os.name == "nt":  # Elsewhere a folder may take the place of an empty one.
                folder.rmdir()
            draft.rename(folder)
        return folder.name

    def copy(self, folder: Path, draft: Path) -> None:
        """Copies a match, but not the user's own files. Recordings outside its folder stay where they are."""
        home = folder.resolve()

        def copied(path: Path) -> Path:
            # A folder from somebody else could name, or link to, any file on this computer.
            if not (place := path.resolve()).is_relative_to(home) or not place.is_file():
                return path
            copy = draft / place.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(place, copy)
            return copy

        save_record(Transcript.of(self.history(folder)), draft / RECORD)
        try:
            written = (path for path in folder.iterdir() if is_replaced(path, folder) and path.name != RECORD)
            for path in (*written, *(folder / name for name in read_reel(folder).files)):
                copied(path)
            sources = [replace(each, paths=tuple(map(copied, each.paths))) for each in sources_of(folder)]
        except OSError as error:
            raise InputError(f"Cannot copy {folder} into the library: {error.strerror}.") from error
        save_sources(sources, draft, draft)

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

    @contextmanager
    def _changing(self, folder: Path) -> Iterator[Record]:
        """A match's record, for a change that is refused if it cannot be stored."""
        troubles: list[str] = []
        with Record.reopen(folder / RECORD, troubles.append) as record:
            yield record
        if not record.is_whole:
            raise InputError(f"Cannot write to {record.path}, so the change is not kept. Is the disk full?")
        for trouble in troubles:
            self.warn(trouble)

    def _folders(self) -> list[Path]:
        """Of every match, with those that may yet come back from the bin."""
        return [*(self.path / name for name in self.unordered_names()), *binned_folders(self.path).values()]

    def _binned(self, binned_id: str, folder: Path) -> Binned:
        if not folder.name.startswith(Scratch.UPLOAD):
            summary = self.summary(folder)
            return Binned(binned_id, folder.name, False, summary.size_bytes, summary.result)
        name = next(iter(Upload(folder).video_names), "Part of a video")
        return Binned(binned_id, name, True, sum(stat.st_size for _, stat in contents(folder)), None)

    def _filed(self, heading: Heading) -> Heading:
        """The heading of a match that comes into the library now."""
        filed_s = Filing.next_s(self._folders())
        return replace(heading, began=datetime.now().replace(microsecond=0), filed_s=filed_s, chosen_s=None)

    def _file(self, folder: Path) -> None:
        with self._changing(folder) as record:
            record.amend(self._filed(record.heading))

    def _new_folder(self) -> Path:
        """It is made, empty, so that nobody else takes its name. It is listed once it holds a record."""
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            names = names_for_now()
            while True:
                with suppress(FileExistsError):
                    (folder := self.path / next(names)).mkdir()
                    return folder


def renamed(history: History, team: Team, name: str) -> Heading:
    """A match's heading with one team's name changed. It is still the same match."""
    names = team_names({**history.names, team: name}, history.table)
    return replace(history.heading, names=names, identity=fingerprint(history))


def folder_at(path: Path) -> Path:
    """The match folder that `path` is, or whose record it is."""
    if not os.path.lexists(path):
        raise InputError(f"Cannot find {path}.")
    folder = path.parent if path.name == RECORD else path
    if not os.path.lexists(folder / RECORD):
        raise InputError(f"{path} is not a match. Give a folder that holds a {RECORD}.")
    return folder.resolve()


def check_not_in_play(folder: Path) -> None:
    """Refuses a match that a referee is still writing to, and perhaps filming."""
    if is_in_play(folder / RECORD):
        raise InPlayError(folder)


def is_spoken_for(path: Path, folder: Path) -> bool:
    """Whether writing `path` would spoil any match, or a recording of the one in `folder`."""
    place = Path(os.path.realpath(path))
    name = place.name.lower()  # Some disks take no notice of letter case.
    is_ours = is_replaced(place.parent / name, place.parent) or any(
        fnmatch(name, each) for each in _OTHER_FILES
    )
    if is_ours and os.path.lexists(place.parent / RECORD):
        return True
    if place.parent.name in (MEDIA, RECORDINGS) and os.path.lexists(place.parents[1] / RECORD):
        return True
    return os.path.lexists(place) and any(
        place.samefile(each) for source in sources_of(folder) for each in source.paths
    )


def _is_match(folder: Path) -> bool:
    """A link could lead anywhere. Unlike `Path.exists`, `lexists` raises for no name, however odd."""
    return os.path.lexists(folder / RECORD) and not folder.name.startswith(".") and not folder.is_symlink()

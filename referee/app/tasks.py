"""The slow work that `Jobs` is given. A match goes to the child as its rows: its record may be held."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.app.belongings import is_spoken_for
from referee.app.review import Listener, Request, review
from referee.app.stored import illustrate, lacks_film
from referee.errors import InputError
from referee.match.history import History
from referee.output.exports import EXPORTS, export
from referee.store.jobs import Task
from referee.store.layout import RECORD
from referee.store.repository import MatchRepository
from referee.store.scratch import Scratch, remove, writing_to
from referee.store.transcript import Rows
from referee.store.uploads import Upload

MAKING_THE_FILM = "Making the film"


def reviewing(library: MatchRepository, upload: Upload, request: Request) -> Task:
    """Unless it ends well, the upload stays, to be tried again with another request."""
    with writing_to(library.path):
        os.utime(upload.folder)  # It is not abandoned.
    work = partial(review, replace(request, videos=upload.videos, out=upload.folder))
    return Task("review", upload.id, work, lambda: (library.admit(upload.folder), None))


def filming(folder: Path, history: History) -> Task:
    return Task(
        "film", folder.name, partial(_film, folder, history.transcript.rows), lambda: (folder.name, None)
    )


def exporting(library: MatchRepository, folder: Path, history: History, kind: str) -> Task:
    """The file is kept for as long as the job is remembered. `kind` is one of `EXPORTS`."""
    out = Scratch.DRAFT.path_in(library.path) / EXPORTS[kind].file_name
    work = partial(_export, folder, history.transcript.rows, kind, out)
    return Task(kind, folder.name, work, lambda: (folder.name, out), partial(remove, out.parent))


def write_export(folder: Path, history: History, kind: str, out: Path, listener: Listener) -> None:
    """The slow exports are those with video in them, so a live match is given its film first."""
    if is_spoken_for(out, folder):
        raise InputError(f"{out} is one of a match's own files. Choose another name.")
    if EXPORTS[kind].is_slow and lacks_film(folder):
        with listener.stage(MAKING_THE_FILM) as progress:
            illustrate(folder, history, progress)
    with listener.stage("Exporting") as progress:
        export(kind, folder, history, out, progress)


def _film(folder: Path, rows: Rows, listener: Listener) -> None:
    with listener.stage(MAKING_THE_FILM) as progress:
        illustrate(folder, History.of(rows, folder / RECORD), progress)


def _export(folder: Path, rows: Rows, kind: str, out: Path, listener: Listener) -> None:
    with writing_to(out.parent.parent):
        out.parent.mkdir(parents=True)
    write_export(folder, History.of(rows, folder / RECORD), kind, out, listener)

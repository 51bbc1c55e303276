"""The slow work that `Jobs` is given. A match goes to the child as its rows: its record may be held."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.errors import InputError
from referee.library.belongings import is_spoken_for
from referee.library.jobs import Task
from referee.library.matches import Library
from referee.library.scratch import Scratch, remove, writing_to
from referee.library.uploads import Upload
from referee.match.account import Account
from referee.match.transcript import Rows
from referee.review.exports import EXPORTS, export
from referee.review.folder import RECORD
from referee.review.request import Listener, Request
from referee.review.run import review
from referee.review.stored import illustrate, lacks_film

MAKING_THE_FILM = "Making the film"


def reviewing(library: Library, upload: Upload, request: Request) -> Task:
    """Unless it ends well, the upload stays, to be tried again with another request."""
    with writing_to(library.path):
        os.utime(upload.folder)  # It is not abandoned.
    work = partial(review, replace(request, videos=upload.videos, out=upload.folder))
    return Task("review", upload.id, work, lambda: (library.admit(upload.folder), None))


def filming(folder: Path, account: Account) -> Task:
    return Task(
        "film", folder.name, partial(_film, folder, account.transcript.rows), lambda: (folder.name, None)
    )


def exporting(library: Library, folder: Path, account: Account, kind: str) -> Task:
    """The file is kept for as long as the job is remembered. `kind` is one of `EXPORTS`."""
    out = Scratch.DRAFT.path_in(library.path) / EXPORTS[kind].file_name
    work = partial(_export, folder, account.transcript.rows, kind, out)
    return Task(kind, folder.name, work, lambda: (folder.name, out), partial(remove, out.parent))


def write_export(folder: Path, account: Account, kind: str, out: Path, listener: Listener) -> None:
    """The slow exports are those with video in them, so a live match is given its film first."""
    if is_spoken_for(out, folder):
        raise InputError(f"{out} is one of a match's own files. Choose another name.")
    if EXPORTS[kind].is_slow and lacks_film(folder):
        with listener.stage(MAKING_THE_FILM) as progress:
            illustrate(folder, account, progress)
    with listener.stage("Exporting") as progress:
        export(kind, folder, account, out, progress)


def _film(folder: Path, rows: Rows, listener: Listener) -> None:
    with listener.stage(MAKING_THE_FILM) as progress:
        illustrate(folder, Account.of(rows, folder / RECORD), progress)


def _export(folder: Path, rows: Rows, kind: str, out: Path, listener: Listener) -> None:
    with writing_to(out.parent.parent):
        out.parent.mkdir(parents=True)
    write_export(folder, Account.of(rows, folder / RECORD), kind, out, listener)

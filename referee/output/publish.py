"""Writing a match folder's files: as a review unfolds, and from its history afterwards."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from referee.errors import InputError
from referee.files import write_whole
from referee.match.history import History
from referee.match.ports import Decision, Moment
from referee.match.scoresheet import Worded
from referee.output.logs import TrackLog, call_line, call_lines
from referee.output.media import ReelMaker, complete_reel, making_reel
from referee.output.pictures.call_picture import draw_call
from referee.output.pictures.canvas import legible_names, warn_of_missing_letters
from referee.output.pictures.exhibit import RecentMoments, shows_something
from referee.output.report import report_page
from referee.progress import Progress, Warn, unwatched
from referee.rules import CallKind, in_words
from referee.store.layout import CALLS, REPORT, TRACKS, is_report, picture_name
from referee.store.reel import MEDIA, check_room_for_reel, read_reel
from referee.table import Team
from referee.table.table import Table

PICTURE_QUALITY = 90
"""JPEG quality at which lettering stays clean, at about 100 kB a picture."""


class ReviewWriter:
    """The `Watcher` and `Announcer` that writes logs and pictures. Make one with `writing_review`."""

    def __init__(
        self,
        folder: Path,
        table: Table,
        names: Mapping[Team, str],
        terms: Mapping[CallKind, str],
        calls: TextIO,
        tracks: TextIO,
        reel: ReelMaker | None,
    ) -> None:
        self._folder, self._table, self._calls = folder, table, calls
        self._names, self._terms = names, terms
        self._tracks, self._reel, self._recent = TrackLog(tracks), reel, RecentMoments()

    def watch(self, moment: Moment) -> None:
        self._tracks.record(moment.sighting)
        if self._reel:
            self._recent.add(moment)
            self._reel.watch(moment)

    def announce(self, decision: Decision) -> None:
        call = decision.call
        self._calls.write(call_line(decision, in_words(call, self._names, self._terms)))
        if self._reel and shows_something(call):
            words = in_words(call, legible_names(self._names, self._table), self._terms)
            picture = draw_call(call, words, list(self._recent), self._table)
            path = self._folder / picture_name(decision.number, call.kind)
            picture.save(path, quality=PICTURE_QUALITY, subsampling="4:4:4")
            self._reel.show(call, list(self._recent))

    def recall(self, calls: Iterable[Worded], pictures_in: Path | None) -> None:
        """Write the calls from before this recording, and copy any pictures of them that are to be kept."""
        for decision, words in calls:
            self._calls.write(call_line(decision, words))
            name = picture_name(decision.number, decision.call.kind)
            if pictures_in and (pictures_in / name).is_file():
                shutil.copyfile(pictures_in / name, self._folder / name)


@contextmanager
def writing_review(
    folder: Path, table: Table, names: Mapping[Team, str], terms: Mapping[CallKind, str], pictures: bool
) -> Iterator[ReviewWriter]:
    with (
        (folder / CALLS).open("w", encoding="utf-8", newline="") as calls,
        (folder / TRACKS).open("w", encoding="utf-8", newline="") as tracks,
        making_reel(folder, table) if pictures else nullcontext() as reel,
    ):
        yield ReviewWriter(folder, table, names, terms, calls, tracks, reel)


def publish(folder: Path, history: History, progress: Progress = unwatched) -> None:
    """Bring the folder's calls, clips and report up to date with the match. No recording is read."""
    if _holds_another_page(folder):
        raise InputError(f"{folder / REPORT} is not a report. Move it, so that the report can be written.")
    write_whole(folder / CALLS, call_lines(history.stored))
    complete_reel(folder, history, progress)
    write_whole(folder / REPORT, report_page(history, read_reel(folder)).encode())


def publish_draft(
    draft: Path, folder: Path, history: History, warn: Warn, progress: Progress = unwatched
) -> None:
    """Publish a draft that will become `folder`, and warn of whatever its report will lack."""
    if _holds_another_page(folder):
        warn(f"No report was written, since {folder / REPORT} is some other page.")
    warn_of_missing_letters(history.names, history.table, warn)
    try:
        check_room_for_reel(folder)
    except InputError as error:
        warn(f"The report has no film. {error}")
        shutil.rmtree(draft / MEDIA, ignore_errors=True)
    publish(draft, history, progress)


def _holds_another_page(folder: Path) -> bool:
    return os.path.lexists(folder / REPORT) and not is_report(folder / REPORT)

"""Writes a review's files as the match unfolds."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from referee.match.history import Worded
from referee.match.ports import Decision, Moment
from referee.output.logs import TrackLog, call_line
from referee.output.media import ReelMaker, making_reel
from referee.output.pictures.call_picture import draw_call
from referee.output.pictures.canvas import legible_names
from referee.output.pictures.exhibit import RecentMoments, shows_something
from referee.rules import CallKind, in_words
from referee.store.layout import CALLS, TRACKS, picture_name
from referee.table.pieces import Team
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

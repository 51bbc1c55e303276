"""Writes a review's files as the match unfolds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from referee.match.ports import Decision, Moment
from referee.review.calls import call_line
from referee.review.folder import CALLS, TRACKS, drafting, picture_name
from referee.review.picture import draw_call
from referee.review.recent import RecentMoments
from referee.review.tracks import TrackLog
from referee.rules import in_words
from referee.table.table import Table

PICTURE_QUALITY = 90
"""JPEG quality at which lettering stays clean, at about 100 kB a picture."""


class ReviewWriter:
    """Both a `Watcher` and an `Announcer`. Make one with `writing_review`."""

    def __init__(self, folder: Path, table: Table, calls: TextIO, tracks: TextIO, pictures: bool) -> None:
        self.call_count = 0
        self._folder, self._table, self._calls = folder, table, calls
        self._names = {team: kit.colour_name for team, kit in table.kits.items()}
        self._tracks = TrackLog(tracks)
        self._recent = RecentMoments() if pictures else None

    def watch(self, moment: Moment) -> None:
        self._tracks.record(moment.sighting)
        if self._recent is not None:
            self._recent.add(moment)

    def announce(self, decision: Decision) -> None:
        call, words = decision.call, in_words(decision.call, self._names)
        self.call_count += 1
        self._calls.write(call_line(decision, words))
        if self._recent is not None:
            path = self._folder / picture_name(self.call_count, call.kind)
            picture = draw_call(call, words, list(self._recent), self._table)
            picture.save(path, quality=PICTURE_QUALITY, subsampling="4:4:4")


@contextmanager
def writing_review(folder: Path, table: Table, pictures: bool) -> Iterator[ReviewWriter]:
    """Nothing in `folder` changes unless the block ends well."""
    with (
        drafting(folder) as draft,
        (draft / CALLS).open("w", encoding="utf-8", newline="") as calls,
        (draft / TRACKS).open("w", encoding="utf-8", newline="") as tracks,
    ):
        yield ReviewWriter(draft, table, calls, tracks, pictures)

"""Writes a review's files as the match unfolds."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from referee.match.database import image
from referee.match.ports import Decision, Moment
from referee.match.transcript import Transcript, Worded
from referee.review.calls import call_line
from referee.review.folder import CALLS, RECORD, TRACKS, drafting, picture_name
from referee.review.pictures.picture import draw_call
from referee.review.pictures.recent import RecentMoments
from referee.review.tracks import TrackLog
from referee.rules import NOTICES, Call, CallKind, in_words
from referee.table.table import Table

PICTURE_QUALITY = 90
"""JPEG quality at which lettering stays clean, at about 100 kB a picture."""

_SEEN_IN_THE_WHOLE_TABLE = (CallKind.CANNOT_SEE, CallKind.CHANGE_OF_ENDS)


class ReviewWriter:
    """Both a `Watcher` and an `Announcer`. Make one with `writing_review`."""

    def __init__(
        self,
        folder: Path,
        table: Table,
        terms: Mapping[CallKind, str],
        calls: TextIO,
        tracks: TextIO,
        pictures: bool,
    ) -> None:
        self.call_count = self.picture_count = 0
        self._folder, self._table, self._terms, self._calls = folder, table, terms, calls
        self._names = {team: kit.colour_name for team, kit in table.kits.items()}
        self._tracks = TrackLog(tracks)
        self._recent = RecentMoments() if pictures else None

    def watch(self, moment: Moment) -> None:
        self._tracks.record(moment.sighting)
        if self._recent is not None:
            self._recent.add(moment)

    def announce(self, decision: Decision) -> None:
        call, words = decision.call, in_words(decision.call, self._names, self._terms)
        self.call_count += 1
        self._calls.write(call_line(decision, words))
        if self._recent is not None and _shows_something(call):
            self.picture_count += 1
            path = self._folder / picture_name(decision.number, call.kind)
            picture = draw_call(call, words, list(self._recent), self._table)
            picture.save(path, quality=PICTURE_QUALITY, subsampling="4:4:4")

    def recall(self, calls: Iterable[Worded], pictures_in: Path | None) -> None:
        """The calls from before this recording, and any pictures of them that are to be kept."""
        for decision, words in calls:
            self.call_count += 1
            self._calls.write(call_line(decision, words))
            name = picture_name(decision.number, decision.call.kind)
            if pictures_in and (pictures_in / name).is_file():
                self.picture_count += 1
                shutil.copyfile(pictures_in / name, self._folder / name)

    def keep_record(self, transcript: Transcript) -> None:
        """It may replace the only other copy, so it must be on the disk first."""
        with (self._folder / RECORD).open("wb") as file:
            file.write(image(transcript.rows))
            file.flush()
            os.fsync(file.fileno())


def _shows_something(call: Call) -> bool:
    """A whistle, or a word from the players, happens nowhere in particular."""
    placed = call.evidence.mark is not None or call.at is not None
    return placed or call.kind not in NOTICES or call.kind in _SEEN_IN_THE_WHOLE_TABLE


@contextmanager
def writing_review(
    folder: Path, table: Table, terms: Mapping[CallKind, str], pictures: bool
) -> Iterator[ReviewWriter]:
    """Nothing in `folder` changes unless the block ends well."""
    with (
        drafting(folder) as draft,
        (draft / CALLS).open("w", encoding="utf-8", newline="") as calls,
        (draft / TRACKS).open("w", encoding="utf-8", newline="") as tracks,
    ):
        yield ReviewWriter(draft, table, terms, calls, tracks, pictures)

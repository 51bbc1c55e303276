"""The picture of the latest call. It is drawn only if a page asks, and never on the refereeing thread."""

import io
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from referee.match.ports import Moment
from referee.match.scoresheet import Worded
from referee.output.pictures.call_picture import draw_close_up
from referee.table.table import Table

QUALITY = 80
"""JPEG quality. About 50 kB a picture, which a phone has before the call has been spoken."""


@dataclass(slots=True)
class _KeptCall:
    match: str
    worded: Worded
    moments: list[Moment]
    table: Table
    jpeg: bytes | None = None


class CallPictures:
    """Keeps the frames of the latest call, and draws its picture on demand."""

    def __init__(self) -> None:
        self._latest: _KeptCall | None = None
        self._drawing = threading.Lock()

    def keep(self, match: str, worded: Worded, moments: Iterable[Moment], table: Table) -> None:
        if worded.decision.call.evidence.mark is not None and not worded.decision.silent:
            self._latest = _KeptCall(match, worded, list(moments), table)

    def has(self, match: str, number: int) -> bool:
        return self._find(match, number) is not None

    def jpeg(self, match: str, number: int) -> bytes | None:
        if (kept := self._find(match, number)) is None:
            return None
        with self._drawing:
            if kept.jpeg is None:
                file = io.BytesIO()
                draw_close_up(kept.worded.decision.call, kept.moments, kept.table).save(
                    file, "JPEG", quality=QUALITY
                )
                kept.jpeg, kept.moments = file.getvalue(), []
        return kept.jpeg

    def _find(self, match: str, number: int) -> _KeptCall | None:
        latest = self._latest
        return latest if latest and (latest.match, latest.worded.decision.number) == (match, number) else None

"""The picture of the latest call. It is drawn only if a page asks, and never on the refereeing thread."""

import io
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from referee.match.history import Worded
from referee.match.ports import Moment
from referee.output.pictures.call_picture import draw_close_up
from referee.table.table import Table

QUALITY = 80
"""JPEG quality. About 50 kB a picture, which a phone has before the call has been spoken."""


@dataclass(slots=True)
class _Sitter:
    match: str
    worded: Worded
    moments: list[Moment]
    table: Table
    jpeg: bytes | None = None


class CallPictures:
    def __init__(self) -> None:
        self._latest: _Sitter | None = None
        self._drawing = threading.Lock()

    def keep(self, match: str, worded: Worded, moments: Iterable[Moment], table: Table) -> None:
        if worded.decision.call.evidence.mark is not None and not worded.decision.silent:
            self._latest = _Sitter(match, worded, list(moments), table)

    def has(self, match: str, number: int) -> bool:
        return self._find(match, number) is not None

    def jpeg(self, match: str, number: int) -> bytes | None:
        if (sitter := self._find(match, number)) is None:
            return None
        with self._drawing:
            if sitter.jpeg is None:
                file = io.BytesIO()
                draw_close_up(sitter.worded.decision.call, sitter.moments, sitter.table).save(
                    file, "JPEG", quality=QUALITY
                )
                sitter.jpeg, sitter.moments = file.getvalue(), []
        return sitter.jpeg

    def _find(self, match: str, number: int) -> _Sitter | None:
        latest = self._latest
        return latest if latest and (latest.match, latest.worded.decision.number) == (match, number) else None

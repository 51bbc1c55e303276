"""Close-ups that travel inside the page."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from referee.review.report.entries import Entry, Kind

PICTURES_BYTES = 8 << 20
"""With the rest of the page, and encoded again for e-mail, this stays under the usual limit of 20 MB."""


def with_pictures_inside(entries: Sequence[Entry], folder: Path) -> list[Entry]:
    """Those that find no room, or whose picture has gone, keep their diagrams."""
    inside: dict[int, str] = {}
    room = PICTURES_BYTES
    for entry in sorted(entries, key=_most_argued_first):
        if room > 0 and entry.close_up:
            with suppress(OSError):
                jpeg = b64encode((folder / entry.close_up).read_bytes()).decode()
                inside[entry.listed.number] = f"data:image/jpeg;base64,{jpeg}"
                room -= len(jpeg)
    return [replace(entry, close_up=inside.get(entry.listed.number), clip=None) for entry in entries]


def _most_argued_first(entry: Entry) -> tuple[bool, ...]:
    return entry.kind is not Kind.SCORE, not entry.is_close, entry.is_routine

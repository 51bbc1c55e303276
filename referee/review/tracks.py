"""`tracks.csv`: where every piece was, written only when that changes."""

import math
from collections.abc import Mapping
from typing import TextIO

from referee.table.pieces import Piece, Position
from referee.table.sighting import Seen, Sighting

HEADER = "t,piece,team,x,y,sigma_mm,heading_deg\n"


class TrackLog:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._last: Mapping[Piece, Seen] = {}
        file.write(HEADER)

    def record(self, sighting: Sighting) -> None:
        # Most frames bring no news, and comparing dictionaries of identical objects costs next to nothing.
        if sighting.pieces == self._last:
            return
        for piece, seen in sighting.pieces.items():
            before = self._last.get(piece)
            if before is not seen and (before is None or _moved(before.position, seen.position)):
                self._write(sighting.t, piece, _place(seen.position))
        for piece in self._last:
            if piece not in sighting.pieces:
                self._write(sighting.t, piece, ",,,")
        self._last = dict(sighting.pieces)

    def _write(self, t: float, piece: Piece, place: str) -> None:
        self._file.write(f"{t:.3f},{piece.name},{piece.team or 'ball'},{place}\n")


def _moved(before: Position, now: Position) -> bool:
    return before.at != now.at or before.heading_rad != now.heading_rad


def _place(position: Position) -> str:
    heading = f"{math.degrees(position.heading_rad) % 180:.0f}" if position.outline.oval else ""
    return f"{position.at.x:.2f},{position.at.y:.2f},{position.sigma_mm:.2f},{heading}"

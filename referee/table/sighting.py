"""What vision reports of each frame."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from referee.table.blindness import Blindness
from referee.table.occlusion import CLEAR, Occlusion
from referee.table.pieces import Piece, Position


class Motion(StrEnum):
    STILL = "still"
    MOVING = "moving"
    FALLEN = "fallen"
    """A figure that lies on its side. Its place is rough, and only a hand will move it."""
    HIDDEN = "hidden"
    """Not seen just now. It keeps the place where it was last seen."""


@dataclass(frozen=True, slots=True)
class Seen:
    position: Position
    motion: Motion
    since_t: float
    """Moving: when it was measured. Still: when it stopped. Hidden: when it was last seen."""
    touched: bool = False
    """Something other than cloth or a piece lay against it: a finger, most likely."""
    glimpses: tuple[Seen, ...] = ()
    """Earlier sightings on the way here, which were too faint to report until this one bore them out."""
    vacated: bool = False
    """It is hidden, and the place where it was last seen has since shown bare."""


@dataclass(frozen=True, slots=True)
class Sighting:
    t: float
    pieces: Mapping[Piece, Seen]
    """Every piece on the table. A `Seen` is the same object from frame to frame until there is news."""
    blind: Blindness | None = None
    occlusion: Occlusion = CLEAR

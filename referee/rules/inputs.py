"""What the players tell the referee."""

from dataclasses import dataclass
from enum import StrEnum

from referee.table.pieces import Team


class InputKind(StrEnum):
    PASSING = "passing"
    """R9: the side's next flick is a pass."""


@dataclass(frozen=True, slots=True)
class Input:
    t: float
    kind: InputKind
    team: Team

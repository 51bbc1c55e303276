"""What the players have chosen to play by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Level(StrEnum):
    FRIENDLY = "friendly"
    """Scores, balls out, possession and plain fouls."""
    STANDARD = "standard"
    """Also the finer offences in play, such as offside."""
    STRICT = "strict"
    """Also how restarts are set up, and pieces moved by hand."""


@dataclass(frozen=True, slots=True)
class Choices:
    rules: str = ""
    options: tuple[str, ...] = ()
    level: Level = Level.STANDARD
    settings: Mapping[str, float] = field(default_factory=dict)

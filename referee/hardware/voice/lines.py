"""What the voice is given to say, before it has become samples."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from referee.hardware.voice.sounds import Sound


class Talk(StrEnum):
    QUIET = "quiet"
    """Whistle and tones, and words only for scores and questions."""
    NORMAL = "normal"
    CHATTY = "chatty"
    """Also margins, and what happens next."""


@dataclass(frozen=True)
class TeamName:
    colour: str
    """As calibration names it."""
    name: str
    """What the players typed, or the colour."""


Words = str | TeamName | float
"""A phrase, a team, or a pause in seconds."""


class Urgency(Enum):
    ASIDE = auto()
    """It waits its turn, and is dropped if that is long in coming or the referee rules again."""
    RULING = auto()
    """It interrupts."""
    NEWS = auto()
    """It is about the referee and not the play, so it keeps."""


@dataclass(frozen=True)
class Line:
    sound: Sound | None
    words: tuple[Words, ...] = ()
    urgency: Urgency = Urgency.ASIDE
    topic: str | None = None
    """A line takes the place of any other on its topic."""

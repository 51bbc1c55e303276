"""What the voice is to sound and say, before it has become samples."""

from dataclasses import dataclass
from enum import Enum, auto


class Sound(Enum):
    """The whistles and tones. `HOME` and `AWAY` say which side has the ball."""

    STOPPAGE = auto()
    SCORE = auto()
    HALF_TIME = auto()
    FULL_TIME = auto()
    QUESTION = auto()
    HOME = auto()
    AWAY = auto()
    NOTED = auto()
    TROUBLE = auto()
    ALL_WELL = auto()


@dataclass(frozen=True)
class TeamName:
    """A team as it can be spoken."""

    colour: str
    """As calibration names it."""
    name: str
    """What the players typed, or the colour."""
    leads: bool = False
    """Its score follows, so the sentence goes on."""


Words = str | TeamName | float
"""A phrase, a team, or a pause in seconds."""


class Urgency(Enum):
    """How an utterance takes its turn."""

    ASIDE = auto()
    """It waits its turn, and is dropped if that is long in coming or the referee rules again."""
    RULING = auto()
    """It interrupts."""
    NEWS = auto()
    """It is about the referee and not the play, so it keeps."""


@dataclass(frozen=True)
class Utterance:
    """A sound, and the words that follow it."""

    sound: Sound | None
    words: tuple[Words, ...] = ()
    urgency: Urgency = Urgency.ASIDE
    topic: str | None = None
    """An utterance takes the place of any other on its topic."""

"""The words that the referee listens for."""

from enum import StrEnum
from typing import NamedTuple


class Word(StrEnum):
    """What a player may say, on its own."""

    PASSING = "passing"
    KICKING = "kicking"
    DROP_KICK = "drop kick"
    HANDING_OFF = "handing off"
    TICK = "tick"
    ONSIDE = "onside"
    PLAY_ON = "play on"
    REF = "ref"
    REPLAY = "replay"


class Spoken(NamedTuple):
    """A word, and when the player began to say it, in seconds."""

    t: float
    word: Word

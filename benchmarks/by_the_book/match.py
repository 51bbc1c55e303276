"""A match as it truly was: what the players did, what a perfect camera saw, and what the book calls."""

import math
from dataclasses import dataclass, field

from referee.events import Event, Play, Tick
from referee.rules import CallKind, Score
from referee.table import Pitch, Team

HALF_MINUTES = 2.0


@dataclass(frozen=True, slots=True)
class TrueCall:
    """A call that the book gives."""

    kind: CallKind
    team: Team | None
    """None if the book names no side."""
    points: int = 0
    optional: bool = False
    """It is right to make it, and right to keep quiet."""


@dataclass(slots=True)
class Doing:
    """One flick, one piece moved by hand, or the end of a half."""

    incident: str
    start_t: float
    end_t: float
    events: tuple[Play, ...]
    to_play: Team | None
    """Whose turn it is afterwards. None while it is nobody's, as in the interval."""
    is_play: bool = False
    """It is an attempt on the live ball, or the taking of a restart."""
    calls: list[TrueCall] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Match:
    """One whole match, from the warm-up to the packing up."""

    rules: str
    seed: int
    pitch: Pitch
    doings: tuple[Doing, ...]
    halves: tuple[tuple[float, float], ...]
    """When each was kicked off, and when its time was up."""

    @property
    def score(self) -> Score:
        calls = [call for doing in self.doings for call in doing.calls]
        return Score(*(sum(call.points for call in calls if call.team is team) for team in Team))

    def events(self) -> list[Event]:
        """What the camera reports, with a tick every second."""
        ticks = [Tick(float(t)) for t in range(1, math.ceil(self.doings[-1].end_t) + 10)]
        events: list[Event] = [event for doing in self.doings for event in doing.events]
        return sorted(events + ticks, key=lambda event: event.t)

"""Where frames come from, and where calls go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from referee.rules import Call, Happening, Score, Trait
from referee.table.camera import Camera
from referee.table.sighting import Sighting
from referee.video.frame import Frame


@dataclass(frozen=True, slots=True)
class Moment:
    """A frame, what was seen in it, and where the camera was."""

    frame: Frame
    sighting: Sighting
    camera: Camera


@dataclass(frozen=True, slots=True)
class Decision:
    """A call as it was made: numbered, timed, and with what it withdraws."""

    call: Call
    decided_t: float
    """The time of the last frame read before the call was made."""
    number: int
    """Counted from 1, in the order that calls are made."""
    withdraws: tuple[int, ...] = ()
    """The earlier calls that no longer stand, after what the players have said or played."""
    silent: bool = False
    """It comes of judging the past again, and play has moved on. It counts, but is not to be said."""
    swing: Score = field(default_factory=Score)
    """What it changes the score by, besides its call's points: a score that is set, annulled or forfeited."""

    @property
    def worth(self) -> Score:
        """All that it adds to the score, which is always the sum over the decisions that stand."""
        return self.swing + points_of(self.call)


def points_of(call: Call) -> Score:
    return Score().plus(call.team, call.points or 0) if call.team and call.kind.has(Trait.SCORE) else Score()


class FrameSource(Protocol):
    """Where frames come from."""

    def __iter__(self) -> Iterator[Frame]:
        """Frames in order of time."""


class Watcher(Protocol):
    """Is shown every frame."""

    def watch(self, moment: Moment) -> None:
        """Called for every frame, before any call that the frame decides. Must be quick."""


class Announcer(Protocol):
    """Is told every call."""

    def announce(self, decision: Decision) -> None:
        """Called once for each call, in order, as soon as it is made."""


class RecordWriter(Protocol):
    """Keeps the match record."""

    def write(
        self, happening: Happening, heard_t: float, decisions: Sequence[Decision], is_over: bool
    ) -> None:
        """Keep what the umpire heard and decided. Nothing is announced until this returns."""

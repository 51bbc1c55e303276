"""Event detection: sightings in, and out come the events defined here, which are all that the rules see.

Start with `event_detector`. `trajectories` cuts sightings into moves, `causes` and `explanations` say what
may have made each, `weighing` chooses, and `flicks` reports as soon as that is firm or no more will be
learnt.

A flick gives one `Struck`, then its touches and crossings, then one `Settled`; all carry its number. Flicks
overlap, so the events of two may interleave. Events come in order of `t` unless a hand hid the evidence for a
while, so an order that matters is judged by `t`.
"""

from dataclasses import dataclass

from referee.table import Axis, Blindness, Layout, Measured, Piece, Point, Position, Side

ON_THE_CLOTH = Measured(0.0)


@dataclass(frozen=True, slots=True)
class Struck:
    """A flick begins."""

    t: float
    flick: int
    piece: Piece
    """The figure flicked; a keeper that pushed the ball; or the ball, sent off by nothing that was seen
    to move, as by a rugby kicker, out of the scrummer or from a hand. A ball that was let go unseen is
    in `before` where it came into view."""
    before: Layout


@dataclass(frozen=True, slots=True)
class Touch:
    """A moving piece meets another. Figures knocked on by a flick belong to that flick."""

    t: float
    flick: int
    mover: Piece
    other: Piece
    """When a figure runs into the ball, rolling or not, the ball is `other`."""
    at: Point
    """The point of contact."""
    layout: Layout
    """Everything at the moment of contact."""
    sent_rad: Measured
    """The bearing on which the ball left, or `other` if neither is the ball."""
    sigma_s: float = 0.0
    """The uncertainty of `t` against the flick's other touches."""
    other_was_moving: bool = False
    sure: bool = True
    """False when the evidence for it is thin. The event stage says that with a `Doubt`; the rules and stored
    matches say it here."""


@dataclass(frozen=True, slots=True)
class Crossing:
    """The ball goes wholly over a touchline (`axis` Y) or an end line (X), or too near that to tell."""

    t: float
    flick: int
    axis: Axis
    side: Side
    ball: Position
    """The ball as the last of it left the paint; its sigma is the uncertainty along the line."""
    margin_mm: Measured
    """How far over it had gone when reported. Negative, and unsure, if it more likely stayed in."""
    height_mm: Measured = ON_THE_CLOTH
    """The ball's underside above the cloth."""


@dataclass(frozen=True, slots=True)
class AtPosts:
    """A rugby ball that was kicked, or seen to fly, reaches a goal line, where the posts stand (R3)."""

    t: float
    flick: int
    end: Side
    at: Point
    inside_mm: Measured
    """How far the ball's centre is inside the nearer upright."""
    above_mm: Measured
    """How far the ball's centre is above the bar."""


@dataclass(frozen=True, slots=True)
class Settled:
    """All that a flick moved has stopped, or has been struck again by a later flick."""

    t: float
    flick: int
    after: Layout
    nearest_mm: Measured | None = None
    """How near the flicked figure came to the ball, if it did not touch it."""
    seen: bool = True
    """False when something that may have been touched stayed hidden, so the touches may be incomplete,
    or when a hidden ball may have set the figure going, or been played just before."""
    flew: bool = False
    """True only when a rugby ball surely left the cloth, as from the wedge or the kicker."""


@dataclass(frozen=True, slots=True)
class Placed:
    """A hand has set a piece down somewhere new. If that was out of sight, it is told once the piece is
    seen at rest, or just before its flick."""

    t: float
    piece: Piece
    after: Layout


Play = Struck | Touch | Crossing | AtPosts | Settled | Placed


@dataclass(frozen=True, slots=True)
class Doubt:
    """The events that come next are the best explanation of a flick, but another fits too.

    They follow at once, with nothing between: the rest of that flick as far as its `Settled`, or else one
    `Placed`, or nothing at all. Any `Placed` that the runner-up takes for part of its flick comes with them.
    """

    t: float
    flick: int
    probability: float
    """Of the best explanation against all others, or a half if it is less."""
    best: int
    """How many events the best explanation is."""
    runner_up: tuple[Play, ...]
    """What would stand in their place. It is empty if perhaps nothing happened."""


@dataclass(frozen=True, slots=True)
class ViewLost:
    """The table can no longer be followed."""

    t: float
    cause: Blindness


@dataclass(frozen=True, slots=True)
class ViewBack:
    """The table can be followed again."""

    t: float
    layout: Layout
    ball_moved: bool
    """Play went on unseen."""


@dataclass(frozen=True, slots=True)
class Tick:
    """Time passes. Sent a few times a second, view or no view. It waits a few seconds for a flick that is
    being worked out, but cannot wait for one that is still hidden."""

    t: float


Event = Play | Doubt | ViewLost | ViewBack | Tick

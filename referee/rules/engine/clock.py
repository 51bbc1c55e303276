"""The periods of a match, and the clock that times them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from referee.rules.engine.shoot_out import evenly_across
from referee.table import FootballPitch, Team


@dataclass(frozen=True, slots=True)
class Period:
    """A half, or a period of extra time."""

    name: str
    length_s: float
    rule: str
    changes_ends: bool = False
    """The sides change ends before it."""
    break_s: float | None = None
    """The interval before it, where the rules give one."""


class TieBreak(StrEnum):
    """F3, F4: what follows a draw. A shoot-out follows either kind of extra time."""

    NONE = "none"
    EXTRA_TIME = "extra_time"
    GOLDEN_GOAL = "golden_goal"


@dataclass(frozen=True, slots=True, kw_only=True)
class Timing:
    """A rule set's periods, and what follows a draw."""

    halves: tuple[Period, ...]
    extra_time: tuple[Period, ...] = ()
    tie_break: TieBreak = TieBreak.NONE
    is_sudden_death: bool = False
    """The first goal ends extra time, however that was asked for."""
    shots_alternate: bool = False
    shots_across: Callable[[FootballPitch], Sequence[float]] = evenly_across
    """How far across the pitch each of a shoot-out's spots is."""
    plays_to_stoppage: bool = False
    """When time is up, play goes on until the ball is next dead."""

    @property
    def periods(self) -> tuple[Period, ...]:
        return self.halves + self.extra_time


def halves(minutes: float, rule: str, break_minutes: float | None = None) -> tuple[Period, ...]:
    break_s = None if break_minutes is None else 60 * break_minutes
    return Period("first half", 60 * minutes, rule), Period("second half", 60 * minutes, rule, True, break_s)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clock:
    """The match clock: which period it is, and how much of it has been played."""

    period: int = 0
    """An index into `Timing.periods`. It moves on at the next kick-off, not at the whistle."""
    banked_s: float = 0.0
    """The time played before the clock was last started."""
    running_since_t: float | None = None
    added_s: float = 0.0
    opened_by: Team | None = None
    """The side that kicked the period off."""
    timed: bool = True
    """False when the players are keeping their own time, so that the referee does not end the period."""

    @property
    def running(self) -> bool:
        return self.running_since_t is not None

    def played_s(self, t: float) -> float:
        since_t = self.running_since_t
        return self.banked_s + (0.0 if since_t is None else max(t - since_t, 0.0))

    def stopped(self, t: float) -> Clock:
        return replace(self, banked_s=self.played_s(t), running_since_t=None)

"""Hold events briefly, and tell them in the order that they happened.

An event is written out only when it is told, by when more is known of where everything was.
"""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from referee.events import Event, Placed, Settled, Struck, Touch
from referee.events.contact import Contact
from referee.events.motion import History
from referee.events.path import as_complex, as_point, unit
from referee.events.run import Flick
from referee.events.settling import nearest_to_ball
from referee.table.geometry import Measured
from referee.table.pieces import BALL, Piece

_HOLD_S = 0.12
"""Long enough for a nudge or a deflection to show, and take its place in the order."""
_LONGEST_HOLD_S = 0.3
_BEARING_OVER_MM = 20.0


@dataclass(frozen=True, slots=True)
class _Draft:
    t: float
    write: Callable[[], Event]
    hold_s: float = _HOLD_S


class Teller:
    def __init__(self, history: History) -> None:
        self._history = history
        self._drafts: list[_Draft] = []

    @property
    def earliest_untold_t(self) -> float:
        return min([self._history.t - _LONGEST_HOLD_S, *(draft.t for draft in self._drafts)])

    def tell(self, *, everything: bool = False) -> list[Event]:
        if not self._drafts:
            return []
        now = math.inf if everything else self._history.t
        # A run that is not yet explained may prove to be an earlier touch.
        waiting = [run.path.steps[1].t - _HOLD_S / 2 for run in self._history.unexplained()]
        clear_t = max(min([now, *waiting]), now - _LONGEST_HOLD_S)
        self._drafts.sort(key=lambda draft: draft.t)
        told = list(
            itertools.takewhile(lambda draft: draft.t <= min(clear_t, now - draft.hold_s), self._drafts)
        )
        del self._drafts[: len(told)]
        return [draft.write() for draft in told]

    def add(self, event: Event) -> None:
        self._drafts.append(_Draft(event.t, lambda: event))

    def struck(self, t: float, flick: Flick, piece: Piece) -> None:
        self._drafts.append(_Draft(t, lambda: Struck(t, flick.number, piece, self._history.layout(t))))

    def placed(self, t: float, piece: Piece) -> None:
        self._drafts.append(_Draft(t, lambda: Placed(t, piece, self._history.layout(t)), hold_s=0))

    def settled(self, t: float, flick: Flick, *, seen: bool, flew: bool) -> None:
        def write() -> Settled:
            nearest = nearest_to_ball(flick, self._history)
            return Settled(t, flick.number, self._history.layout(t), nearest, seen, flew)

        self._drafts.append(_Draft(t, write, hold_s=0))

    def touch(self, flick: Flick, mover: Piece, other: Piece, contact: Contact, *, moving: bool) -> None:
        t = contact.step.t

        def write() -> Touch:
            layout = self._history.layout(t)
            a, b = (layout.get(piece, contact.step.position) for piece in (mover, other))
            at = as_complex(b.at) + unit(as_complex(a.at) - as_complex(b.at)) * b.outline.mean_radius_mm
            sent = self._bearing(BALL if BALL in (mover, other) else other, t)
            return Touch(
                t,
                flick.number,
                mover,
                other,
                as_point(at),
                layout,
                sent,
                contact.sigma_s,
                moving,
                contact.sure,
            )

        self._drafts.append(_Draft(t, write))

    def _bearing(self, piece: Piece, t: float) -> Measured:
        run = next((run for run in self._history.runs_of(piece) if run.path.last.t > t), None)
        if run is None:
            return Measured(0.0, math.pi)
        place = max(sum(step.t <= t for step in run.path.steps) - 1, 0)
        way = run.path.leaving(place, _BEARING_OVER_MM)
        sigma = max(step.position.sigma_mm for step in run.path.steps[place : place + 3])
        return Measured(cmath.phase(way), math.atan2(sigma, abs(way)))

"""Explain every run, and tell what happened in the order that it happened."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from referee.play import causes
from referee.play.contact import Contact, closest_pass
from referee.play.events import Event, Placed, Settled, Struck, Touch
from referee.play.motion import History
from referee.play.path import as_complex, as_point, unit
from referee.play.run import Cause, Flick, Run
from referee.play.umpire import Umpire
from referee.table.camera import Camera
from referee.table.geometry import Measured
from referee.table.markings import Pitch
from referee.table.pieces import BALL, Piece

_HOLD_S = 0.12
"""Events wait this long, so that one noticed late still takes its place in the order."""
_LONGEST_HOLD_S = 0.3
_SAME_TOUCH_S = 0.1
_LEAST_PLACING_MM = 4.0
_BRUSH_MM = 2.0
_AWAIT_HIDDEN_S = 1.0


@dataclass(frozen=True, slots=True)
class _Draft:
    """An event is written only when it is told, by when more is known of where everything was."""

    t: float
    write: Callable[[], Event]
    held: bool = True


class Story:
    def __init__(self, history: History, pitch: Pitch, camera: Camera) -> None:
        self._history, self._pitch, self._camera = history, pitch, camera
        self._numbers = itertools.count(1)
        self._flicks: list[Flick] = []
        self._carried: list[Run] = []
        self._umpires: list[Umpire] = []
        self._drafts: list[_Draft] = []

    @property
    def told_until_t(self) -> float:
        """No event from before this is still being worked out."""
        pending = [run.path.start_t for run in self._unexplained()] + [draft.t for draft in self._drafts]
        pending += [max(run.path.last.t for run in flick.runs) for flick in self._flicks]
        return max(min([self._history.t - _LONGEST_HOLD_S, *pending]), 0.0)

    def advance(self) -> list[Event]:
        self._work(final=False)
        now = self._history.t
        # A run that is not yet explained may prove to be an earlier touch.
        waiting = [run.path.steps[1].t for run in self._unexplained()]
        clear_t = max(min([now, *(t - _HOLD_S / 2 for t in waiting)]), now - _LONGEST_HOLD_S)
        return self._tell(lambda draft: draft.t <= min(clear_t, now - _HOLD_S * draft.held))

    def conclude(self) -> list[Event]:
        for run in self._history.runs:
            self._history.end(run, lost=True)
        self._work(final=True)
        return self._tell(lambda draft: True)

    def _work(self, *, final: bool) -> None:
        for run in self._unexplained():
            self._explain(run, final=final)
        for run in [run for flick in self._flicks for run in flick.own_runs]:
            for other, contact in causes.deflections(self._history, run, self._camera):
                self._deflected(run, other, contact)
        for umpire in list(self._umpires):
            if flick := umpire.run.flick:
                self._drafts += [_told(event) for event in umpire.watch(self._history.t, flick.number)]
            if umpire.run.ended:
                self._umpires.remove(umpire)
        for flick in list(self._flicks):
            if final or self._is_over(flick):
                self._settle(flick)
        for run in [run for run in self._carried if run.ended]:
            self._carried.remove(run)
            if (
                run.cause is Cause.HAND
                and run.path.displacement_mm > _LEAST_PLACING_MM
                and not run.piece.keeper
            ):
                self._placed(run.piece, run.path.last.t)

    def _tell(self, ready: Callable[[_Draft], bool]) -> list[Event]:
        self._drafts.sort(key=lambda draft: draft.t)
        told = list(itertools.takewhile(ready, self._drafts))
        del self._drafts[: len(told)]
        return [draft.write() for draft in told]

    def _unexplained(self) -> list[Run]:
        return [run for run in self._history.runs if run.cause is Cause.UNKNOWN]

    def _explain(self, run: Run, *, final: bool) -> None:
        if run.cause is not Cause.UNKNOWN:
            return
        match causes.explain(self._history, run, final=final):
            case causes.Knocked(by, contact, sure):
                self._knocked(run, by, contact, sure=sure)
            case Cause.FLICK:
                self._struck(run)
            case Cause.HAND:
                run.cause = Cause.HAND
                self._carried.append(run)

    def _knocked(self, run: Run, by: Run, contact: Contact, *, sure: bool) -> None:
        run.cause = Cause.FLICK  # so that it is no suspect for having knocked what knocked it
        if by.flick is None:
            earlier = causes.knocker(self._history, by, never=run)
            if earlier and earlier.contact.step.t < contact.step.t + contact.sigma_s:
                self._knocked(by, earlier.by, earlier.contact, sure=earlier.sure)
            else:
                self._struck(by, before_t=contact.step.t)
        flick = by.flick
        assert flick is not None
        t = max(contact.step.t, by.path.start_t + 1e-3)
        by.path.bend(contact.step)
        run.path.begin_at(t)
        if flick.settled:
            run.cause = Cause.HAND  # too late to be told as a touch
            return
        self._join(flick, run, t)
        self._touch(flick, by.piece, run.piece, t, contact, sure=sure, moving=False)

    def _deflected(self, run: Run, other: Piece, contact: Contact) -> None:
        t, flick = contact.step.t, run.flick
        other_run = self._history.running(other, t)
        if flick is None or self._already_told(run.piece, other, t):
            return
        run.path.bend(contact.step)
        if other_run is None or other_run.flick is None or other_run.flick.settled:
            self._touch(flick, run.piece, other, t, contact, sure=True, moving=False)
            return
        # The ball is played by the figure; of two figures, the one flicked later ran into the other.
        mover, hit = sorted((run, other_run), key=lambda r: (r.piece == BALL, -r.path.start_t))
        assert mover.flick is not None
        if hit.piece == BALL and hit.flick is not mover.flick:
            self._join(mover.flick, hit, t)
        self._touch(mover.flick, mover.piece, hit.piece, t, contact, sure=True, moving=True)

    def _struck(self, run: Run, before_t: float = math.inf) -> None:
        run.path.guess_start()
        t = min(run.path.start_t, before_t - 1e-3)
        run.path.begin_at(t)
        flick = Flick(next(self._numbers))
        self._flicks.append(flick)
        self._drafts.append(_Draft(t, lambda: Struck(t, flick.number, run.piece, self._history.layout(t))))
        self._join(flick, run, t)

    def _join(self, flick: Flick, run: Run, t: float) -> None:
        flick.take(run)
        if run.piece != BALL:
            return
        if not any(umpire.run is run for umpire in self._umpires):
            self._umpires.append(Umpire(run, self._pitch, self._camera))
        # Play has gone on, so there is no more waiting for what came before.
        for earlier in self._flicks[: self._flicks.index(flick)]:
            played_ball = any(other.piece == BALL for other in earlier.runs)
            if played_ball or all(
                other.ended or self._history.hidden(other.piece) for other in earlier.own_runs
            ):
                self._settle(earlier, by_t=t - 1e-4)

    def _already_told(self, one: Piece, other: Piece, t: float) -> bool:
        flicks = {run.flick for run in self._history.runs if run.flick}
        touches = (touch for flick in flicks for touch in flick.touches)
        return any(pair == {one, other} and abs(t - when) < _SAME_TOUCH_S for when, pair in touches)

    def _touch(
        self,
        flick: Flick,
        mover: Piece,
        other: Piece,
        t: float,
        contact: Contact,
        *,
        sure: bool,
        moving: bool,
    ) -> None:
        if self._already_told(mover, other, t):
            return
        flick.touches.append((t, frozenset((mover, other))))

        def write() -> Touch:
            layout = self._history.layout(t)
            a, b = (layout.get(piece, contact.step.position) for piece in (mover, other))
            at = as_complex(b.at) + unit(as_complex(a.at) - as_complex(b.at)) * b.outline.mean_radius_mm
            sent = self._bearing(BALL if BALL in (mover, other) else other, t)
            return Touch(
                t, flick.number, mover, other, as_point(at), layout, sent, contact.sigma_s, moving, sure
            )

        self._drafts.append(_Draft(t, write))

    def _bearing(self, piece: Piece, t: float) -> Measured:
        run = next((run for run in self._history.runs_of(piece) if run.path.last.t > t), None)
        if run is None:
            return Measured(0.0, math.pi)
        place = max(sum(step.t <= t + 1e-6 for step in run.path.steps) - 1, 0)
        way = run.path.leaving(place, far_mm=20)
        sigma = max(step.position.sigma_mm for step in run.path.steps[place : place + 3])
        return Measured(cmath.phase(way), math.atan2(sigma, abs(way)))

    def _is_over(self, flick: Flick) -> bool:
        if not all(run.ended for run in flick.own_runs):
            return False
        stopped_t = _stopped_t(flick)
        waited_s = self._history.t - stopped_t
        if waited_s < _LONGEST_HOLD_S and any(run.path.rested_t < stopped_t for run in self._unexplained()):
            return False
        return waited_s > _AWAIT_HIDDEN_S or not self._brushed_unseen(flick)

    def _brushed_unseen(self, flick: Flick) -> bool:
        """Whether anything passed close by a piece that has not been seen since."""
        moved = {run.piece for run in flick.runs}
        for piece, seen in self._history.seen.items():
            if piece not in moved and self._history.hidden(piece):
                passes = filter(None, (closest_pass(run.path, seen.position) for run in flick.runs))
                if any(gap < _BRUSH_MM and step.t > seen.since_t - _SAME_TOUCH_S for gap, step in passes):
                    return True
        return False

    def _settle(self, flick: Flick, by_t: float = math.inf) -> None:
        flick.settled = True
        self._flicks.remove(flick)
        last_event_t = max((t for t, _ in flick.touches), default=flick.runs[0].path.start_t)
        t = max(min(_stopped_t(flick), by_t), last_event_t + 1e-5)
        seen = not (any(run.lost for run in flick.own_runs) or self._brushed_unseen(flick))

        def write() -> Settled:
            return Settled(t, flick.number, self._history.layout(t), self._nearest_to_ball(flick), seen)

        self._drafts.append(_Draft(t, write, held=False))

    def _nearest_to_ball(self, flick: Flick) -> Measured | None:
        path = flick.runs[0].path
        if BALL not in self._history.seen or any(run.piece == BALL for run in flick.runs):
            return None
        ball = self._history.position(BALL, path.start_t)
        nearest = closest_pass(path, ball)
        return (nearest[1].position if nearest else path.origin).gap(ball)

    def _placed(self, piece: Piece, t: float) -> None:
        self._drafts.append(_Draft(t, lambda: Placed(t, piece, self._history.layout(t)), held=False))


def _stopped_t(flick: Flick) -> float:
    return max(run.path.last.t for run in flick.runs) + 1e-5


def _told(event: Event) -> _Draft:
    return _Draft(event.t, partial(lambda told: told, event))

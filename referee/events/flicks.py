"""Gather runs into flicks: who was struck, and what went on to touch what."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

from referee.events import Event, causes, settling
from referee.events.contact import Contact
from referee.events.deflections import deflections
from referee.events.ends import home_end
from referee.events.event_buffer import Teller
from referee.events.linesman import Linesman
from referee.events.motion import History
from referee.events.placing import Carries
from referee.events.run import Cause, Flick, Run
from referee.table.camera import Camera
from referee.table.geometry import Side
from referee.table.markings import Pitch, RugbyPitch
from referee.table.pieces import BALL, Piece

_SAME_TOUCH_S = 0.1
_SECOND_FLICK_S = 0.4
"""No finger can flick a figure, catch up with it and flick it again so soon."""
_INSTANT_S = 1e-3
"""Keeps a cause strictly before its effect."""


class Story:
    def __init__(self, history: History, pitch: Pitch, camera: Camera, home_defends: Side) -> None:
        self._history, self._pitch, self._camera = history, pitch, camera
        self._teller = Teller(history)
        self._numbers = itertools.count(1)
        self._flicks: list[Flick] = []
        self._carries = Carries(history)
        self._home_end = home_defends
        self._linesmen: list[Linesman] = []

    @property
    def told_until_t(self) -> float:
        """No event from before this is still being worked out."""
        pending = [run.path.start_t for run in self._history.unexplained()]
        pending += [flick.stopped_t for flick in self._flicks]
        return max(min([self._teller.earliest_untold_t, *pending]), 0.0)

    def advance(self) -> list[Event]:
        self._work(final=False)
        return self._teller.tell()

    def conclude(self) -> list[Event]:
        for run in self._history.runs:
            self._history.end(run, lost=True)
        self._work(final=True)
        return self._teller.tell(everything=True)

    def _work(self, *, final: bool) -> None:
        for run in self._history.unexplained():
            self._explain(run, final=final)
        for run in [run for flick in self._flicks for run in flick.own_runs]:
            for other, contact in deflections(self._history, run, self._pitch, self._camera, self._home_end):
                self._deflected(run, other, contact)
        self._watch_lines()
        for flick in list(self._flicks):
            if final or settling.is_over(flick, self._history):
                self._settle(flick)
        for run in self._carries.set_down():
            self._teller.placed(run.path.last.t, run.piece)

    def _watch_lines(self) -> None:
        for linesman in self._linesmen:
            if (flick := linesman.run.flick) and not flick.settled:
                for event in linesman.watch(self._history.t, flick.number):
                    self._teller.add(event)
                    flick.told_t = max(flick.told_t, event.t)
        self._linesmen = [linesman for linesman in self._linesmen if not linesman.run.ended]

    def _explain(self, run: Run, *, final: bool) -> None:
        if run.cause is not Cause.UNKNOWN:
            return  # explained on the way to explaining another
        match causes.explain(self._history, run, final=final):
            case causes.Knocked(by, contact):
                self._knocked(run, by, contact)
            case Cause.FLICK:
                self._struck(run)
            case Cause.HAND:
                self._carry(run)
            case Cause.JOG:
                run.cause = Cause.JOG

    def _carry(self, run: Run) -> None:
        run.cause = Cause.HAND
        self._carries.add(run)

    def _struck(self, run: Run, before_t: float = math.inf) -> None:
        run.path.guess_start()
        run.path.begin_at(min(run.path.start_t, before_t - _INSTANT_S))
        if begun := next((flick for flick in self._flicks if _false_start(flick, run)), None):
            self._join(begun, run, run.path.start_t)
            return
        self._home_end = home_end(self._history.layout(run.path.start_t)) or self._home_end
        flick = Flick(next(self._numbers), told_t=run.path.start_t)
        self._flicks.append(flick)
        self._teller.struck(run.path.start_t, flick, run.piece)
        self._join(flick, run, run.path.start_t)

    def _knocked(self, run: Run, by: Run, contact: Contact) -> None:
        run.cause = Cause.FLICK  # so that it is no suspect for having knocked what knocked it
        if by.flick is None:
            earlier = causes.knocker(self._history, by, never=run)
            if earlier and earlier.contact.step.t < contact.step.t + contact.sigma_s:
                self._knocked(by, earlier.by, earlier.contact)
            else:
                self._struck(by, before_t=contact.step.t)
        if by.flick is None or by.flick.settled:
            self._carry(run)  # too late to be told as a touch
            return
        step = replace(contact.step, t=max(contact.step.t, by.path.start_t + _INSTANT_S))
        by.path.bend(step)
        run.path.begin_at(step.t)
        self._join(by.flick, run, step.t)
        self._touch(by.flick, by.piece, run.piece, replace(contact, step=step), moving=False)

    def _deflected(self, run: Run, other: Piece, contact: Contact) -> None:
        t = contact.step.t
        if run.flick is None or self._already_told(run.piece, other, t):
            return
        run.path.bend(contact.step)
        other_run = self._history.running(other, t)
        if other_run is None or other_run.flick is None or other_run.flick.settled:
            self._touch(run.flick, run.piece, other, contact, moving=False)
            return
        # The ball is played by the figure; of two figures, the one flicked later ran into the other.
        runs = (run, run.flick), (other_run, other_run.flick)
        (mover, flick), (hit, _) = sorted(runs, key=lambda r: (r[0].piece == BALL, -r[0].path.start_t))
        if hit.piece == BALL and hit.flick is not flick:
            self._join(flick, hit, t)
        self._touch(flick, mover.piece, hit.piece, contact, moving=True)

    def _join(self, flick: Flick, run: Run, t: float) -> None:
        flick.take(run)
        if run.piece != BALL:
            return
        if not any(linesman.run is run for linesman in self._linesmen):
            self._linesmen.append(Linesman(run, self._history, self._pitch, self._camera))
        # Play has gone on, so there is no more waiting for what came before.
        for earlier in [other for other in self._flicks if other.number < flick.number]:
            stalled = all(other.ended or self._history.hidden(other.piece) for other in earlier.own_runs)
            if earlier.moved_ball or stalled:
                self._settle(earlier, by_t=t - _INSTANT_S)

    def _touch(self, flick: Flick, mover: Piece, other: Piece, contact: Contact, *, moving: bool) -> None:
        if not self._already_told(mover, other, contact.step.t):
            flick.touches.append((contact.step.t, frozenset((mover, other))))
            flick.told_t = max(flick.told_t, contact.step.t)
            self._teller.touch(flick, mover, other, contact, moving=moving)

    def _already_told(self, one: Piece, other: Piece, t: float) -> bool:
        touches = (touch for run in self._history.runs if run.flick for touch in run.flick.touches)
        return any(pair == {one, other} and abs(t - when) < _SAME_TOUCH_S for when, pair in touches)

    def _settle(self, flick: Flick, by_t: float = math.inf) -> None:
        flick.settled = True
        self._flicks.remove(flick)
        t = max(min(flick.stopped_t, by_t), flick.told_t)
        flew = isinstance(self._pitch, RugbyPitch) and settling.flew(flick, self._camera, self._pitch, t)
        self._teller.settled(t, flick, seen=settling.was_seen(flick, self._history), flew=flew)


def _false_start(flick: Flick, run: Run) -> bool:
    """Whether `run` is the real start of a flick that has so far come to nothing."""
    first = flick.runs[0]
    soon = run.path.start_t - first.path.start_t < _SECOND_FLICK_S
    return first.piece == run.piece != BALL and soon and not flick.touches

"""The recent history of every piece: where it rests, and the runs that it has made."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from referee.events.contact import NUDGE_MM, knock
from referee.events.handling import ever_free, relaunched, runs_free, since_the_hand
from referee.events.path import Path, Step
from referee.events.run import Cause, Run
from referee.table.pieces import BALL, Layout, Piece, Position
from referee.table.sighting import Motion, Seen, Sighting

_MEMORY_S = 4.0
_LOST_AFTER_S = 1.5
"""A flicked piece unseen for this long has stopped somewhere out of sight."""
_SET_DOWN_AFTER_S = 0.3
"""A carried piece unseen for this long may have been set down, and flicked."""
_CREEP_MM, _CREEP_S = 4.0, 0.1
"""A piece still said to be at rest, but this far along so shortly before it moves, is being lifted."""
_LONGEST_RUN_S = 5.0
"""Nothing flicked moves for so long. A keeper may, and is cut short to keep its history bounded."""


class History:
    def __init__(self) -> None:
        self.t = 0.0
        self.runs: list[Run] = []
        self.seen: Mapping[Piece, Seen] = {}
        self._open: dict[Piece, Run] = {}
        self._crept_t: dict[Piece, float] = {}

    def add(self, sighting: Sighting) -> None:
        if sighting.pieces is not self.seen:
            for piece, seen in sighting.pieces.items():
                before = self.seen.get(piece)
                if before is not None and seen is not before:
                    self._note(piece, before, seen)
            self._notice_release()
        self.t, self.seen = sighting.t, sighting.pieces
        for run in list(self._open.values()):
            held_ball = run.piece == BALL and run.cause is Cause.UNKNOWN and not ever_free(run.path)
            patience_s = _SET_DOWN_AFTER_S if run.cause is Cause.HAND or held_ball else _LOST_AFTER_S
            if self.t - run.path.last.t > patience_s or self.t - run.path.steps[1].t > _LONGEST_RUN_S:
                self.end(run, lost=True)
        if self.runs and self.runs[0].ended and self.t - self.runs[0].path.last.t > _MEMORY_S:
            del self.runs[0]

    def restart(self, sighting: Sighting) -> None:
        """Take the table as it is, with no story of how it came to be so."""
        self.t, self.seen = sighting.t, sighting.pieces
        self.runs.clear()
        self._open.clear()

    def end(self, run: Run, *, lost: bool = False) -> None:
        if not run.ended:
            run.ended_t, run.lost = run.path.last.t, lost
            del self._open[run.piece]

    def position(self, piece: Piece, t: float) -> Position:
        run = next((run for run in self.runs_of(piece) if run.ended_t is None or run.ended_t >= t), None)
        return run.path.at(t) if run else self.seen[piece].position

    def layout(self, t: float) -> Layout:
        return {piece: self.position(piece, t) for piece in self.seen}

    def runs_of(self, piece: Piece) -> Iterator[Run]:
        return (run for run in self.runs if run.piece == piece)

    def running(self, piece: Piece, t: float) -> Run | None:
        return next(
            (
                run
                for run in self.runs_of(piece)
                if run.path.start_t <= t and (run.ended_t is None or t <= run.ended_t)
            ),
            None,
        )

    def following(self, run: Run) -> Run | None:
        """The same piece's next run."""
        later = (other for other in self.runs_of(run.piece) if other.path.rested_t >= run.path.last.t)
        return next((other for other in later if other is not run), None)

    def unexplained(self) -> list[Run]:
        return [run for run in self.runs if run.cause is Cause.UNKNOWN]

    def carried(self, run: Run) -> bool:
        """Whether it is a carry, or takes one up where it was lost from sight."""
        if run.cause is not Cause.UNKNOWN or run.let_go:
            return run.cause is Cause.HAND
        earlier = [other for other in self.runs_of(run.piece) if other is not run]
        return bool(earlier) and earlier[-1].lost and earlier[-1].cause is Cause.HAND

    def hidden(self, piece: Piece) -> bool:
        return piece not in self.seen or self.seen[piece].motion is Motion.HIDDEN

    def _note(self, piece: Piece, before: Seen, seen: Seen) -> None:
        run = self._open.get(piece)
        step = Step(seen.since_t, seen.position, seen.touched)
        if seen.motion is Motion.MOVING:
            if run and relaunched(run.path, step):
                self.end(run)
                run = None
            if run is None:
                rested_t = self.t if before.motion is Motion.STILL else before.since_t
                crept = rested_t - self._crept_t.get(piece, -math.inf) < _CREEP_S
                run = self._open[piece] = Run(piece, Path(before.position, rested_t, crept))
                self.runs.append(run)
            run.path.steps += [*(Step(g.since_t, g.position, g.touched) for g in seen.glimpses), step]
        elif seen.motion is Motion.STILL and run:
            # The last few sightings were of a piece already at rest.
            steps = run.path.steps
            steps[1:] = [
                *(s for s in steps[1:] if s.t < step.t),
                replace(step, t=max(step.t, steps[0].t + 1e-3)),
            ]
            self.end(run)
        elif seen.motion is Motion.STILL and math.dist(before.position.at, seen.position.at) > _CREEP_MM:
            self._crept_t[piece] = self.t

    def _notice_release(self) -> None:
        """A carried ball begins a new run once it is seen to run free, or to send a figure on its way."""
        carry = self._open.get(BALL)
        if carry is None or not self.carried(carry) or not (stretch := since_the_hand(carry.path)):
            return
        figures = (run.path for run in self.unexplained() if run.piece != BALL)
        if runs_free(stretch) or any(
            figure.displacement_mm > NUDGE_MM and knock(stretch, figure) for figure in figures
        ):
            carry.path.steps[1:] = [step for step in carry.path.steps[1:] if step.t <= stretch.start_t]
            carry.cause = Cause.HAND
            self.end(carry, lost=True)
            self._open[BALL] = Run(BALL, stretch, let_go=True)
            self.runs.append(self._open[BALL])

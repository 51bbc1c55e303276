"""The recent history of every piece: where it rests, and the runs that it has made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from referee.play.handling import relaunched
from referee.play.path import Path, Step
from referee.play.run import Cause, Run
from referee.table.pieces import Layout, Piece, Position
from referee.table.sighting import Motion, Seen, Sighting

_MEMORY_S = 4.0
_LOST_AFTER_S = 1.5
"""A flicked piece unseen for this long has stopped somewhere out of sight."""
_SET_DOWN_AFTER_S = 0.3
"""A carried piece unseen for this long may have been set down, and flicked."""
_LONGEST_RUN_S = 5.0
"""Nothing flicked moves for so long. A keeper may, and is cut short to keep its history bounded."""


class History:
    def __init__(self) -> None:
        self.t = 0.0
        self.runs: list[Run] = []
        self.seen: Mapping[Piece, Seen] = {}
        self._open: dict[Piece, Run] = {}

    def add(self, sighting: Sighting) -> None:
        if sighting.pieces is not self.seen:
            for piece, seen in sighting.pieces.items():
                before = self.seen.get(piece)
                if before is not None and seen is not before:
                    self._note(piece, before, seen)
        self.t, self.seen = sighting.t, sighting.pieces
        for run in list(self._open.values()):
            patience_s = _SET_DOWN_AFTER_S if run.cause is Cause.HAND else _LOST_AFTER_S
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

    def unexplained(self) -> list[Run]:
        return [run for run in self.runs if run.cause is Cause.UNKNOWN]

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
                run = self._open[piece] = Run(piece, Path(before.position, rested_t))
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

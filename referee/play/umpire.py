"""Watch one run of the ball against the boundary lines and the posts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from referee.play.events import AtPosts, Crossing
from referee.play.flight import Flight, fit_flight
from referee.play.path import Step, as_point, between, velocity
from referee.play.run import Run
from referee.table.camera import Camera
from referee.table.geometry import SURE_SIGMAS, Measured, Side
from referee.table.markings import Line, Pitch, RugbyPitch

_WELL_OVER_MM = 10.0
"""A ball that goes less far is left to stop, so that the call can say by how much it was out."""
_LINGER_S = 0.2
"""But not for longer than this: it may be rolling along the line."""
_HINDSIGHT_S = 0.07
"""Two more frames, in which a deflection just before the line shows itself."""
_FOLLOW_KICK_S = 0.14
"""Following a kick beyond the posts, towards its landing, fixes its height far better."""
_VANISHED_S = 0.12
_CARRY_ON_S = 0.07
"""A ball that vanishes, into the net or off the table, is taken to have gone on for this long."""
_REFIT_S = 0.08


class Umpire:
    def __init__(self, run: Run, pitch: Pitch, camera: Camera) -> None:
        self.run, self._pitch, self._camera = run, pitch, camera
        self._lines = [
            (line, side) for lines in (pitch.touchlines, pitch.end_lines) for side, line in lines.items()
        ]
        self._out = False
        self._posts_judged = not isinstance(pitch, RugbyPitch)
        self._next_t = -math.inf
        self._clear_steps = 0

    def watch(self, t: float, flick: int) -> list[Crossing | AtPosts]:
        if self._out or (t < self._next_t and not self.run.ended):
            return []
        news: list[Crossing | AtPosts] = []
        if not self._posts_judged:
            waiting, at_posts = self._at_posts(t, flick)
            if waiting:
                return []
            news += [at_posts] if at_posts else []
        if crossing := self._crossing(t, flick):
            self._out = True
            news.append(crossing)
        return news

    def _crossing(self, t: float, flick: int) -> Crossing | None:
        steps = self._steps(t)
        fresh, self._clear_steps = steps[self._clear_steps :], max(len(steps) - 3, 0)
        if not any(self._near_a_line(step) for step in fresh):
            return None
        self._clear_steps = 0
        crossing = self._first_crossing(steps, flick)
        if crossing is None or not (self.run.ended or t - crossing.t >= _HINDSIGHT_S):
            return None
        # A ball in the air appears further out than it is.
        if flight := self._flight(crossing.t):
            self._next_t = t + _REFIT_S
            crossing = self._first_crossing([flight.grounded(step) for step in steps], flick)
            return replace(crossing, height_mm=flight.height_mm(crossing.t)) if crossing else None
        return crossing

    def _steps(self, t: float) -> list[Step]:
        steps = self.run.path.steps
        last = steps[-1]
        if t - last.t < _VANISHED_S or len(steps) < 2 or (self.run.ended and not self.run.lost):
            return steps
        onward = velocity(steps[-2], last) * _CARRY_ON_S
        guess = replace(
            last.position, at=as_point(last.z + onward), sigma_mm=last.position.sigma_mm + abs(onward) / 8
        )
        return [*steps, Step(last.t + _CARRY_ON_S, guess, seen=False)]

    def _near_a_line(self, step: Step) -> bool:
        x, y = step.position.at
        return max(abs(x) - self._pitch.length_mm / 2, abs(y) - self._pitch.width_mm / 2) > -_WELL_OVER_MM

    def _first_crossing(self, steps: Sequence[Step], flick: int) -> Crossing | None:
        crossings = [self._over(line, side, steps, flick) for line, side in self._lines]
        return min(filter(None, crossings), key=lambda crossing: crossing.t, default=None)

    def _over(self, line: Line, side: Side, steps: Sequence[Step], flick: int) -> Crossing | None:
        if max(side * step.position.at[line.axis] for step in steps) < side * line.middle_mm:
            return None
        margins = [line.cleared_by(step.position, side) for step in steps]
        # A throw-in may start beyond the line; the ball cannot go out until it has come in.
        inside = next((n for n, margin in enumerate(margins) if margin.value < 0 and margin.sure), None)
        if inside is None:
            return None
        furthest = max(range(inside, len(steps)), key=lambda n: margins[n].value - margins[n].sigma)
        margin = margins[furthest]
        if self.run.ended and margins[-1].value > margin.value - SURE_SIGMAS * margin.sigma:
            margin = margins[-1]  # where it lies is measured best
        over = next((n for n in range(inside, len(steps)) if margins[n].value > 0), None)
        finished = self.run.ended or margins[-1].value < margin.value - _WELL_OVER_MM / 2
        lingering = over is not None and steps[-1].t - steps[over].t > _LINGER_S
        plainly = (margin.value > _WELL_OVER_MM or lingering) and (margin.sure or not steps[-1].seen)
        if not (plainly or (finished and (margin.value > 0 or not margin.sure))):
            return None
        if over is None:
            return Crossing(steps[furthest].t, flick, line.axis, side, steps[furthest].position, margin)
        before, after = margins[over - 1].value, margins[over].value
        step = between(steps[over - 1], steps[over], before / (before - after))
        return Crossing(step.t, flick, line.axis, side, step.position, margin)

    def _at_posts(self, t: float, flick: int) -> tuple[bool, AtPosts | None]:
        """Whether to wait for more of the flight, and else the ball's passage between the posts."""
        assert isinstance(self._pitch, RugbyPitch)
        path = self.run.path
        end = Side.of(path.last.position.at.x)
        line = self._pitch.goal_lines[end]
        if end * path.last.position.at.x < end * line.middle_mm or not (
            reached := _reaching(path.steps, line, end)
        ):
            return False, None
        if t - reached.t < _FOLLOW_KICK_S and not self.run.ended:
            return True, None
        flight = self._flight(t)
        if flight and not (reached := _reaching([flight.grounded(step) for step in path.steps], line, end)):
            self._next_t = t + _REFIT_S
            return not self.run.ended, None
        self._posts_judged = True
        if not flight:
            return False, None
        ball = reached.position
        inside = Measured(self._pitch.goal_width_mm / 2 - abs(ball.at.y), ball.sigma_mm)
        above = flight.height_mm(reached.t) + ball.outline.short_mm / 2 - self._pitch.bar_height_mm
        return False, AtPosts(reached.t, flick, end, ball.at, inside, above)

    def _flight(self, until_t: float) -> Flight | None:
        """Only up to the first thing that the ball hit."""
        bends = [step.t for step in self.run.path.steps[1:] if not step.seen]
        flick = self.run.flick
        kicked = isinstance(self._pitch, RugbyPitch) and flick is not None and flick.runs[0] is self.run
        return fit_flight(self.run.path, self._camera, min([until_t, *bends]), kicked=kicked)


def _reaching(steps: Sequence[Step], line: Line, end: Side) -> Step | None:
    for earlier, later in pairwise(steps):
        before, after = (end * (step.position.at.x - line.middle_mm) for step in (earlier, later))
        if before < 0 <= after:
            return between(earlier, later, before / (before - after))
    return None

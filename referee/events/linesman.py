"""Watches the ball against the boundary lines and the posts, on the cloth or in the air."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

from referee.events import AtPosts, Crossing
from referee.events.contacts import closest_pass
from referee.events.flight import CONVINCING, PROBABLE, REFIT_S, SUGGESTIVE, Flight, fit_flight
from referee.events.moves import Move, Path, PathPoint, as_complex, as_point, between, velocity
from referee.events.trajectories import Trajectories
from referee.table import BALL, SURE_SIGMAS, Axis, Line, Measured, Pitch, RugbyPitch, Side
from referee.table.camera import Camera

NO_FLICK = 0
"""Whose flick a crossing belongs to is filled in when it is told."""
_WELL_OVER_MM = 10.0
"""A ball that goes less far is left to stop, so that the call can say by how much it was out."""
_LINGER_S = 0.2
"""But not for longer than this: it may be rolling along the line."""
_CLEAR_OF_FENCE_MM = 60.0
"""A cloth runs on for about this far beyond its lines."""

_ARC_SHOWS_S = 0.25
"""A shorter stretch of a flight looks like a roll."""
_AWAIT_LANDING_S = 0.35
"""The fall from 600 mm, which is higher than any kick goes."""

_FOLLOW_KICK_S = 0.14
"""Following a kick beyond the posts, towards its landing, fixes its height far better."""

_HINDSIGHT_S = 0.07
"""Two more frames, in which a deflection just before the line shows itself."""
_VANISHED_S = 0.12
_CARRY_ON_S, _CARRY_ON_DOUBT = 0.07, 0.125
"""A ball that vanishes, into the net or off the table, is taken to have gone on for this long, give or
take this share of the distance."""
_BRUSH_MM = 1.0
_TAKE_OFF_S = 0.45
"""A chip beside a touchline appears to cross it before enough of the flight has been seen to know it."""
_ARCING_MM_S2 = 1800.0
"""Gravity seems to pull a ball in from a touchline at about 3000; the cloth slows one by under 1000."""
_DEEPEST_NET_MM = 75.0


def wholly_out(step: PathPoint, pitch: Pitch) -> bool:
    return pitch.beyond_mm(step.position.at) > step.position.outline.long_mm / 2


def short_of_the_fence(path: Path, pitch: Pitch) -> list[PathPoint]:
    """The steps before any that may be a rebound from around the table."""
    beyond = [pitch.beyond_mm(step.position.at) for step in path.steps]
    for n in range(1, len(beyond)):
        going_on = n + 1 < len(beyond) and beyond[n + 1] > beyond[n]
        if beyond[n] >= _CLEAR_OF_FENCE_MM and not going_on:
            return path.steps[:n]
    return path.steps


def first_crossing(steps: Sequence[PathPoint], pitch: Pitch, *, ended: bool) -> Crossing | None:
    """The first crossing of a boundary line. None while the ball is in, or it is too soon to say."""
    if not _near_a_line(steps, pitch):
        return None
    crossings = [
        _crossing(steps, line, side, ended=ended)
        for lines in (pitch.touchlines, pitch.end_lines)
        for side, line in lines.items()
    ]
    return min(filter(None, crossings), key=lambda crossing: crossing.t, default=None)


def _near_a_line(steps: Sequence[PathPoint], pitch: Pitch) -> bool:
    """Whether any step is near a line. Few are, and this costs far less than measuring each as drawn."""
    return any(pitch.beyond_mm(step.position.at) > -_WELL_OVER_MM for step in steps)


def _crossing(steps: Sequence[PathPoint], line: Line, side: Side, *, ended: bool) -> Crossing | None:
    if max(side * step.position.at[line.axis] for step in steps) < side * line.middle_mm:
        return None
    margins = [line.cleared_by(step.position, side) for step in steps]
    # A throw-in may start beyond the line; the ball cannot go out until it has come in.
    inside = next((n for n, margin in enumerate(margins) if margin.value < 0 and margin.sure), None)
    if inside is None:
        return None
    furthest = max(range(inside, len(steps)), key=lambda n: margins[n].value - margins[n].sigma)
    margin = margins[furthest]
    if ended and margins[-1].value > margin.value - SURE_SIGMAS * margin.sigma:
        margin = margins[-1]  # where it lies is measured best
    over = next((n for n in range(inside, len(steps)) if margins[n].value > 0), None)
    finished = ended or margins[-1].value < margin.value - _WELL_OVER_MM / 2
    lingering = over is not None and steps[-1].t - steps[over].t > _LINGER_S
    plainly = (margin.value > _WELL_OVER_MM or lingering) and (margin.sure or not steps[-1].seen)
    if not (plainly or (finished and (margin.value > 0 or not margin.sure))):
        return None
    if over is None:
        return Crossing(steps[furthest].t, NO_FLICK, line.axis, side, steps[furthest].position, margin)
    before, after = margins[over - 1].value, margins[over].value
    step = between(steps[over - 1], steps[over], before / (before - after))
    return Crossing(step.t, NO_FLICK, line.axis, side, step.position, margin)


class Linesman:
    """Collects the crossings of one move of the ball, allowing for its height."""

    def __init__(self, move: Move, history: Trajectories, pitch: Pitch, camera: Camera) -> None:
        self._history = history
        self.move, self._pitch, self._camera = move, pitch, camera
        self._posts = PostsWatch(move, pitch, camera) if isinstance(pitch, RugbyPitch) else None
        self._out = False
        self._next_t = -math.inf
        self.events: list[Crossing | AtPosts] = []
        """So far. Whose flick they belong to is not for the linesman to say."""

    def watch(self, t: float) -> None:
        if self._out:
            return
        at_posts = self._posts.watch(t) if self._posts else None
        ready = (t >= self._next_t or self.move.ended) and not (self._posts and self._posts.waiting)
        crossing = self._crossing(t) if ready else None
        self._out = crossing is not None
        self.events += [event for event in (at_posts, crossing) if event]

    def _crossing(self, t: float) -> Crossing | None:
        steps, ended = self._steps(t), self.move.ended
        crossing = first_crossing(steps, self._pitch, ended=ended)
        if crossing is None or not (
            ended or (t - crossing.t >= _HINDSIGHT_S and not self._taking_off(t, crossing))
        ):
            return None
        # A ball in the air appears further out than it is.
        if flight := self._flight(t, crossing):
            self._next_t = t + REFIT_S
            if flight is TooSoon.TO_TELL:
                return None
            crossing = first_crossing([flight.grounded(step) for step in steps], self._pitch, ended=ended)
            return replace(crossing, height_mm=flight.height_mm(crossing.t)) if crossing else None
        return crossing

    def _steps(self, t: float) -> list[PathPoint]:
        steps = self.move.path.steps
        last = steps[-1]
        if t - last.t < _VANISHED_S or (self.move.ended and not self.move.lost):
            return steps
        onward = velocity(steps[-2], last) * _CARRY_ON_S
        sigma = last.position.sigma_mm + _CARRY_ON_DOUBT * abs(onward)
        guess = replace(last.position, at=as_point(last.z + onward), sigma_mm=sigma)
        beyond = PathPoint(last.t + _CARRY_ON_S, guess, seen=False)
        if not self._in_the_way(last, beyond):
            return [*steps, beyond]
        # It may have been stopped out of sight: wait to see it again, and failing that, doubt it.
        doubted = replace(beyond, position=replace(guess, sigma_mm=abs(onward)))
        return [*steps, doubted] if self.move.ended else steps

    def _in_the_way(self, start: PathPoint, end: PathPoint) -> bool:
        for piece, figure in self._history.layout(start.t).items():
            nearest = closest_pass([start.z, end.z], as_complex(figure.at))
            step = replace(start, position=replace(start.position, at=as_point(nearest)))
            meets = piece != BALL and nearest != start.z and step.position.gap(figure).value < _BRUSH_MM
            if meets and not wholly_out(step, self._pitch):
                return True
        return False

    def _flight(self, t: float, crossing: Crossing) -> Flight | TooSoon | None:
        if self._posts:
            return kick(self.move, self._pitch, self._camera, t, crossing.t)
        path = self.move.path
        if self._cleared_the_net(crossing):
            return fit_flight(path, self._camera, t, proof=0)
        arcing = _arcing(path.sightings, crossing)
        until_t = short_of_the_fence(path, self._pitch)[-1].t if arcing else crossing.t
        return fit_flight(path, self._camera, until_t)

    def _taking_off(self, t: float, crossing: Crossing) -> bool:
        path = self.move.path
        clear = len(short_of_the_fence(path, self._pitch)) == len(path.steps)
        return t - path.start_t < _TAKE_OFF_S and clear and _arcing(path.sightings, crossing)

    def _cleared_the_net(self, crossing: Crossing) -> bool:
        """Whether a football passed between the posts and is behind the goal, so it hardly rolled there."""
        behind_mm = abs(self.move.path.last.position.at.x) - self._pitch.length_mm / 2
        between_posts = crossing.axis is Axis.X and abs(crossing.ball.at.y) < self._pitch.goal_width_mm / 2
        return between_posts and behind_mm > _DEEPEST_NET_MM


class PostsWatch:
    """Judges one move of a rugby ball against the posts."""

    def __init__(self, move: Move, pitch: RugbyPitch, camera: Camera) -> None:
        self._move, self._pitch, self._camera = move, pitch, camera
        self._judged = False
        self._rolled_if_flicked = False
        """It showed no flight, which is asked again if it proves to have come from the kicker."""
        self._next_t = -math.inf
        self.waiting = False
        """The ball appears to have reached the posts, and more of its flight is wanted."""

    def watch(self, t: float) -> AtPosts | None:
        move = self._move
        is_settled = self._judged and not (self._rolled_if_flicked and move.unaided)
        if is_settled or not (reached := self._reaching(move.path.steps)):
            return None
        self.waiting = not move.ended
        if self.waiting and t < max(reached.t + _FOLLOW_KICK_S, self._next_t):
            return None
        flight = kick(move, self._pitch, self._camera, t, reached.t)
        self._next_t = t + REFIT_S
        if flight is TooSoon.TO_TELL:
            return None
        if flight and not (reached := self._reaching([flight.grounded(step) for step in move.path.steps])):
            return None
        self._judged, self.waiting = True, False
        self._rolled_if_flicked = not (flight or move.unaided)
        if not flight:
            return None
        ball = reached.position
        inside = Measured(self._pitch.goal_width_mm / 2 - abs(ball.at.y), ball.sigma_mm)
        above = flight.height_mm(reached.t) + ball.outline.short_mm / 2 - self._pitch.bar_height_mm
        return AtPosts(reached.t, NO_FLICK, Side.of(ball.at.x), ball.at, inside, above)

    def _reaching(self, steps: Sequence[PathPoint]) -> PathPoint | None:
        end = Side.of(steps[-1].position.at.x)
        line_mm = end * self._pitch.goal_lines[end].middle_mm
        for earlier, later in pairwise(steps):
            before, after = end * earlier.position.at.x - line_mm, end * later.position.at.x - line_mm
            if before < 0 <= after:
                return between(earlier, later, before / (before - after))
        return None


class TooSoon(Enum):
    """The answer when more of a flight must be seen first."""

    TO_TELL = auto()


def kick(move: Move, pitch: Pitch, camera: Camera, t: float, reached_t: float) -> Flight | TooSoon | None:
    """The flight of a rugby ball, if it flew.

    A ball sent off by no figure is taken for a place kick. One flicked up the wedge has to show that it flew,
    which it does best by landing.
    """
    clear = short_of_the_fence(move.path, pitch)
    place_kick = move.unaided and not move.let_go
    flight = fit_flight(move.path, camera, clear[-1].t, proof=0 if place_kick else SUGGESTIVE)
    if flight and (place_kick or flight.evidence >= CONVINCING):
        return flight
    if flight is None and t - move.path.start_t > _ARC_SHOWS_S:
        return None
    rebounded = len(clear) < len(move.path.steps) - 1
    if not (move.ended or rebounded or t - reached_t > _AWAIT_LANDING_S):
        return TooSoon.TO_TELL
    return flight if flight and flight.evidence >= PROBABLE else None


def _arcing(steps: Sequence[PathPoint], crossing: Crossing) -> bool:
    """Whether the ball sets off on a curve back from that touchline, as one in the air appears to."""
    early = [step for step in steps if step.t - steps[0].t < _TAKE_OFF_S / 2]
    if crossing.axis is not Axis.Y or len(early) < 3:
        return False
    first, middle, last = early[0], early[len(early) // 2], early[-1]
    slowing = crossing.side * (velocity(first, middle) - velocity(middle, last)).imag
    return slowing > _ARCING_MM_S2 * (last.t - first.t) / 2

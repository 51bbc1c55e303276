"""Watch one move of a rugby ball against the posts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from referee.events import AtPosts
from referee.events.boundary import NO_FLICK
from referee.events.flight import REFIT_S
from referee.events.kicks import TooSoon, kick
from referee.events.moves import Move
from referee.events.path import Step, between
from referee.table.camera import Camera
from referee.table.geometry import Measured, Side
from referee.table.markings import RugbyPitch

_FOLLOW_KICK_S = 0.14
"""Following a kick beyond the posts, towards its landing, fixes its height far better."""


class PostsWatch:
    def __init__(self, move: Move, pitch: RugbyPitch, camera: Camera) -> None:
        self._move, self._pitch, self._camera = move, pitch, camera
        self._judged = False
        self._next_t = -math.inf
        self.waiting = False
        """The ball appears to have reached the posts, and more of its flight is wanted."""

    def watch(self, t: float) -> AtPosts | None:
        move = self._move
        if self._judged or not (reached := self._reaching(move.path.steps)):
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
        if not flight:
            return None
        ball = reached.position
        inside = Measured(self._pitch.goal_width_mm / 2 - abs(ball.at.y), ball.sigma_mm)
        above = flight.height_mm(reached.t) + ball.outline.short_mm / 2 - self._pitch.bar_height_mm
        return AtPosts(reached.t, NO_FLICK, Side.of(ball.at.x), ball.at, inside, above)

    def _reaching(self, steps: Sequence[Step]) -> Step | None:
        end = Side.of(steps[-1].position.at.x)
        line_mm = end * self._pitch.goal_lines[end].middle_mm
        for earlier, later in pairwise(steps):
            before, after = end * earlier.position.at.x - line_mm, end * later.position.at.x - line_mm
            if before < 0 <= after:
                return between(earlier, later, before / (before - after))
        return None

"""The event stage's entry point: sightings in, events out."""

import math

from referee.events import Doubt, Event, Settled, Tick, ViewBack, ViewLost
from referee.events.flicks import Flicks
from referee.events.parameters import Parameters, usual_for
from referee.events.trajectories import Trajectories
from referee.events.weighing import Weighing
from referee.table import BALL, Blindness, Position
from referee.table.sighting import Sighting
from referee.table.table import Table

_BLINK_S = 0.3
"""A shorter loss of the view passes as dropped frames do."""
_REFOCUS_S = 0.5
"""How long vision is given to find everything again."""
_BALL_MOVED_MM = 5.0
_TICK_S = 0.25


class EventDetector:
    """Turns sightings into events: flicks, losses of the view, and the passing of time."""

    def __init__(self, table: Table, parameters: Parameters | None = None) -> None:
        parameters = parameters or usual_for(table.game)
        self._history = Trajectories(parameters)
        self._flicks = Flicks(self._history, table, parameters)
        self._last_view_t = 0.0
        self._blind_until_t: float | None = None
        self._ball_before: Position | None = None
        self._tick_t = -math.inf

    @property
    def weighings(self) -> list[Weighing]:
        """The explanations that were last weighed, for drawing."""
        return self._flicks.weighings

    def follow(self, sighting: Sighting) -> list[Event]:
        events = self._events(sighting)
        # With no view there is nothing to wait for, and the match clock runs on.
        unseeing = self._blind_until_t is not None or not self._history.seen
        told_t = sighting.t if unseeing else self._flicks.told_until_t
        if told_t - self._tick_t >= _TICK_S:
            self._tick_t = told_t
            events.append(Tick(told_t))
        return events

    def finish(self) -> list[Event]:
        """Whatever can be said of flicks still under way when the pictures end."""
        return self._flicks.advance(final=True)

    def _events(self, sighting: Sighting) -> list[Event]:
        if self._blind_until_t is not None:
            return self._recover(sighting)
        if sighting.blind and not self._history.seen:
            return []  # there has been no view to lose
        if sighting.blind:
            if sighting.blind is not Blindness.FRAMES_LOST and sighting.t - self._last_view_t < _BLINK_S:
                return []
            return self._lose_view(sighting.t, sighting.blind)
        self._last_view_t = sighting.t
        self._history.add(sighting)
        return self._flicks.advance()

    def _lose_view(self, t: float, cause: Blindness) -> list[Event]:
        ball = self._history.seen.get(BALL)
        self._ball_before, self._blind_until_t = ball.position if ball else None, t + _REFOCUS_S
        events = self._flicks.advance(final=True)
        doubts = ((n, event) for n, event in enumerate(events) if isinstance(event, Doubt))
        counted = {n + place for n, doubt in doubts for place in range(1, doubt.best + 1)}
        cut_short = [
            event
            for n, event in enumerate(events)
            if isinstance(event, Settled) and not event.seen and n not in counted
        ]
        known = [event for event in events if event not in cut_short]
        return [*known, ViewLost(self._last_view_t, cause), *cut_short]

    def _recover(self, sighting: Sighting) -> list[Event]:
        if sighting.blind:
            self._blind_until_t = sighting.t + _REFOCUS_S
        if self._blind_until_t is not None and sighting.t < self._blind_until_t:
            return []
        self._blind_until_t, self._last_view_t = None, sighting.t
        self._history.restart(sighting)
        layout = self._history.layout(sighting.t)
        before, now = self._ball_before, layout.get(BALL)
        moved = before is not None and now is not None and math.dist(before.at, now.at) > _BALL_MOVED_MM
        return [ViewBack(sighting.t, layout, moved)]

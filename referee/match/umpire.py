"""Puts what play reports and what the players say before the rules, in order, and has it written down."""

import math
from collections import deque
from collections.abc import Iterable

from referee.events import Doubt, Event, Tick
from referee.match.event_log import EventLog
from referee.match.ports import Decision, RecordWriter
from referee.rules import Ended, Happening, Input, Reopened, State
from referee.rules.engine.periods import is_over

TICK_S = 1.0
"""A match clock shows whole seconds, so more ticks than this would only swell the record."""


class Umpire:
    """Feeds one match's event log, and has each entry written before its calls are announced."""

    def __init__(
        self, state: State, inputs: Iterable[Input] = (), writer: RecordWriter | None = None
    ) -> None:
        self.log = EventLog(state)
        self.writer = writer
        self.unheard = deque(sorted(inputs, key=lambda said: said.t))
        """The inputs whose time has not come."""
        self._last_t = -math.inf

    @property
    def state(self) -> State:
        return self.log.state

    def hear(self, events: Iterable[Event], now_t: float) -> list[Decision]:
        """Judges events, and the inputs that are due. Events come late, so an input waits for the next."""
        decisions: list[Decision] = []
        for event in events:
            if not isinstance(event, Doubt):
                decisions += self.hear_inputs(event.t, now_t)
            if not isinstance(event, Tick) or event.t - self._last_t >= TICK_S:
                decisions += self.take(event, now_t)
        return decisions

    def hear_inputs(self, until_t: float, now_t: float) -> list[Decision]:
        decisions: list[Decision] = []
        while self.unheard and self.unheard[0].t <= until_t:
            decisions += self.take(self.unheard.popleft(), now_t)
        return decisions

    def finish(self, now_t: float) -> list[Decision]:
        """No more events will come. What was said is heard, and a call that was held back is asked."""
        decisions = self.hear_inputs(now_t, now_t)
        return decisions + (self.take(Ended(now_t), now_t) if self.log.is_holding_back else [])

    def reopen(self, t: float) -> list[Decision]:
        """Play goes on in a new recording. Its times carry on from `t`, so the outage is off the clock."""
        return self.take(Reopened(t), t)

    def take(self, happening: Happening, now_t: float, meant: int | None = None) -> list[Decision]:
        """Judge one thing at once. `meant` is as for `EventLog.add`."""
        decisions = self.log.add(happening, now_t, meant)
        self._last_t = max(self._last_t, happening.t)
        if self.writer:
            self.writer.write(happening, now_t, decisions, is_over(self.state))
        return decisions

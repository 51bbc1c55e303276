"""Puts what play reports and what the players say before the rules, in order of time."""

from collections import deque
from collections.abc import Iterable

from referee.play.events import Event
from referee.rules import Call, Input, State, step


class Umpire:
    def __init__(self, state: State, inputs: Iterable[Input] = ()) -> None:
        self.state = state
        self.unheard = deque(sorted(inputs, key=lambda said: said.t))
        """The inputs whose time has not come."""

    def hear(self, events: Iterable[Event]) -> list[Call]:
        """Events come late, so an input waits for the first one that follows it, not for the clock."""
        calls: list[Call] = []
        for event in events:
            calls += self.hear_inputs(event.t)
            calls += self._step(event)
        return calls

    def hear_inputs(self, until_t: float) -> list[Call]:
        calls: list[Call] = []
        while self.unheard and self.unheard[0].t <= until_t:
            calls += self._step(self.unheard.popleft())
        return calls

    def _step(self, happening: Event | Input) -> tuple[Call, ...]:
        self.state, calls = step(self.state, happening)
        return calls

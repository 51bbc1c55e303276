"""What an exported video says at each moment of the match, as it finally stands."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from referee.match.account import Account, Unseen
from referee.review.exports.screen import Line, Titles
from referee.rules import Call, CallKind, Evidence, Reason, Score, in_words
from referee.rules.clock import Clock
from referee.rules.words import capitalised
from referee.table.pieces import Team

SAID_S = 4.0
"""Time to read a call."""
MOST_LINES = 2


class _Standing(NamedTuple):
    from_t: float
    score: Score
    period: str
    clock: Clock


class Titling:
    def __init__(self, account: Account, names: Mapping[Team, str]) -> None:
        self._account, self._names = account, names
        self._standings = [_Standing(-float("inf"), Score(), account.rules.timing.periods[0].name, Clock())]
        self._said: list[tuple[float, Call]] = []
        t = account.start_t
        for step in account.steps():
            # What a hand hid is heard late, and must not turn the clock back.
            t, state = max(t, step.happening.t), step.after
            standing = _Standing(t, state.score, state.period.name, state.clock)
            if standing[1:] != self._standings[-1][1:]:
                self._standings.append(standing)
            self._said += [
                (t, each.call) for each in step.decisions if each.call.kind is not CallKind.CANNOT_SEE
            ]

    def at(self, t: float) -> Titles:
        standing = self._standings[bisect_right(self._standings, t, key=lambda each: each.from_t) - 1]
        minutes, seconds = divmod(int(standing.clock.played_s(t)), 60)
        first, last = (bisect_right(self._said, edge, key=lambda each: each[0]) for edge in (t - SAID_S, t))
        lines = [self.line(call) for _, call in self._said[first:last]]
        lines += [self._unseen(each) for each in self._account.unseen if each.from_t <= t <= each.to_t]
        time = f"{capitalised(standing.period)}  {minutes}:{seconds:02d}"
        return Titles(standing.score, time, tuple(lines[-MOST_LINES:]))

    def line(self, call: Call) -> Line:
        return Line(in_words(call, self._names, self._account.rules.terms), not call.sure)

    def _unseen(self, stretch: Unseen) -> Line:
        t, why = stretch.from_t, Reason(stretch.cause.value)
        notice = Call(t=t, kind=CallKind.CANNOT_SEE, reason=why, evidence=Evidence(t, {}))
        return Line(self.line(notice).words, is_doubt=True)

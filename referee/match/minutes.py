"""Everything that has been heard, and the calls that stand on it.

An overrule changes no entry. It is noted against a ruling, and the match is judged again from just before
that ruling, which is cheap because the state there has been kept.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from referee.match.ports import Decision
from referee.play.events import Touch
from referee.rules import (
    NOTICES,
    Call,
    CallKind,
    Docket,
    Happening,
    Input,
    InputKind,
    Reason,
    State,
    is_overrule,
    step,
)
from referee.table.pieces import BALL


@dataclass(slots=True)
class _Entry:
    happening: Happening
    before: State | None = None
    """Kept only where the match may have to be judged again from."""
    decisions: list[Decision] = field(default_factory=list)
    undone: bool = False


@dataclass(frozen=True, slots=True)
class _Word:
    """Something that the players said, which they can take back."""

    place: int
    """Of its own entry, or of the entry whose ruling it overruled."""
    entries_before: int
    docket: Docket | None = None


class Minutes:
    def __init__(self, state: State) -> None:
        self.state = state
        self._entries: list[_Entry] = []
        self._words: list[_Word] = []
        self._count = 0

    @property
    def standing(self) -> list[Decision]:
        """The calls that count, in the order of play."""
        return [decision for entry in self._entries for decision in entry.decisions]

    @property
    def question(self) -> Decision | None:
        """The latest question, unless it has been answered or a later flick has been ruled on."""
        rulings = (decision for _, decision in self._rulings())
        latest = next(rulings, None)
        if latest is None or not latest.call.sure:
            return latest
        earlier = next(rulings, None)
        return earlier if earlier and not earlier.call.sure and latest.call.t <= earlier.call.t else None

    def latest(self, count: int) -> list[Decision]:
        """The last few calls that stand, in the order of play."""
        backwards = (decision for entry in reversed(self._entries) for decision in reversed(entry.decisions))
        return list(itertools.islice(backwards, count))[::-1]

    def add(self, happening: Happening, now_t: float) -> list[Decision]:
        if isinstance(happening, Input) and is_overrule(self.state, happening):
            return self._overrule(happening, now_t)
        entry = _Entry(happening)
        self._entries.append(entry)
        entry.decisions = [self._decide(call, now_t) for call in self._judge(entry)]
        kinds = (decision.call.kind for decision in entry.decisions)
        if isinstance(happening, Input) and CallKind.ADVICE not in kinds:
            self._words.append(_Word(len(self._entries) - 1, len(self._entries)))
        return list(entry.decisions)

    def _judge(self, entry: _Entry) -> tuple[Call, ...]:
        before = self.state
        self.state, calls = (before, ()) if entry.undone else step(before, entry.happening)
        if calls or entry.before or isinstance(entry.happening, Input):
            entry.before = before
        return calls

    def _decide(self, call: Call, now_t: float) -> Decision:
        self._count += 1
        return Decision(call, now_t, self._count)

    def _overrule(self, said: Input, now_t: float) -> list[Decision]:
        place, ruling = next(
            (found for found in self._rulings() if self._is_meant(found[1], said)), (-1, None)
        )
        verdicts = dict(self.state.verdicts)
        word = self._words[-1] if said.kind is InputKind.UNDO and said.call is None and self._words else None
        if word and place < word.entries_before:
            # No ruling has come since the players last spoke, so it is their own word that they take back.
            place = self._words.pop().place
            if word.docket:
                verdicts[word.docket] = verdicts[word.docket][:-1]
            else:
                self._entries[place].undone = True
        elif ruling:
            docket = ruling.call.docket
            verdicts[docket] = (*verdicts.get(docket, ()), said.kind)
            if said.kind is InputKind.UNDO:
                self._words = [each for each in self._words if each.docket != docket]
            else:
                self._words.append(_Word(place, len(self._entries), docket))
        else:
            refusal = self.state.notice(said.t, CallKind.ADVICE, said.team, reason=Reason.NOTHING_TO_CHANGE)
            return [self._decide(refusal, now_t)]
        return self._judge_again(place, verdicts, said, now_t)

    def _rulings(self) -> Iterator[tuple[int, Decision]]:
        """Those that could be overruled, latest first, each with the place of its entry."""
        for place in reversed(range(len(self._entries))):
            for decision in reversed(self._entries[place].decisions):
                if decision.call.kind not in NOTICES and decision.call.reason is not Reason.PLAYED_ON:
                    yield place, decision

    def _is_meant(self, ruling: Decision, said: Input) -> bool:
        if said.call is not None:
            return ruling.number == said.call
        if said.kind in (InputKind.YES, InputKind.NO):
            return not ruling.call.sure
        return InputKind.UNDO not in self.state.verdicts.get(ruling.call.docket, ())

    def _judge_again(
        self, start: int, verdicts: dict[Docket, tuple[InputKind, ...]], said: Input, now_t: float
    ) -> list[Decision]:
        entries, before = self._entries[start:], self._entries[start].before
        assert before is not None
        self.state = replace(before, verdicts=verdicts)
        stood = {_gist(decision.call): decision for entry in entries for decision in entry.decisions}
        judged = [(entry, self._judge(entry)) for entry in entries]
        latest = _still_news(judged)
        made: list[Decision] = []
        for entry, calls in judged:
            entry.decisions = []
            for call in calls:
                if (decision := stood.pop(_gist(call), None)) is None:
                    decision = replace(self._decide(call, now_t), silent=entry is not latest)
                    made.append(decision)
                entry.decisions.append(decision)
        if all(decision.silent for decision in made):
            noted = self.state.notice(said.t, CallKind.NOTED, self.state.phase.team, reason=Reason.CORRECTED)
            made.append(self._decide(noted, now_t))
        withdrawn = tuple(sorted(decision.number for decision in stood.values()))
        return [replace(made[0], withdraws=withdrawn), *made[1:]]


def _gist(call: Call) -> tuple[object, ...]:
    return call.docket, call.kind, call.team, call.sure, call.reason, call.at, call.points


def _still_news(judged: list[tuple[_Entry, tuple[Call, ...]]]) -> _Entry | None:
    """The last entry to draw a call, unless the ball has been played since."""
    played_in: set[int] = set()
    for entry, calls in reversed(judged):
        if calls:
            own = getattr(entry.happening, "flick", None)
            return entry if played_in <= {own} else None
        if isinstance(touch := entry.happening, Touch) and BALL in (touch.mover, touch.other):
            played_in.add(touch.flick)
    return None

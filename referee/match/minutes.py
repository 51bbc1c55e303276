"""Everything that has been heard, and the calls that stand on it.

An overrule changes no entry. It is noted against a ruling, and the match is judged again from just before
that ruling, which is cheap because the state there has been kept.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from referee.events import Struck
from referee.match.ports import Decision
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
    Verdict,
    is_overrule,
    is_too_late,
    step,
)
from referee.rules.inputs import ANSWERS
from referee.rules.phases import Interval

_ASIDES = frozenset({CallKind.NOTED, CallKind.ADVICE, CallKind.CANNOT_SEE, CallKind.CAN_SEE})
"""These do not move the match on, so the call before them is still the one that the players are to act on."""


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


@dataclass(frozen=True, slots=True)
class Step:
    happening: Happening
    before: State
    after: State
    decisions: tuple[Decision, ...]


class Minutes:
    def __init__(self, state: State) -> None:
        self.state = self._opening = state
        self._entries: list[_Entry] = []
        self._words: list[_Word] = []
        self._asked: set[Docket] = set()
        """The rulings that were put as questions, whether or not they have been settled since."""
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
        return [decision for _, decision in itertools.islice(self._backwards(), count)][::-1]

    def steps(self) -> Iterator[Step]:
        """The match as it now stands, from the start. Few states are kept, so it is judged once more."""
        state = replace(self._opening, verdicts=self.state.verdicts)
        for entry in self._entries:
            if not entry.undone:
                before, (state, _) = state, step(state, entry.happening)
                yield Step(entry.happening, before, state, tuple(entry.decisions))

    def forget(self) -> None:
        """Nothing that has been heard will be overruled, or asked for. The state and the numbering go on."""
        self._entries.clear()
        self._words.clear()

    def add(self, happening: Happening, now_t: float) -> list[Decision]:
        if isinstance(happening, Input) and is_overrule(self.state, happening):
            if (meant := self._in_other_words(happening)) is None:
                return self._overrule(happening, now_t)
            happening = meant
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
        if not call.sure:
            self._asked.add(call.docket)
        return Decision(call, now_t, self._count)

    def _backwards(self) -> Iterator[tuple[int, Decision]]:
        """The calls that stand, latest first, each with the place of its entry."""
        for place in reversed(range(len(self._entries))):
            for decision in reversed(self._entries[place].decisions):
                yield place, decision

    def _rulings(self) -> Iterator[tuple[int, Decision]]:
        return (found for found in self._backwards() if is_ruling(found[1].call))

    def _in_other_words(self, said: Input) -> Input | None:
        """A call that only names the side to play has no ruling to change, but can go to the other side."""
        last = next((each for _, each in self._backwards() if each.call.kind not in NOTICES), None)
        if said.kind is not InputKind.OTHER_TEAM or last is None or said.call not in (None, last.number):
            return None
        if is_ruling(last.call) or (said.call is not None and isinstance(self.state.phase, Interval)):
            return None
        kind = InputKind.TOSS if last.call.kind is CallKind.SHOOT_OUT else InputKind.HAS_BALL
        return Input(said.t, kind, self.state.phase.team.opponents)

    def _overrule(self, said: Input, now_t: float) -> list[Decision]:
        place, ruling = self._meant_by(said) or (-1, None)
        verdicts = dict(self.state.verdicts)
        steps_back = said.kind is InputKind.UNDO and said.call is None
        if steps_back and self._words and place < self._words[-1].entries_before:
            # No ruling has come since the players last spoke, so it is their own word that they take back.
            word = self._words.pop()
            place = word.place
            if word.docket:
                verdicts[word.docket] = verdicts[word.docket][:-1]
            else:
                self._entries[place].undone = True
        elif ruling:
            docket = ruling.call.docket
            verdicts[docket] = (*verdicts.get(docket, ()), self._verdict(said, place, docket))
            if said.kind is InputKind.UNDO:
                self._words = [each for each in self._words if each.docket != docket]
            else:
                self._words.append(_Word(place, len(self._entries), docket))
        else:
            refusal = self.state.notice(said.t, CallKind.ADVICE, said.team, reason=Reason.NOTHING_TO_CHANGE)
            return [self._decide(refusal, now_t)]
        if steps_back:
            _strike_out_undone_flicks(self._entries[place + 1 :])
        return self._judge_again(place, verdicts, said, now_t)

    def _verdict(self, said: Input, place: int, docket: Docket) -> Verdict:
        """Without a number it is about the call of the moment, which the players have yet to act on."""
        verdict, before = Verdict(said.kind), self._entries[place].before
        if said.call is None:
            return verdict
        assert before is not None
        verdicts = self.state.verdicts
        as_called = replace(before, verdicts=verdicts)
        corrected = replace(before, verdicts={**verdicts, docket: (*verdicts.get(docket, ()), verdict)})
        since = [entry.happening for entry in self._entries[place:] if not entry.undone]
        return Verdict(said.kind, said.t) if is_too_late(as_called, corrected, docket.t, since) else verdict

    def _meant_by(self, said: Input) -> tuple[int, Decision] | None:
        """Without a number, only undo reaches into an earlier period, or past what has been settled."""
        if said.call is not None:
            return next((found for found in self._rulings() if found[1].number == said.call), None)
        if said.kind is InputKind.UNDO:
            return next((found for found in self._rulings() if not self._is_undone(found[1].call)), None)
        question = self.question
        for place, decision in self._backwards():
            call = decision.call
            if call.kind is CallKind.UNDER_WAY:
                return None
            if not is_ruling(call):
                continue
            if said.kind not in ANSWERS or (decision is question if question else call.docket in self._asked):
                return place, decision
            if call.reason is Reason.AWARDED:
                return None
        return None

    def _is_undone(self, call: Call) -> bool:
        return any(each.kind is InputKind.UNDO for each in self.state.verdicts.get(call.docket, ())[-1:])

    def _judge_again(
        self, start: int, verdicts: dict[Docket, tuple[Verdict, ...]], said: Input, now_t: float
    ) -> list[Decision]:
        entries, before = self._entries[start:], self._entries[start].before
        assert before is not None
        self.state = replace(before, verdicts=verdicts)
        stood = {_gist(decision.call): decision for entry in entries for decision in entry.decisions}
        judged = [(entry, self._judge(entry)) for entry in entries]
        latest = _still_news(judged, self.state)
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


def is_ruling(call: Call) -> bool:
    """Whether it was put to the judges, so that the players can have it judged otherwise."""
    opens_shoot_out = call.kind is CallKind.SHOOT_OUT and call.reason is None
    return call.kind not in NOTICES and call.reason is not Reason.PLAYED_ON and not opens_shoot_out


def _strike_out_undone_flicks(entries: list[_Entry]) -> None:
    """A flick that was taken back never happened, so it must not draw a new call as undo goes further."""
    latest: dict[int, list[_Entry]] = {}
    flicks: list[list[_Entry]] = []
    for entry in entries:
        if isinstance(entry.happening, Struck):
            latest[entry.happening.flick] = []
            flicks.append(latest[entry.happening.flick])
        if (number := getattr(entry.happening, "flick", None)) in latest:
            latest[number].append(entry)
    for flick in flicks:
        if any(decision.call.reason is Reason.UNDONE for entry in flick for decision in entry.decisions):
            for entry in flick:
                entry.undone = True


def _still_news(judged: list[tuple[_Entry, tuple[Call, ...]]], now: State) -> _Entry | None:
    """The last entry to move the match on with a call, unless the ball has been played since."""
    for entry, calls in reversed(judged):
        if any(call.kind not in _ASIDES for call in calls):
            return entry if now.ledger.since_t <= entry.happening.t else None
    return None

"""The event log: every event and input, in order, and the calls that stand on them.

An overrule changes no entry. It is noted against a ruling, and the match is judged again from just before
that ruling, which is cheap because the state there has been kept. While play is in doubt, the latest entries
are those of the leading hypothesis, and are written again if another takes the lead.
"""

import itertools
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace

from referee.events import Doubt, Play, Struck
from referee.match.deliberation import Deliberation
from referee.match.ports import Decision
from referee.rules import (
    NOTICES,
    Call,
    CallKind,
    Group,
    Happening,
    Input,
    InputKind,
    Matter,
    Reason,
    RulingId,
    State,
    Verdict,
    is_overrule,
    is_ruling,
    is_too_late,
    step,
)
from referee.rules.engine.handover import excuse_for
from referee.rules.engine.phases import Interval
from referee.rules.inputs import ANSWERS

_ASIDES = (Group.NOTE, Group.UNSEEN)
"""These do not move the match on, so the call before them is still the one that the players are to act on."""


@dataclass(slots=True, eq=False)
class _Entry:
    happening: Matter
    before: State | None = None
    """Kept only where the match may have to be judged again from."""
    decisions: list[Decision] = field(default_factory=list)
    undone: bool = False
    held: Set[RulingId] = frozenset()
    """Its calls that are being held back."""


_Judged = list[tuple[_Entry, tuple[Call, ...]]]


@dataclass(frozen=True, slots=True)
class _Undoable:
    """An input or an overrule, which the players can take back."""

    place: int
    """Of its own entry, or of the entry whose ruling it overruled."""
    entries_before: int
    ruling_id: RulingId | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One happening, the states either side of it, and the calls that stand on it."""

    happening: Matter
    before: State
    after: State
    decisions: tuple[Decision, ...]


class EventLog:
    """Judges each happening as it is added, numbers the calls, and judges again after an overrule."""

    def __init__(self, state: State) -> None:
        self.state = self._opening = state
        self._entries: list[_Entry] = []
        self._undoable: list[_Undoable] = []
        self._asked: set[RulingId] = set()
        """The rulings that were put as questions, whether or not they have been settled since."""
        self._count = 0
        self._doubt: Doubt | None = None
        self._best: list[Play] = []
        """The events of that doubt that have come so far. None is judged until all have."""
        self._deliberation: Deliberation | None = None
        self._in_doubt = 0
        """How many of the last entries are the deliberation's script."""

    @property
    def is_holding_back(self) -> bool:
        """Whether a call is waiting for the players' next flick."""
        return bool(self._deliberation and self._deliberation.held)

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
        """Drop the entries, which will not be overruled or asked for. The state and numbering go on."""
        del self._entries[: len(self._entries) - self._in_doubt]
        self._undoable.clear()

    def add(self, happening: Happening, now_t: float) -> list[Decision]:
        """Judge one more happening. Gives the calls that are new."""
        if isinstance(happening, Input):
            return self._add_input(happening, now_t)
        made: list[Decision] = []
        if self._doubt and isinstance(happening, Play):
            self._best.append(happening)
        else:
            # A record that was cut off may lack the last of a doubt's events.
            made += self._weigh(now_t)
            if isinstance(happening, Doubt):
                self._doubt = happening
            else:
                made += self._enter(happening, now_t)
        return made + (self._weigh(now_t) if self._doubt and len(self._best) >= self._doubt.best else [])

    def _add_input(self, said: Input, now_t: float) -> list[Decision]:
        made: list[Decision] = []
        if is_overrule(self.state, said):
            if self._deliberation:
                # The players outrank any hypothesis, and may be speaking of a call that was held back.
                self._deliberation.close()
                made = self._go_by(self._deliberation, self._in_doubt, now_t)
            if (meant := self._in_other_words(said)) is None:
                return made + self._overrule(said, now_t)
            said = meant
        made += self._enter(said, now_t)
        if all(decision.call.kind is not CallKind.ADVICE for decision in self._entries[-1].decisions):
            self._undoable.append(_Undoable(len(self._entries) - 1, len(self._entries)))
        return made

    def _enter(self, happening: Happening, now_t: float) -> list[Decision]:
        if self._deliberation:
            return self._deliberate(self._deliberation, happening, (), now_t)
        entry = _Entry(happening)
        before, calls = self.state, self._judge(entry)
        if isinstance(happening, Play) and excuse_for(happening.t, before, calls):
            self.state = before
            return self._deliberate(Deliberation(before), happening, (), now_t)
        self._entries.append(entry)
        entry.decisions = [self._decide(call, now_t) for call in calls]
        return list(entry.decisions)

    def _weigh(self, now_t: float) -> list[Decision]:
        if self._doubt is None:
            return []
        doubt, best = replace(self._doubt, best=len(self._best)), tuple(self._best)
        self._doubt, self._best = None, []
        return self._deliberate(self._deliberation or Deliberation(self.state), doubt, best, now_t)

    def _deliberate(
        self, deliberation: Deliberation, happening: Happening, best: tuple[Play, ...], now_t: float
    ) -> list[Decision]:
        deliberation.forget_what_is_agreed()
        in_doubt = len(deliberation.script)
        deliberation.add(happening, best)
        return self._go_by(deliberation, in_doubt, now_t)

    def _go_by(self, deliberation: Deliberation, in_doubt: int, now_t: float) -> list[Decision]:
        """Put the leading hypothesis in place of the last entries. Only calls that are news are spoken."""
        script, start = deliberation.script, len(self._entries) - in_doubt
        self._deliberation, self._in_doubt = (
            (None, 0) if deliberation.is_over else (deliberation, len(script))
        )
        kept = 0
        for entry, happening in zip(self._entries[start:], script, strict=False):
            if entry.happening is not happening or not entry.held <= deliberation.held:
                break
            kept += 1
        old, new = self._entries[start + kept :], [_Entry(each) for each in script[kept:]]
        if old:
            assert old[0].before is not None
            self.state = replace(old[0].before, verdicts=self.state.verdicts)
        self._replace(old, new)
        judged = []
        for entry in new:
            entry.before, calls = self.state, self._judge(entry)
            entry.held = deliberation.held & {call.ruling_id for call in calls}
            judged.append((entry, tuple(call for call in calls if call.ruling_id not in entry.held)))
        news = self._entries[len(self._entries) - deliberation.news :]
        made, withdrawn = self._decide_again(old, judged, news, now_t)
        if withdrawn and not made:
            noted = self.state.notice(now_t, CallKind.NOTED, self.state.phase.team, reason=Reason.PLAYED_ON)
            made.append(replace(self._decide(noted, now_t), silent=True))
        return [replace(made[0], withdraws=withdrawn), *made[1:]] if made else []

    def _replace(self, old: list[_Entry], new: list[_Entry]) -> None:
        """Put `new` in place of the last entries. The players' inputs are in both, but may have moved."""
        start = len(self._entries) - len(old)
        self._entries[start:] = new
        places = {id(entry.happening): place for place, entry in enumerate(new, start)}
        for n, undoable in enumerate(self._undoable):
            if undoable.place >= start:
                place = places[id(old[undoable.place - start].happening)]
                self._undoable[n] = _Undoable(place, place + 1)

    def _judge(self, entry: _Entry) -> tuple[Call, ...]:
        before = self.state
        self.state, calls = (before, ()) if entry.undone else step(before, entry.happening)
        if calls or entry.before or isinstance(entry.happening, Input):
            entry.before = before
        return calls

    def _decide(self, call: Call, now_t: float) -> Decision:
        self._count += 1
        if not call.sure:
            self._asked.add(call.ruling_id)
        return Decision(call, now_t, self._count)

    def _backwards(self) -> Iterator[tuple[int, Decision]]:
        """The calls that stand, latest first, each with the place of its entry."""
        for place in reversed(range(len(self._entries))):
            for decision in reversed(self._entries[place].decisions):
                yield place, decision

    def _rulings(self) -> Iterator[tuple[int, Decision]]:
        return (found for found in self._backwards() if is_ruling(found[1].call))

    def _in_other_words(self, said: Input) -> Input | None:
        """The input that "other team" comes to after a call that only names the side to play."""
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
        if steps_back and self._undoable and place < self._undoable[-1].entries_before:
            # No ruling has come since the players last spoke, so it is their own word that they take back.
            undoable = self._undoable.pop()
            place = undoable.place
            if undoable.ruling_id:
                verdicts[undoable.ruling_id] = verdicts[undoable.ruling_id][:-1]
            else:
                self._entries[place].undone = True
        elif ruling:
            ruling_id = ruling.call.ruling_id
            verdicts[ruling_id] = (*verdicts.get(ruling_id, ()), self._verdict(said, place, ruling_id))
            if said.kind is InputKind.UNDO:
                self._undoable = [each for each in self._undoable if each.ruling_id != ruling_id]
            else:
                self._undoable.append(_Undoable(place, len(self._entries), ruling_id))
        else:
            refusal = self.state.notice(said.t, CallKind.ADVICE, said.team, reason=Reason.NOTHING_TO_CHANGE)
            return [self._decide(refusal, now_t)]
        if steps_back:
            _strike_out_undone_flicks(self._entries[place + 1 :])
        return self._judge_again(place, verdicts, said, now_t)

    def _verdict(self, said: Input, place: int, ruling_id: RulingId) -> Verdict:
        """The verdict, marked if it is late. One without a number is on the call of the moment, so is not."""
        verdict, before = Verdict(said.kind), self._entries[place].before
        if said.call is None:
            return verdict
        assert before is not None
        verdicts = self.state.verdicts
        as_called = replace(before, verdicts=verdicts)
        corrected = replace(before, verdicts={**verdicts, ruling_id: (*verdicts.get(ruling_id, ()), verdict)})
        since = [entry.happening for entry in self._entries[place:] if not entry.undone]
        return (
            Verdict(said.kind, said.t) if is_too_late(as_called, corrected, ruling_id.t, since) else verdict
        )

    def _meant_by(self, said: Input) -> tuple[int, Decision] | None:
        """The ruling meant. With no number, only undo reaches an earlier period, or past what is settled."""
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
            if said.kind not in ANSWERS or (
                decision is question if question else call.ruling_id in self._asked
            ):
                return place, decision
            if call.reason is Reason.AWARDED:
                return None
        return None

    def _is_undone(self, call: Call) -> bool:
        return any(each.kind is InputKind.UNDO for each in self.state.verdicts.get(call.ruling_id, ())[-1:])

    def _judge_again(
        self, start: int, verdicts: dict[RulingId, tuple[Verdict, ...]], said: Input, now_t: float
    ) -> list[Decision]:
        entries, before = self._entries[start:], self._entries[start].before
        assert before is not None
        self.state = replace(before, verdicts=verdicts)
        judged = [(entry, self._judge(entry)) for entry in entries]
        made, withdrawn = self._decide_again(entries, judged, _still_news(judged, self.state), now_t)
        if all(decision.silent for decision in made):
            noted = self.state.notice(said.t, CallKind.NOTED, self.state.phase.team, reason=Reason.CORRECTED)
            made.append(self._decide(noted, now_t))
        return [replace(made[0], withdraws=withdrawn), *made[1:]]

    def _decide_again(
        self, old: list[_Entry], judged: _Judged, news: Sequence[_Entry], now_t: float
    ) -> tuple[list[Decision], tuple[int, ...]]:
        """The calls that are new, and the numbers of the old ones that no longer arise."""
        stood = {_gist(decision.call): decision for entry in old for decision in entry.decisions}
        made: list[Decision] = []
        for entry, calls in judged:
            entry.decisions = []
            for call in calls:
                if (decision := stood.pop(_gist(call), None)) is None:
                    decision = replace(self._decide(call, now_t), silent=entry not in news)
                    made.append(decision)
                entry.decisions.append(decision)
        return made, tuple(sorted(decision.number for decision in stood.values()))


def _gist(call: Call) -> tuple[object, ...]:
    return call.ruling_id, call.kind, call.team, call.sure, call.reason, call.at, call.points


def _strike_out_undone_flicks(entries: list[_Entry]) -> None:
    """Mark each flick that was taken back, so that it draws no new call as undo goes further."""
    latest: dict[int, list[_Entry]] = {}
    flicks: list[list[_Entry]] = []
    for place, entry in enumerate(entries):
        if isinstance(entry.happening, Struck):
            # A doubt about a whole flick comes just before it.
            just_before = entries[place - 1 : place]
            latest[entry.happening.flick] = [e for e in just_before if isinstance(e.happening, Doubt)]
            flicks.append(latest[entry.happening.flick])
        if (number := getattr(entry.happening, "flick", None)) in latest:
            latest[number].append(entry)
    for flick in flicks:
        if any(decision.call.reason is Reason.UNDONE for entry in flick for decision in entry.decisions):
            for entry in flick:
                entry.undone = True


def _still_news(judged: _Judged, now: State) -> list[_Entry]:
    """The last entry to move the match on with a call, unless the ball has been played since."""
    for entry, calls in reversed(judged):
        if any(call.kind.group not in _ASIDES for call in calls):
            return [entry] if now.ledger.since_t <= entry.happening.t else []
    return []

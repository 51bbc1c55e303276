"""The event log: every event and input, in order, and the calls that stand on them.

An overrule changes no entry. It is noted against a ruling, and the match is judged again from just before
that ruling, which is cheap because the state there has been kept. While play is in doubt, the latest entries
are those of the leading hypothesis, and are written again if another takes the lead.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from referee.events import Doubt, Play, Tick
from referee.match.deliberation import Deliberation
from referee.match.log_entries import (
    Judged,
    LogEntry,
    keeping_its_change,
    still_news,
    strike_out_undone_flicks,
    with_swings,
)
from referee.match.ports import Decision, points_of
from referee.match.standing_calls import StandingCalls
from referee.rules import (
    Call,
    CallKind,
    Happening,
    Input,
    InputKind,
    Matter,
    Reason,
    RulingId,
    Score,
    State,
    Trait,
    Verdict,
    is_overrule,
    is_too_late,
)
from referee.rules.engine.handover import excuse_for
from referee.rules.engine.periods import whistle
from referee.rules.engine.phases import Interval
from referee.rules.inputs import ANSWERS

MOST_OVERRULES = 40
"""Of one call. Each judges the rest of the match again, and no argument goes to and fro so often."""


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
        self._entries: list[LogEntry] = []
        self._undoable: list[_Undoable] = []
        self._asked: set[RulingId] = set()
        """The rulings that were put as questions, whether or not they have been settled since."""
        self._overrules = Counter[RulingId]()
        self._count = 0
        self._ruling_ids: dict[int, RulingId] = {}
        """By each call's number, even once it has been withdrawn."""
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
        return self._calls.question

    @property
    def on_show(self) -> Decision | None:
        """The call that the players are looking at."""
        return self._calls.on_show

    def latest(self, count: int) -> list[Decision]:
        """The last few calls that stand, in the order of play."""
        return [decision for _, decision in itertools.islice(self._calls.backwards(), count)][::-1]

    def steps(self) -> Iterator[Step]:
        """The match as it now stands, from the start. Few states are kept, so it is judged once more."""
        state = replace(self._opening, verdicts=self.state.verdicts)
        for entry in self._entries:
            if not entry.undone:
                before, (state, _) = state, entry.outcome(state)
                yield Step(entry.happening, before, state, tuple(entry.decisions))

    def state_if_overruled(self, said: Input) -> State:
        """The state that an overrule of the call on show would leave. Nothing is changed."""
        if (found := self._calls.meant_by(said)) is None:
            return self.state
        place, ruling_id, verdicts = found[0], found[1].call.ruling_id, dict(self.state.verdicts)
        verdicts[ruling_id] = (*verdicts.get(ruling_id, ()), self._verdict(said, place, ruling_id))
        before = self._entries[place].before
        assert before is not None
        state = replace(before, verdicts=verdicts)
        for entry in self._entries[place:]:
            state, _ = keeping_its_change(replace(entry), state.score).outcome(state)
        return state

    def forget(self) -> None:
        """Drop the entries, which will not be overruled or asked for. The state and numbering go on."""
        del self._entries[: len(self._entries) - self._in_doubt]
        self._undoable.clear()
        self._ruling_ids.clear()

    def adopt(self, state: State, count: int, standing: Sequence[Decision]) -> None:
        """Go on from a stored match that today's rules judge otherwise. Its calls are not overruled here."""
        self.state, self._count = state, count
        self._doubt, self._best, self._deliberation, self._in_doubt = None, [], None, 0
        self.forget()
        self._entries.append(LogEntry(Tick(0.0), decisions=list(standing)))

    def add(self, happening: Happening, now_t: float, meant: int | None = None) -> list[Decision]:
        """Judge one more happening. Gives the calls that are new.

        `meant` is the call that an overrule with no number is known to have been about, as in a replay.
        """
        if isinstance(happening, Input):
            return self._with_true_whistle(self._add_input(happening, now_t, meant), now_t)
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

    @property
    def _calls(self) -> StandingCalls:
        return StandingCalls(self._entries, self.state, self._asked, self._ruling_ids)

    def _add_input(self, said: Input, now_t: float, meant: int | None) -> list[Decision]:
        made: list[Decision] = []
        if is_overrule(self.state, said):
            if self._deliberation:
                # The players outrank any hypothesis, and may be speaking of a call that was held back.
                self._deliberation.close()
                made = self._go_by(self._deliberation, self._in_doubt, now_t)
            if meant or (reworded := self._calls.in_other_words(said)) is None:
                return made + self._overrule(said, now_t, meant)
            said = reworded
        if said.kind is InputKind.MISSED_SCORE and self._has_score(said):
            return [self._refusal(said, Reason.NOT_ALLOWED, now_t)]
        made += self._enter(said, now_t)
        entry = self._entries[-1]
        entry.was_refused = [each.call.reason for each in entry.decisions] == [Reason.NOT_ALLOWED]
        if all(each.call.kind is not CallKind.ADVICE for each in entry.decisions):
            self._undoable.append(_Undoable(len(self._entries) - 1, len(self._entries)))
        return made

    def _enter(self, happening: Happening, now_t: float) -> list[Decision]:
        if self._deliberation:
            return self._deliberate(self._deliberation, happening, (), now_t)
        entry = LogEntry(happening)
        before, calls = self.state, self._judge(entry)
        if isinstance(happening, Play) and excuse_for(happening.t, before, calls):
            self.state = before
            return self._deliberate(Deliberation(before), happening, (), now_t)
        self._entries.append(entry)
        entry.decisions = [self._decide(call, now_t, swing) for call, swing in with_swings(entry, calls)]
        return list(entry.decisions)

    def _with_true_whistle(self, made: list[Decision], now_t: float) -> list[Decision]:
        """Blows the last whistle again if the players have since changed the result. Only one stands."""
        whistles = ((n, each) for n, each in self._calls.backwards() if each.call.kind.has(Trait.ENDS_PERIOD))
        if not isinstance(self.state.phase, Interval) or (found := next(whistles, None)) is None:
            return made
        place, blown = found
        true = whistle(self.state, blown.call.t)
        if true.kind is blown.call.kind and (true.kind is CallKind.HALF_TIME or true.team is blown.call.team):
            return made
        if fresh := next((each for each in made if each.number == blown.number), None):
            again = replace(fresh, call=true)
            made = [again if each is fresh else each for each in made]
        else:
            again = replace(self._decide(true, now_t), withdraws=(blown.number,))
            made = [*made, again]
        decisions = self._entries[place].decisions
        decisions[decisions.index(blown)] = again
        return made

    def _has_score(self, missed: Input) -> bool:
        """Whether it has been added already. No two rulings may share a time and a kind."""
        return any(
            each.call.ruling_id == (missed.when_s, None, missed.award) for _, each in self._calls.backwards()
        )

    def _refusal(self, said: Input, reason: Reason, now_t: float) -> Decision:
        return self._decide(self.state.notice(said.t, CallKind.ADVICE, said.team, reason=reason), now_t)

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
        old, new = self._entries[start + kept :], [LogEntry(each) for each in script[kept:]]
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

    def _replace(self, old: list[LogEntry], new: list[LogEntry]) -> None:
        """Put `new` in place of the last entries. The players' inputs are in both, but may have moved."""
        start = len(self._entries) - len(old)
        self._entries[start:] = new
        places = {id(entry.happening): place for place, entry in enumerate(new, start)}
        for n, undoable in enumerate(self._undoable):
            if undoable.place >= start:
                place = places[id(old[undoable.place - start].happening)]
                self._undoable[n] = _Undoable(place, place + 1)

    def _judge(self, entry: LogEntry) -> tuple[Call, ...]:
        before = self.state
        self.state, calls = entry.outcome(before)
        entry.swing = self.state.score - sum(map(points_of, calls), before.score)
        if calls or entry.before or isinstance(entry.happening, Input):
            entry.before = before
        return calls

    def _decide(self, call: Call, now_t: float, swing: Score | None = None) -> Decision:
        self._count += 1
        self._ruling_ids[self._count] = call.ruling_id
        if not call.sure:
            self._asked.add(call.ruling_id)
        return Decision(call, now_t, self._count, swing=swing or Score())

    def _overrule(self, said: Input, now_t: float, meant: int | None) -> list[Decision]:
        place, ruling = self._calls.meant_by(replace(said, call=said.call or meant)) or (-1, None)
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
            strike_out_undone_flicks(self._entries[place + 1 :])
        elif ruling:
            ruling_id = ruling.call.ruling_id
            if self._overrules[ruling_id] >= MOST_OVERRULES:
                return [self._refusal(said, Reason.NOT_ALLOWED, now_t)]
            self._overrules[ruling_id] += 1
            if steps_back:
                strike_out_undone_flicks(self._entries[place + 1 :])
            verdicts[ruling_id] = (*verdicts.get(ruling_id, ()), self._verdict(said, place, ruling_id))
            if said.kind is InputKind.UNDO:
                self._undoable = [each for each in self._undoable if each.ruling_id != ruling_id]
            else:
                self._undoable.append(_Undoable(place, len(self._entries), ruling_id))
        else:
            return [self._refusal(said, Reason.NOTHING_TO_CHANGE, now_t)]
        return self._judge_again(place, verdicts, said, now_t)

    def _verdict(self, said: Input, place: int, ruling_id: RulingId) -> Verdict:
        """The verdict, marked if it is late. Even the call that is on show may be many flicks old."""
        verdict, before = Verdict(said.kind), self._entries[place].before
        if said.call is None and said.kind in ANSWERS:
            return verdict  # The question is still open, so the players have not gone by its guess.
        assert before is not None
        verdicts = self.state.verdicts
        as_called = replace(before, verdicts=verdicts)
        corrected = replace(before, verdicts={**verdicts, ruling_id: (*verdicts.get(ruling_id, ()), verdict)})
        since = [entry.happening for entry in self._entries[place:] if not entry.undone]
        return (
            Verdict(said.kind, said.t) if is_too_late(as_called, corrected, ruling_id.t, since) else verdict
        )

    def _judge_again(
        self, start: int, verdicts: dict[RulingId, tuple[Verdict, ...]], said: Input, now_t: float
    ) -> list[Decision]:
        entries, before = self._entries[start:], self._entries[start].before
        assert before is not None
        self.state = replace(before, verdicts=verdicts)
        judged = [(entry, self._judge(keeping_its_change(entry, self.state.score))) for entry in entries]
        made, withdrawn = self._decide_again(entries, judged, still_news(judged, self.state), now_t)
        if all(decision.silent for decision in made):
            noted = self.state.notice(said.t, CallKind.NOTED, self.state.phase.team, reason=Reason.CORRECTED)
            made.append(self._decide(noted, now_t))
        return [replace(made[0], withdraws=withdrawn), *made[1:]]

    def _decide_again(
        self, old: list[LogEntry], judged: Judged, news: Sequence[LogEntry], now_t: float
    ) -> tuple[list[Decision], tuple[int, ...]]:
        """The calls that are new, and the numbers of the old ones that no longer arise."""
        stood = defaultdict[object, list[Decision]](list)
        for decision in (each for entry in old for each in entry.decisions):
            stood[_gist(decision.call), decision.swing].append(decision)
        made: list[Decision] = []
        for entry, calls in judged:
            entry.decisions = []
            for call, swing in with_swings(entry, calls):
                if same := stood[_gist(call), swing]:
                    decision = same.pop(0)
                else:
                    decision = replace(self._decide(call, now_t, swing), silent=entry not in news)
                    made.append(decision)
                entry.decisions.append(decision)
        return made, tuple(sorted(each.number for left in stood.values() for each in left))


def _gist(call: Call) -> tuple[object, ...]:
    return call.ruling_id, call.kind, call.team, call.sure, call.reason, call.at, call.points

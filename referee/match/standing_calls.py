"""The calls that stand in an event log, and which of them the players mean when they overrule."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from referee.match.log_entries import LogEntry
from referee.match.ports import Decision
from referee.rules import (
    NOTICES,
    Call,
    CallKind,
    Input,
    InputKind,
    Reason,
    RulingId,
    State,
    Trait,
    is_ruling,
)
from referee.rules.engine.phases import Interval
from referee.rules.engine.shoot_out import is_shoot_out

_PASSING = (Reason.PAUSED, Reason.RESUMED, Reason.NOT_ALLOWED, Reason.NOTHING_TO_CHANGE)

Found = tuple[int, Decision]
"""A call, with the place of its entry."""


@dataclass(frozen=True, slots=True)
class StandingCalls:
    """A view of an event log as it is now."""

    entries: Sequence[LogEntry]
    state: State
    asked: Set[RulingId]
    ruling_ids: Mapping[int, RulingId]

    def backwards(self) -> Iterator[Found]:
        """The calls that stand, latest first."""
        for place in reversed(range(len(self.entries))):
            for decision in reversed(self.entries[place].decisions):
                yield place, decision

    @property
    def question(self) -> Decision | None:
        """The latest question, unless it has been answered or a later flick has been ruled on."""
        rulings = (decision for _, decision in self._rulings())
        latest = next(rulings, None)
        if latest is None or not latest.call.sure:
            return latest
        earlier = next(rulings, None)
        return earlier if earlier and not earlier.call.sure and latest.call.t <= earlier.call.t else None

    @property
    def on_show(self) -> Decision | None:
        """The call that the players are looking at, which is the one that an overrule with no number means.

        A pause or a refused input does not displace it, and a whistle goes once it has been taken back.
        """
        shown = next((each for _, each in self.backwards() if not _is_passing(each.call)), None)
        if shown and shown.call.kind.has(Trait.ENDS_PERIOD):
            return shown if isinstance(self.state.phase, Interval) else None
        if shown and shown.call.kind is CallKind.SHOOT_OUT:
            return shown if is_shoot_out(self.state.phase) else None
        return shown

    def in_other_words(self, said: Input) -> Input | None:
        """The input that "other team" comes to after a call that only names the side to play."""
        last = next((each for _, each in self.backwards() if each.call.kind not in NOTICES), None)
        if said.kind is not InputKind.OTHER_TEAM or last is None or said.call not in (None, last.number):
            return None
        if is_ruling(last.call) or (
            isinstance(self.state.phase, Interval) if said.call else last is not self.on_show
        ):
            return None
        kind = InputKind.TOSS if last.call.kind is CallKind.SHOOT_OUT else InputKind.HAS_BALL
        return Input(said.t, kind, self.state.phase.team.opponents)

    def meant_by(self, said: Input) -> Found | None:
        """The ruling meant. With no number, only undo reaches an earlier period, or past what is settled."""
        if said.kind is InputKind.RESTORE:
            first = self.ruling_ids.get(said.call or 0)
            return next((found for found in self._rulings() if first and found[1].call.amends == first), None)
        if said.call is not None or said.kind in (InputKind.OTHER_TEAM, InputKind.PLAY_ON):
            number = said.call or (shown.number if (shown := self.on_show) else None)
            return next((found for found in self._rulings() if found[1].number == number), None)
        if said.kind is InputKind.UNDO:
            return next((found for found in self._rulings() if not self._is_undone(found[1].call)), None)
        question = self.question
        for place, decision in self.backwards():
            call = decision.call
            if call.kind is CallKind.UNDER_WAY:
                return None
            if not is_ruling(call) or self.entries[place].before is None:
                continue
            if decision is question if question else call.ruling_id in self.asked:
                return place, decision
            if call.reason is Reason.AWARDED:
                return None
        return None

    def _rulings(self) -> Iterator[Found]:
        """The calls that can be overruled, latest first."""
        return ((n, each) for n, each in self.backwards() if is_ruling(each.call) and self.entries[n].before)

    def _is_undone(self, call: Call) -> bool:
        return any(each.kind is InputKind.UNDO for each in self.state.verdicts.get(call.ruling_id, ())[-1:])


def _is_passing(call: Call) -> bool:
    """Whether a call only answers a press: a pause, a resumption or a refusal."""
    return call.kind in NOTICES and call.reason in _PASSING

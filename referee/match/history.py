"""A stored match as it finally stands. Reports, statistics and exports are made from it."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from referee.events import ViewBack, ViewLost
from referee.match.event_log import Step
from referee.match.ports import Decision
from referee.match.replay import Replay
from referee.match.scoresheet import Entry, Heading, Scoresheet
from referee.rules import (
    Call,
    CallKind,
    Input,
    InputKind,
    Reason,
    Reopened,
    Score,
    State,
    begin,
    in_words,
    is_ruling,
)
from referee.rules.calls import Trait
from referee.rules.engine import periods
from referee.rules.engine.phases import OutOfStep
from referee.table import Blindness
from referee.table.file import parse_table


@dataclass(frozen=True, slots=True)
class Standing:
    """How the match stood just after a call."""

    score: Score
    period: str
    played_s: float


@dataclass(frozen=True, slots=True)
class Listed:
    """A call, and what became of it."""

    number: int
    call: Call
    decided_t: float
    words: str
    after: Standing | None
    """None if the call has been withdrawn."""
    was_asked: bool
    """It, or the call that it took the place of, was put as a question."""
    replaced_by: int | None = None
    """The call that stands in a withdrawn one's place, if any does."""

    @property
    def stands(self) -> bool:
        return self.after is not None

    @property
    def is_open(self) -> bool:
        """A question that nobody has answered, so that the best guess stands."""
        return self.stands and not self.call.sure

    @property
    def corrections(self) -> tuple[InputKind, ...]:
        """What the players may say of it. To a call that they have changed, yes gives the first one back."""
        if not (self.stands and is_ruling(self.call)):
            return ()
        offered = {
            InputKind.YES: self.was_asked or self.call.amends is not None,
            InputKind.NO: self.was_asked or _scored_or_not(self.call),
            InputKind.OTHER_TEAM: True,
            InputKind.PLAY_ON: self.call.kind is not CallKind.PLAY_ON,
        }
        return tuple(kind for kind, applies in offered.items() if applies)


@dataclass(frozen=True, slots=True)
class Unseen:
    """A stretch of the match in which the table could not be seen."""

    from_t: float
    to_t: float
    cause: Blindness


class History:
    """A stored match. It never changes: a corrected match has a new one.

    The calls and the result are the `scoresheet`'s. The play between them, such as the clock and who had the
    ball, is found by replaying the entries, which is done only when something asks for it.
    """

    def __init__(self, heading: Heading, entries: Sequence[Entry], path: Path) -> None:
        """`path` is only for naming the record in a message."""
        self.heading, self.entries, self.names = heading, entries, heading.names
        self.table, self.rules = parse_table(heading.table_file, path), heading.rules()
        self.scoresheet = Scoresheet(entries)
        self.stored, self.score = self.scoresheet.made, self.scoresheet.score
        self.start_t = entries[0].happening.t if entries else 0.0
        self.end_t = max((max(entry.heard_t, entry.happening.t) for entry in entries), default=0.0)
        self.revision = len(entries)
        """Grows with every correction, so that one made from an old page can be known."""
        self.edition = sum(isinstance(entry.happening, Input) for entry in entries), *self.names.values()
        """Changes with whatever the players change, and not as a live record merely grows."""

    @cached_property
    def counted(self) -> list[Listed]:
        """The calls that stand, less any score that was taken away again."""
        annulled = self.scoresheet.annulled
        return [each for each in self.calls if each.stands and each.number not in annulled]

    def replay(self) -> Replay:
        """A fresh replay, whose umpire the caller may go on with."""
        return Replay(begin(self.rules, self.table.pitch, self.heading.start), self.entries)

    @cached_property
    def replayed(self) -> Replay:
        return self.replay()

    @property
    def differs_from(self) -> Decision | None:
        """The first call that is stored and not made today, or made today and not stored."""
        return self.replayed.differs_from

    @cached_property
    def state(self) -> State:
        """How the match finally stands, with the result as it was stored."""
        state, sheet = self.replayed.state, self.scoresheet
        state = replace(state, score=sheet.score, shots=sheet.shots, forfeited=sheet.is_forfeited)
        if self.differs_from is None or periods.is_over(state) == sheet.is_over:
            return state
        if sheet.is_over:
            return periods.end_match(state, self.end_t)[0]
        return replace(state, phase=OutOfStep(state.phase.team), is_ended=False)

    def steps(self) -> Iterator[Step]:
        """The match from the start, as if every overrule had been known beforehand, with its stored calls."""
        steps = self.replayed.umpire.log.steps()
        if self.differs_from is None:
            yield from steps
            return
        waiting = deque(self.scoresheet.standing)
        for step in steps:
            due = []
            while waiting and waiting[0].call.t <= step.happening.t:
                due.append(waiting.popleft())
            yield replace(step, decisions=tuple(due))

    @cached_property
    def calls(self) -> tuple[Listed, ...]:
        """In the order of play. A withdrawn call comes just before the one that took its place."""
        sheet, score, listed = self.scoresheet, Score(), []
        heirs = {each.call.ruling_id: each.number for each in sheet.standing}
        asked = {decision.call.ruling_id for decision, _ in sheet.made if not decision.call.sure}
        clocks = self._clocks()
        for decision in sheet.calls:
            call, after, heir = decision.call, None, heirs.get(decision.call.ruling_id)
            if decision.number not in sheet.withdrawn:
                score, state, heir = score + decision.worth, clocks.get(decision.number, self.state), None
                after = Standing(score, state.period.name, state.clock.played_s(call.t))
            words, was_asked = in_words(call, self.names, self.rules.terms), call.ruling_id in asked
            listed.append(Listed(decision.number, call, decision.decided_t, words, after, was_asked, heir))
        return tuple(listed)

    def call(self, number: int) -> Listed | None:
        return next((each for each in self.calls if each.number == number), None)

    @cached_property
    def unseen(self) -> tuple[Unseen, ...]:
        stretches: list[Unseen] = []
        lost: ViewLost | None = None
        for happening in (entry.happening for entry in self.entries):
            if isinstance(happening, ViewLost):
                lost = lost or happening
            elif lost and isinstance(happening, ViewBack | Reopened):
                stretches.append(Unseen(lost.t, happening.t, lost.cause))
                lost = None
        return (*stretches, Unseen(lost.t, self.end_t, lost.cause)) if lost else tuple(stretches)

    def _clocks(self) -> dict[int, State]:
        """By each call's number, the state whose clock it is timed by."""
        # A score that was added afterwards is timed by its own moment, and not by when it was added.
        added = deque(
            each for each in self.scoresheet.standing if each.call.ruling_id.rule is None and each.call.points
        )
        clocks: dict[int, State] = {}
        for step in self.steps():
            while added and added[0].call.t <= step.happening.t:
                clocks.setdefault(added.popleft().number, step.before)
            for decision in step.decisions:
                clocks.setdefault(decision.number, step.after)
        return clocks


def _scored_or_not(call: Call) -> bool:
    """Whether "no" would turn this miss into the score, or this shoot-out goal into a miss."""
    is_a_miss = call.kind is CallKind.KICK_MISSED or call.reason is Reason.NOT_GROUNDED
    return call.amends is None and (is_a_miss or call.kind.has(Trait.SHOT))

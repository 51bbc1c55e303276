"""Which stretch of a match has to be in the clip, for an incident to be judged as it was at the time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile
from typing import Self

from referee.disputes.opening import opening_of, state_of
from referee.disputes.schema import Assessment, Incident, StateOfPlay
from referee.disputes.scoring import SLACK_S, finding, judged, ruled_of
from referee.errors import InputError
from referee.events import Placed, Settled, Struck, Tick
from referee.match.event_log import Step
from referee.match.history import History
from referee.rules import Call, Ended, Input, InputKind, Matter, Reopened, RulingId, State, Verdict
from referee.rules.engine.periods import LONGEST_FLICK_S
from referee.rules.engine.phases import Restart

FURTHEST_BACK_S = 30.0
"""A dozen flicks. What happened before them is not worth a larger bundle."""
STILL_S = 0.35
"""Vision needs this long to find the pieces, before any of them moves."""
LEAD_S = 1.5
"""Before a flick, so that the hand has not yet come to hide the figure."""
CARRY_S = 4.0
"""Before a piece is set down, so that the hand has not yet picked it up."""
TAIL_S = 1.0
"""After the last news of the incident, so that it is seen to be over."""
ROUGHLY_S = 1.0
"""A time read off a video player is good to about this."""

_SETTING_RIGHT = (InputKind.AWARD, InputKind.HAS_BALL, InputKind.RETAKE)
"""Said of the incident itself, these would give the verdict away."""


@dataclass(frozen=True, slots=True)
class Start:
    """A moment at which the clip could begin."""

    t: float
    opening: StateOfPlay
    inputs: tuple[Input, ...]


@dataclass(frozen=True, slots=True)
class Stretch:
    """An incident and the play that led to it, in match time."""

    steps: Sequence[Step]
    incident: Incident
    to_t: float

    @classmethod
    def of_call(cls, history: History, call: Call) -> Self:
        """The stretch round the flick that was ruled on."""
        steps = _steps_near(history, call.t)
        step = next(each for each in steps if any(d.call.ruling_id == call.ruling_id for d in each.decisions))
        # A call that is judged at rest bears its flick's time, and may be brought on by a later flick.
        struck = (flick.number for flick in step.before.flicks if flick.t == call.t)
        span = _flicks(steps).get(next(struck, getattr(step.happening, "flick", None)), ())
        times = (call.t, step.happening.t, *span)
        return cls._around(history, steps, min(times), max(times), call.ruling_id)

    @classmethod
    def at(cls, history: History, t: float) -> Self:
        """The stretch round whatever happened at about that time, seen or not."""
        steps = _steps_near(history, t)
        ends = [end for span in _flicks(steps).values() if span[0] <= t <= span[1] for end in span]
        return cls._around(history, steps, min((t - ROUGHLY_S, *ends)), max((t + ROUGHLY_S, *ends)), None)

    @classmethod
    def _around(
        cls, history: History, steps: Sequence[Step], from_t: float, to_t: float, disputed: RulingId | None
    ) -> Self:
        heard = (each.heard_t for each in history.entries if from_t <= each.happening.t <= to_t)
        end_t = min(max((to_t, *heard)), to_t + LONGEST_FLICK_S) + TAIL_S
        steps = [step for step in steps if step.happening.t <= end_t]
        bare = cls(steps, Incident(from_t=from_t, to_t=to_t), end_t)
        others = bare._rulings()
        if disputed:
            if (made := others.pop(disputed, None)) is None:
                raise InputError("That call follows from one that the players overruled. Dispute that one.")
            # What would follow if it had not been made is not in dispute either, unless it is the same again.
            others |= {
                ruling_id: call
                for ruling_id, call in bare._rulings(waved_away=disputed).items()
                if ruling_id != disputed and (call.kind, call.team) != (made.kind, made.team)
            }
        undisputed = tuple(map(ruled_of, others.values()))
        return cls(steps, Incident(from_t=from_t, to_t=to_t, undisputed=undisputed), end_t)

    @property
    def found(self) -> Assessment:
        """What the referee made of it, before the players had their say."""
        return finding(*self._as_heard(), self.incident)

    def starts(self, earliest_t: float) -> list[Start]:
        """Best first. Each is tried on the stored events, which costs no video.

        The best bring the rules to the incident just as they stood in the match. The next best at least give
        the same call. Of those that do as well as each other, the latest makes the smallest clip.
        """
        found, first = self.found, self._first
        ranked = []
        for place, t in self._still_moments(earliest_t):
            was = self.steps[place].before
            opening, happenings = opening_of(was, t), self._happenings(place)
            state = state_of(opening, was.rules, was.pitch, t)
            gives_the_call = finding(state, happenings, self.incident).is_like(found)
            for _, after, _ in judged(state, self._happenings(place, first)):
                state = after
            is_faithful = _memory(state) == _memory(self.steps[first].before)
            inputs = tuple(each for each in happenings if isinstance(each, Input))
            ranked.append(((gives_the_call, is_faithful, t), Start(t, opening, inputs)))
        return [start for _, start in sorted(ranked, key=lambda each: each[0], reverse=True)]

    @property
    def _first(self) -> int:
        """The place of the incident's first step."""
        places = (n for n, step in enumerate(self.steps) if step.happening.t >= self.incident.from_t)
        return next(places, len(self.steps) - 1)

    def _rulings(self, waved_away: RulingId | None = None) -> dict[RulingId, Call]:
        """The rulings that could be taken for part of the incident."""
        from_t, to_t = self.incident.from_t - 2 * SLACK_S, self.incident.to_t + 2 * SLACK_S
        calls = (call for _, _, made in judged(*self._as_heard(waved_away)) for call in made)
        return {call.ruling_id: call for call in calls if from_t <= call.t <= to_t}

    def _as_heard(self, waved_away: RulingId | None = None) -> tuple[State, list[Matter]]:
        """From the incident on, with none of the players' overrules."""
        verdicts = {waved_away: (Verdict(InputKind.PLAY_ON),)} if waved_away else {}
        return replace(self.steps[self._first].before, verdicts=verdicts), self._happenings(self._first)

    def _happenings(self, place: int, until: int | None = None) -> list[Matter]:
        return [step.happening for step in self.steps[place:until] if not self._is_hindsight(step.happening)]

    def _is_hindsight(self, said: Matter) -> bool:
        if not isinstance(said, Input):
            return False
        return said.t > self.incident.to_t or (said.t >= self.incident.from_t and said.kind in _SETTING_RIGHT)

    def _still_moments(self, earliest_t: float) -> Iterator[tuple[int, float]]:
        """One in each lull before the incident, with the place of the first step after it.

        If there is none, as when the recording begins just before the incident, any moment will have to do.
        """
        steps, first = self.steps, self._first
        earliest_t = max(earliest_t, self.incident.from_t - FURTHEST_BACK_S)
        moments, still_t = [], earliest_t
        for place, step in enumerate(steps[: first + 1]):
            if place < first and not _stirs(step):
                continue
            stirs_t = min(
                (self.incident.from_t, *(each.happening.t for each in steps[place:] if _stirs(each)))
            )
            t = max(still_t, stirs_t - (CARRY_S if isinstance(step.happening, Placed) else LEAD_S))
            is_moving = any(t - flick.t < LONGEST_FLICK_S for flick in step.before.flicks)
            if stirs_t - t >= STILL_S and not is_moving and not step.before.blind:
                moments.append(t)
            still_t = max(still_t, step.happening.t)
        for t in moments or [max(earliest_t, self.incident.from_t - CARRY_S)]:
            yield next((n for n, step in enumerate(steps[:first]) if step.happening.t > t), first), t


def _steps_near(history: History, t: float) -> list[Step]:
    """The steps round `t` in its own recording, since a clip cannot be cut from two."""
    from_t, to_t = t - FURTHEST_BACK_S - LONGEST_FLICK_S, t + 2 * LONGEST_FLICK_S
    steps = dropwhile(lambda step: step.happening.t < from_t, history.steps())
    near: list[Step] = []
    for step in takewhile(lambda step: step.happening.t <= to_t, steps):
        if not isinstance(step.happening, Reopened):
            near.append(step)
        elif step.happening.t <= t:
            near.clear()
        else:
            break
    return near


def _flicks(steps: Sequence[Step]) -> dict[int | None, tuple[float, float]]:
    """When each was struck, and when it came to rest."""
    spans: dict[int | None, tuple[float, float]] = {}
    for event in (step.happening for step in steps):
        if isinstance(event, Struck):
            spans[event.flick] = event.t, event.t
        elif isinstance(event, Settled) and event.flick in spans:
            spans[event.flick] = spans[event.flick][0], event.t
    return spans


def _stirs(step: Step) -> bool:
    return not isinstance(step.happening, Tick | Input | Ended)


def _memory(state: State) -> tuple[object, ...]:
    """The part of the state that an opening may have left out."""
    phase, word = state.phase, state.ledger.declaration
    return replace(phase, instead=None) if isinstance(phase, Restart) else phase, word and word.passer

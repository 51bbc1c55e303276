"""Multiple-hypothesis judging: the few hypotheses of recent play that are still in doubt.

Each `Doubt` splits every hypothesis in two. All are judged, and weighted by how likely they make what the
players do next. The heaviest leads, and a call is as probable as the hypotheses that make it are heavy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from referee.events import Doubt, Play, Struck
from referee.rules import Call, Happening, Matter, Question, State, step
from referee.rules.engine.doubt import BLUNDER, likelihood
from referee.rules.engine.handover import Handover, excuse_for, odds_of_a_lapse
from referee.table import Piece

MOST_HYPOTHESES = 8
"""Three doubts at a time, each taken either way."""
SLIGHTEST = 0.008
"""One this much lighter than the leader is dropped. The slightest doubt that is sent is just above."""
SAME_CALL_S = 0.2
"""Two explanations may time one touch a few frames apart."""


@dataclass(frozen=True, slots=True)
class Passage:
    """One happening, or a doubt with one explanation of it, as a hypothesis judges it."""

    happenings: tuple[Happening, ...]
    before: State
    after: State
    calls: tuple[Call, ...]
    likelihood: float
    handover: Handover | None = None
    """What this hypothesis takes to have gone unseen beforehand."""
    question: Question | None = None

    @classmethod
    def judged(
        cls, before: State, happenings: tuple[Happening, ...], handover: Handover | None = None
    ) -> Self:
        state, calls = step(before, handover) if handover else (before, ())
        chance = 1.0
        for happening in happenings:
            was, (state, made) = state, step(state, happening)
            calls, chance = calls + made, chance * likelihood(was, happening, state, made)
        return cls(happenings, before, state, calls, chance, handover)

    @property
    def script(self) -> tuple[Matter, ...]:
        """What the rules are to be given. A question about a ruling has to reach them before it is made."""
        script = (self.handover, *self.happenings) if self.handover else self.happenings
        if self.question is None:
            return script
        return (self.question, *script) if self.question.ruling_id else (*script, self.question)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """One way in which play may have gone. All hypotheses have the same number of passages."""

    probability: float
    state: State
    passages: tuple[Passage, ...] = ()

    def followed_by(self, passage: Passage, weight: float) -> "Hypothesis":
        return Hypothesis(self.probability * weight, passage.after, (*self.passages, passage))

    def makes(self, call: Call, place: int) -> bool:
        """Whether it gives the same award for the same play, on whatever grounds."""
        return any(
            (each.kind, each.team, each.direct) == (call.kind, call.team, call.direct)
            and (n == place or abs(each.t - call.t) <= SAME_CALL_S)
            for n, passage in enumerate(self.passages)
            for each in passage.calls
        )


def continued(
    hypotheses: Sequence[Hypothesis], happening: Happening, best: tuple[Play, ...]
) -> list[Hypothesis]:
    """The hypotheses after one more happening, heaviest first. `best` are a doubt's events."""
    if not isinstance(happening, Doubt):
        return _pruned(_explained(hypotheses, (happening,), 1.0, allowed=1.0))
    # The runner-up is written as a doubt the other way round, so either hypothesis can be judged again.
    doubt, other = happening, happening.runner_up
    swapped = replace(doubt, probability=1 - doubt.probability, best=len(other), runner_up=best)
    allowed = _allowance(best, other)
    return _pruned(
        _explained(hypotheses, (doubt, *best), doubt.probability, allowed)
        + _explained(hypotheses, (swapped, *other), swapped.probability, allowed)
    )


def normalised(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    total = math.fsum(each.probability for each in hypotheses)
    return [replace(each, probability=each.probability / total) for each in hypotheses]


def _explained(
    hypotheses: Sequence[Hypothesis], happenings: tuple[Happening, ...], probability: float, allowed: float
) -> list[Hypothesis]:
    """The hypotheses, followed by one explanation. They share its probability by how likely each makes it."""
    ways = [
        (hypothesis, passage)
        for hypothesis in hypotheses
        for passage in _passages(hypothesis.state, happenings)
    ]
    unit = max(allowed, sum(hypothesis.probability * passage.likelihood for hypothesis, passage in ways))
    return [
        hypothesis.followed_by(passage, probability * passage.likelihood / unit)
        for hypothesis, passage in ways
    ]


def _passages(state: State, happenings: tuple[Happening, ...]) -> Iterator[Passage]:
    """The happenings judged as they seem, and also with an excuse if they seem an offence on earlier play."""
    yield (plain := Passage.judged(state, happenings))
    is_play = isinstance(happenings[-1], Play)
    if is_play and (handover := excuse_for(happenings[0].t, state, plain.calls)):
        excused = Passage.judged(state, happenings, handover)
        yield replace(
            excused, likelihood=excused.likelihood * plain.likelihood * odds_of_a_lapse(state, handover)
        )


def _allowance(best: Sequence[Play], other: Sequence[Play]) -> float:
    """The likelihood below which the rules count against an explanation.

    How often a flick fouls or misses is in its probability already, and must not count twice. But only the
    rules know who was to flick, or what was to be moved by hand.
    """
    if _flicked(best) == _flicked(other):
        return 0.0
    return 1.0 if best and other else BLUNDER


def _flicked(events: Sequence[Play]) -> set[Piece]:
    return {each.piece for each in events if isinstance(each, Struck)}


def _pruned(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Merge the hypotheses that nothing could now tell apart, and drop the lightest."""
    merged: list[Hypothesis] = []
    for hypothesis in _heaviest_first(hypotheses):
        twin = next((n for n, each in enumerate(merged) if _outlook(each) == _outlook(hypothesis)), None)
        if twin is None:
            merged.append(hypothesis)
        else:
            merged[twin] = replace(
                merged[twin], probability=merged[twin].probability + hypothesis.probability
            )
    merged = _heaviest_first(merged)[:MOST_HYPOTHESES]
    return normalised([each for each in merged if each.probability >= SLIGHTEST * merged[0].probability])


def _heaviest_first(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    return sorted(hypotheses, key=lambda each: -each.probability)


def _outlook(hypothesis: Hypothesis) -> tuple[object, ...]:
    """The latest calls, and all that later ones could depend on besides where the pieces stand."""
    state = hypothesis.state
    return (
        [(call.kind, call.team, call.direct) for call in hypothesis.passages[-1].calls],
        (state.phase, state.score, state.shots, state.flicked_last, state.ruled_against),
        replace(state.ledger, since_t=0.0, placed=frozenset()),
        [(flick.piece, flick.role, len(flick.touches)) for flick in state.flicks],
    )

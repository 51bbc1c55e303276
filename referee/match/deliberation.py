"""Deciding what to say while play is in doubt: which calls to make, hold back or put as questions."""

from dataclasses import replace

from referee.events import Doubt, Play, Settled, Struck, Tick
from referee.match.hypotheses import Hypothesis, continued, normalised
from referee.rules import (
    Call,
    CallKind,
    Ended,
    Happening,
    Matter,
    Reopened,
    RulingId,
    State,
    Trait,
    is_ruling,
)
from referee.rules.engine.doubt import (
    SURE_IN_HINDSIGHT,
    WORTH_ASKING,
    is_out_of_turn,
    needed_for,
    question,
    stops_play,
)

PATIENCE_S = 8.0
"""Players who have not flicked for this long are waiting to be told, so a call held back is asked."""
MEMORY_FLICKS = 8
"""A doubt about a count of touches matters until the fourth, and each touch may be answered by a block."""
MEMORY_S = 300.0
"""After a break this long, the players are no better witnesses than the camera was."""


class Deliberation:
    """The hypotheses about recent play, from a doubt until only one is left."""

    def __init__(self, state: State) -> None:
        self._hypotheses = [Hypothesis(1.0, state)]
        self._made: set[RulingId] = set()
        """A call that has been made is not held back again if it comes to look less likely."""
        self.held: set[RulingId] = set()
        """The leading hypothesis's calls that are waiting for the players' next flick to bear them out."""
        self._news_from = 0

    @property
    def is_over(self) -> bool:
        return len(self._hypotheses) == 1

    @property
    def script(self) -> list[Matter]:
        """The leading hypothesis as happenings to judge, from where the others part from it."""
        return [each for passage in self._leader.passages for each in passage.script]

    @property
    def news(self) -> int:
        """How much of the end of the script is news. Calls on the rest are recorded, but not spoken."""
        return sum(len(passage.script) for passage in self._leader.passages[self._news_from :])

    def forget_what_is_agreed(self) -> None:
        """Drop the opening passages that every hypothesis shares."""
        start = min(map(self._parts_at, self._hypotheses))
        self._hypotheses = [replace(each, passages=each.passages[start:]) for each in self._hypotheses]

    def add(self, happening: Happening, best: tuple[Play, ...] = ()) -> None:
        self._hypotheses = continued(self._hypotheses, happening, best)
        self._news_from = len(self._leader.passages) - 1
        self._drop_the_stale(happening.t)
        self._hold_back()
        self._ask_about_a_whistle()
        if isinstance(happening, Tick | Ended):
            self._ask_about_the_turn(happening)
        time_is_up = any(call.kind.has(Trait.ENDS_PERIOD) for call in self._leader.passages[-1].calls)
        if time_is_up or isinstance(happening, Ended | Reopened):
            self._hypotheses, self.held = self._hypotheses[:1], set()

    def close(self) -> None:
        """The leading hypothesis stands, with all its calls, and none of them is news."""
        self._hypotheses, self.held = self._hypotheses[:1], set()
        self._news_from = len(self._leader.passages)

    @property
    def _leader(self) -> Hypothesis:
        return self._hypotheses[0]

    def _parts_at(self, hypothesis: Hypothesis) -> int:
        pairs = enumerate(zip(hypothesis.passages, self._leader.passages, strict=True))
        return next((n for n, (one, other) in pairs if one is not other), len(hypothesis.passages))

    def _drop_the_stale(self, now_t: float) -> None:
        def is_fresh(hypothesis: Hypothesis) -> bool:
            since = [
                each for p in self._leader.passages[self._parts_at(hypothesis) :] for each in p.happenings
            ]
            flicks = sum(isinstance(each, Settled) for each in since)
            return flicks <= MEMORY_FLICKS and now_t - since[0].t <= MEMORY_S

        self._hypotheses = normalised([self._leader, *filter(is_fresh, self._hypotheses[1:])])

    def _probability(self, call: Call, place: int) -> float:
        return sum(each.probability for each in self._hypotheses if each.makes(call, place))

    def _hold_back(self) -> None:
        self.held = set()
        for place, passage in enumerate(self._leader.passages):
            for call in (each for each in passage.calls if is_ruling(each) or each.kind is CallKind.PLAY_ON):
                if self._probability(call, place) >= self._needed_for(call, place):
                    self._made.add(call.ruling_id)
                elif call.ruling_id not in self._made:
                    self.held.add(call.ruling_id)

    def _needed_for(self, call: Call, place: int) -> float:
        if place < self._news_from:
            return SURE_IN_HINDSIGHT
        # A whistle that turns on a close measurement is a question already.
        return 0.0 if _is_urgent(call) and not call.sure else needed_for(call)

    def _ask_about_a_whistle(self) -> None:
        """Ask about a whistle that is too unsure to blow, or too likely to pass over.

        Play cannot be stopped later. An offence against the turn is left to the players, who know whose turn
        it was.
        """
        place, passage = self._news_from, self._leader.passages[-1]
        if any(not call.sure and call.ruling_id not in self.held for call in passage.calls):
            return
        held = [call for call in passage.calls if call.ruling_id in self.held]
        if whistles := list(filter(_is_urgent, held)):
            self._ask(place, whistles[-1], self._rival_to(whistles[-1], place))
        elif isinstance(passage.happenings[0], Doubt) and not any(map(stops_play, passage.calls)):
            for rival in self._hypotheses[1:]:
                theirs = filter(_is_urgent, rival.passages[place].calls)
                if any(self._probability(call, place) >= WORTH_ASKING for call in theirs):
                    self._ask(place, held[-1] if held else None, rival)
                    return

    def _ask_about_the_turn(self, now: Tick | Ended) -> None:
        """Ask about the last flick's call if it is held back, and no flick is coming to settle it."""
        for place, passage in reversed(list(enumerate(self._leader.passages))):
            if held := [call for call in passage.calls if call.ruling_id in self.held]:
                is_waiting = now.t - passage.happenings[-1].t >= PATIENCE_S and not self._leader.state.paused
                if (is_waiting or isinstance(now, Ended)) and passage.question is None:
                    self._ask(place, held[-1], self._rival_to(held[-1], place))
                    self._news_from = place
                return
            if any(isinstance(each, Struck) for each in passage.happenings):
                return

    def _rival_to(self, call: Call, place: int) -> Hypothesis:
        return next(each for each in self._hypotheses if not each.makes(call, place))

    def _ask(self, place: int, call: Call | None, rival: Hypothesis) -> None:
        ours, other = self._leader.passages[place], rival.passages[place]
        asked = question(ours.happenings[0].t, ours.before, call, other.after, other.calls)
        put = replace(ours, question=asked)
        self._hypotheses = [
            replace(hypothesis, passages=tuple(put if each is ours else each for each in hypothesis.passages))
            for hypothesis in self._hypotheses
        ]
        if call:
            self.held.remove(call.ruling_id)
            self._made.add(call.ruling_id)


def _is_urgent(call: Call) -> bool:
    return stops_play(call) and not is_out_of_turn(call)

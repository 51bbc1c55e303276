"""The assistant's manner: the referee keeps the score and the clock, and says the rest only when asked."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.events import Struck
from referee.match.event_log import EventLog
from referee.match.ports import Decision
from referee.output.speech.phrases import Say
from referee.rules import (
    Call,
    CallKind,
    Happening,
    Input,
    InputKind,
    Reason,
    Score,
    State,
    Trait,
    in_words,
    is_ruling,
)
from referee.rules.wording import capitalised
from referee.table import Team

_REMEMBERED = 16
"""Calls. One flick draws a few at most."""
_SCORE_OR_CLOCK = Trait.SCORE | Trait.SHOT | Trait.ENDS_PERIOD
_KINDS = {
    *(CallKind.UNDER_WAY, CallKind.ADDED_TIME, CallKind.NO_PLAY, CallKind.SHOOT_OUT, CallKind.KICK_MISSED),
    *(CallKind.CANNOT_SEE, CallKind.CAN_SEE),
}
_REASONS = {
    *(Reason.PAUSED, Reason.RESUMED, Reason.PLAYING, Reason.UNSEEN_GOAL, Reason.UNSEEN_TRY, Reason.NO_GOAL),
    *(Reason.IN_THE_NET, Reason.OWN_GOAL, Reason.OVER_THE_BAR, Reason.TOO_FAR_OUT, Reason.INDIRECT),
    *(Reason.STRAIGHT_IN, Reason.GROUNDED, Reason.NOT_GROUNDED, Reason.BETWEEN_THE_POSTS),
}
"""The clock, and whatever the players may have taken for a score."""


@dataclass(frozen=True, slots=True)
class Opinion:
    """The answer to "ref?"."""

    words: str
    call: Call | None
    """What to say aloud. None if there has been no flick."""
    remarks: tuple[Say, ...] = ()
    """What to say after it. A call that is in doubt says so itself."""


class Assistant:
    """Knows which of a match's calls the players have been given, and answers "ref?"."""

    def __init__(self, score: Score) -> None:
        self.opinion: Opinion | None = None
        """The answer, until the next flick or input."""
        self._given: deque[int] = deque(maxlen=_REMEMBERED)
        self._score = score

    def sift(self, decisions: Sequence[Decision], score: Score, gives_all: bool) -> list[Decision]:
        """Those of some new calls that are to be given now. `score` is as they left it."""
        has_changed, self._score = score != self._score, score
        given = [each for each in decisions if gives_all or has_changed or _is_score_or_clock(each.call)]
        self._given.extend(each.number for each in given)
        return given

    def has_given(self, decision: Decision | None) -> bool:
        return decision is not None and decision.number in self._given

    def note(self, happening: Happening) -> None:
        is_input = isinstance(happening, Input) and happening.kind not in (InputKind.PAUSE, InputKind.RESUME)
        if is_input or isinstance(happening, Struck):
            self.opinion = None

    def answer(self, log: EventLog, names: Mapping[Team, str]) -> Opinion:
        """What was seen in the last flick at the ball, and in any block since, and how sure that is."""
        state = log.state
        scene = state.scene_at(0.0)
        flick = scene.last_play or next(iter(scene.earlier), None)
        since = [each for each in log.latest(_REMEMBERED) if flick is None or each.call.t >= flick.t]
        rulings = [each for each in since if is_ruling(each.call)]
        if state.blind:
            opinion = Opinion("I cannot see the table.", state.notice(0.0, CallKind.CANNOT_SEE))
        elif rulings:
            self._given.extend(each.number for each in since)
            opinion = _on_a_ruling(rulings[-1].call, state, names)
        elif flick:
            did = "played the ball" if flick.moved_ball else "flicked a figure"
            sure = Say.PARTLY_SEEN if state.is_guessing else Say.SURE
            opinion = Opinion(
                f"{capitalised(names[flick.team])} {did}, and {Say.NOTHING_WRONG} {sure}",
                state.notice(flick.t, CallKind.PLAY_ON, state.phase.team),
                (Say.NOTHING_WRONG, sure),
            )
        else:
            opinion = Opinion("I have not seen a flick yet.", None)
        self.opinion = opinion
        return opinion


def _is_score_or_clock(call: Call) -> bool:
    is_counted = call.kind.has(_SCORE_OR_CLOCK) or call.ruling_id.kind.has(_SCORE_OR_CLOCK)
    return is_counted or call.kind in _KINDS or call.reason in _REASONS


def _on_a_ruling(call: Call, state: State, names: Mapping[Team, str]) -> Opinion:
    words = in_words(call, names, state.rules.terms)
    if call.amends or call.reason in (Reason.AWARDED, Reason.RETAKE):
        return Opinion(words, call)
    if call.sure:
        return Opinion(f"{words} {Say.SURE}", call, (Say.SURE,))
    return Opinion(f"{words} I am not sure.", call)

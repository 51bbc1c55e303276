"""How sure the referee must be of a call, by what a mistake would cost, and what it asks when it is not."""

from collections.abc import Sequence
from dataclasses import replace

from referee.rules.calls import Call, CallKind, Reason, is_ruling
from referee.rules.phases import Interval
from referee.rules.questions import Question
from referee.rules.rulings import Ruling
from referee.rules.state import State

SURE_OF_TURN = 0.8
"""The probability from which it says who plays next. Players put a mistake right just by playing on."""
SURE_OF_WHISTLE = 0.95
"""The probability from which it punishes or gives a score. One false whistle outweighs many questions."""
SURE_IN_HINDSIGHT = 0.99
"""The probability from which it records a call on earlier play. Nobody is waiting for it, so it can wait."""
WORTH_ASKING = 0.3
"""The probability from which it asks about a whistle that it has not blown. Less would be nagging."""

_TURNS = frozenset({CallKind.POSSESSION, CallKind.LOOSE_BALL})
_BALL_OUT = frozenset({Reason.BALL_OUT, Reason.BALL_DEAD})


def needed_for(call: Call) -> float:
    """The probability at which the call is sure. A ball that has gone out stops play whoever is given it."""
    return SURE_OF_TURN if call.kind in _TURNS or call.reason in _BALL_OUT else SURE_OF_WHISTLE


def stops_play(call: Call) -> bool:
    """Whether the players need to hear it. They can see for themselves whose turn it is."""
    return is_ruling(call) and call.kind not in _TURNS and call.kind is not CallKind.PLAY_ON


def question(t: float, before: State, best: Call | None, other: State, its_calls: Sequence[Call]) -> Question:
    """Asks between the `best` explanation's call, and the `other` state with the calls that led to it."""
    rulings = [call for call in its_calls if is_ruling(call) and call.kind is not CallKind.PLAY_ON]
    phase = other.phase.interrupted if isinstance(other.phase, Interval) else other.phase
    if rulings:
        rival = rulings[-1]
    else:
        assert best is not None
        no_call = replace(best, kind=CallKind.PLAY_ON, team=phase.team, reason=Reason.OVERRULED)
        rival = replace(no_call, margin_mm=None, gap_mm=None, direct=None, points=None)
    is_over = not any(flick.under_way for flick in other.flicks)
    otherwise = Ruling(rival, phase, other.ledger, stops_play=is_over)
    if best is None:
        return Question(t, None, rival.reason, otherwise, yes_is_otherwise=True)
    reason, yes_is_otherwise = _asked(before, best, rival)
    return Question(t, best.docket, reason, otherwise, yes_is_otherwise)


def _asked(before: State, best: Call, rival: Call) -> tuple[Reason | None, bool]:
    """What tells the two calls apart, and whether yes to it means the rival."""
    if {best.reason, rival.reason} <= _BALL_OUT and best.team is not rival.team:
        return Reason.DEFLECTED, rival.team is before.phase.team
    if best.reason is rival.reason:
        return None, False
    would_disallow = bool(best.points) and rival.reason not in _BALL_OUT
    if rival.reason and stops_play(rival) and (would_disallow or not stops_play(best)):
        return rival.reason, True
    return best.reason, False

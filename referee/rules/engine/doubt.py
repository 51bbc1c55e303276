"""Doubt: how likely the players' next move is, how sure a call must be, and what is asked when it is not."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.events import Placed, Settled
from referee.rules.calls import Call, CallKind, Miss, Reason, Trait, is_ruling
from referee.rules.engine.flick import Flick
from referee.rules.engine.phases import Holding, Interval, Loose, OpenPlay, OutOfStep, Restart, is_waiting
from referee.rules.engine.rulings import Ruling
from referee.rules.engine.shared_judges import AIMED_MM, was_aimed
from referee.rules.engine.state import Question, State
from referee.rules.inputs import Happening, Input, InputKind
from referee.table import BALL

OUT_OF_TURN = 0.005
"""An offence against the turn or a count, or playing on through a stoppage. Players hardly ever do these."""
BLUNDER = 0.02
"""A block that hits something, a wild miss, picking up a live ball, or having to say who has it."""
FAULT = 0.1
"""A near miss, a foul or a knock-on: about one attempt in ten. So is a block that was not earned, a piece
moved by hand for no reason, or an input that makes no sense."""
UNUSUAL = 0.3
"""A block that passes close to the ball, or playing on with a piece not seen to be put back."""

AIM_SHARE = 0.15
"""A flick at the ball is often out by this share of its length, which is about 9°."""

SCORE_IN_DOUBT = frozenset({Reason.UNSEEN_GOAL, Reason.UNSEEN_TRY, Reason.NO_GOAL})
"""The questions that are asked because the players did not go on as the referee's score had it."""
_RESTS_ON_THE_TURN = frozenset(
    {
        Reason.PLAYED_ON,
        Reason.INTERFERENCE,
        Reason.FLICK_LIMIT,
        Reason.PLAYED_TWICE,
        Reason.OFFSIDE,
        *SCORE_IN_DOUBT,
    }
)

SURE_OF_TURN = 0.8
"""The probability from which it says who plays next. Players put a mistake right just by playing on."""
SURE_OF_WHISTLE = 0.95
"""The probability from which it punishes or gives a score. One false whistle outweighs many questions."""
SURE_IN_HINDSIGHT = 0.99
"""The probability from which it records a call on earlier play. Nobody is waiting for it, so it can wait."""
WORTH_ASKING = 0.3
"""The probability from which it asks about a whistle that it has not blown. Less would be nagging."""

_BALL_OUT = frozenset({Reason.BALL_OUT, Reason.BALL_DEAD})


def likelihood(before: State, happening: Happening, after: State, calls: Sequence[Call]) -> float:
    """How likely players are to do what this step of the match says that they did."""
    if isinstance(happening, Input):
        return _of_input(before, happening, calls)
    plays = (_of_play(before, flick) for flick in _new_plays(before, after))
    return math.prod((*map(_of_call, calls), *plays, _of_movement(before, happening, after)))


def is_out_of_turn(call: Call) -> bool:
    """Whether it finds fault with a flick for when it was played, or by whom."""
    if call.kind is CallKind.PLAY_ON and not call.sure:
        return False
    return call.kind is CallKind.BACK or call.reason in _RESTS_ON_THE_TURN


def needed_for(call: Call) -> float:
    """The probability at which the call is sure. A ball that has gone out stops play whoever is given it."""
    is_the_turn = call.kind.has(Trait.TURN) or call.reason is Reason.PLAYED_ON
    return SURE_OF_TURN if is_the_turn or call.reason in _BALL_OUT else SURE_OF_WHISTLE


def stops_play(call: Call) -> bool:
    """Whether the call stops play, so that the players need to hear it."""
    return is_ruling(call) and not call.kind.has(Trait.LIVE)


def question(t: float, before: State, best: Call | None, other: State, its_calls: Sequence[Call]) -> Question:
    """The question between the `best` explanation's call, and the `other` state with its calls."""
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
    return Question(t, best.ruling_id, reason, otherwise, yes_is_otherwise)


def _of_call(call: Call) -> float:
    if is_out_of_turn(call):
        return BLUNDER if call.reason in (Reason.INTERFERENCE, Reason.DELIBERATE) else OUT_OF_TURN
    if call.reason is Reason.MISSED:
        return BLUNDER if (call.margin_mm or 0.0) > _near_miss_mm(call) else FAULT
    return FAULT if call.kind.has(Trait.PUNISHMENT) else 1.0


def _near_miss_mm(miss: Call) -> float:
    """How wide a flick at the ball often goes. It grows with the distance."""
    path = miss.evidence.mark
    way_mm = math.dist(path.start, miss.at) if isinstance(path, Miss) and miss.at else 0.0
    return max(AIMED_MM, AIM_SHARE * way_mm)


def _of_input(before: State, said: Input, calls: Sequence[Call]) -> float:
    if said.kind is InputKind.HAS_BALL:
        return 1.0 if said.team is before.phase.team else BLUNDER
    return FAULT if any(call.reason in (Reason.NOT_ALLOWED, Reason.PLAYED_ON) for call in calls) else 1.0


def _new_plays(before: State, after: State) -> Iterator[Flick]:
    known = {flick.t for flick in (*before.settled, *before.flicks) if flick.found}
    return (each for each in (*after.settled, *after.flicks) if each.found and each.t not in known)


def _of_play(before: State, play: Flick) -> float:
    """The likelihood of a play, by whether what the referee asked for was done first."""
    restart = play.found
    if isinstance(restart, OpenPlay) and play.piece == BALL:
        return FAULT  # A round ball does not set off by itself.
    if not isinstance(restart, Restart):
        return UNUSUAL if before.ledger.to_put_back else 1.0
    set_out = play.takes is not None or BALL in before.ledger.placed or play.played_from(restart.at)
    return (
        1.0 if set_out and (play.team is restart.team or restart.kind.has(Trait.CONTESTED)) else OUT_OF_TURN
    )


def _of_movement(before: State, event: Happening, after: State) -> float:
    """The likelihood of a piece being moved, and drawing no call, while the ball was live."""
    if is_waiting(before.phase):
        return 1.0
    if isinstance(event, Placed):
        if isinstance(after.phase, OutOfStep):
            return BLUNDER
        expected = event.piece in before.ledger.to_put_back or after.ledger.declaration is not None
        is_offside = isinstance(before.phase, Holding) and event.piece == before.phase.offside
        return 1.0 if expected or is_offside or event.piece.keeper else FAULT
    if isinstance(event, Settled) and (flick := before.flick(event.flick)):
        is_block = flick.team is not before.phase.team and not flick.moved_ball
        if is_block and flick.team is before.ruled_against and flick.in_turn:
            return FAULT
        if is_block and was_aimed(event):
            # Whoever goes for a loose ball thinks that it is his turn to gather.
            return BLUNDER if isinstance(before.phase, Loose) else UNUSUAL
    return 1.0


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

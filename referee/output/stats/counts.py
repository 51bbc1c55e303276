"""The figures that both games count alike, from flicks and from calls."""

from collections.abc import Iterable, Iterator
from enum import StrEnum, auto

from referee.output.stats.turns import Turn
from referee.rules import Call, CallKind, Reason
from referee.rules.engine.flick import partner
from referee.table.pieces import BALL, Team


class Count(StrEnum):
    GOALS = auto()
    TRIES = auto()
    CONVERSIONS = auto()
    PENALTY_GOALS = auto()
    DROP_GOALS = auto()
    SHOTS = auto()
    SHOTS_ON_TARGET = auto()
    SAVES = auto()
    KICKS_AT_GOAL = auto()
    KICKS_SCORED = auto()
    KICKS_FOR_GROUND = auto()
    FLICKS = auto()
    PLAYS = auto()
    BLOCKS = auto()
    TOUCHES = auto()
    MISSES = auto()
    PASSES = auto()
    PASSES_COMPLETED = auto()
    GATHERS = auto()
    TACKLES = auto()
    KNOCK_ONS = auto()
    FORWARD_PASSES = auto()
    THROW_INS = auto()
    CORNERS = auto()
    GOAL_KICKS = auto()
    FREE_KICKS = auto()
    PENALTIES = auto()
    SCRUMS = auto()
    SCRUMS_WON = auto()
    LINE_OUTS = auto()
    LINE_OUTS_WON = auto()
    DROP_OUTS = auto()
    FOULS = auto()
    OFFSIDES = auto()
    ILLEGAL_BLOCKS = auto()
    YELLOW_CARDS = auto()
    ORANGE_CARDS = auto()
    RED_CARDS = auto()


Counted = Iterator[tuple[Count, Team]]

_SCORES = {
    CallKind.GOAL: Count.GOALS,
    CallKind.TRY: Count.TRIES,
    CallKind.CONVERSION: Count.CONVERSIONS,
    CallKind.PENALTY_GOAL: Count.PENALTY_GOALS,
    CallKind.DROP_GOAL: Count.DROP_GOALS,
}
RESTARTS = {
    CallKind.THROW_IN: Count.THROW_INS,
    CallKind.CORNER: Count.CORNERS,
    CallKind.GOAL_KICK: Count.GOAL_KICKS,
    CallKind.FREE_KICK: Count.FREE_KICKS,
    CallKind.PENALTY: Count.PENALTIES,
    CallKind.SCRUM: Count.SCRUMS,
    CallKind.LINE_OUT: Count.LINE_OUTS,
    CallKind.DROP_OUT: Count.DROP_OUTS,
}
_RETAKEN = {
    Reason.FOUL_THROW,
    Reason.RETAKE,
    Reason.KEEPER_MOVED,
    Reason.NOT_READY,
    Reason.BAD_PUT_IN,
    Reason.NEUTRAL_EXIT,
}

# A question's reason is what is in doubt, so it takes the kind as well to say what was ruled.
_FOR = {
    (CallKind.POSSESSION, Reason.GATHERED): Count.GATHERS,
    (CallKind.POSSESSION, Reason.TACKLE): Count.TACKLES,
    (CallKind.POSSESSION, Reason.LAST_TACKLE): Count.TACKLES,
    (CallKind.POSSESSION, Reason.SCRUM_WON): Count.SCRUMS_WON,
    (CallKind.LOOSE_BALL, Reason.LINE_OUT_WON): Count.LINE_OUTS_WON,
    (CallKind.CARD, Reason.YELLOW_CARD): Count.YELLOW_CARDS,
    (CallKind.CARD, Reason.ORANGE_CARD): Count.ORANGE_CARDS,
    (CallKind.CARD, Reason.RED_CARD): Count.RED_CARDS,
}
_AGAINST = {
    (CallKind.POSSESSION, Reason.MISSED): Count.MISSES,
    (CallKind.LOOSE_BALL, Reason.MISSED): Count.MISSES,
    (CallKind.PLAY_THE_BALL, Reason.TACKLE): Count.TACKLES,
    (CallKind.MUST_PASS, Reason.TACKLE): Count.TACKLES,
    (CallKind.SCRUM, Reason.KNOCK_ON): Count.KNOCK_ONS,
    (CallKind.SCRUM, Reason.FORWARD_PASS): Count.FORWARD_PASSES,
    (CallKind.BACK, Reason.INTERFERENCE): Count.ILLEGAL_BLOCKS,
    (CallKind.BACK, Reason.EXTRA_BLOCK): Count.ILLEGAL_BLOCKS,
}


def count_flicks(turns: Iterable[Turn]) -> Counted:
    for turn in (each for each in turns if each.is_play or each.is_block):
        flick = turn.flick
        if flick.piece != BALL:
            yield Count.FLICKS, flick.team
            yield Count.PLAYS if turn.is_play else Count.BLOCKS, flick.team
        for touch in flick.ball_touches:
            if team := partner(touch, BALL).team:
                yield Count.TOUCHES, team


def count_calls(calls: Iterable[Call]) -> Counted:
    """From the calls that stand, in order of play."""
    last_restart = None
    for call in calls:
        if (team := call.team) is None:
            continue
        if call.points and call.kind in _SCORES:
            yield _SCORES[call.kind], team
        if call.kind in RESTARTS and not (call.reason in _RETAKEN and last_restart == (call.kind, team)):
            last_restart = call.kind, team
            yield RESTARTS[call.kind], team
            if call.kind in (CallKind.FREE_KICK, CallKind.PENALTY):
                yield Count.OFFSIDES if call.reason is Reason.OFFSIDE else Count.FOULS, team.opponents
        if call.reason is None:
            continue
        if count := _FOR.get((call.kind, call.reason)):
            yield count, team
        if count := _AGAINST.get((call.kind, call.reason)):
            yield count, team.opponents

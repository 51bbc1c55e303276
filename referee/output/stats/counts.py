"""The figures that both games count alike, from flicks and from calls."""

from collections.abc import Iterable, Iterator
from enum import Enum

from referee.output.stats.turns import Turn
from referee.rules import Call, CallKind, Reason, Trait
from referee.rules.engine.flick import partner
from referee.table import BALL, Game, Team

_FOOTBALL, _RUGBY, _BOTH = (Game.FOOTBALL,), (Game.RUGBY,), tuple(Game)


class Count(Enum):
    """Every count, in the order shown: its heading, label and games, and any kind of call that it counts."""

    def __init__(
        self, heading: str, label: str, games: tuple[Game, ...], kind: CallKind | None = None
    ) -> None:
        self.heading, self.label, self.games, self.kind = heading, label, games, kind

    GOALS = "Shooting", "Goals", _FOOTBALL, CallKind.GOAL
    SHOTS = "Shooting", "Shots", _FOOTBALL
    SHOTS_ON_TARGET = "Shooting", "Shots on target", _FOOTBALL
    SAVES = "Shooting", "Saves", _FOOTBALL
    TRIES = "Scoring", "Tries", _RUGBY, CallKind.TRY
    CONVERSIONS = "Scoring", "Conversions", _RUGBY, CallKind.CONVERSION
    PENALTY_GOALS = "Scoring", "Penalty goals", _RUGBY, CallKind.PENALTY_GOAL
    DROP_GOALS = "Scoring", "Drop goals", _RUGBY, CallKind.DROP_GOAL
    KICKS_AT_GOAL = "Kicking", "Kicks at goal", _RUGBY
    KICKS_SCORED = "Kicking", "Kicks scored", _RUGBY
    KICKS_FOR_GROUND = "Kicking", "Kicks for ground", _RUGBY
    FLICKS = "Open play", "Flicks", _BOTH
    PLAYS = "Open play", "Attacking flicks", _BOTH
    BLOCKS = "Open play", "Blocking flicks", _BOTH
    TOUCHES = "Open play", "Touches of the ball", _BOTH
    MISSES = "Open play", "Misses", _BOTH
    PASSES = "Open play", "Passes", _BOTH
    PASSES_COMPLETED = "Open play", "Passes completed", _BOTH
    GATHERS = "Open play", "Gathers", _RUGBY
    TACKLES = "Open play", "Tackles made", _RUGBY
    THROW_INS = "Restarts won", "Throw-ins", _FOOTBALL, CallKind.THROW_IN
    CORNERS = "Restarts won", "Corners", _FOOTBALL, CallKind.CORNER
    GOAL_KICKS = "Restarts won", "Goal kicks", _FOOTBALL, CallKind.GOAL_KICK
    FREE_KICKS = "Restarts won", "Free kicks", _FOOTBALL, CallKind.FREE_KICK
    PENALTIES = "Restarts won", "Penalties", _BOTH, CallKind.PENALTY
    SCRUMS = "Restarts won", "Scrums awarded", _RUGBY, CallKind.SCRUM
    SCRUMS_WON = "Restarts won", "Scrums won", _RUGBY
    LINE_OUTS = "Restarts won", "Line-outs awarded", _RUGBY, CallKind.LINE_OUT
    LINE_OUTS_WON = "Restarts won", "Line-outs won", _RUGBY
    DROP_OUTS = "Restarts won", "Drop-outs", _RUGBY, CallKind.DROP_OUT
    KNOCK_ONS = "Offences", "Knock-ons", _RUGBY
    FORWARD_PASSES = "Offences", "Forward passes", _RUGBY
    FOULS = "Offences", "Fouls", _BOTH
    OFFSIDES = "Offences", "Offsides", _BOTH
    ILLEGAL_BLOCKS = "Offences", "Illegal blocks", _BOTH
    YELLOW_CARDS = "Offences", "Yellow cards", _FOOTBALL
    ORANGE_CARDS = "Offences", "Orange cards", _FOOTBALL
    RED_CARDS = "Offences", "Red cards", _FOOTBALL


Counted = Iterator[tuple[Count, Team]]

SCORES = {count.kind: count for count in Count if count.kind and count.kind.has(Trait.SCORE)}
RESTARTS = {count.kind: count for count in Count if count.kind and count.kind not in SCORES}
_RETAKEN = {
    Reason.FOUL_THROW,
    Reason.FOUL_FLICK_IN,
    Reason.MISSED,
    Reason.SHORT,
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
    (CallKind.BACK, Reason.DELIBERATE): Count.ILLEGAL_BLOCKS,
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
    """What the calls that stand add to the counts. They must be in order of play."""
    last_restart = None
    for call in calls:
        if (team := call.team) is None:
            continue
        if call.points and call.kind in SCORES:
            yield SCORES[call.kind], team
        if call.kind in RESTARTS and not (call.reason in _RETAKEN and last_restart == (call.kind, team)):
            last_restart = call.kind, team
            yield RESTARTS[call.kind], team
            if call.kind.has(Trait.FOUL):
                yield Count.OFFSIDES if call.reason is Reason.OFFSIDE else Count.FOULS, team.opponents
        if call.reason is None:
            continue
        if count := _FOR.get((call.kind, call.reason)):
            yield count, team
        if count := _AGAINST.get((call.kind, call.reason)):
            yield count, team.opponents

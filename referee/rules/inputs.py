"""Inputs: what the players tell the referee, and everything else that the rules are given."""

from dataclasses import dataclass
from enum import StrEnum

from referee.events import Event
from referee.rules.calls import CallKind
from referee.table import Point, Team


class InputKind(StrEnum):
    """Everything that the players can say."""

    # Overruling a call.
    UNDO = "undo"
    OTHER_TEAM = "other_team"
    PLAY_ON = "play_on"
    YES = "yes"
    NO = "no"
    RESTORE = "restore"
    # Setting the referee right.
    AWARD = "award"
    HAS_BALL = "has_ball"
    SCORE = "score"
    BOTH_SCORES = "both_scores"
    MISSED_SCORE = "missed_score"
    CLOCK = "clock"
    ATTACKS_RIGHT = "attacks_right"
    PAUSE = "pause"
    RESUME = "resume"
    END_PERIOD = "end_period"
    END_MATCH = "end_match"
    # Either game.
    TOSS = "toss"
    APPEAL = "appeal"
    RETAKE = "retake"
    # Football.
    ONSIDE = "onside"
    READY = "ready"
    SPECIAL_FIGURE = "special_figure"
    EXTRA_TIME = "extra_time"
    GOLDEN_GOAL = "golden_goal"
    # Tournament football.
    TAKER = "taker"
    DISTANCE = "distance"
    BACK = "back"
    SPARE_KEEPER = "spare_keeper"
    YELLOW_CARD = "yellow_card"
    ORANGE_CARD = "orange_card"
    RED_CARD = "red_card"
    # Rugby.
    PASSING = "passing"
    KICKING = "kicking"
    DROP_KICK = "drop_kick"
    HANDING_OFF = "handing_off"
    ADVANTAGE = "advantage"
    MARK = "mark"


ANSWERS = frozenset({InputKind.YES, InputKind.NO})
OVERRULES = ANSWERS | {InputKind.UNDO, InputKind.OTHER_TEAM, InputKind.PLAY_ON, InputKind.RESTORE}
SETS_THE_SCORE = frozenset({InputKind.SCORE, InputKind.BOTH_SCORES})

_BY_EITHER_SIDE = OVERRULES | {
    InputKind.CLOCK,
    InputKind.PAUSE,
    InputKind.RESUME,
    InputKind.END_PERIOD,
    InputKind.END_MATCH,
    InputKind.BOTH_SCORES,
    InputKind.RETAKE,
    InputKind.EXTRA_TIME,
    InputKind.GOLDEN_GOAL,
}
_DETAILS = {
    InputKind.RESTORE: ("call",),
    InputKind.AWARD: ("award",),
    InputKind.SCORE: ("points",),
    InputKind.BOTH_SCORES: ("score",),
    InputKind.MISSED_SCORE: ("award", "when_s"),
    InputKind.CLOCK: ("clock_s",),
}


@dataclass(frozen=True, slots=True)
class Input:
    """One thing that the players said. `needed_fields` gives the fields that each kind must have."""

    t: float
    kind: InputKind
    team: Team | None = None
    """The side that speaks; or that is given the award, ball, score or card."""
    call: int | None = None
    """The number of the call to overrule, if it is not the latest."""
    award: CallKind | None = None
    at: Point | None = None
    """Where an award is to be taken, if not where the ball lies."""
    direct: bool | None = None
    points: int | None = None
    """The side's correct score."""
    clock_s: float | None = None
    """The time played in the period."""
    period: int | None = None
    """Counted from 1."""
    rule: str | None = None
    """The clause appealed to, if it is not the one on how to flick."""
    score: tuple[int, int] | None = None
    """Both sides' correct scores, home first."""
    when_s: float | None = None
    """When a score that the referee missed was made, on the same clock as `t`."""
    overheard: bool | None = None
    """A microphone caught it, and may miss the next. So it does not count towards `Ledger.heard`."""


def needed_fields(kind: InputKind) -> tuple[str, ...]:
    """The fields of `Input` without which this kind means nothing."""
    team = () if kind in _BY_EITHER_SIDE else ("team",)
    return (*team, *_DETAILS.get(kind, ()))


@dataclass(frozen=True, slots=True)
class Reopened:
    """The match goes on in a new recording, whose figures and flicks are named afresh."""

    t: float


@dataclass(frozen=True, slots=True)
class Ended:
    """The recording has run out while a call was held back, so no next flick will settle it."""

    t: float


Happening = Event | Input | Reopened | Ended

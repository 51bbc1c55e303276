"""What the referee says, and what it shows the players so that they can check it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from referee.table.geometry import Point
from referee.table.markings import Line
from referee.table.pieces import Layout, Piece, Team


@dataclass(frozen=True, slots=True)
class Gap:
    """The gap between a base and the ball, and the most that it may be."""

    piece: Piece
    limit_mm: float


@dataclass(frozen=True, slots=True)
class BallAndLine:
    """The ball against a painted line."""

    line: Line


@dataclass(frozen=True, slots=True)
class LineAcross:
    """An offside or pass line across the pitch, and the piece that was measured against it."""

    x_mm: float
    piece: Piece


@dataclass(frozen=True, slots=True)
class ContactPoint:
    at: Point
    pieces: tuple[Piece, Piece]


@dataclass(frozen=True, slots=True)
class Miss:
    """A figure that was flicked from `start` and did not touch the ball."""

    piece: Piece
    start: Point


@dataclass(frozen=True, slots=True)
class FlightPath:
    """A kick, from where it was taken to where it reached the posts or gave out."""

    start: Point
    end: Point


Mark = Gap | BallAndLine | LineAcross | ContactPoint | Miss | FlightPath


@dataclass(frozen=True, slots=True)
class Evidence:
    frame_t: float
    """The moment of the video that shows the call best. It can be an earlier flick's."""
    layout: Layout
    """The pieces at that moment. Any that were not found are absent, even the ball."""
    mark: Mark | None = None


class CallKind(StrEnum):
    POSSESSION = "possession"
    LOOSE_BALL = "loose_ball"
    GOAL = "goal"
    TRY = "try"
    CONVERSION = "conversion"
    PENALTY_GOAL = "penalty_goal"
    DROP_GOAL = "drop_goal"
    KICK_MISSED = "kick_missed"
    KICK_OFF = "kick_off"
    THROW_IN = "throw_in"
    CORNER = "corner"
    GOAL_KICK = "goal_kick"
    LINE_OUT = "line_out"
    DROP_OUT = "drop_out"
    MARK = "mark"
    PLAY_THE_BALL = "play_the_ball"
    MUST_PASS = "must_pass"
    FREE_KICK = "free_kick"
    PENALTY = "penalty"
    SCRUM = "scrum"
    BACK = "back"
    PLAY_ON = "play_on"
    """Unsure: a stoppage or score was narrowly not given. Sure: the players have overruled the referee."""
    SHOOT_OUT = "shoot_out"
    SHOOT_OUT_GOAL = "shoot_out_goal"
    SHOOT_OUT_MISS = "shoot_out_miss"
    UNDER_WAY = "under_way"
    """A period has been kicked off."""
    HALF_TIME = "half_time"
    """Any period has ended, and another is to come."""
    FULL_TIME = "full_time"
    ADDED_TIME = "added_time"
    CHANGE_OF_ENDS = "change_of_ends"
    CARD = "card"
    ADVICE = "advice"
    """Something is amiss, and play goes on."""
    NOTED = "noted"
    """The players have set the referee right."""
    CANNOT_SEE = "cannot_see"
    CAN_SEE = "can_see"


NOTICES = frozenset(
    {
        CallKind.UNDER_WAY,
        CallKind.HALF_TIME,
        CallKind.FULL_TIME,
        CallKind.CHANGE_OF_ENDS,
        CallKind.ADVICE,
        CallKind.NOTED,
        CallKind.CANNOT_SEE,
        CallKind.CAN_SEE,
    }
)
"""These decide nothing about a flick, so there is nothing in them to overrule."""


class Reason(StrEnum):
    """Why a call was made or, when it is unsure, what is in doubt."""

    # Who has the ball.
    MISSED = "missed"
    INTERCEPTED = "intercepted"
    TACKLE = "tackle"
    LAST_TACKLE = "last_tackle"
    GATHERED = "gathered"
    PASSED = "passed"
    KICKED = "kicked"
    SCRUM_WON = "scrum_won"
    LINE_OUT_WON = "line_out_won"
    ADVANTAGE = "advantage"
    CAUGHT = "caught"
    # Offences.
    FOUL = "foul"
    OFFSIDE = "offside"
    FLICK_LIMIT = "flick_limit"
    PLAYED_TWICE = "played_twice"
    FORWARD_PASS = "forward_pass"
    KNOCK_ON = "knock_on"
    INTERFERENCE = "interference"
    EXTRA_BLOCK = "extra_block"
    NOT_MARKING = "not_marking"
    ILLEGAL_FLICK = "illegal_flick"
    MOVED_BY_HAND = "moved_by_hand"
    HANDBALL = "handball"
    KEEPER_MOVED = "keeper_moved"
    KEEPER_FOUL = "keeper_foul"
    CLUMSY_TICK = "clumsy_tick"
    HIT_A_FIGURE = "hit_a_figure"
    BALL_BEHIND = "ball_behind"
    WEDGE_MISUSED = "wedge_misused"
    UNDECLARED_KICK = "undeclared_kick"
    OUT_OF_REACH = "out_of_reach"
    TOO_LONG = "too_long"
    TOO_SOON = "too_soon"
    TIME_WASTING = "time_wasting"
    YELLOW_CARD = "yellow_card"
    ORANGE_CARD = "orange_card"
    RED_CARD = "red_card"
    # Restarts.
    FOUL_THROW = "foul_throw"
    NEUTRAL_EXIT = "neutral_exit"
    BAD_PUT_IN = "bad_put_in"
    NOT_READY = "not_ready"
    TAKER_NOT_NAMED = "taker_not_named"
    EXTRA_FLICK = "extra_flick"
    TOO_CLOSE = "too_close"
    OUT_OF_PLACE = "out_of_place"
    TOO_MANY_FIGURES = "too_many_figures"
    NOT_NEAREST = "not_nearest"
    # Where the ball went.
    BALL_OUT = "ball_out"
    BALL_DEAD = "ball_dead"
    STRAIGHT_OUT = "straight_out"
    IN_THE_NET = "in_the_net"
    UNSEEN_GOAL = "unseen_goal"
    OWN_GOAL = "own_goal"
    OVER_THE_BAR = "over_the_bar"
    TOO_FAR_OUT = "too_far_out"
    INDIRECT = "indirect"
    IN_GOAL = "in_goal"
    GROUNDED = "grounded"
    NOT_GROUNDED = "not_grounded"
    TOUCHED_DOWN = "touched_down"
    CLEARED = "cleared"
    BETWEEN_THE_POSTS = "between_the_posts"
    WIDE = "wide"
    LOW = "low"
    SHORT = "short"
    # Doubts that decide between two awards.
    DEFLECTED = "deflected"
    IN_THE_AREA = "in_the_area"
    OWN_HALF = "own_half"
    ONE_QUARTER = "one_quarter"
    # The players' word.
    PLAYED_ON = "played_on"
    AWARDED = "awarded"
    OVERRULED = "overruled"
    UNDONE = "undone"
    RETAKE = "retake"
    CORRECTED = "corrected"
    PAUSED = "paused"
    RESUMED = "resumed"
    NOT_ALLOWED = "not_allowed"
    NOTHING_TO_CHANGE = "nothing_to_change"
    # The camera's view.
    DARK = "dark"
    COVERED = "covered"
    CAMERA_MOVED = "camera_moved"
    FRAMES_LOST = "frames_lost"


class RulingId(NamedTuple):
    """Names a ruling, so that it is known again when the match is judged afresh."""

    t: float
    rule: str | None
    kind: CallKind


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    t: float
    """The deciding touch or crossing; for a call judged at rest, when the flick was struck."""
    kind: CallKind
    evidence: Evidence
    team: Team | None = None
    """The side that scores or plays next, or that is advised or carded. At full time, the winner."""
    sure: bool = True
    """False when the referee asks the players. Play goes on as if the call stood."""
    rule: str | None = None
    """The clause, such as "F24". Calls about the view, and the players' own, have none."""
    reason: Reason | None = None
    at: Point | None = None
    """The restart spot, or else the incident."""
    margin_mm: float | None = None
    gap_mm: float | None = None
    direct: bool | None = None
    points: int | None = None
    """What it adds to the side's score."""
    amends: RulingId | None = None
    """The ruling that the players changed into this one."""

    @property
    def ruling_id(self) -> RulingId:
        return self.amends or RulingId(self.t, self.rule, self.kind)


def is_ruling(call: Call) -> bool:
    """Whether it was put to the judges, so that the players can have it judged otherwise."""
    opens_shoot_out = call.kind is CallKind.SHOOT_OUT and call.reason is None
    return call.kind not in NOTICES and call.reason is not Reason.PLAYED_ON and not opens_shoot_out

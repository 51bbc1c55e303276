"""What the referee says, and what it shows the players so that they can check it."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple, Self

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


class Group(StrEnum):
    """The broad sort of a call, which picks its sound and its heading in the report."""

    SCORE = "score"
    OFFENCE = "offence"
    RESTART = "restart"
    POSSESSION = "possession"
    TIME = "whistle"
    UNSEEN = "unseen"
    NOTE = "note"


class Trait(Flag):
    """What the rest of the program asks about a kind of call."""

    LIVE = auto()
    """It does not stop play."""
    TURN = auto()
    """It only says whose turn it is, which the players can see for themselves."""
    SCORE = auto()
    """It adds the rule set's `points` to the score."""
    KICKED = auto()
    """A score by a kick between the posts."""
    SHOT = auto()
    """The result of a shot in a shoot-out."""
    CHANCE = auto()
    """A chance to score, which the highlights show even if it brought no points."""
    RESTART = auto()
    """A restart of this name can be taken."""
    CONTESTED = auto()
    """A restart at which either side may be first to the ball."""
    COMPLETED = auto()
    """F2: a restart that is still taken when time is up."""
    PUNISHMENT = auto()
    """It is usually given for a fault."""
    FOUL = auto()
    """The statistics count it as a foul, or an offside, by the other side."""
    FLASHED = auto()
    """The lights flash for its whistle."""
    NOTICE = auto()
    """It decides nothing about a flick, so there is nothing in it to overrule."""
    ENDS_PERIOD = auto()
    WHOLE_TABLE = auto()
    """A notice that a picture of the whole table bears out."""


_STOPPAGE = Trait.RESTART | Trait.FLASHED
_FOUL = _STOPPAGE | Trait.PUNISHMENT | Trait.FOUL
_KICKED = Trait.SCORE | Trait.KICKED
_SHOWN = Trait.NOTICE | Trait.WHOLE_TABLE
_TIME_UP = Trait.NOTICE | Trait.ENDS_PERIOD | Trait.FLASHED


class CallKind(StrEnum):
    """Every kind of call, in one table: its stored value, its group, its words and its traits.

    The engine, the voice, the lights and the report all go by this. A new kind also needs a judge, a seat for
    that judge in its rule set, a place in that game's `follows`, and a row in `output/stats/counts.py`.
    """

    group: Group
    words: str
    """The award as it is written. "{team}" stands for the side's name."""
    traits: Trait

    def __new__(cls, value: str, *row: Any) -> Self:
        kind = str.__new__(cls, value)
        kind._value_ = value
        kind.group, kind.words, kind.traits = row
        return kind

    POSSESSION = "possession", Group.POSSESSION, "{team} to play", Trait.LIVE | Trait.TURN
    LOOSE_BALL = "loose_ball", Group.POSSESSION, "{team} to gather", Trait.LIVE | Trait.TURN
    GOAL = "goal", Group.SCORE, "goal to {team}", Trait.SCORE | Trait.CHANCE
    TRY = "try", Group.SCORE, "try to {team}", Trait.SCORE
    CONVERSION = "conversion", Group.SCORE, "conversion to {team}", _KICKED | Trait.RESTART | Trait.COMPLETED
    PENALTY_GOAL = "penalty_goal", Group.SCORE, "penalty goal to {team}", _KICKED
    DROP_GOAL = "drop_goal", Group.SCORE, "drop goal to {team}", _KICKED
    KICK_MISSED = "kick_missed", Group.RESTART, "the kick is missed", Trait.CHANCE
    KICK_OFF = "kick_off", Group.RESTART, "kick-off to {team}", Trait.RESTART
    THROW_IN = "throw_in", Group.RESTART, "throw-in to {team}", _STOPPAGE
    CORNER = "corner", Group.RESTART, "corner to {team}", _STOPPAGE
    GOAL_KICK = "goal_kick", Group.RESTART, "goal kick to {team}", _STOPPAGE
    LINE_OUT = "line_out", Group.RESTART, "line-out to {team}", _STOPPAGE | Trait.CONTESTED
    DROP_OUT = "drop_out", Group.RESTART, "drop-out to {team}", _STOPPAGE
    MARK = "mark", Group.RESTART, "kick from the mark to {team}", _STOPPAGE
    PLAY_THE_BALL = "play_the_ball", Group.POSSESSION, "play-the-ball to {team}", Trait.RESTART
    MUST_PASS = "must_pass", Group.POSSESSION, "forced pass to {team}", Trait.RESTART
    FREE_KICK = "free_kick", Group.OFFENCE, "free kick to {team}", _FOUL
    PENALTY = "penalty", Group.OFFENCE, "penalty to {team}", _FOUL | Trait.COMPLETED | Trait.CHANCE
    SCRUM = "scrum", Group.RESTART, "scrum to {team}", _STOPPAGE | Trait.CONTESTED | Trait.PUNISHMENT
    BACK = "back", Group.OFFENCE, "put the pieces back, {team} to play", Trait.FLASHED
    PLAY_ON = "play_on", Group.POSSESSION, "play on, {team}", Trait.LIVE
    """Unsure: a stoppage or score was narrowly not given. Sure: the players have overruled the referee."""
    SHOOT_OUT = "shoot_out", Group.RESTART, "shoot-out shot to {team}", Trait.RESTART
    SHOOT_OUT_GOAL = "shoot_out_goal", Group.SCORE, "scored by {team}", Trait.SHOT | Trait.CHANCE
    SHOOT_OUT_MISS = "shoot_out_miss", Group.RESTART, "missed by {team}", Trait.SHOT | Trait.CHANCE
    UNDER_WAY = "under_way", Group.TIME, "kicked off by {team}", Trait.NOTICE
    """A period has been kicked off."""
    HALF_TIME = "half_time", Group.TIME, "time; {team} to kick off next", _TIME_UP
    """Any period has ended, and another is to come."""
    FULL_TIME = "full_time", Group.TIME, "full time; won by {team}", _TIME_UP
    ADDED_TIME = "added_time", Group.TIME, "thirty seconds are added", Trait(0)
    CHANGE_OF_ENDS = "change_of_ends", Group.TIME, "the sides have changed ends", _SHOWN
    CARD = "card", Group.OFFENCE, "card for {team}", Trait(0)
    ADVICE = "advice", Group.NOTE, "take care, {team}", Trait.NOTICE
    """Something is amiss, and play goes on."""
    NOTED = "noted", Group.NOTE, "noted", Trait.NOTICE
    """The players have set the referee right."""
    CANNOT_SEE = "cannot_see", Group.UNSEEN, "the referee cannot see", _SHOWN
    CAN_SEE = "can_see", Group.NOTE, "the referee can see again", Trait.NOTICE

    def has(self, traits: Trait) -> bool:
        """Whether it has any of these."""
        return bool(self.traits & traits)


def kinds_with(traits: Trait) -> tuple[CallKind, ...]:
    return tuple(kind for kind in CallKind if kind.has(traits))


NOTICES = frozenset(kinds_with(Trait.NOTICE))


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

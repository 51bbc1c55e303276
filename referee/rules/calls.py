"""Calls: the table of their kinds, the table of their reasons, and the evidence that goes with each."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple, Self

from referee.rules.measurement import Measurement
from referee.table import Layout, Line, Piece, Point, Team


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
    NO_PLAY = "no_play", Group.TIME, "this does not count", Trait.LIVE
    """F8: the ball is being played before a kick-off, or after a whistle."""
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
    """Why a call was made or, when it is unsure, what is in doubt.

    Each row is the stored value, the written headline, the spoken question and, where it is not simply the
    headline, the spoken statement.
    """

    headline: str
    asked: str | None
    """None where it is never in doubt."""
    said: str
    """Empty where the award says it all, or the reason is only ever a doubt."""

    def __new__(cls, value: str, *row: Any) -> Self:
        reason = str.__new__(cls, value)
        reason._value_ = value
        reason._word(*row)
        return reason

    def _word(self, headline: str, asked: str | None = None, said: str | None = None) -> None:
        self.headline, self.asked, self.said = headline, asked, f"{headline}." if said is None else said

    # Who has the ball.
    MISSED = "missed", "Missed", "Was that a miss?"
    INTERCEPTED = "intercepted", "Intercepted", "Was it intercepted?"
    TACKLE = "tackle", "Tackle", "Was that a tackle?"
    LAST_TACKLE = "last_tackle", "Sixth tackle", "Was that a tackle?"
    GATHERED = "gathered", "Gathered", "Was it gathered?"
    PASSED = "passed", "Good pass", "Was the pass good?"
    KICKED = "kicked", "Kicked", "Was that a kick?", ""
    SCRUM_WON = "scrum_won", "Scrum won", "Was the scrum won?"
    LINE_OUT_WON = "line_out_won", "Line-out won", "Was the line-out won?"
    ADVANTAGE = "advantage", "Advantage"
    CAUGHT = "caught", "Caught", "Was it caught?"
    # Offences.
    FOUL = "foul", "Foul", "Was that a foul?", "That was a foul."
    OFFSIDE = "offside", "Offside", "Was that offside?"
    FLICK_LIMIT = "flick_limit", "Four touches running", "Was that too many touches?", "Too many touches."
    PLAYED_TWICE = (
        "played_twice",
        "The taker played it twice",
        "Did the taker play it twice?",
        "Played twice.",
    )
    FORWARD_PASS = "forward_pass", "Forward pass", "Was the pass forward?"
    KNOCK_ON = "knock_on", "Knock-on", "Was that a knock-on?"
    INTERFERENCE = "interference", "Illegal block", "Was the block illegal?", "That block is not allowed."
    DELIBERATE = "deliberate", "Deliberate interference", "Was that deliberate?"
    EXTRA_BLOCK = "extra_block", "One block too many", "Was that an extra block?"
    NOT_MARKING = "not_marking", "Not marking", "Did that flick fail to mark?"
    ILLEGAL_FLICK = "illegal_flick", "Illegal flick", "Was the flick illegal?", "That flick is not allowed."
    MOVED_BY_HAND = "moved_by_hand", "Moved by hand", "Was it moved by hand?"
    HANDBALL = "handball", "Handball", "Was that handball?"
    KEEPER_MOVED = "keeper_moved", "The keeper moved early", "Did the keeper move early?"
    KEEPER_FOUL = "keeper_foul", "Keeper-foul", "Did the keeper foul?", "That was a foul by the keeper."
    CLUMSY_TICK = "clumsy_tick", "The tick hit something", "Did the tick hit something?"
    EXTRA_TICK = "extra_tick", "One tick too many", "Was that a fourth tick?"
    TICKED_FIGURE = "ticked_figure", "The ticked figure played next", "Did the ticked figure play next?"
    SMASHING = "smashing", "Smashing", "Was that smashing?"
    BLOCKED_BALL = "blocked_ball", "Blocked ball", "Was the ball left blocked?"
    HIT_A_FIGURE = "hit_a_figure", "The miss hit a figure", "Did it hit a figure?", "It hit a figure."
    BALL_BEHIND = "ball_behind", "Ran on with the ball behind", "Was the ball behind?", "The ball was behind."
    WEDGE_MISUSED = "wedge_misused", "That kick may not be lofted", "Was the kick lofted?"
    UNDECLARED_KICK = "undeclared_kick", "The kick was not declared", "Was that an undeclared kick?"
    OUT_OF_REACH = "out_of_reach", "Too far from the ball", "Was that too far from the ball?"
    TOO_LONG = "too_long", "Too long a flick", "Was the flick too long?"
    TOO_SOON = "too_soon", "Too soon", "Was that too soon?"
    TIME_WASTING = "time_wasting", "Time wasted", "Was that time wasting?", "Time wasting."
    YELLOW_CARD = "yellow_card", "Yellow", None, ""
    ORANGE_CARD = "orange_card", "Orange", None, ""
    RED_CARD = "red_card", "Red", None, ""
    # Restarts.
    FOUL_THROW = "foul_throw", "Foul throw", "Was that a foul throw?", "That was a foul throw."
    FOUL_FLICK_IN = "foul_flick_in", "Foul flick-in", "Was that a foul flick-in?", "That was a foul flick-in."
    CLUMSY_POSITIONING = (
        "clumsy_positioning",
        "The flick hit a figure",
        "Did it hit a figure?",
        "It hit a figure.",
    )
    NEUTRAL_EXIT = "neutral_exit", "Out of the end", "Did it come out of the end?"
    BAD_PUT_IN = "bad_put_in", "Bad put-in", "Was that a bad put-in?"
    NOT_READY = "not_ready", "The taker did not say “ready”", None, "The taker must say ready."
    TAKER_NOT_NAMED = "taker_not_named", "The taker was not named"
    EXTRA_FLICK = (
        "extra_flick",
        "One positioning flick too many",
        "Was that an extra flick?",
        "One flick too many.",
    )
    TOO_CLOSE = "too_close", "Too close", "Was that too close?"
    OUT_OF_PLACE = "out_of_place", "Out of place", "Was that out of place?"
    TOO_MANY_FIGURES = "too_many_figures", "Too many figures"
    NOT_NEAREST = "not_nearest", "The nearest figure should pass", "Was another figure nearer?"
    # Where the ball went.
    BALL_OUT = "ball_out", "Out", "Was the ball out?", ""
    BALL_DEAD = "ball_dead", "Ball dead", "Did the ball go dead?", "Dead ball."
    STRAIGHT_OUT = "straight_out", "Out without a bounce", "Did it go straight out?", "Straight out."
    IN_THE_NET = "in_the_net", "In the net", "Did it go in?", ""
    UNSEEN_GOAL = "unseen_goal", "Was there a goal", "Was there a goal?", ""
    UNSEEN_TRY = "unseen_try", "Was there a try", "Was there a try?", ""
    NO_GOAL = "no_goal", "No goal after all", "Was the goal disallowed?", "No goal."
    OWN_GOAL = "own_goal", "Into their own net", "Did it go into their own net?"
    OVER_THE_BAR = "over_the_bar", "Over the bar", "Was it over the bar?"
    TOO_FAR_OUT = "too_far_out", "Shot from too far out", "Was the shot from too far out?"
    INDIRECT = "indirect", "Straight in from an indirect kick", "Did it go straight in?", "That was indirect."
    STRAIGHT_IN = "straight_in", "Straight in from the restart", "Did it go straight in?", "Straight in."
    IN_GOAL = "in_goal", "In-goal", "Is it over the goal line?", "In the in-goal area."
    GROUNDED = "grounded", "Grounded", "Was it grounded?", ""
    NOT_GROUNDED = "not_grounded", "Not grounded", "Did the grounding fail?"
    TOUCHED_DOWN = "touched_down", "Touched down", "Was it touched down?"
    CLEARED = "cleared", "Cleared", "Was it cleared?"
    BETWEEN_THE_POSTS = "between_the_posts", "Between the posts", "Was it between the posts?", ""
    DROP_KICK = "drop_kick", "A drop kick", "Was that a drop kick?", ""
    WIDE = "wide", "Wide", "Was it wide?"
    LOW = "low", "Under the bar", "Was it under the bar?"
    SHORT = "short", "Short", "Was it short?"
    # Doubts that decide between two awards.
    DEFLECTED = "deflected", "Last touched by a defender", "Did a defender touch it last?", ""
    IN_THE_AREA = "in_the_area", "In the penalty area", "Was it in the penalty area?", ""
    OWN_HALF = "own_half", "Played from their own half", "Was it played from their own half?", ""
    ONE_QUARTER = "one_quarter", "All within one quarter", "Was it all within one quarter?", ""
    # The players' word.
    PLAYED_ON = "played_on", "The players have carried on", None, ""
    PLAYING = "playing", "Is the match under way", "Is the match under way?", ""
    AWARDED = "awarded", "Given by the players", None, ""
    OVERRULED = "overruled", "Overruled"
    UNDONE = "undone", "Taken back"
    RETAKE = "retake", "Take it again"
    CORRECTED = "corrected", "Corrected"
    PAUSED = "paused", "Paused"
    RESUMED = "resumed", "The clock is running"
    HALF_TIME = "half_time", "Half time", None, ""
    NOT_ALLOWED = "not_allowed", "That does not apply now"
    NOTHING_TO_CHANGE = "nothing_to_change", "There is no call to change"
    # The camera's view.
    DARK = "dark", "Too dark", None, "It is too dark."
    COVERED = "covered", "The table is hidden", None, ""
    CAMERA_MOVED = "camera_moved", "The camera has moved"
    FRAMES_LOST = "frames_lost", "The picture broke up", None, ""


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
    """Where two pieces touched."""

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
    """What the players are shown so that they can check a call."""

    frame_t: float
    """The moment of the video that shows the call best. It can be an earlier flick's."""
    layout: Layout
    """The pieces at that moment. Any that were not found are absent, even the ball."""
    mark: Mark | None = None
    measurement: Measurement | None = None
    """Read it through `Call.measurement`."""


class RulingId(NamedTuple):
    """Names a ruling, so that it is known again when the match is judged afresh."""

    t: float
    rule: str | None
    kind: CallKind


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """One thing that the referee says: an award, a question or a notice."""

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

    @property
    def measurement(self) -> Measurement | None:
        """What its figure measures. None if it has no figure, or was stored before format 3."""
        return None if self.margin_mm is None else self.evidence.measurement

    @property
    def deciding_gap_mm(self) -> float | None:
        """The gap, unless a line decided the call, so that the gap is not the figure to give."""
        return None if self.measurement and not isinstance(self.evidence.mark, Gap) else self.gap_mm


def is_ruling(call: Call) -> bool:
    """Whether a judge gave the call, so that the players can have it judged otherwise."""
    opens_shoot_out = call.kind is CallKind.SHOOT_OUT and call.reason is None
    return call.kind not in NOTICES and call.reason is not Reason.PLAYED_ON and not opens_shoot_out

"""What the referee says."""

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.evidence import Evidence
from referee.table.geometry import Point
from referee.table.pieces import Team


class CallKind(StrEnum):
    POSSESSION = "possession"
    LOOSE_BALL = "loose_ball"
    GOAL = "goal"
    TRY = "try"
    CONVERSION = "conversion"
    PENALTY_GOAL = "penalty_goal"
    KICK_MISSED = "kick_missed"
    KICK_OFF = "kick_off"
    THROW_IN = "throw_in"
    CORNER = "corner"
    GOAL_KICK = "goal_kick"
    LINE_OUT = "line_out"
    DROP_OUT = "drop_out"
    FREE_KICK = "free_kick"
    PENALTY = "penalty"
    SCRUM = "scrum"
    BACK = "back"
    PLAY_ON = "play_on"
    """Unsure: a stoppage or score was narrowly not given. Sure: the players have overruled the referee."""
    CANNOT_SEE = "cannot_see"
    CAN_SEE = "can_see"


class Reason(StrEnum):
    """Why a call was made or, when it is unsure, what is in doubt."""

    MISSED = "missed"
    INTERCEPTED = "intercepted"
    TACKLE = "tackle"
    GATHERED = "gathered"
    FOUL = "foul"
    OFFSIDE = "offside"
    FLICK_LIMIT = "flick_limit"
    PLAYED_TWICE = "played_twice"
    FORWARD_PASS = "forward_pass"
    KNOCK_ON = "knock_on"
    INTERFERENCE = "interference"
    EXTRA_BLOCK = "extra_block"
    BALL_OUT = "ball_out"
    BALL_DEAD = "ball_dead"
    IN_THE_NET = "in_the_net"
    OWN_GOAL = "own_goal"
    OVER_THE_BAR = "over_the_bar"
    TOO_FAR_OUT = "too_far_out"
    INDIRECT = "indirect"
    PASSED = "passed"
    KICKED = "kicked"
    IN_GOAL = "in_goal"
    GROUNDED = "grounded"
    NOT_GROUNDED = "not_grounded"
    TOUCHED_DOWN = "touched_down"
    CLEARED = "cleared"
    BETWEEN_THE_POSTS = "between_the_posts"
    WIDE = "wide"
    LOW = "low"
    SHORT = "short"
    PLAYED_ON = "played_on"
    DARK = "dark"
    COVERED = "covered"
    CAMERA_MOVED = "camera_moved"
    FRAMES_LOST = "frames_lost"


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    t: float
    """The deciding touch or crossing; for a call judged at rest, when the flick was struck."""
    kind: CallKind
    evidence: Evidence
    team: Team | None = None
    """The side that scores or plays next. Only calls about the camera's view have none."""
    sure: bool = True
    """False when the referee asks the players. Play goes on as if the call stood."""
    rule: str | None = None
    """The clause, such as "F24". Only calls about the camera's view have none."""
    reason: Reason | None = None
    at: Point | None = None
    """The restart spot, or else the incident."""
    margin_mm: float | None = None
    gap_mm: float | None = None
    direct: bool | None = None

"""Which calls are highlights."""

from referee.match.account import Account
from referee.review.report.closeness import is_close
from referee.rules import NOTICES, BallAndLine, Call, CallKind, Reason
from referee.table.markings import Pitch
from referee.table.pieces import BALL

_CHANCES = {
    CallKind.GOAL,
    CallKind.PENALTY,
    CallKind.KICK_MISSED,
    CallKind.SHOOT_OUT_GOAL,
    CallKind.SHOOT_OUT_MISS,
}
_NEARLY_SCORED = {Reason.OVER_THE_BAR, Reason.TOO_FAR_OUT, Reason.INDIRECT, Reason.NOT_GROUNDED}


def worth_seeing(account: Account) -> list[Call]:
    """Scores, near things, close calls, open questions and overrules: one call for each moment."""
    calls = (each.call for each in account.calls if each.stands and each.call.kind not in NOTICES)
    by_moment: dict[float, Call] = {}
    for call in calls:
        if call.points or is_close(call) or call.amends or _is_near_thing(call, account.table.pitch):
            by_moment.setdefault(call.evidence.frame_t, call)
    return list(by_moment.values())


def _is_near_thing(call: Call, pitch: Pitch) -> bool:
    ball = call.evidence.layout.get(BALL)
    is_behind = call.kind in (CallKind.GOAL_KICK, CallKind.CORNER) and isinstance(
        call.evidence.mark, BallAndLine
    )
    # Within half a goal's width of a post.
    is_just_wide = is_behind and ball is not None and abs(ball.at.y) <= pitch.goal_width_mm
    return is_just_wide or call.kind in _CHANCES or call.reason in _NEARLY_SCORED

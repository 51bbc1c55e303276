"""Calls as a referee would say them."""

from collections.abc import Mapping

from referee.rules.calls import Call, CallKind, Reason
from referee.table.pieces import Team

_HEADLINES = {
    Reason.MISSED: "Missed",
    Reason.INTERCEPTED: "Intercepted",
    Reason.TACKLE: "Tackle",
    Reason.GATHERED: "Gathered",
    Reason.FOUL: "Foul",
    Reason.OFFSIDE: "Offside",
    Reason.FLICK_LIMIT: "Four touches running",
    Reason.PLAYED_TWICE: "The taker played it twice",
    Reason.FORWARD_PASS: "Forward pass",
    Reason.KNOCK_ON: "Knock-on",
    Reason.INTERFERENCE: "Illegal block",
    Reason.EXTRA_BLOCK: "One block too many",
    Reason.BALL_OUT: "Out",
    Reason.BALL_DEAD: "Ball dead",
    Reason.IN_THE_NET: "In the net",
    Reason.OWN_GOAL: "Into their own net",
    Reason.OVER_THE_BAR: "Over the bar",
    Reason.TOO_FAR_OUT: "Shot from too far out",
    Reason.INDIRECT: "Straight in from an indirect kick",
    Reason.PASSED: "Good pass",
    Reason.KICKED: "Kicked",
    Reason.IN_GOAL: "In-goal",
    Reason.GROUNDED: "Grounded",
    Reason.NOT_GROUNDED: "Not grounded",
    Reason.TOUCHED_DOWN: "Touched down",
    Reason.CLEARED: "Cleared",
    Reason.BETWEEN_THE_POSTS: "Between the posts",
    Reason.WIDE: "Wide",
    Reason.LOW: "Under the bar",
    Reason.SHORT: "Short",
    Reason.PLAYED_ON: "The players have carried on",
    Reason.DARK: "Too dark",
    Reason.COVERED: "The table is hidden",
    Reason.CAMERA_MOVED: "The camera has moved",
    Reason.FRAMES_LOST: "The picture broke up",
}
_READS_WITH_MARGIN = {
    Reason.MISSED,
    Reason.OFFSIDE,
    Reason.FORWARD_PASS,
    Reason.BALL_OUT,
    Reason.BALL_DEAD,
    Reason.TOO_FAR_OUT,
    Reason.WIDE,
    Reason.LOW,
    Reason.SHORT,
}
_AWARDS = {
    CallKind.POSSESSION: "{team} to play",
    CallKind.LOOSE_BALL: "{team} to gather",
    CallKind.GOAL: "goal to {team}",
    CallKind.TRY: "try to {team}",
    CallKind.CONVERSION: "conversion to {team}",
    CallKind.PENALTY_GOAL: "penalty goal to {team}",
    CallKind.KICK_MISSED: "the kick is missed",
    CallKind.KICK_OFF: "kick-off to {team}",
    CallKind.THROW_IN: "throw-in to {team}",
    CallKind.CORNER: "corner to {team}",
    CallKind.GOAL_KICK: "goal kick to {team}",
    CallKind.LINE_OUT: "line-out to {team}",
    CallKind.DROP_OUT: "drop-out to {team}",
    CallKind.FREE_KICK: "{direct} free kick to {team}",
    CallKind.PENALTY: "penalty to {team}",
    CallKind.SCRUM: "scrum to {team}",
    CallKind.BACK: "put the pieces back, {team} to play",
    CallKind.PLAY_ON: "play on, {team}",
    CallKind.CANNOT_SEE: "the referee cannot see",
    CallKind.CAN_SEE: "the referee can see again",
}
TENTHS_BELOW_MM = 3.0
"""Rounding a margin this small to whole millimetres would hide how close it was."""


def in_words(call: Call, names: Mapping[Team, str]) -> str:
    """Such as "Knock-on: the gap was 56 mm. Scrum to blue." An unsure call is a question and a best guess."""
    award = _award(call.kind, names[call.team] if call.team else "", call.direct)
    if call.reason is None:
        return _sentence(award)
    headline = _HEADLINES[call.reason]
    gap = None if call.gap_mm is None else f"the gap was {_mm(call.gap_mm)}"
    margin = None if call.margin_mm is None else _mm(call.margin_mm)
    if not call.sure:
        detail = gap or (margin and f"there was {margin} in it")
        return " ".join(filter(None, (f"{headline}?", detail and _sentence(detail), f"Best guess: {award}.")))
    if gap:
        headline += f": {gap}"
    elif margin and call.reason in _READS_WITH_MARGIN:
        headline += f" by {margin}"
    return f"{headline}. {_sentence(award)}"


def _award(kind: CallKind, team: str, direct: bool | None) -> str:
    return _AWARDS[kind].format(team=team, direct="direct" if direct else "indirect")


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def _mm(length_mm: float) -> str:
    return f"{max(length_mm, 0):.{1 if length_mm < TENTHS_BELOW_MM else 0}f} mm"

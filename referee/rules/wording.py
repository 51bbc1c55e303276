"""Calls as a referee would say them."""

from collections.abc import Mapping

from referee.rules.calls import Call, CallKind, Reason, Trait, kinds_with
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
    Reason.LAST_TACKLE: "Sixth tackle",
    Reason.SCRUM_WON: "Scrum won",
    Reason.LINE_OUT_WON: "Line-out won",
    Reason.ADVANTAGE: "Advantage",
    Reason.CAUGHT: "Caught",
    Reason.NOT_MARKING: "Not marking",
    Reason.ILLEGAL_FLICK: "Illegal flick",
    Reason.MOVED_BY_HAND: "Moved by hand",
    Reason.HANDBALL: "Handball",
    Reason.KEEPER_MOVED: "The keeper moved early",
    Reason.KEEPER_FOUL: "Keeper-foul",
    Reason.CLUMSY_TICK: "The tick hit something",
    Reason.HIT_A_FIGURE: "The miss hit a figure",
    Reason.BALL_BEHIND: "Ran on with the ball behind",
    Reason.WEDGE_MISUSED: "That kick may not be lofted",
    Reason.UNDECLARED_KICK: "The kick was not declared",
    Reason.OUT_OF_REACH: "Too far from the ball",
    Reason.TOO_LONG: "Too long a flick",
    Reason.TOO_SOON: "Too soon",
    Reason.TIME_WASTING: "Time wasted",
    Reason.YELLOW_CARD: "Yellow",
    Reason.ORANGE_CARD: "Orange",
    Reason.RED_CARD: "Red",
    Reason.FOUL_THROW: "Foul throw",
    Reason.NEUTRAL_EXIT: "Out of the end",
    Reason.BAD_PUT_IN: "Bad put-in",
    Reason.NOT_READY: "The taker did not say “ready”",
    Reason.TAKER_NOT_NAMED: "The taker was not named",
    Reason.EXTRA_FLICK: "One positioning flick too many",
    Reason.TOO_CLOSE: "Too close",
    Reason.OUT_OF_PLACE: "Out of place",
    Reason.TOO_MANY_FIGURES: "Too many figures",
    Reason.NOT_NEAREST: "The nearest figure should pass",
    Reason.STRAIGHT_OUT: "Out without a bounce",
    Reason.UNSEEN_GOAL: "Was there a goal",
    Reason.DEFLECTED: "Last touched by a defender",
    Reason.IN_THE_AREA: "In the penalty area",
    Reason.OWN_HALF: "Played from their own half",
    Reason.ONE_QUARTER: "All within one quarter",
    Reason.PLAYED_ON: "The players have carried on",
    Reason.AWARDED: "Given by the players",
    Reason.OVERRULED: "Overruled",
    Reason.UNDONE: "Taken back",
    Reason.RETAKE: "Take it again",
    Reason.CORRECTED: "Corrected",
    Reason.PAUSED: "Paused",
    Reason.RESUMED: "The clock is running",
    Reason.NOT_ALLOWED: "That does not apply now",
    Reason.NOTHING_TO_CHANGE: "There is no call to change",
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
    Reason.TOO_CLOSE,
    Reason.OUT_OF_PLACE,
    Reason.TOO_LONG,
}
RESTART_NAMES = {kind: kind.words.removesuffix(" to {team}") for kind in kinds_with(Trait.RESTART)}
TENTHS_BELOW_MM = 3.0
"""Rounding a margin this small to whole millimetres would hide how close it was."""


def in_words(call: Call, names: Mapping[Team, str], terms: Mapping[CallKind, str] | None = None) -> str:
    """Such as "Knock-on: the gap was 56 mm. Scrum to blue." An unsure call is a question and a best guess."""
    award = _award(call, names[call.team] if call.team else "", terms or {})
    if call.reason is None:
        return _sentence(award) if call.sure else f"{capitalised(award)}?"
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
    if call.kind is CallKind.CARD:
        return f"{headline} {award}."
    said_all = call.kind is CallKind.NOTED or (call.kind is CallKind.ADVICE and call.rule is None)
    return f"{headline}." if said_all else f"{headline}. {_sentence(award)}"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _award(call: Call, team: str, terms: Mapping[CallKind, str]) -> str:
    if call.kind in terms:
        return f"{terms[call.kind]} to {team}"
    if call.kind is CallKind.FULL_TIME and call.team is None:
        return "full time; a draw"
    words = call.kind.words.format(team=team)
    return f"{'direct' if call.direct else 'indirect'} {words}" if call.kind is CallKind.FREE_KICK else words


def _sentence(words: str) -> str:
    return f"{capitalised(words)}."


def _mm(length_mm: float) -> str:
    return f"{max(length_mm, 0):.{1 if length_mm < TENTHS_BELOW_MM else 0}f} mm"

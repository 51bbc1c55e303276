"""Every phrase that is recorded, and how each reason is spoken as a statement and as a question."""

from enum import StrEnum
from typing import NamedTuple

from referee.rules import CallKind, Reason, Trait
from referee.rules.calls import kinds_with
from referee.rules.rule_sets import RULE_SETS
from referee.rules.wording import capitalised


class Wording(NamedTuple):
    said: str | None
    """None where the award says it all, or the reason is only ever a doubt."""
    asked: str | None = None
    """None where it is never in doubt."""


WORDINGS = {
    Reason.MISSED: Wording("Missed.", "Was that a miss?"),
    Reason.INTERCEPTED: Wording("Intercepted.", "Was it intercepted?"),
    Reason.TACKLE: Wording("Tackle.", "Was that a tackle?"),
    Reason.LAST_TACKLE: Wording("Sixth tackle.", "Was that a tackle?"),
    Reason.GATHERED: Wording("Gathered.", "Was it gathered?"),
    Reason.PASSED: Wording("Good pass.", "Was the pass good?"),
    Reason.KICKED: Wording(None, "Was that a kick?"),
    Reason.SCRUM_WON: Wording("Scrum won.", "Was the scrum won?"),
    Reason.LINE_OUT_WON: Wording("Line-out won.", "Was the line-out won?"),
    Reason.ADVANTAGE: Wording("Advantage."),
    Reason.CAUGHT: Wording("Caught.", "Was it caught?"),
    Reason.FOUL: Wording("Foul.", "Was that a foul?"),
    Reason.OFFSIDE: Wording("Offside.", "Was that offside?"),
    Reason.FLICK_LIMIT: Wording("Too many touches.", "Was that too many touches?"),
    Reason.PLAYED_TWICE: Wording("Played twice.", "Did the taker play it twice?"),
    Reason.FORWARD_PASS: Wording("Forward pass.", "Was the pass forward?"),
    Reason.KNOCK_ON: Wording("Knock-on.", "Was that a knock-on?"),
    Reason.INTERFERENCE: Wording("Illegal block.", "Was the block illegal?"),
    Reason.EXTRA_BLOCK: Wording("One block too many.", "Was that an extra block?"),
    Reason.NOT_MARKING: Wording("Not marking.", "Did that flick fail to mark?"),
    Reason.ILLEGAL_FLICK: Wording("Illegal flick.", "Was the flick illegal?"),
    Reason.MOVED_BY_HAND: Wording("Moved by hand.", "Was it moved by hand?"),
    Reason.HANDBALL: Wording("Handball.", "Was that handball?"),
    Reason.KEEPER_MOVED: Wording("The keeper moved early.", "Did the keeper move early?"),
    Reason.KEEPER_FOUL: Wording("Foul by the keeper.", "Did the keeper foul?"),
    Reason.CLUMSY_TICK: Wording("The tick hit something.", "Did the tick hit something?"),
    Reason.HIT_A_FIGURE: Wording("It hit a figure.", "Did it hit a figure?"),
    Reason.BALL_BEHIND: Wording("The ball was behind.", "Was the ball behind?"),
    Reason.WEDGE_MISUSED: Wording("That kick may not be lofted.", "Was the kick lofted?"),
    Reason.UNDECLARED_KICK: Wording("The kick was not declared.", "Was that an undeclared kick?"),
    Reason.OUT_OF_REACH: Wording("Too far from the ball.", "Was that too far from the ball?"),
    Reason.TOO_LONG: Wording("Too long a flick.", "Was the flick too long?"),
    Reason.TOO_SOON: Wording("Too soon.", "Was that too soon?"),
    Reason.TIME_WASTING: Wording("Time wasting.", "Was that time wasting?"),
    Reason.YELLOW_CARD: Wording(None),
    Reason.ORANGE_CARD: Wording(None),
    Reason.RED_CARD: Wording(None),
    Reason.FOUL_THROW: Wording("Foul throw.", "Was that a foul throw?"),
    Reason.NEUTRAL_EXIT: Wording("Out of the end.", "Did it come out of the end?"),
    Reason.BAD_PUT_IN: Wording("Bad put-in.", "Was that a bad put-in?"),
    Reason.NOT_READY: Wording("The taker must say ready."),
    Reason.TAKER_NOT_NAMED: Wording("The taker was not named."),
    Reason.EXTRA_FLICK: Wording("One flick too many.", "Was that an extra flick?"),
    Reason.TOO_CLOSE: Wording("Too close.", "Was that too close?"),
    Reason.OUT_OF_PLACE: Wording("Out of place.", "Was that out of place?"),
    Reason.TOO_MANY_FIGURES: Wording("Too many figures."),
    Reason.NOT_NEAREST: Wording("The nearest figure should pass.", "Was another figure nearer?"),
    Reason.BALL_OUT: Wording(None, "Was the ball out?"),
    Reason.BALL_DEAD: Wording("Dead ball.", "Did the ball go dead?"),
    Reason.STRAIGHT_OUT: Wording("Straight out.", "Did it go straight out?"),
    Reason.IN_THE_NET: Wording(None, "Did it go in?"),
    Reason.UNSEEN_GOAL: Wording(None, "Was there a goal?"),
    Reason.OWN_GOAL: Wording("Into their own net.", "Did it go into their own net?"),
    Reason.OVER_THE_BAR: Wording("Over the bar.", "Was it over the bar?"),
    Reason.TOO_FAR_OUT: Wording("Shot from too far out.", "Was the shot from too far out?"),
    Reason.INDIRECT: Wording("That was indirect.", "Did it go straight in?"),
    Reason.IN_GOAL: Wording("In the in-goal area.", "Is it over the goal line?"),
    Reason.GROUNDED: Wording(None, "Was it grounded?"),
    Reason.NOT_GROUNDED: Wording("Not grounded.", "Did the grounding fail?"),
    Reason.TOUCHED_DOWN: Wording("Touched down.", "Was it touched down?"),
    Reason.CLEARED: Wording("Cleared.", "Was it cleared?"),
    Reason.BETWEEN_THE_POSTS: Wording(None, "Was it between the posts?"),
    Reason.WIDE: Wording("Wide.", "Was it wide?"),
    Reason.LOW: Wording("Under the bar.", "Was it under the bar?"),
    Reason.SHORT: Wording("Short.", "Was it short?"),
    Reason.DEFLECTED: Wording(None, "Did a defender touch it last?"),
    Reason.IN_THE_AREA: Wording(None, "Was it in the penalty area?"),
    Reason.OWN_HALF: Wording(None, "Was it played from their own half?"),
    Reason.ONE_QUARTER: Wording(None, "Was it all within one quarter?"),
    Reason.PLAYED_ON: Wording(None),
    Reason.AWARDED: Wording(None),
    Reason.OVERRULED: Wording("Overruled."),
    Reason.UNDONE: Wording("Taken back."),
    Reason.RETAKE: Wording("Take it again."),
    Reason.CORRECTED: Wording("Corrected."),
    Reason.PAUSED: Wording("Paused."),
    Reason.RESUMED: Wording("The clock is running."),
    Reason.NOT_ALLOWED: Wording("That does not apply now."),
    Reason.NOTHING_TO_CHANGE: Wording("There is no call to change."),
    Reason.DARK: Wording("It is too dark."),
    Reason.COVERED: Wording(None),
    Reason.CAMERA_MOVED: Wording("The camera has moved."),
    Reason.FRAMES_LOST: Wording(None),
}


class Notice(StrEnum):
    CAMERA_LOST = "camera_lost"
    CAMERA_BACK = "camera_back"
    READY = "ready"
    DISK_FULL = "disk_full"
    MATCH_RESUMED = "match_resumed"
    TEST = "test"


class Say(StrEnum):
    """The phrases that belong to no table below."""

    BEST_GUESS = "My best guess is"
    IS_THAT_RIGHT = "Is that right?"
    DIRECT = "Direct free kick to"
    INDIRECT = "Indirect free kick to"
    PUT_BACK = "Put the pieces back."
    NO_SCORE = "No score."
    HALF_TIME = "Half time."
    END_OF_PERIOD = "End of the period."
    EXTRA_TIME = "Extra time."
    SHOOT_OUT = "It goes to a shoot-out."
    FULL_TIME = "Full time."
    ON_SHOTS = "On shots"
    ALL = "all."
    TO = "to"
    IN_FAVOUR_OF = "in favour of"
    HUNDRED = "a hundred"
    AND = "and"
    MARGIN = "The margin was"
    GAP = "The gap was"
    MILLIMETRES = "millimetres."
    A_MILLIMETRE = "a millimetre."
    UNDER_A_MILLIMETRE = "under a millimetre."
    CHANGE_ENDS = "Change ends."
    CONVERSION_NEXT = "Now the conversion."
    CANNOT_SEE = "I can't see the table."
    CAN_SEE = "I can see again."
    CODE = "The pairing code is"
    ZERO = "zero"


def award_of(term: str) -> str:
    return f"{capitalised(term)} to"


_SAID_AS_WRITTEN = Trait.RESTART | Trait.SCORE | Trait.SHOT
AWARDS = {
    **{kind: capitalised(kind.words.removesuffix(" {team}")) for kind in kinds_with(_SAID_AS_WRITTEN)},
    CallKind.POSSESSION: "Ball to",
    CallKind.LOOSE_BALL: "Loose ball to",
    CallKind.CONVERSION: "Converted by",
    CallKind.BACK: "Ball to",
    CallKind.PLAY_ON: "Play on,",
    CallKind.SHOOT_OUT: "Next shot to",
    CallKind.CARD: "A card for",
    CallKind.ADVICE: "Take care,",
}
"""Each is followed by the call's team."""
STATEMENTS = {
    CallKind.KICK_MISSED: Say.NO_SCORE,
    CallKind.ADDED_TIME: "Thirty seconds added.",
    CallKind.CHANGE_OF_ENDS: "Ends changed.",
    CallKind.CANNOT_SEE: Say.CANNOT_SEE,
    CallKind.CAN_SEE: Say.CAN_SEE,
}
CARDS = {
    Reason.YELLOW_CARD: "Yellow card for",
    Reason.ORANGE_CARD: "Orange card for",
    Reason.RED_CARD: "Red card for",
}
NOTICES = {
    Notice.CAMERA_LOST: "I have lost the camera.",
    Notice.CAMERA_BACK: "The camera is back.",
    Notice.READY: "Ready when you are.",
    Notice.DISK_FULL: "The disk is full, so I have stopped recording.",
    Notice.MATCH_RESUMED: "The match is back where you left it.",
    Notice.TEST: "This is the referee. The sound is working.",
}
FLICKS = {1: "One positioning flick for", 2: "Two positioning flicks for", 3: "Three positioning flicks for"}
COLOURS = (
    *("red", "orange", "yellow", "green", "blue", "purple", "pink", "claret", "brown", "navy", "sky blue"),
    *("black", "white", "grey"),
)
SIDES = ("home", "away")
_SMALL = (
    *("nil", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
LARGEST_NUMBER = 199
BETWEEN_NUMBERS_S = 0.14


def number(value: int) -> list[str]:
    """From nil to `LARGEST_NUMBER`."""
    if value >= 100:
        return [Say.HUNDRED, Say.AND, *number(value - 100)] if value > 100 else [Say.HUNDRED]
    if value < len(_SMALL):
        return [_SMALL[value]]
    tens, units = divmod(value, 10)
    return [_TENS[tens - 2], _SMALL[units]] if units else [_TENS[tens - 2]]


def colour(name: str) -> list[str]:
    """One of calibration's, such as "red" or "red and white". Anything else gives nothing."""
    match name.split(" and "):
        case [only] if only in COLOURS + SIDES:
            return [f"{only}."]
        case [rim, disc] if rim in COLOURS and disc in COLOURS:
            return [f"{rim} and", f"{disc}."]
        case _:
            return []


PHRASES = frozenset(
    str(phrase)
    for group in (
        Say,
        AWARDS.values(),
        STATEMENTS.values(),
        CARDS.values(),
        NOTICES.values(),
        FLICKS.values(),
        _SMALL + _TENS,
        (f"{name}." for name in COLOURS + SIDES),
        (f"{name} and" for name in COLOURS),
        (award_of(term) for rules in RULE_SETS.values() for term in rules.terms.values()),
        (phrase for wording in WORDINGS.values() for phrase in wording if phrase),
    )
    for phrase in group
)

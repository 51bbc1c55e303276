"""Every phrase that is recorded, including those that come from the tables in `rules/calls.py`."""

from enum import StrEnum

from referee.rules import CallKind, Reason, Trait
from referee.rules.calls import kinds_with
from referee.rules.rule_sets import RULE_SETS
from referee.rules.wording import capitalised


def award_of(term: str) -> str:
    """With nothing before it, "goal" is heard as "go" or "gold". And "in to" runs together."""
    is_unclear = term.startswith("goal") or term.endswith("-in")
    return f"It is a {term} for" if is_unclear else f"{capitalised(term)} to"


_SAID_AS_WRITTEN = Trait.RESTART | Trait.SCORE | Trait.SHOT
AWARDS = {
    **{kind: capitalised(kind.words.removesuffix(" {team}")) for kind in kinds_with(_SAID_AS_WRITTEN)},
    # "Throw-in" is heard as "throwing", however it is recorded.
    CallKind.THROW_IN: "It is a throw for",
    CallKind.GOAL_KICK: award_of("goal kick"),
    CallKind.GOAL: award_of("goal"),
    CallKind.DROP_GOAL: "A drop goal for",
    CallKind.PENALTY_GOAL: "A penalty goal for",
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
CARDS = {
    Reason.YELLOW_CARD: "Yellow card for",
    Reason.ORANGE_CARD: "Orange card for",
    Reason.RED_CARD: "Red card for",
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


class Notice(StrEnum):
    """News of the referee itself, which is no call."""

    CAMERA_LOST = "camera_lost"
    CAMERA_BACK = "camera_back"
    READY = "ready"
    DISK_FULL = "disk_full"
    MATCH_RESUMED = "match_resumed"
    TEST = "test"


class Say(StrEnum):
    """The phrases that belong to no other table."""

    BEST_GUESS = "My best guess is"
    IS_THAT_RIGHT = "Is that right?"
    NOTHING_WRONG = "I saw nothing wrong."
    SURE = "I am sure."
    PARTLY_SEEN = "I could not see all of it."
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


STATEMENTS = {
    CallKind.KICK_MISSED: Say.NO_SCORE,
    CallKind.ADDED_TIME: "Thirty seconds added.",
    CallKind.NO_PLAY: "This does not count.",
    CallKind.CHANGE_OF_ENDS: "Ends changed.",
    CallKind.CANNOT_SEE: Say.CANNOT_SEE,
    CallKind.CAN_SEE: Say.CAN_SEE,
}
NOTICES = {
    Notice.CAMERA_LOST: "I have lost the camera.",
    Notice.CAMERA_BACK: "The camera is back.",
    Notice.READY: "Ready when you are.",
    Notice.DISK_FULL: "The disk is full, so I am not recording.",
    Notice.MATCH_RESUMED: "The match is back where you left it.",
    Notice.TEST: "This is the referee. The sound is working.",
}


def number(value: int) -> list[str]:
    """The phrases for a number from nil to `LARGEST_NUMBER`."""
    if value >= 100:
        return [Say.HUNDRED, Say.AND, *number(value - 100)] if value > 100 else [Say.HUNDRED]
    if value < len(_SMALL):
        return [_SMALL[value]]
    tens, units = divmod(value, 10)
    return [_TENS[tens - 2], _SMALL[units]] if units else [_TENS[tens - 2]]


def closing_number(value: int) -> list[str]:
    """The phrases for a number that ends a sentence."""
    *first, last = number(value)
    return [*first, f"{last}."]


def colour(name: str, leads: bool = False) -> list[str]:
    """The phrases for one of calibration's colours, such as "red and white". Anything else gives none."""
    stop = "" if leads else "."
    match name.split(" and "):
        case [only] if only in COLOURS + SIDES:
            return [f"{only}{stop}"]
        case [rim, disc] if rim in COLOURS and disc in COLOURS:
            return [f"{rim} and", f"{disc}{stop}"]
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
        (f"{word}{stop}" for word in (*_SMALL, *_TENS, Say.HUNDRED, *COLOURS, *SIDES) for stop in ("", ".")),
        (f"{name} and" for name in COLOURS),
        (award_of(term) for rules in RULE_SETS.values() for term in rules.terms.values()),
        (phrase for reason in Reason for phrase in (reason.said, reason.asked) if phrase),
    )
    for phrase in group
)

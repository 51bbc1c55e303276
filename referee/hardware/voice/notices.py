"""What the referee says about itself. It says these however quiet it has been asked to be."""

from referee.hardware.voice.lines import Line, Urgency, Words
from referee.hardware.voice.phrases import NOTICES, Notice, Say, number
from referee.hardware.voice.script import VIEW
from referee.hardware.voice.sounds import Sound

BETWEEN_DIGITS_S = 0.4
"""Long enough to type one."""
DIGITS_IN_A_GROUP = 3

_SOUNDS = {Notice.CAMERA_LOST: Sound.TROUBLE, Notice.DISK_FULL: Sound.TROUBLE, Notice.TEST: Sound.STOPPAGE}

ACKNOWLEDGEMENT = Line(Sound.NOTED)


def notice_line(what: Notice) -> Line:
    topic = VIEW if what in (Notice.CAMERA_LOST, Notice.CAMERA_BACK) else what
    return Line(_SOUNDS.get(what, Sound.ALL_WELL), (NOTICES[what],), Urgency.NEWS, topic)


def code_line(code: str) -> Line | None:
    words: list[Words] = []
    for place, digit in enumerate(int(each) for each in code if each.isdecimal()):
        words += [BETWEEN_DIGITS_S] * (2 if place and place % DIGITS_IN_A_GROUP == 0 else 1)
        words += number(digit) if digit else [Say.ZERO]
    return Line(Sound.NOTED, (Say.CODE, *words), Urgency.NEWS, "code") if words else None

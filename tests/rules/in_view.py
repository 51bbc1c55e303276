"""Football tables that the referee has already seen, for incidents that open with a word or a hand."""

from referee.events import ViewBack
from tests.rules import notation
from tests.rules.notation import Match


def football(*start: str, **details) -> Match:
    match = notation.football(*start, **details)
    return match.send(ViewBack(match.t, match.layout, ball_moved=False))


def fistf(**details) -> Match:
    return football(rules="fistf", **details)

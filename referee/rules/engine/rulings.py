"""What a judge returns: a call, its margin, what follows, and what would follow if the players disagree."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.events import Crossing, Touch
from referee.rules.calls import Call, CallKind, ContactPoint, Evidence, Reason
from referee.rules.engine.flick import Ledger
from referee.rules.engine.phases import Phase, Restart
from referee.table.geometry import Measured, Point
from referee.table.pieces import BALL, Layout, Team


def holds(margin: Measured) -> bool:
    return margin.value > 0


def surely_fails(margin: Measured) -> bool:
    return margin.sure and not holds(margin)


def all_of(*margins: Measured) -> Measured:
    """The margin that decides whether all hold: a sure failure, else a doubt, else the narrowest."""
    return min(margins, key=lambda margin: (not surely_fails(margin), margin.sure, margin.value))


def any_of(*margins: Measured) -> Measured:
    """The margin that decides whether at least one holds."""
    return -all_of(*(-margin for margin in margins))


@dataclass(frozen=True, slots=True)
class Ruling:
    call: Call | None = None
    phase: Phase | None = None
    """What follows. Without one it is only a question or a remark, and later judges are still heard."""
    ledger: Ledger | None = None
    stops_play: bool = False
    """Flicks under way go unjudged, as they do at any restart."""
    annuls_score: bool = False
    """If the last play scored, it does not count."""
    if_yes: Ruling | None = None
    """What follows if the players confirm what was asked. By default, this ruling."""
    if_no: Ruling | None = None
    """What follows if they deny it. By default, play goes on."""


def award(call: Call, instead: Phase | None = None) -> Ruling:
    """Stop play for the restart that the call names."""
    assert call.team is not None
    return Ruling(call, Restart(call.team, call.kind, call.at, call.direct, instead=instead))


def ask(ruling: Ruling, playing: Team, doubt: Reason | None = None) -> Ruling:
    """Play on, but tell the players that `ruling` was too close to rule out."""
    call = ruling.call
    assert call is not None
    reason = doubt or call.reason
    question = replace(call, kind=CallKind.PLAY_ON, team=playing, sure=False, reason=reason, direct=None)
    return Ruling(question, if_yes=ruling)


def unless(best: Ruling, other: Ruling) -> Ruling:
    """Go by `best`, but ask whether it was `other`."""
    assert best.call is not None
    assert other.call is not None
    doubt = other.call
    question = replace(best.call, sure=False, rule=doubt.rule, reason=doubt.reason, margin_mm=doubt.margin_mm)
    return replace(best, call=question, if_yes=other, if_no=best)


def either(holds: bool, ruling: Ruling, otherwise: Ruling) -> Ruling:
    """One of two rulings, with the other to fall back on if the players deny it."""
    return replace(ruling, if_no=otherwise) if holds else replace(otherwise, if_no=ruling)


def if_over(crossing: Crossing, ruling: Ruling, playing: Team) -> Ruling | None:
    """The ruling on a ball over a line, if all of it more likely went over than not."""
    if ruling.call is None or (crossing.margin_mm.value > 0 and crossing.margin_mm.sure):
        return ruling
    if crossing.margin_mm.value > 0:
        # It is the line that is in doubt, so "no" means that the ball stayed in.
        return replace(ruling, if_no=None) if ruling.if_yes is None else ruling
    if crossing.margin_mm.sure:
        return None
    scores = ruling.call.kind in (CallKind.GOAL, CallKind.SHOOT_OUT_GOAL)
    question = ask(ruling, playing, Reason.IN_THE_NET if scores else Reason.BALL_OUT)
    assert question.call is not None
    call = replace(question.call, margin_mm=size_mm(crossing.margin_mm), at=crossing.ball.at)
    return replace(question, call=call)


def called_back(attackers: Team, touch: Touch, rule: str) -> Call:
    """The call for a block that hit what it may not, which both games make alike."""
    return Call(
        t=touch.t,
        kind=CallKind.BACK,
        team=attackers,
        sure=touch.sure,
        rule=rule,
        reason=Reason.INTERFERENCE,
        at=touch.at,
        evidence=show_touch(touch),
    )


def show_touch(touch: Touch) -> Evidence:
    return Evidence(touch.t, touch.layout, ContactPoint(touch.at, (touch.mover, touch.other)))


def ball_spot(layout: Layout) -> Point | None:
    return layout[BALL].at if BALL in layout else None


def size_mm(margin: Measured | None) -> float | None:
    return None if margin is None else abs(margin.value)

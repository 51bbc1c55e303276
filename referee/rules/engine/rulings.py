"""Rulings: what a judge returns, the logic of margins, and the ways to put a ruling as a question."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeVar

from referee.events import Touch
from referee.rules.calls import Call, CallKind, ContactPoint, Evidence, Reason
from referee.rules.engine.findings import Finding
from referee.rules.engine.flick import Ledger
from referee.rules.engine.phases import Phase, Restart
from referee.table import BALL, Layout, Measured, Point, Team

MarginT = TypeVar("MarginT", bound=Measured)


def holds(margin: Measured) -> bool:
    return margin.value > 0


def surely_holds(margin: Measured) -> bool:
    return margin.sure and holds(margin)


def surely_fails(margin: Measured) -> bool:
    return margin.sure and not holds(margin)


def all_of(*margins: MarginT) -> MarginT:
    """The margin that decides whether all hold: a sure failure, else a doubt, else the narrowest."""
    return min(margins, key=lambda margin: (not surely_fails(margin), margin.sure, margin.value))


def any_of(*margins: MarginT) -> MarginT:
    """The margin that decides whether at least one holds: a sure success, else a doubt, else the nearest."""
    return min(margins, key=lambda margin: (not surely_fails(-margin), margin.sure, -margin.value))


def chiefly(chief: Finding, *others: Finding) -> Finding:
    """As `all_of`, but if all surely hold it is `chief`, which is what the call's words are about."""
    deciding = all_of(chief, *others)
    return chief if surely_holds(deciding) else deciding


def decided_by(call: Call, finding: Finding) -> Call:
    """The call with this finding's margin and evidence. No judge sets a margin in any other way."""
    return replace(call, margin_mm=abs(finding.value), evidence=finding.evidence)


def unmeasured(call: Call, evidence: Evidence | None = None) -> Call:
    """The call without a margin, since no length decided it. It keeps its picture unless given another."""
    return replace(call, margin_mm=None, evidence=replace(evidence or call.evidence, measurement=None))


@dataclass(frozen=True, slots=True)
class Ruling:
    """A judge's answer: a call, what follows it, and what would follow if the players disagree."""

    call: Call | None = None
    phase: Phase | None = None
    """What follows. Without one it is only a question or a remark, and later judges are still asked."""
    ledger: Ledger | None = None
    stops_play: bool = False
    """Flicks under way go unjudged, as they do at any restart."""
    annuls_score: bool = False
    """If the last play scored, it does not count."""
    if_yes: Ruling | None = None
    """What follows if the players confirm what was asked. By default, this ruling."""
    if_no: Ruling | None = None
    """What follows if they deny it. By default, play goes on."""

    @property
    def called(self) -> Call:
        """The call, of a ruling that is known to have one."""
        assert self.call is not None
        return self.call


def award(call: Call, instead: Phase | None = None) -> Ruling:
    """Stop play for the restart that the call names."""
    assert call.team is not None
    return Ruling(call, Restart(call.team, call.kind, call.at, call.direct, instead=instead))


def ask(ruling: Ruling, playing: Team, doubt: Reason | None = None) -> Ruling:
    """Play on, but tell the players that `ruling` was too close to rule out."""
    call = ruling.called
    reason = doubt or call.reason
    question = replace(call, kind=CallKind.PLAY_ON, team=playing, sure=False, reason=reason, direct=None)
    return Ruling(question, if_yes=ruling)


def unless(best: Ruling, other: Ruling) -> Ruling:
    """Go by `best`, but ask whether it was `other`, whose clause and evidence the question takes."""
    doubt = other.called
    question = replace(
        best.called,
        sure=False,
        rule=doubt.rule,
        reason=doubt.reason,
        margin_mm=doubt.margin_mm,
        evidence=doubt.evidence,
    )
    return replace(best, call=question, if_yes=other, if_no=best)


def either(holds: bool, ruling: Ruling, otherwise: Ruling) -> Ruling:
    """One of two rulings, with the other to fall back on if the players deny it."""
    return replace(ruling, if_no=otherwise) if holds else replace(otherwise, if_no=ruling)


def whether(doubt: Reason, likely: bool, sure: bool, yes: Ruling, no: Ruling) -> Ruling:
    """The likelier ruling, put as a question about `doubt` if the answer would change what follows."""
    best = yes if likely else no
    if sure or yes.phase == no.phase:
        return best
    question = unmeasured(replace(best.called, sure=False, reason=doubt), yes.called.evidence)
    return replace(best, call=question, if_yes=best_guess(yes), if_no=best_guess(no))


def by_margin(doubt: Reason, rule: str, margin: Finding, yes: Ruling, no: Ruling) -> Ruling:
    """As `whether`, decided by a margin. A question shows that margin, and cites the `rule` that sets it."""
    ruling = whether(doubt, holds(margin), margin.sure, yes, no)
    if ruling.call is None or ruling is yes or ruling is no:
        return ruling
    return replace(ruling, call=decided_by(replace(ruling.call, rule=rule), margin))


def best_guess(ruling: Ruling) -> Ruling:
    """The ruling with its doubt settled the likelier way, since a flick raises only one question."""
    answers = (answer for answer in (ruling.if_yes, ruling.if_no) if answer and answer.phase == ruling.phase)
    return next(answers, ruling)


def doubted(ruling: Ruling) -> Ruling:
    """The same ruling, put as a question."""
    return replace(ruling, call=replace(ruling.called, sure=False))


def as_asked(holds: bool, asked: Ruling, otherwise: Ruling) -> Ruling:
    """One of two rulings. If it is unsure, the question is always whether it was `asked`."""
    if holds:
        return replace(asked, if_yes=asked, if_no=otherwise)
    return replace(otherwise, if_no=asked) if otherwise.called.sure else unless(otherwise, asked)


def if_over(over: Finding, ruling: Ruling, playing: Team) -> Ruling | None:
    """The ruling on a ball over a line, if all of it more likely went over than not."""
    if ruling.call is None or surely_holds(over):
        return ruling
    if holds(over):
        # It is the line that is in doubt, so "no" means that the ball stayed in.
        return replace(ruling, if_no=None) if ruling.if_yes is None else ruling
    if over.sure:
        return None
    scores = ruling.call.kind in (CallKind.GOAL, CallKind.SHOOT_OUT_GOAL)
    question = ask(ruling, playing, Reason.IN_THE_NET if scores else Reason.BALL_OUT)
    call = replace(question.called, at=ball_spot(over.evidence.layout))
    return replace(question, call=decided_by(call, over))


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

"""Questions that name what is in doubt, so that yes and no each lead where the players expect."""

from dataclasses import replace

from referee.events import Crossing
from referee.rules.calls import Evidence, Reason
from referee.rules.engine.rulings import Ruling, holds, if_over, size_mm
from referee.rules.football.spots import Play
from referee.table.geometry import Measured


def whether(doubt: Reason, likely: bool, sure: bool, yes: Ruling, no: Ruling) -> Ruling:
    """The likelier ruling. It is asked only if the answer would change what follows."""
    best = yes if likely else no
    if sure or yes.phase == no.phase:
        return best
    assert best.call is not None
    question = replace(best.call, sure=False, reason=doubt, margin_mm=None)
    return replace(best, call=question, if_yes=best_guess(yes), if_no=best_guess(no))


def by_margin(
    doubt: Reason, margin: Measured, yes: Ruling, no: Ruling, evidence: Evidence | None = None
) -> Ruling:
    """As `whether`, and a question says how close it was."""
    ruling = whether(doubt, holds(margin), margin.sure, yes, no)
    if ruling.call is None or ruling is yes or ruling is no:
        return ruling
    call = replace(ruling.call, margin_mm=size_mm(margin), evidence=evidence or ruling.call.evidence)
    return replace(ruling, call=call)


def best_guess(ruling: Ruling) -> Ruling:
    """A flick raises one question, so a lesser doubt goes the likelier way."""
    answers = (answer for answer in (ruling.if_yes, ruling.if_no) if answer and answer.phase == ruling.phase)
    return next(answers, ruling)


def if_out(scene: Play, crossing: Crossing, ruling: Ruling, doubt: Reason = Reason.BALL_OUT) -> Ruling | None:
    """Whether all of the ball crossed comes before any other doubt, and "no" means that it stayed in."""
    if crossing.margin_mm.sure or not holds(crossing.margin_mm):
        return if_over(crossing, ruling if crossing.margin_mm.sure else best_guess(ruling), scene.phase.team)
    ruling = best_guess(ruling)
    assert ruling.call is not None
    margin_mm, evidence = size_mm(crossing.margin_mm), scene.show_crossing(crossing)
    question = replace(ruling.call, sure=False, reason=doubt, margin_mm=margin_mm, evidence=evidence)
    return replace(ruling, call=question, if_yes=ruling)

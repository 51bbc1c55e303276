"""R31-R36: the ball in in-goal, tries and touch-downs."""

from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import BallAndLine, CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.phases import Loose, Restart
from referee.rules.engine.rulings import Ruling, all_of, as_asked, award, holds
from referee.rules.rugby.ball_out import drop_out_or_scrum
from referee.rules.rugby.gathering import Gather, gather_call
from referee.rules.rugby.measures import Rugby, finish, in_goal, kick_release, played_from_in_goal
from referee.table.pieces import BALL


def played_in(scene: Rugby, rest: Settled) -> Ruling | None:
    """R31: the ball stops in the opponents' in-goal, where the attack goes for it first."""
    flick, line, ball = scene.flick, scene.pitch.goal_lines[scene.forward], rest.after.get(BALL)
    if ball is None or not holds(over := line.cleared_by(ball, scene.forward)):
        return None
    gather = finish(flick, rest) if isinstance(scene.phase, Loose) else None
    evidence = Evidence(rest.t, rest.after, BallAndLine(line))
    call = scene.call(CallKind.LOOSE_BALL, flick.team, "R31", Reason.IN_GOAL, ball.at, over, evidence)
    sure = over.sure and rest.seen and (gather is None or gather.close.sure)
    call = replace(call, sure=sure, gap_mm=gather.gap.value if gather else None)
    return Ruling(call, Loose(flick.team, release=kick_release(flick, "R31"), sent_by=flick.team))


def attackers_gather(scene: Gather, rest: Settled) -> Ruling | None:
    """R32-R34: a try if figure and ball finish close and both in in-goal. If not, the defenders' turn."""
    flick, pitch, forward = scene.flick, scene.pitch, scene.forward
    end = finish(flick, rest)
    if end is None or not played_from_in_goal(scene, forward):
        return None
    ball_in, figure_in = in_goal(pitch, end.ball, forward), in_goal(pitch, end.figure, forward)
    margin = all_of(end.close, ball_in, figure_in)
    call = gather_call(scene, end, margin, CallKind.TRY, "R32", Reason.GROUNDED)
    if margin != end.close:
        line = pitch.goal_lines[forward]
        mark = BallAndLine(line) if margin == ball_in else LineAcross(line.middle_mm, flick.piece)
        call = replace(call, evidence=replace(call.evidence, mark=mark))
    defenders, both_in = flick.team.opponents, holds(ball_in) and holds(figure_in)
    rule = "R34" if both_in else "R33"
    failed = replace(call, kind=CallKind.LOOSE_BALL, team=defenders, rule=rule, reason=Reason.NOT_GROUNDED)
    return as_asked(
        end.close.value >= 0 and both_in,
        Ruling(call, Restart(flick.team, CallKind.CONVERSION, end.ball.at)),
        Ruling(failed, Loose(defenders, sent_by=scene.phase.sent_by)),
    )


def defenders_gather(scene: Gather, rest: Settled) -> Ruling | None:
    """R34-R36: the defence touches the ball down, or clears it, or leaves it to the attack again."""
    flick, own_end = scene.flick, scene.forward.opposite
    end = finish(flick, rest)
    if end is None or not played_from_in_goal(scene, own_end):
        return None
    attackers = flick.team.opponents
    still_in = scene.pitch.goal_lines[own_end].cleared_by(end.ball, own_end)
    margin = all_of(end.close, still_in)
    down = gather_call(scene, end, margin, CallKind.DROP_OUT, "R35", Reason.TOUCHED_DOWN)
    reason = Reason.NOT_GROUNDED if holds(still_in) else Reason.CLEARED
    loose = replace(down, kind=CallKind.LOOSE_BALL, team=attackers, rule="R34", reason=reason)
    return as_asked(
        end.close.value >= 0 and holds(still_in),
        award(drop_out_or_scrum(scene, down, own_end, scene.phase.sent_by or attackers, end.ball.at)),
        Ruling(loose, Loose(attackers, sent_by=scene.phase.sent_by)),
    )

"""R7-R8, R12-R14, R31-R36, R39: going for a loose ball, which in in-goal makes a try or a touch-down."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.findings import Finding
from referee.rules.engine.flick import Flick, travel_mm
from referee.rules.engine.judging import Scene
from referee.rules.engine.lapses import NUDGED_MM
from referee.rules.engine.phases import Holding, Loose, OutOfStep, Restart, awaits
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    as_asked,
    ask,
    award,
    called_back,
    doubted,
    either,
    holds,
    surely_fails,
    surely_holds,
    unless,
    unmeasured,
)
from referee.rules.engine.shared_judges import BY_EYE_MM, PLAINLY_KICKED_MM, disregarded, miss_call
from referee.rules.measurement import Landmark
from referee.rules.rugby.ball_out import drop_out_or_scrum
from referee.rules.rugby.measures import (
    Finish,
    Rugby,
    ball_gap_mm,
    finish,
    in_goal,
    is_a_guess,
    kick_release,
    lead,
    played_from_in_goal,
)
from referee.table import BALL, TWO_INCHES_MM, Measured, Point, RugbyPitch, Side

Gather = Scene[RugbyPitch, Loose]

SHAVED_MM = 10.0
"""Nobody stops a block within half a base of a ball that he may not touch, so he was going for it."""


def offside_at_touch(scene: Gather, touch: Touch) -> Ruling | None:
    """R12, R39: a figure that was offside touches the ball."""
    return _offside(scene, touch.t, touch.sure) if touch is scene.flick.strike else None


def offside_at_miss(scene: Gather, rest: Settled) -> Ruling | None:
    """R12, R39: one that was offside misses it. Trying to gather is offence enough."""
    return _offside(scene, scene.flick.t, sure=True) if scene.flick.missed else None


def missed(scene: Gather, rest: Settled) -> Ruling | None:
    """R8, R13, R34: a gather misses. If it did touch, the ball hardly moved, and is his if he is close."""
    if not scene.flick.missed:
        return None
    ruling, end = _miss(scene, rest), Finish.of(scene.ruler(rest.t, rest.after), scene.flick.piece, seen=True)
    if end is None or _is_in_goal(scene):
        return ruling
    return replace(ruling, if_no=_gather(scene, end, end.ball.at))


def rolled(scene: Gather, rest: Settled) -> Ruling | None:
    """An oval ball topples or rolls on. That is nobody's attempt, so the same side is still to gather."""
    return Ruling(phase=scene.phase) if scene.flick.by_itself else None


def lost_from_view(scene: Gather, rest: Settled) -> Ruling | None:
    """There is no gap to measure, so the players' next flick is left to show how it went."""
    return None if finish(scene, rest) else Ruling(phase=OutOfStep(scene.phase.team))


def knock_on(scene: Gather, rest: Settled) -> Ruling | None:
    """R14: the figure touches the ball but does not finish close. The scrum is where it touched."""
    end = finish(scene, rest)
    return gathered(scene, rest) if end and end.close.value < 0 else None


def gathered(scene: Gather, rest: Settled) -> Ruling | None:
    """R7: the figure touches the ball and finishes close."""
    strike, end = scene.flick.strike, finish(scene, rest)
    if strike is None or end is None:
        return None
    ruling = _gather(scene, end, strike.at)
    # If the gap is plain, it is the touch that was in doubt, so "no" means a miss.
    return replace(ruling, if_no=_miss(scene, rest)) if end.close.sure and not strike.sure else ruling


def played_in(scene: Rugby, rest: Settled) -> Ruling | None:
    """R31: the ball stops in the opponents' in-goal, where the attack goes for it first."""
    flick, line, ball = scene.flick, scene.pitch.goal_lines[scene.forward], rest.after.get(BALL)
    if ball is None or not holds(over := scene.ruler(rest.t, rest.after).cleared(line, BALL, scene.forward)):
        return None
    gather = finish(scene, rest) if isinstance(scene.phase, Loose) else None
    shown = gather.close if gather and over.sure and not gather.close.sure else over
    call = scene.call(CallKind.LOOSE_BALL, flick.team, "R31", Reason.IN_GOAL, ball.at, shown)
    # Whatever became of the runner, a ball that was seen to stop there is in.
    sure = shown.sure and (rest.seen or not (gather or is_a_guess(ball)))
    call = replace(call, sure=sure, gap_mm=gather.gap.value if gather else None)
    return Ruling(call, Loose(flick.team, release=kick_release(flick, "R31"), sent_by=flick.team))


def attackers_gather(scene: Gather, rest: Settled) -> Ruling | None:
    """R32-R34: a try if figure and ball finish close and both in in-goal. If not, the defenders' turn."""
    flick, forward = scene.flick, scene.forward
    end = finish(scene, rest)
    if end is None or not played_from_in_goal(scene, forward):
        return None
    ball_in, figure_in = in_goal(scene, rest, BALL), in_goal(scene, rest, flick.piece)
    margin = _place_first(all_of(ball_in, figure_in), end.close)
    call = _gather_call(scene, end, margin, CallKind.TRY, "R32", Reason.GROUNDED)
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
    end = finish(scene, rest)
    if end is None or not played_from_in_goal(scene, own_end):
        return None
    attackers = flick.team.opponents
    still_in = scene.ruler(rest.t, rest.after).cleared(scene.pitch.goal_lines[own_end], BALL, own_end)
    margin = _place_first(still_in, end.close)
    down = _gather_call(scene, end, margin, CallKind.DROP_OUT, "R35", Reason.TOUCHED_DOWN)
    reason = Reason.NOT_GROUNDED if holds(still_in) else Reason.CLEARED
    loose = replace(down, kind=CallKind.LOOSE_BALL, team=attackers, rule="R34", reason=reason)
    return as_asked(
        end.close.value >= 0 and holds(still_in),
        award(drop_out_or_scrum(scene, down, own_end, scene.phase.sent_by or attackers, end.ball.at)),
        Ruling(loose, Loose(attackers, sent_by=scene.phase.sent_by)),
    )


def no_try_after_all(scene: Rugby, flick: Flick) -> Ruling | None:
    """R34: defenders who go for the ball where a try left it have not counted the try."""
    is_due = awaits(scene.phase, CallKind.CONVERSION) and scene.ledger.scored
    if not (is_due and flick.strike and flick.team is not scene.phase.team) or BALL in scene.ledger.placed:
        return None
    if not played_from_in_goal(scene, scene.forward.opposite):
        return None
    call = scene.call(CallKind.LOOSE_BALL, flick.team, "R34", Reason.NOT_GROUNDED, scene.ball_at)
    return disregarded(call, Loose(flick.team, sent_by=flick.team.opponents))


def _place_first(in_place: Finding, close: Finding) -> Finding:
    """As `all_of`, but a finish outside in-goal is called for that, however far from the ball it was."""
    return in_place if surely_fails(in_place) else all_of(close, in_place)


def _gather_call(
    scene: Gather, end: Finish, margin: Finding, kind: CallKind, rule: str, reason: Reason
) -> Call:
    """A call for the gathering side, with the gap that was measured."""
    call = scene.call(kind, scene.flick.team, rule, reason, end.ball.at, margin)
    return replace(call, sure=margin.sure and end.seen, gap_mm=end.gap.value)


def _offside(scene: Gather, t: float, sure: bool) -> Ruling | None:
    """R12, R39: a receiver must be deeper than the passer, and a chaser no further on than the ball was."""
    release, piece = scene.phase.release, scene.flick.piece
    if release is None or release.team is not piece.team or not {piece, release.mark} <= set(release.layout):
        return None
    if is_a_guess(scene.flick.before.get(piece)) or is_a_guess(release.layout[piece]):
        # Nobody saw where he came from, so he may be any of his side.
        return None
    ruler = scene.ruler(release.t, release.layout)
    line = ruler.edge(release.mark, scene.forward, Landmark.BALL if release.mark == BALL else Landmark.PASSER)
    shown = ruler.lead(ruler.edge(piece, scene.forward), line)
    ahead = Measured(0.0) if piece == release.mark else shown
    offside = holds(ahead) if release.mark == BALL else ahead.value >= 0
    if ahead.sure and not offside:
        return None
    opponents = release.team.opponents
    call = scene.call(
        CallKind.PENALTY, opponents, release.rule, Reason.OFFSIDE, release.layout[piece].at, shown
    )
    call = unmeasured(call) if piece == release.mark else call
    call = replace(call, t=t, sure=sure and ahead.sure)
    return award(call) if offside else ask(award(call), release.team)


def _miss(scene: Gather, rest: Settled) -> Ruling:
    """The ruling on a miss. The sides take turns to gather, but a dropped pass hands the ball over."""
    opponents = scene.flick.team.opponents
    if scene.phase.from_pass:
        return Ruling(miss_call(scene, rest, CallKind.POSSESSION, "R13"), Holding(opponents))
    rule = "R34" if _is_in_goal(scene) else "R8"
    went_for_it = ball_gap_mm(scene.flick.piece, rest.after) < SHAVED_MM
    loose = replace(scene.phase, team=opponents, or_run=None if went_for_it else scene.phase.or_run)
    return Ruling(miss_call(scene, rest, CallKind.LOOSE_BALL, rule), loose)


def _is_in_goal(scene: Gather) -> bool:
    return any(played_from_in_goal(scene, end) for end in Side)


def _gather(scene: Gather, end: Finish, touched_at: Point) -> Ruling:
    flick, phase = scene.flick, scene.phase
    held = _gather_call(scene, end, end.close, CallKind.POSSESSION, "R7", Reason.GATHERED)
    passer = phase.runner_passed if phase.from_pass and phase.runner_passed != flick.piece else None
    opponents = flick.team.opponents
    scrum = replace(
        held, kind=CallKind.SCRUM, team=opponents, rule="R14", reason=Reason.KNOCK_ON, at=touched_at
    )
    passed_by = phase.release.mark if phase.from_pass and phase.release else None
    holding = Holding(flick.team, offside=passer, passer=passed_by, receiver=flick.piece)
    run = Holding(flick.team) if _was_gathered_unseen(scene) else phase.or_run
    if run and end.close.value < 0 and (asked := _unless_it_was_a_run(scene, scrum, run)):
        return asked
    return either(end.close.value >= 0, Ruling(held, holding), award(scrum, instead=Holding(opponents)))


def _was_gathered_unseen(scene: Gather) -> bool:
    """R7: whether the figure stood close to the ball already, and the pieces show that he had gathered it.

    Either he has come up to it by no flick that was seen, or the passer has been set back behind him (R17).
    """
    flick, play, release = scene.flick, scene.last_play, scene.phase.release
    if play is None or ball_gap_mm(flick.piece, flick.before) > TWO_INCHES_MM:
        return False
    came = travel_mm(flick.piece, play.before, flick.before)
    was_seen_to = any(flick.piece in each.disturbed for each in scene.earlier if each.t >= play.t)
    if came and not was_seen_to and surely_holds(came - NUDGED_MM):
        return True
    passer = flick.before.get(release.mark) if release and scene.phase.from_pass else None
    return bool(passer and lead(scene, flick.before[flick.piece], passer).value > TWO_INCHES_MM - BY_EYE_MM)


def _unless_it_was_a_run(scene: Gather, scrum: Call, run: Holding) -> Ruling | None:
    """R7, R37: a knock-on is only asked about if the ball may not have been loose."""
    flick = scene.flick
    if flick.team is run.team:
        running = Holding(run.team, flick.piece)
        ran_on = Ruling(replace(scrum, kind=CallKind.PLAY_ON, team=run.team, reason=None), running)
        return unless(ran_on, award(scrum))
    if flick.strike is None or (run.gap_mm and run.gap_mm.value > PLAINLY_KICKED_MM):
        return None
    return replace(doubted(award(scrum)), if_no=Ruling(called_back(run.team, flick.strike, "R29"), run))

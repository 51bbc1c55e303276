"""R22-R30: running, tackling and blocking."""

from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import Flick, involves, partner, travel_mm
from referee.rules.engine.phases import Carrying, Holding, Kicking, Loose, Passing, PossibleKick
from referee.rules.engine.rulings import Ruling, award, called_back, holds, show_touch, unless
from referee.rules.engine.shared_judges import extra_block, miss_call
from referee.rules.inputs import InputKind
from referee.rules.rugby.measures import Rugby, Run, finish, is_a_guess, kicked_for_ground
from referee.table import BALL, Measured, Piece

KICKED_CLEAR_MM = 125.0
"""R37: a runner keeps the ball within a hand's breadth. Further off, he may have kicked it."""


def tackled(scene: Run, rest: Settled) -> Ruling | None:
    """R24, R25: the ball or the runner touches a stationary defender."""
    flick, handed_off = scene.flick, scene.flick.opponents_hit_by(scene.flick.piece)[:1]
    if handed_off and flick.was_declared(InputKind.HANDING_OFF) and flick.strike:
        # R26: he may brush past one defender, if he goes on to reach the ball.
        pair = {flick.piece, partner(handed_off[0], flick.piece)}
        touches = tuple(touch for touch in flick.touches if {touch.mover, touch.other} != pair)
        scene = replace(scene, flick=replace(flick, touches=touches))
    return stopped(scene, BALL, "R24", Reason.TACKLE) or stopped(scene, flick.piece, "R25", Reason.TACKLE)


def stopped(scene: Rugby, piece: Piece, rule: str, reason: Reason) -> Ruling | None:
    """The opponents have the ball if `piece` ran into one of them that was standing still."""
    hits = [touch for touch in scene.flick.opponents_hit_by(piece) if not touch.other_was_moving]
    if not hits:
        return None
    hit, opponents = next((touch for touch in hits if touch.sure), hits[0]), scene.flick.team.opponents
    call = scene.call(CallKind.POSSESSION, opponents, rule, reason, hit.at, show_touch(hit))
    return Ruling(replace(call, sure=hit.sure), Holding(opponents))


def missed(scene: Rugby, rest: Settled) -> Ruling | None:
    """R22: a side that has the ball and misses it leaves the opponents to gather."""
    flick = scene.flick
    if not flick.missed:
        return None
    call = miss_call(scene, rest, CallKind.LOOSE_BALL, "R22")
    return Ruling(call, Loose(flick.team.opponents, sent_by=flick.team))


def ran_on(scene: Run, rest: Settled) -> Ruling | None:
    """R27: a runner who has got ahead of the ball must pass or kick."""
    flick, ahead = scene.flick, scene.phase.ball_lead_mm
    if flick.piece != scene.phase.runner or ahead is None or holds(ahead):
        return None
    call = scene.call(
        CallKind.LOOSE_BALL, flick.team.opponents, "R27", Reason.BALL_BEHIND, scene.ball_at, ahead
    )
    return Ruling(call, Loose(flick.team.opponents, sent_by=flick.team))


def ran(scene: Run, rest: Settled) -> Ruling:
    """R22, R37: the run goes on, for any number of flicks, unless what follows shows that it was a kick."""
    flick, end = scene.flick, finish(scene, rest)
    run = replace(scene.phase, ball_lead_mm=None, gap_mm=None, kick=None)
    if (clear_mm := _sent_clear_mm(flick, rest)) > KICKED_CLEAR_MM:
        kick = kicked_for_ground(scene, rest)
        assert isinstance(kick.phase, Loose)
        runner = run.runner if flick.piece == BALL else flick.piece
        loose = replace(kick.phase, or_run=Holding(run.team, runner, gap_mm=Measured(clear_mm)))
        run = replace(run, kick=PossibleKick(kick.called, loose))
    if flick.piece == BALL:
        return Ruling(phase=run)
    if end and end.seen:
        ruler = scene.ruler(rest.t, rest.after)
        ahead = ruler.lead(ruler.edge(BALL, scene.forward), ruler.edge(flick.piece, scene.forward))
        run = replace(run, ball_lead_mm=ahead, gap_mm=end.gap)
    # A figure that was only supposed to have been there may not be the one that ran.
    runner = None if is_a_guess(flick.before.get(flick.piece)) else flick.piece
    return Ruling(phase=replace(run, runner=runner, offside=None, passer=None, receiver=None))


def interference_with_run(scene: Run, touch: Touch) -> Ruling | None:
    """R29: a block that touches ball or runner is put back."""
    run = scene.phase
    if not involves(touch, BALL) and not (run.runner and involves(touch, run.runner)):
        return None
    return interfered_with(run, touch)


def interfered_with(run: Holding | Carrying, touch: Touch) -> Ruling:
    """R29, R30: put it back. A second in one run is a penalty if it was meant, so that is asked."""
    call = called_back(run.team, touch, "R29")
    back = Ruling(call, replace(run, interferences=1))
    if not run.interferences:
        return back
    return unless(back, award(replace(call, kind=CallKind.PENALTY, rule="R30", reason=Reason.DELIBERATE)))


def interference_with_ball(scene: Rugby, touch: Touch) -> Ruling | None:
    """R29: a pass or kick that is blocked is played again; a loose ball is put back."""
    if not involves(touch, BALL):
        return None
    phase = scene.phase
    if isinstance(phase, Kicking) and phase.restart:
        phase = phase.restart
    elif isinstance(phase, Passing | Kicking):
        phase = Holding(phase.team)
    return Ruling(called_back(scene.phase.team, touch, "R29"), phase)


def second_block(scene: Rugby, rest: Settled) -> Ruling | None:
    """R23: a second block in a row is put back."""
    return extra_block(scene, rest, "R23")


def _sent_clear_mm(flick: Flick, rest: Settled) -> float:
    """How far from the runner the ball stopped or, if he was not seen, how far it went."""
    runner, ball = rest.after.get(flick.piece), rest.after.get(BALL)
    if runner and ball and flick.piece != BALL:
        return runner.gap(ball).value
    travel = travel_mm(BALL, flick.before, rest.after)
    return travel.value if travel else 0.0

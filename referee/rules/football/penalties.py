"""F5-F7, F49-F50: the keeper and the taker at a penalty, and in a shoot-out."""

from dataclasses import replace

from referee.events import Crossing, Settled
from referee.rules.calls import CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.flick import Flick, travel_mm
from referee.rules.engine.judging import Scene
from referee.rules.engine.phases import Restart, SetPiece, awaits, kick_off
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    ask,
    best_guess,
    chiefly,
    decided_by,
    either,
    holds,
    if_over,
    unless,
)
from referee.rules.engine.shared_judges import was_aimed
from referee.rules.engine.shoot_out import has_a_shot
from referee.rules.football.ball_out import between_posts, on_target, over_goal_line
from referee.rules.football.possession import intercepted
from referee.rules.football.spots import Football, Play, Stoppage
from referee.rules.inputs import Input, InputKind
from referee.table import BALL, Axis, FootballPitch, Position, Side

Shooting = Scene[FootballPitch, SetPiece]

KEEPER_STILL_MM = 6.0
"""A keeper is measured under the net with a hand on its rod, so a smaller move or gap proves nothing."""
BREACHES_FOR_A_GOAL = 3
"""F50."""
ON_THE_SHOOTING_LINE_MM = 60.0
"""A ball this near the shooting line has been set for a shot. Any other is being fetched."""


def not_ready(scene: Stoppage, flick: Flick) -> Ruling | None:
    """F49: a penalty taken without a word is taken again, if the players do tell the referee that word."""
    restart = scene.phase
    if restart.kind is not CallKind.PENALTY or InputKind.READY not in scene.ledger.heard - restart.told:
        return None
    # Once is warning enough: the keeper now knows that it is coming.
    again = replace(restart, told=restart.told | {InputKind.READY})
    call = scene.call(CallKind.PENALTY, restart.team, "F49", Reason.NOT_READY, restart.at)
    return Ruling(call, again, stops_play=True)


def penalty_saved(scene: Play, rest: Settled) -> Ruling | None:
    """F50: the penalty did not go in, and the keeper seems to have moved early."""
    if not scene.flick.took(CallKind.PENALTY) or not _keeper_strayed(scene, scene.flick):
        return None
    breach, saved = _keeper_breach(scene, scene.flick), intercepted(scene, rest)
    return unless(saved, breach) if saved else ask(breach, scene.phase.team)


def penalty_wide(scene: Play, crossing: Crossing) -> Ruling | None:
    """F50: the penalty went wide, and the keeper seems to have moved early."""
    if not scene.flick.took(CallKind.PENALTY) or not _keeper_strayed(scene, scene.flick):
        return None
    out = over_goal_line(scene, crossing)
    missed = out and out.phase and not awaits(out.phase, CallKind.KICK_OFF)
    return unless(best_guess(out), _keeper_breach(scene, scene.flick)) if out and missed else None


def appeal_keeper_at_penalty(scene: Football, said: Input) -> Ruling | None:
    """F50: the takers say that the keeper moved early."""
    kick = scene.last_play
    if kick is None or not kick.took(CallKind.PENALTY) or awaits(scene.phase, CallKind.KICK_OFF):
        return None
    return _keeper_breach(scene, kick)


def is_set_for_a_shot(scene: Football) -> bool:
    """F5: whether this flick is a shot. Whichever side shoots is next, if it has a shot to come."""
    flick, ball = scene.flick, scene.flick.ball
    if ball is None or flick.piece == BALL or flick.piece.keeper or not has_a_shot(scene.shots, flick.team):
        return False
    return abs(ball.at.x - scene.pitch.shooting_lines[_end(ball)].middle_mm) <= ON_THE_SHOOTING_LINE_MM


def shot_crosses(scene: Shooting, crossing: Crossing) -> Ruling | None:
    """F5: a goal if all of the ball goes in. If it goes out anywhere else, a miss."""
    ball, missed = scene.flick.ball, _shot_missed(scene, Reason.WIDE)
    margin = over = scene.crossed(crossing)
    call = missed.called
    scores = crossing.axis is Axis.X and ball is not None and crossing.side is _end(ball)
    if scores:
        aim, inside = on_target(scene, crossing), between_posts(scene, crossing)
        scores = holds(aim)
        margin = all_of(over, aim) if scores else chiefly(-aim, over)
        call = call if aim == inside or scores else replace(call, reason=Reason.OVER_THE_BAR)
    call = decided_by(replace(call, t=crossing.t, sure=margin.sure), margin)
    goal = Ruling(replace(call, kind=CallKind.SHOOT_OUT_GOAL, reason=Reason.IN_THE_NET), missed.phase)
    if scores:
        return if_over(over, either(True, goal, Ruling(call, missed.phase)), scene.phase.team)
    if not holds(crossing.margin_mm):
        return None
    return _unless_keeper_moved(scene, either(True, Ruling(call, missed.phase), goal))


def shot_stops(scene: Shooting, rest: Settled) -> Ruling:
    """F5: a shot that stops on the pitch has missed."""
    missed = _shot_missed(scene, None)
    goal = Ruling(
        scene.call(CallKind.SHOOT_OUT_GOAL, scene.phase.team, "F5", Reason.IN_THE_NET), missed.phase
    )
    return _unless_keeper_moved(scene, either(True, missed, goal))


def shot_misses_the_ball(scene: Stoppage, rest: Settled) -> Ruling | None:
    """F5: a flick that goes for the ball and misses it has had its shot."""
    if scene.phase.kind is not CallKind.SHOOT_OUT or not (was_aimed(rest) and is_set_for_a_shot(scene)):
        return None
    return Ruling(scene.call(CallKind.SHOOT_OUT_MISS, scene.flick.team, "F5", Reason.MISSED), scene.phase)


def appeal_keeper_in_shoot_out(scene: Football, said: Input) -> Ruling | None:
    """F6: the miss that has just been called is taken again."""
    shot = scene.last_play
    if shot is None or shot.takes is None or not scene.shots or scene.shots[-1].scored:
        return None
    return _retaken(scene, shot, shot.takes) if shot.took(CallKind.SHOOT_OUT) else None


def _keeper_breach(scene: Football, kick: Flick) -> Ruling:
    assert kick.takes is not None
    again = replace(kick.takes, failures=kick.takes.failures + 1)
    call = scene.call(
        CallKind.PENALTY, again.team, "F50", Reason.KEEPER_MOVED, again.at, _show_keeper(scene, kick)
    )
    if again.failures < BREACHES_FOR_A_GOAL:
        return Ruling(call, again)
    return Ruling(replace(call, kind=CallKind.GOAL), kick_off(again.team.opponents))


def _keeper_strayed(scene: Football, kick: Flick) -> bool:
    """Whether it moved before the ball was struck, or was not touching the middle of its line."""
    _, layout = kick.as_played
    end = scene.end_attacked_by(kick.team)
    for piece, keeper in layout.items():
        if piece.keeper and piece.team is kick.team.opponents:
            off_line = scene.pitch.end_lines[end].cleared_by(keeper, end.opposite).value
            off_middle = abs(keeper.at.y) - keeper.outline.mean_radius_mm
            return max(off_line, off_middle) > KEEPER_STILL_MM or _keeper_moved(kick)
    return False


def _keeper_moved(kick: Flick) -> bool:
    _, layout = kick.as_played
    keepers = (piece for piece in layout if piece.keeper and piece.team is kick.team.opponents)
    travels = (travel_mm(keeper, kick.before, layout) for keeper in keepers)
    return any(travel and travel.value > KEEPER_STILL_MM for travel in travels)


def _shot_missed(scene: Shooting, reason: Reason | None) -> Ruling:
    return Ruling(scene.call(CallKind.SHOOT_OUT_MISS, scene.phase.team, "F5", reason), scene.phase.restart)


def _unless_keeper_moved(scene: Shooting, missed: Ruling) -> Ruling:
    """F6: the miss, with a question if the keeper moved early."""
    return (
        unless(missed, _retaken(scene, scene.flick, scene.phase.restart))
        if _keeper_moved(scene.flick)
        else missed
    )


def _retaken(scene: Football, kick: Flick, shot: Restart) -> Ruling:
    evidence = _show_keeper(scene, kick)
    return Ruling(
        scene.call(CallKind.SHOOT_OUT, shot.team, "F6", Reason.KEEPER_MOVED, shot.at, evidence), shot
    )


def _show_keeper(scene: Football, kick: Flick) -> Evidence:
    """The keeper against his goal line, as the ball was struck."""
    t, layout = kick.as_played
    for piece, keeper in layout.items():
        if piece.keeper and piece.team is kick.team.opponents:
            return Evidence(t, layout, LineAcross(scene.pitch.end_lines[_end(keeper)].middle_mm, piece))
    return Evidence(t, layout)


def _end(piece: Position) -> Side:
    return Side.of(piece.at.x)

"""Telling a run from a pass, a kick or a gather, and picking play up after a restart."""

from dataclasses import replace

from referee.rules.calls import CallKind
from referee.rules.judging import Opening
from referee.rules.phases import CENTRE_SPOT, Holding, Kicking, Loose, OutOfStep, Passing, Phase, Restart
from referee.rules.rugby.measures import Rugby, kick_off_after_score, played_from_in_goal
from referee.table.geometry import Side
from referee.table.pieces import BALL


def opening(scene: Rugby) -> Opening | None:
    flick = scene.flick
    match phase := scene.phase:
        case Restart() | OutOfStep() if scene.played_from_off_pitch:
            # No restart is taken from there, so the ball is only being fetched.
            return None
        case Restart():
            return _restart(scene, phase)
        case OutOfStep() if flick.piece == BALL:
            return None
        case Loose() if flick.team is phase.team and not flick.passing:
            return Opening(phase)
        case Loose() if any(played_from_in_goal(scene, end) for end in Side):
            return Opening(replace(phase, team=flick.team, from_pass=False))
        case Holding() if flick.team is phase.team:
            return Opening(_with_ball(scene, phase))
        case _:
            return Opening(_with_ball(scene, Holding(flick.team)))


def _with_ball(scene: Rugby, holding: Holding) -> Phase:
    """R9, R37: a declared flick is a pass, the runner's a run, and a team-mate's a kick."""
    flick = scene.flick
    if flick.passing:
        return Passing(holding.team)
    if holding.runner is None or flick.piece in (holding.runner, BALL):
        return holding
    return Kicking(holding.team)


def _restart(scene: Rugby, restart: Restart) -> Opening | None:
    flick = scene.flick
    if restart.kind is CallKind.CONVERSION and flick.played_from(CENTRE_SPOT) and flick.piece != BALL:
        # The players have done without the conversion.
        restart = kick_off_after_score(scene, restart.team)
    if _is_place_kick(scene, restart):
        return Opening(Kicking(flick.team, restart), restart)
    if flick.piece == BALL:
        # The ball is being fetched, or is coming out of the scrum or line-out.
        return None
    if restart.kind is CallKind.CONVERSION and flick.team is restart.team:
        return None
    if restart.kind is CallKind.LINE_OUT:
        return _line_out(scene, restart)
    return Opening(_with_ball(scene, Holding(flick.team)))


def _line_out(scene: Rugby, restart: Restart) -> Opening | None:
    """R60: the ball is loose once it has been thrown in."""
    team = scene.flick.team
    if not scene.played_from_touchline(restart.at):
        return Opening(Loose(team))
    # From the line it is the throw itself, or else the other side playing on.
    return None if team is restart.team else Opening(_with_ball(scene, Holding(team)))


def _is_place_kick(scene: Rugby, restart: Restart) -> bool:
    """R43: the kicker is not seen to move, so its kicks come as the ball alone setting off."""
    flick = scene.flick
    match restart.kind:
        case CallKind.KICK_OFF:
            return flick.played_from(CENTRE_SPOT)
        case CallKind.CONVERSION:
            return flick.team is restart.team and not played_from_in_goal(scene, scene.forward)
        case CallKind.PENALTY:
            return flick.piece == BALL
        case CallKind.DROP_OUT:
            in_field = not played_from_in_goal(scene, scene.forward.opposite)
            return flick.team is restart.team and in_field
        case _:
            return False

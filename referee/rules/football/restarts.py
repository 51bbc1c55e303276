"""Picking play up again, and F9-F10: the kick-off and its taker."""

from referee.play.events import Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import BallAndLine, Evidence
from referee.rules.football.possession import TAKER_RULES, Play
from referee.rules.judging import Opening, Ruling, Scene, ask, award, show_touch, size_mm
from referee.rules.margins import any_of, holds
from referee.rules.phases import CENTRE_SPOT, OpenPlay, OutOfStep, Phase, Restart
from referee.table.markings import FootballPitch
from referee.table.pieces import BALL


def opening(scene: Scene[FootballPitch, Phase]) -> Opening | None:
    flick = scene.flick
    match phase := scene.phase:
        case OpenPlay() if flick.team is phase.team or flick.piece.keeper:
            return Opening(phase)
        case _ if flick.piece == BALL:
            # A dead ball that rolls by itself is being fetched.
            return None
        case Restart() if _takes(scene, phase):
            return Opening(OpenPlay(flick.team), phase)
        case Restart() | OutOfStep() if scene.played_from_off_pitch:
            # The ball is only being poked back towards the pitch.
            return None
        case _:
            return Opening(OpenPlay(flick.team))


def _takes(scene: Scene[FootballPitch, Phase], restart: Restart) -> bool:
    """Whether the players are taking this restart, rather than playing on. Either side may win the toss."""
    flick = scene.flick
    if flick.team is not restart.team and restart.kind is not CallKind.KICK_OFF:
        return False
    match restart.kind:
        case CallKind.GOAL_KICK:
            # Players take it from whichever side suits them.
            return not scene.played_from_off_pitch
        case CallKind.THROW_IN if not scene.played_from_off_pitch:
            # They judge by eye where the ball went out.
            return scene.played_from_touchline(restart.at)
        case _:
            return flick.played_from(restart.at)


def short_kick_off(scene: Play, rest: Settled) -> Ruling | None:
    """F9: a kick-off that does not reach the other half is taken again."""
    flick, halfway = scene.flick, scene.pitch.halfway
    if not flick.takes or flick.takes.kind is not CallKind.KICK_OFF or BALL not in rest.after:
        return None
    layouts = (rest.after, *(touch.layout for touch in flick.ball_touches))
    over = any_of(*(halfway.cleared_by(each[BALL], scene.forward) for each in layouts if BALL in each))
    call = Call(
        t=flick.t,
        kind=CallKind.KICK_OFF,
        team=flick.team,
        sure=over.sure,
        rule="F9",
        reason=Reason.SHORT,
        at=CENTRE_SPOT,
        margin_mm=size_mm(over),
        evidence=Evidence(rest.t, rest.after, BallAndLine(halfway)),
    )
    if not holds(over):
        return award(call)
    return None if over.sure else ask(call, flick.team)


def played_twice(scene: Play, touch: Touch) -> Ruling | None:
    """F10, F26, F28, F32: the taker of a restart may not be the next to play the ball."""
    flick, taker = scene.flick, scene.phase.taker
    if taker is None or taker.figure != flick.piece or touch is not flick.strike:
        return None
    call = Call(
        t=touch.t,
        kind=CallKind.FREE_KICK,
        team=flick.team.opponents,
        sure=touch.sure,
        rule=TAKER_RULES[taker.restart],
        reason=Reason.PLAYED_TWICE,
        at=flick.ball.at if flick.ball else touch.at,
        direct=False,
        evidence=show_touch(touch),
    )
    return award(call)

"""Picking play up again, and F9-F10, F25-F26: the kick-off, the throw-in and their takers."""

from dataclasses import replace

from referee.play.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.evidence import BallAndLine, Evidence
from referee.rules.football.fouls import for_touching
from referee.rules.football.penalties import is_set_for_a_shot
from referee.rules.football.possession import TAKER_RULES
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import InputKind
from referee.rules.judging import Opening
from referee.rules.margins import any_of, holds, surely_fails
from referee.rules.phases import CENTRE_SPOT, OpenPlay, OutOfStep, Restart, SetPiece
from referee.rules.rulings import Ruling, ask, award
from referee.table.geometry import Side
from referee.table.pieces import BALL


def opening(scene: Football) -> Opening | None:
    flick = scene.flick
    match phase := scene.phase:
        case OpenPlay() if flick.team is phase.team or flick.piece.keeper:
            return Opening(phase)
        case Restart(kind=CallKind.SHOOT_OUT):
            shot = replace(phase, team=flick.team)
            return Opening(SetPiece(flick.team, shot), shot) if is_set_for_a_shot(scene) else None
        case Restart() if (
            InputKind.SPECIAL_FIGURE in phase.told and flick.piece == BALL and _takes(scene, phase)
        ):
            # F33: such a figure is not one of the team's, so only the ball is seen to move.
            return Opening(OpenPlay(flick.team), phase)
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


def _takes(scene: Football, restart: Restart) -> bool:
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
    if not flick.took(CallKind.KICK_OFF) or BALL not in rest.after:
        return None
    layouts = (rest.after, *(touch.layout for touch in flick.ball_touches))
    over = any_of(*(halfway.cleared_by(each[BALL], scene.forward) for each in layouts if BALL in each))
    evidence = Evidence(rest.t, rest.after, BallAndLine(halfway))
    again = award(scene.call(CallKind.KICK_OFF, flick.team, "F9", Reason.SHORT, CENTRE_SPOT, over, evidence))
    if not holds(over):
        return again
    return None if over.sure else ask(again, flick.team)


def foul_throw(scene: Play, rest: Settled) -> Ruling | None:
    """F25: all of the thrower's base follows the ball over the touchline."""
    flick, throw = scene.flick, scene.flick.takes
    stood, stands = flick.before.get(flick.piece), rest.after.get(flick.piece)
    if (
        not (throw and throw.at and stood and stands)
        or throw.kind is not CallKind.THROW_IN
        or flick.piece == BALL
    ):
        return None
    side = Side.of(throw.at.y)
    line = scene.pitch.touchlines[side]
    over = line.cleared_by(stands, side.opposite)
    # A figure that was flicked from on the pitch is the side playing on, and threw nothing.
    if surely_fails(over) or holds(line.cleared_by(stood, side.opposite)):
        return None
    evidence = Evidence(rest.t, rest.after)
    call = scene.call(
        CallKind.THROW_IN, flick.team.opponents, "F25", Reason.FOUL_THROW, throw.at, over, evidence
    )
    return award(call) if holds(over) else ask(award(call), flick.team)


def played_twice(scene: Play, touch: Touch) -> Ruling | None:
    """F10, F26, F28, F32: the taker of a restart may not be the next to play the ball."""
    flick, taker = scene.flick, scene.phase.taker
    if taker is None or taker.figure != flick.piece or touch is not flick.strike:
        return None
    return award(for_touching(scene, touch, TAKER_RULES[taker.restart], Reason.PLAYED_TWICE))

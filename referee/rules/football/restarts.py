"""Picking play up again, and F9-F10, F25-F26: the kick-off, the throw-in and their takers."""

import math
from dataclasses import replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import ON_THE_SPOT_MM, Flick
from referee.rules.engine.judging import Opening, is_on_pitch, on_touchline
from referee.rules.engine.phases import CENTRE_SPOT, OpenPlay, OutOfStep, Restart, SetPiece, awaits, kick_off
from referee.rules.engine.rulings import Ruling, any_of, ask, award, holds, surely_fails
from referee.rules.engine.shared_judges import BY_EYE_MM, disregarded
from referee.rules.football.fouls import for_touching
from referee.rules.football.penalties import is_set_for_a_shot
from referee.rules.football.possession import TAKER_RULES
from referee.rules.football.spots import Football, Play, corner_spot, goal_kick_spot, reaches_into
from referee.rules.inputs import InputKind
from referee.table import BALL, Side


def opening(scene: Football) -> Opening | None:
    """What a flick at the ball is in football: open play, the taking of a restart, or no play at all."""
    flick = scene.flick
    match phase := scene.phase:
        case OpenPlay() if flick.team is phase.team or flick.piece.keeper:
            return Opening(phase)
        case Restart(kind=CallKind.SHOOT_OUT):
            shot = replace(phase, team=flick.team)
            return Opening(SetPiece(flick.team, shot), shot) if is_set_for_a_shot(scene) else None
        case Restart() if flick.piece == BALL and InputKind.SPECIAL_FIGURE in phase.told:
            # F33: such a figure is not one of the team's, so only the ball is seen to move.
            taken = _taken(scene, phase)
            return Opening(OpenPlay(flick.team), taken) if taken else None
        case _ if flick.piece == BALL:
            # A dead ball that rolls by itself is being fetched.
            return None
        case Restart() if taken := _taken(scene, phase):
            return Opening(OpenPlay(flick.team), taken)
        case Restart() | OutOfStep() if scene.played_from_off_pitch:
            # The ball is only being poked back towards the pitch.
            return None
        case _:
            return Opening(OpenPlay(flick.team))


def no_goal_after_all(scene: Football, flick: Flick) -> Ruling | None:
    """F27, F31: players who take a goal kick or a corner after a goal have not counted it."""
    ball, conceders = flick.ball, scene.phase.team
    if not (awaits(scene.phase, CallKind.KICK_OFF) and scene.ledger.scored and ball and flick.strike):
        return None
    pitch, end = scene.pitch, scene.end_attacked_by(conceders).opposite
    if flick.team is conceders:
        kind, rule = CallKind.GOAL_KICK, "F27"
        is_set = reaches_into(pitch.goal_areas[end], end, ball).value > -ON_THE_SPOT_MM
    else:
        kind, rule = CallKind.CORNER, "F31"
        is_set = flick.played_from(corner_spot(pitch, end, ball.at))
    if not is_set or scene.played_from_off_pitch:
        return None
    return disregarded(
        scene.call(kind, flick.team, rule, Reason.NO_GOAL, ball.at), Restart(flick.team, kind, ball.at)
    )


def short_kick_off(scene: Play, rest: Settled) -> Ruling | None:
    """F9: a kick-off that does not reach the other half is taken again."""
    flick, halfway = scene.flick, scene.pitch.halfway
    if not flick.took(CallKind.KICK_OFF) or BALL not in rest.after:
        return None
    moments = ((rest.t, rest.after), *((touch.t, touch.layout) for touch in flick.ball_touches))
    rulers = (scene.ruler(t, layout) for t, layout in moments if BALL in layout)
    over = any_of(*(ruler.cleared(halfway, BALL, scene.forward) for ruler in rulers))
    call = scene.call(CallKind.KICK_OFF, flick.team, "F9", Reason.SHORT, CENTRE_SPOT, over)
    again = Ruling(call, replace(kick_off(flick.team), failures=1))
    if not holds(over):
        return again
    return None if over.sure else ask(again, flick.team)


def foul_throw(scene: Play, rest: Settled) -> Ruling | None:
    """F25: all of the thrower's base follows the ball over the touchline."""
    flick, throw = scene.flick, scene.flick.takes
    stood, stands = flick.before.get(flick.piece), rest.after.get(flick.piece)
    if not (throw and throw.at and stood and stands and flick.strike and flick.took(CallKind.THROW_IN)):
        return None
    side = Side.of(throw.at.y)
    line = scene.pitch.touchlines[side]
    over = scene.ruler(rest.t, rest.after).cleared(line, flick.piece, side.opposite)
    # A figure that was flicked from on the pitch is the side playing on, and threw nothing.
    if surely_fails(over) or holds(line.cleared_by(stood, side.opposite)):
        return None
    call = scene.call(CallKind.THROW_IN, flick.team.opponents, "F25", Reason.FOUL_THROW, throw.at, over)
    return award(call) if holds(over) else ask(award(call), flick.team)


def thrower_to_the_line(scene: Play, rest: Settled) -> Ruling | None:
    """F26: the thrower goes back to the line, whoever has the ball after the throw."""
    flick = scene.flick
    if not (flick.takes and flick.strike and flick.took(CallKind.THROW_IN)):
        return None
    return Ruling(ledger=scene.ledger.expecting({flick.piece: flick.takes.at}))


def played_twice(scene: Play, touch: Touch) -> Ruling | None:
    """F10, F26, F28, F32: the taker of a restart may not be the next to play the ball."""
    flick, taker = scene.flick, scene.phase.taker
    if taker is None or taker.figure != flick.piece or touch is not flick.strike:
        return None
    rule = TAKER_RULES.get(taker.restart)
    return award(for_touching(scene, touch, rule, Reason.PLAYED_TWICE)) if rule else None


def _taken(scene: Football, given: Restart) -> Restart | None:
    """The restart that the players are taking, if they are not just playing on."""
    flick, ball, pitch = scene.flick, scene.flick.ball, scene.pitch
    restart = given if flick.team is given.team else _for_the_other_side(scene, given)
    if restart is None:
        return None
    if ball is None:
        return restart if restart.kind is CallKind.GOAL_KICK else None
    own_end = scene.forward.opposite
    match restart.kind:
        case CallKind.GOAL_KICK:
            # Players take it from wherever suits them near their goal.
            near = holds(reaches_into(pitch.penalty_areas[own_end], own_end, ball))
            return restart if near and not scene.played_from_off_pitch else None
        case CallKind.THROW_IN if not scene.played_from_off_pitch:
            # They judge by eye where the ball went out.
            along = scene.played_from_touchline(restart.at)
            return replace(restart, at=on_touchline(pitch, ball.at)) if along else None
        case CallKind.CORNER:
            restart = replace(restart, at=corner_spot(pitch, scene.forward, ball.at))
        case CallKind.KICK_OFF if restart.failures and BALL not in scene.ledger.placed:
            # A short kick-off that is left where it stopped has been allowed to stand.
            return restart if math.dist(ball.at, CENTRE_SPOT) <= BY_EYE_MM else None
    return restart if flick.played_from(restart.at) else None


def _for_the_other_side(scene: Football, given: Restart) -> Restart | None:
    """The other side's restart, if they won the toss or disagree about who touched the ball last."""
    flick, pitch = scene.flick, scene.pitch
    if given.kind is CallKind.KICK_OFF:
        return replace(given, team=flick.team)
    if BALL not in scene.ledger.placed or given.at is None or flick.piece not in flick.before:
        return None
    match given.kind:
        case CallKind.THROW_IN if not is_on_pitch(pitch, flick.before[flick.piece]):
            return Restart(flick.team, CallKind.THROW_IN, given.at)
        case CallKind.CORNER:
            return Restart(
                flick.team, CallKind.GOAL_KICK, goal_kick_spot(pitch, Side.of(given.at.x), given.at)
            )
        case CallKind.GOAL_KICK:
            return Restart(flick.team, CallKind.CORNER, given.at)
        case _:
            return None

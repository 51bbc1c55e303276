"""S16, S44, S45: offside is a position, and becomes an offence by where the ball goes."""

from collections.abc import Iterator
from dataclasses import replace

from referee.events import Crossing, Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import Edge, Finding, Ruler
from referee.rules.engine.flick import Flick, partner
from referee.rules.engine.judging import is_on_pitch
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    any_of,
    ask,
    award,
    chiefly,
    doubted,
    holds,
    surely_fails,
    surely_holds,
)
from referee.rules.football.offside import forward_of_square, may_be_offside
from referee.rules.football.spots import Football, Play
from referee.rules.measurement import Landmark
from referee.table import BALL, Measured, Piece, Point, Position, Team

RUN_OFF_MM = 100.0
"""No tournament cloth goes further than this behind the goal line."""


def played_forward(scene: Play, touch: Touch) -> Ruling | None:
    """S16: the ball is already beyond the last defender, and is played forward or square."""
    way = forward_of_square(touch.sent_rad, scene.forward)
    if touch is not scene.flick.strike or way.value < 0:
        return None
    ruling = _judge(scene, touch.t, scene.ruler(*scene.flick.as_played), asks=False)
    return ruling if ruling is None or way.sure else doubted(ruling)


def at_touch(scene: Play, touch: Touch) -> Ruling | None:
    """S16: the ball has passed the last defender by now, or it touches an offside figure anywhere."""
    if touch is scene.flick.strike or touch not in scene.flick.ball_touches:
        return None
    ruling = _judge(scene, touch.t, scene.ruler(touch.t, touch.layout), False, partner(touch, BALL))
    return ruling if ruling is None or touch.sure else doubted(ruling)


def at_crossing(scene: Play, crossing: Crossing) -> Ruling | None:
    """S16: the ball passed the last defender on its way out, or into the goal."""
    return _judge(scene, crossing.t, scene.at_crossing(crossing), asks=False)


def at_rest(scene: Play, rest: Settled) -> Ruling | None:
    """S16: the ball has stopped beyond the last defender."""
    ruling = _judge(scene, rest.t, scene.ruler(rest.t, rest.after), asks=True)
    return ruling and replace(ruling, call=replace(ruling.called, t=scene.flick.t))


def passive_figure_plays(scene: Play, touch: Touch) -> Ruling | None:
    """S45: a figure that played the ball and slid offside plays it again before it has stopped."""
    flick = scene.flick
    if touch is not flick.strike or not touch.other_was_moving or not may_be_offside(scene):
        return None
    play = next((each for each in _plays_of_the_rolling_ball(scene) if each.piece == flick.piece), None)
    if play is None or not all({BALL, flick.piece} <= each.before.keys() for each in (play, flick)):
        return None
    was, now = (position(scene, scene.ruler(each.t, each.before), flick.piece) for each in (play, flick))
    if holds(was) or not surely_holds(now):
        return None
    at = flick.before[flick.piece].at
    call = scene.call(CallKind.FREE_KICK, flick.team.opponents, "S45", Reason.OFFSIDE, at, now)
    return award(replace(call, t=touch.t, sure=touch.sure))


def position(scene: Football, ruler: Ruler, attacker: Piece) -> Finding:
    """S16: how far he is offside: wholly in the shooting area, and ahead of ball and last defender."""
    forward, edge = scene.forward, ruler.edge(attacker, scene.forward)
    in_area = ruler.cleared(scene.pitch.shooting_lines[forward], attacker, forward)
    limits = ruler.edge(BALL, forward), _last_defender(scene, ruler)
    return all_of(in_area, *(ruler.lead(edge, limit) for limit in limits))


def limits(scene: Football, near: Point) -> Iterator[Measured]:
    """S16: what an attacker's leading edge must be past, as well as the ball, for him to stand offside."""
    base_mm = max((each.outline.long_mm for each in scene.figures(scene.flick.team).values()), default=0.0)
    yield scene.pitch.shooting_lines[scene.forward].far_edge(near, scene.forward) + base_mm
    yield _last_defender(scene, scene.ruler(scene.layout_t, scene.layout))


def _judge(scene: Play, t: float, now: Ruler, asks: bool, touched: Piece | None = None) -> Ruling | None:
    """Who is offside is settled at the last attacking touch (S44). `now` has where the ball has got to."""
    flick, forward = scene.flick, scene.forward
    if not may_be_offside(scene) or flick.took(CallKind.PENALTY) or not (then := _as_last_played(scene, t)):
        return None
    passive = {flick.piece, *(each.piece for each in _plays_of_the_rolling_ball(scene))}
    attackers = _outfield(scene, then, flick.team)
    positions = {piece: position(scene, then, piece) for piece in attackers if piece not in passive}
    offences = {}
    if touched in positions:
        offences[touched] = positions[touched]
    if BALL in now.layout and forward * (now.layout[BALL].at.x - then.layout[BALL].at.x) >= 0:
        in_area = now.cleared(scene.pitch.shooting_lines[forward], BALL, forward)
        passing = all_of(in_area, now.lead(now.edge(BALL, forward), _last_defender(scene, then)))
        offences = {piece: chiefly(beyond, passing) for piece, beyond in positions.items()} | offences
    if not offences or surely_fails(margin := any_of(*offences.values())):
        return None
    offenders = (piece for piece, each in offences.items() if each is margin or surely_holds(each))
    deepest = max(offenders, key=lambda piece: forward * attackers[piece].at.x)
    stands, margin = attackers[deepest], offences[deepest]
    call = scene.call(CallKind.FREE_KICK, flick.team.opponents, "S16", Reason.OFFSIDE, stands.at, margin)
    # A figure beyond the lines may be off the cloth, and so neutral (S38).
    ruling = award(replace(call, t=t, direct=False, sure=call.sure and is_on_pitch(scene.pitch, stands)))
    return ruling if holds(margin) else ask(ruling, flick.team) if asks else None


def _as_last_played(scene: Play, t: float) -> Ruler | None:
    """The table at the last attacking touch before then. None if an opponent has played the ball since."""
    flick = scene.flick
    if flick.strike is None or flick.ball is None:
        return None
    last = next((touch for touch in reversed(flick.ball_touches) if touch.t < t), flick.strike)
    if partner(last, BALL).team is not flick.team:
        return None
    if partner(last, BALL) == flick.piece or BALL not in last.layout:
        return scene.ruler(*flick.as_played)
    return scene.ruler(last.t, last.layout)


def _plays_of_the_rolling_ball(scene: Play) -> Iterator[Flick]:
    """S45: the side's earlier plays since the ball was last still, latest first."""
    later = scene.flick
    for play in (each for each in scene.earlier if each.strike and each.t < scene.flick.t):
        if not later.shares_ball or play.team is not later.team:
            return
        yield play
        later = play


def _outfield(scene: Football, ruler: Ruler, team: Team) -> dict[Piece, Position]:
    """S38: the side's figures, even beyond the lines, but for a spare keeper waiting behind its goal."""
    figures = {piece: at for piece, at in ruler.layout.items() if piece.team is team and not piece.keeper}
    if len(figures) > scene.rules.figures + (team in scene.ledger.spare_keepers):
        deepest = min(figures, key=lambda piece: scene.end_attacked_by(team) * figures[piece].at.x)
        if not is_on_pitch(scene.pitch, figures[deepest]):
            del figures[deepest]
    return figures


def _last_defender(scene: Football, ruler: Ruler) -> Edge:
    """The deepest outfield defender's edge, or with the spare on the next one's.

    One on or behind the goal line plays everybody onside, since the keeper is taken to be there too (S44).
    """
    defenders, forward = scene.flick.team.opponents, scene.forward
    edges = (ruler.edge(piece, forward, Landmark.DEFENDER) for piece in _outfield(scene, ruler, defenders))
    deepest = sorted(edges, key=lambda edge: -edge.value)[defenders in scene.ledger.spare_keepers :]
    if not deepest:
        return Edge(0.0, towards=forward, landmark=Landmark.HALFWAY, piece=BALL, y_mm=0.0)
    goal_line_mm = scene.pitch.length_mm / 2
    is_behind = deepest[0].value >= goal_line_mm
    return replace(deepest[0], value=goal_line_mm + RUN_OFF_MM) if is_behind else deepest[0]

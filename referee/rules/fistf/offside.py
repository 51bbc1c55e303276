"""S16: offside is a position, and becomes an offence as the ball passes the last outfield defender."""

from dataclasses import replace

from referee.events import Crossing, Settled, Touch
from referee.rules.calls import CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.flick import involves
from referee.rules.engine.rulings import Ruling, all_of, any_of, ask, award, holds, surely_fails
from referee.rules.football.offside import forward_of_square, may_be_offside, outfield_edges
from referee.rules.football.spots import Play
from referee.table import BALL, Axis, Measured, Position


def played_forward(scene: Play, touch: Touch) -> Ruling | None:
    """S16: the ball is already beyond that defender as it is played."""
    if touch is not scene.flick.strike or not holds(forward_of_square(touch.sent_rad, scene.forward)):
        return None
    return _judge(scene, touch.t, scene.flick.ball, asks=False)


def at_touch(scene: Play, touch: Touch) -> Ruling | None:
    if touch is scene.flick.strike or not involves(touch, BALL):
        return None
    return _judge(scene, touch.t, touch.layout.get(BALL), asks=False)


def at_crossing(scene: Play, crossing: Crossing) -> Ruling | None:
    return _judge(scene, crossing.t, crossing.ball, asks=False)


def at_rest(scene: Play, rest: Settled) -> Ruling | None:
    return _judge(scene, scene.flick.t, rest.after.get(BALL), asks=True)


def _judge(scene: Play, t: float, ball: Position | None, asks: bool) -> Ruling | None:
    """Who is offside is settled as the ball is played; `ball` is how far it has got since."""
    flick, forward, line = scene.flick, scene.forward, scene.pitch.shooting_lines[scene.forward]
    start, (played_t, layout) = flick.ball, flick.as_played
    if (
        not (ball and start and flick.strike and may_be_offside(scene))
        or forward * (ball.at.x - start.at.x) < 0
    ):
        return None
    played = replace(scene, layout=layout)
    last = _last_defender(played)
    passing = all_of(line.cleared_by(ball, forward), ball.edge(Axis.X, forward) - last)
    margins = {
        piece: all_of(
            (edge := figure.edge(Axis.X, forward)) - line.far_edge(figure.at, forward),
            edge - start.edge(Axis.X, forward),
            edge - last,
            passing,
        )
        for piece, figure in played.figures(flick.team).items()
        if piece != flick.piece
    }
    if not margins or surely_fails(margin := any_of(*margins.values())):
        return None
    offender = next(piece for piece in margins if margins[piece] == margin)
    evidence = Evidence(played_t, layout, LineAcross(forward * last.value, offender))
    call = scene.call(
        CallKind.FREE_KICK, flick.team.opponents, "S16", Reason.OFFSIDE, layout[offender].at, margin, evidence
    )
    ruling = award(replace(call, t=t, direct=False))
    # Level is offside.
    return ruling if margin.value >= 0 else ask(ruling, flick.team) if asks else None


def _last_defender(scene: Play) -> Measured:
    """With the keeper off, it takes two outfield defenders to play an attacker onside."""
    keeper_is_off = scene.flick.team.opponents in scene.ledger.spare_keepers
    deepest = sorted(outfield_edges(scene), key=lambda edge: -edge.value)[keeper_is_off:]
    return deepest[0] if deepest else Measured(0.0)

"""S16: offside is a position, and becomes an offence as the ball passes the last outfield defender."""

from dataclasses import replace

from referee.events import Crossing, Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import Edge, Ruler
from referee.rules.engine.flick import involves
from referee.rules.engine.rulings import Ruling, all_of, any_of, ask, award, chiefly, holds, surely_fails
from referee.rules.football.offside import forward_of_square, may_be_offside, outfield_edges
from referee.rules.football.spots import Play
from referee.rules.measurement import Landmark
from referee.table import BALL


def played_forward(scene: Play, touch: Touch) -> Ruling | None:
    """S16: the ball is already beyond that defender as it is played."""
    if touch is not scene.flick.strike or not holds(forward_of_square(touch.sent_rad, scene.forward)):
        return None
    return _judge(scene, touch.t, scene.ruler(*scene.flick.as_played), asks=False)


def at_touch(scene: Play, touch: Touch) -> Ruling | None:
    if touch is scene.flick.strike or not involves(touch, BALL):
        return None
    return _judge(scene, touch.t, scene.ruler(touch.t, touch.layout), asks=False)


def at_crossing(scene: Play, crossing: Crossing) -> Ruling | None:
    return _judge(scene, crossing.t, scene.at_crossing(crossing), asks=False)


def at_rest(scene: Play, rest: Settled) -> Ruling | None:
    return _judge(scene, scene.flick.t, scene.ruler(rest.t, rest.after), asks=True)


def _judge(scene: Play, t: float, since: Ruler, asks: bool) -> Ruling | None:
    """Who is offside is settled as the ball is played; `since` has where the ball has got to."""
    flick, forward, line = scene.flick, scene.forward, scene.pitch.shooting_lines[scene.forward]
    start, ball, (played_t, layout) = flick.ball, since.layout.get(BALL), flick.as_played
    if (
        not (ball and start and flick.strike and may_be_offside(scene))
        or forward * (ball.at.x - start.at.x) < 0
    ):
        return None
    played, ruler = replace(scene, layout=layout), scene.ruler(played_t, layout)
    last = _last_defender(played)
    passing = all_of(since.cleared(line, BALL, forward), since.lead(since.edge(BALL, forward), last))
    margins = {}
    for piece, figure in played.figures(flick.team).items():
        if piece != flick.piece:
            limits = ruler.far_edge(line, piece, figure.at, forward), ruler.edge(BALL, forward), last
            beyond = all_of(*(ruler.lead(ruler.edge(piece, forward), limit) for limit in limits))
            margins[piece] = all_of(beyond, passing), beyond
    if not margins or surely_fails(margin := any_of(*(whole for whole, _ in margins.values()))):
        return None
    offender = next(piece for piece, (whole, _) in margins.items() if whole is margin)
    at, shown = layout[offender].at, chiefly(margins[offender][1], passing)
    call = scene.call(CallKind.FREE_KICK, flick.team.opponents, "S16", Reason.OFFSIDE, at, shown)
    ruling = award(replace(call, t=t, direct=False))
    # Level is offside.
    return ruling if margin.value >= 0 else ask(ruling, flick.team) if asks else None


def _last_defender(scene: Play) -> Edge:
    """With the keeper off, it takes two outfield defenders to play an attacker onside."""
    keeper_is_off = scene.flick.team.opponents in scene.ledger.spare_keepers
    deepest = sorted(outfield_edges(scene), key=lambda edge: -edge.value)[keeper_is_off:]
    halfway = Edge(0.0, towards=scene.forward, landmark=Landmark.HALFWAY, piece=BALL, y_mm=0.0)
    return deepest[0] if deepest else halfway

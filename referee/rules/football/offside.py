"""F40-F47: offside, and flicking back onside. A piece is measured by its edge nearest the goal line."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import Edge, Finding, Ruler
from referee.rules.engine.phases import OpenPlay
from referee.rules.engine.rulings import (
    Ruling,
    all_of,
    any_of,
    ask,
    award,
    holds,
    surely_fails,
    surely_holds,
    unmeasured,
)
from referee.rules.engine.shared_judges import BY_EYE_MM, went_back
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.rules.measurement import Landmark
from referee.table import BALL, Measured, Piece, Point, Side
from referee.table.pieces import keeper_of

NO_OFFSIDE_FROM = (CallKind.THROW_IN, CallKind.CORNER, CallKind.GOAL_KICK)
"""F45."""
CLAUSES = ("F40", "S16")

EACH_POSSESSION = 2
"""F46."""


@dataclass(frozen=True, slots=True)
class Defence:
    """How far towards the defenders' goal line each thing is, as the ball is played."""

    ruler: Ruler
    ball: Edge
    shooting_line: Edge
    last_outfielder: Edge
    second_last: Edge
    """The keeper counts."""


Condition = Callable[[Edge, Defence], Finding]
"""Something that must hold of an attacker's edge for him to be offside."""


def offside(scene: Play, touch: Touch) -> Ruling | None:
    """F40-F45: an attacker of whom every condition holds as the ball is played forward is offside."""
    return _judge(scene, touch, (*STRICT, area_has_under_two_defenders))


def strict_offside(scene: Play, touch: Touch) -> Ruling | None:
    """Offside without F43, which lets two defenders anywhere in the shooting area play everyone onside."""
    return _judge(scene, touch, STRICT)


def ahead_of_ball(attacker: Edge, defence: Defence) -> Finding:
    """F40: he is nearer the goal line than the ball is."""
    return defence.ruler.lead(attacker, defence.ball)


def beyond_second_last_defender(attacker: Edge, defence: Defence) -> Finding:
    """F41: he is nearer the goal line than all the defenders but one."""
    return defence.ruler.lead(attacker, defence.second_last)


def in_shooting_area(attacker: Edge, defence: Defence) -> Finding:
    """F42: he is over the shooting line."""
    return defence.ruler.lead(attacker, defence.shooting_line)


def area_has_under_two_defenders(attacker: Edge, defence: Defence) -> Finding:
    """F43: fewer than two defenders are in the shooting area."""
    return -defence.ruler.lead(defence.second_last, defence.shooting_line)


def ball_short_of_last_defender(attacker: Edge, defence: Defence) -> Finding:
    """F44: the ball is not yet past the last outfield defender."""
    return -defence.ruler.lead(defence.ball, defence.last_outfielder)


OF_HIS_PLACE = (ahead_of_ball, beyond_second_last_defender, in_shooting_area)
"""The narrowest of these is how far offside he is. The other conditions do not measure him."""
STRICT = (*OF_HIS_PLACE, ball_short_of_last_defender)


def may_be_offside(scene: Play) -> bool:
    flick = scene.flick
    attacking = flick.team is scene.phase.team
    return attacking and not flick.took(*NO_OFFSIDE_FROM) and scene.ledger.flagged is not flick.team


def once_a_possession(scene: Football, ruling: Ruling) -> Ruling:
    """F40, S16: note an offside, so that players who wave it away do not hear it at every pass."""
    call, flick, ledger = ruling.call, scene.flick, ruling.ledger or scene.ledger
    if call and call.rule in CLAUSES and (call.kind is CallKind.FREE_KICK or call.amends):
        return replace(ruling, ledger=replace(ledger, flagged=flick.team))
    if flick.found and ledger.flagged is flick.team.opponents:
        return replace(ruling, ledger=replace(ledger, flagged=None))
    return ruling


def forward_of_square(sent_rad: Measured, forward: Side) -> Measured:
    """How many radians forward of square the ball was sent."""
    return Measured(math.asin(forward * math.cos(sent_rad.value)), sent_rad.sigma)


def second_last_defender(scene: Football, near: Point) -> Edge | None:
    """F41: how far towards its goal line, if it has an outfield figure. The keeper counts."""
    forward, defenders = scene.forward, scene.flick.team.opponents
    ruler = scene.ruler(scene.layout_t, scene.layout)
    # A keeper is often hidden by the net or the hand on its rod, and seldom far from its line.
    if seen := next((piece for piece in scene.layout if piece.keeper and piece.team is defenders), None):
        keeper = ruler.edge(seen, forward, Landmark.DEFENDER)
    else:
        keeper = ruler.far_edge(scene.pitch.end_lines[forward], keeper_of(defenders), near, forward)
    edges = sorted([*outfield_edges(scene), keeper], key=lambda edge: edge.value)
    return edges[-2] if len(edges) > 1 else None


def limits(scene: Football, near: Point) -> list[Measured]:
    """F41, F42: the lines that an attacker near that point must be past to stand offside."""
    shooting_line = scene.pitch.shooting_lines[scene.forward].far_edge(near, scene.forward)
    return [shooting_line, *filter(None, [second_last_defender(scene, near)])]


def outfield_edges(scene: Football) -> list[Edge]:
    """How far towards its own goal line each outfield defender is."""
    ruler, defenders = scene.ruler(scene.layout_t, scene.layout), scene.figures(scene.flick.team.opponents)
    return [ruler.edge(piece, scene.forward, Landmark.DEFENDER) for piece in defenders]


def declared(scene: Football, said: Input, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """F46: a side declares an onside flick. Refusing one too many warns it before it loses the ball."""
    if not isinstance(scene.phase, OpenPlay):
        return None
    # The defenders may know that they have won the ball before that flick has been judged.
    may = scene.ledger.onside_flicks < allowed if scene.phase.team is said.team else scene.busy
    return Ruling(ledger=scene.declare(said)) if may else None


def onside_flick(scene: Play, rest: Settled, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """F46: an onside flick that leaves the ball alone is no miss, until the side has used them up."""
    flick, ledger = scene.flick, scene.ledger
    if flick.moved_ball or ledger.onside_flicks >= allowed:
        return None
    if not (flick.was_declared(InputKind.ONSIDE) or _was_flicked_back(scene, rest)):
        return None
    return Ruling(phase=scene.phase, ledger=replace(ledger, onside_flicks=ledger.onside_flicks + 1))


def appeal_not_marking(scene: Football, said: Input) -> Ruling | None:
    """F47: the block that answered an onside flick is put back."""
    block, onside = scene.last_flick_by(scene.flick.team.opponents), scene.last_flick_by(scene.flick.team)
    if scene.phase.team is not said.team or not scene.ledger.onside_flicks:
        return None
    if not (block and onside and not onside.moved_ball and onside.t < block.t):
        return None
    call = scene.call(CallKind.BACK, onside.team, "F47", Reason.NOT_MARKING, block.disturbed[block.piece])
    return Ruling(call, scene.phase, scene.ledger.expecting(block.disturbed))


def _was_flicked_back(scene: Play, rest: Settled) -> bool:
    """F46: whether a figure that may have been offside went back, well clear of the ball.

    F43 and F44 are left out, since players make sure of a figure that the next flick could leave offside.
    """
    flick, stood = scene.flick, replace(scene, layout=scene.flick.before, layout_t=scene.flick.t)
    if not ({BALL, flick.piece} <= stood.layout.keys() and went_back(scene, rest)):
        return False
    if (defence := _defence(stood, flick.piece)) is None:
        return False
    edge = defence.ruler.edge(flick.piece, scene.forward)
    return all(condition(edge, defence).value > -BY_EYE_MM for condition in OF_HIS_PLACE)


def _judge(scene: Play, touch: Touch, conditions: tuple[Condition, ...]) -> Ruling | None:
    flick, forward = scene.flick, scene.forward
    if touch is not flick.strike or not may_be_offside(scene):
        return None
    _, layout = flick.as_played
    played_forward = forward_of_square(touch.sent_rad, forward)
    if BALL not in layout or surely_fails(played_forward):
        return None
    played, ruler = replace(scene, layout=layout, layout_t=touch.t), scene.ruler(touch.t, layout)
    ball = ruler.edge(BALL, forward)
    edges = (ruler.edge(piece, forward) for piece in played.figures(flick.team) if piece != flick.piece)
    ahead = (edge for edge in edges if not surely_fails(edge - ball))
    defences = {edge: defence for edge in ahead if (defence := _defence(played, edge.piece))}
    margins = {
        edge: all_of(*(condition(edge, defence) for condition in conditions))
        for edge, defence in defences.items()
    }
    if not margins or surely_fails(margin := any_of(*margins.values())):
        return None
    offender = next(edge for edge in margins if margins[edge] is margin)
    beyond = all_of(*(condition(offender, defences[offender]) for condition in OF_HIS_PLACE))
    at, shown = layout[offender.piece].at, beyond if surely_holds(margin) else margin
    call = scene.call(CallKind.FREE_KICK, flick.team.opponents, "F40", Reason.OFFSIDE, at, shown)
    call = call if played_forward.sure else unmeasured(call, beyond.evidence)
    call = replace(call, t=touch.t, sure=margin.sure and played_forward.sure and touch.sure, direct=False)
    return award(call) if holds(margin) and holds(played_forward) else ask(award(call), flick.team)


def _defence(scene: Play, attacker: Piece) -> Defence | None:
    """The defence that this attacker faces. None with no outfield defender: the ball is beyond all (F44)."""
    ruler, at, forward = scene.ruler(scene.layout_t, scene.layout), scene.layout[attacker].at, scene.forward
    if (second_last := second_last_defender(scene, at)) is None:
        return None
    return Defence(
        ruler=ruler,
        ball=ruler.edge(BALL, forward),
        shooting_line=ruler.far_edge(scene.pitch.shooting_lines[forward], attacker, at, forward),
        last_outfielder=max(outfield_edges(scene), key=lambda edge: edge.value),
        second_last=second_last,
    )

"""F40-F47: offside, and flicking back onside. A piece is measured by its edge nearest the goal line."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from referee.events import Settled, Touch
from referee.rules.calls import CallKind, Evidence, LineAcross, Reason
from referee.rules.engine.phases import OpenPlay
from referee.rules.engine.rulings import Ruling, all_of, any_of, ask, award, holds, surely_fails
from referee.rules.football.fouls import keeper_of
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.table import BALL, Axis, Measured, Point, Position, Side

NO_OFFSIDE_FROM = (CallKind.THROW_IN, CallKind.CORNER, CallKind.GOAL_KICK)
"""F45."""
CLAUSES = ("F40", "S16")

EACH_POSSESSION = 2
"""F46."""


@dataclass(frozen=True, slots=True)
class Defence:
    """How far towards the defenders' goal line each thing is, as the ball is played."""

    ball: Measured
    shooting_line: Measured
    last_outfielder: Measured
    second_last: Measured
    """The keeper counts."""


Condition = Callable[[Measured, Defence], Measured]
"""Something that must hold of an attacker's edge for him to be offside."""


def offside(scene: Play, touch: Touch) -> Ruling | None:
    """F40-F45: an attacker of whom every condition holds as the ball is played forward is offside."""
    return _judge(scene, touch, (*STRICT, area_has_under_two_defenders))


def strict_offside(scene: Play, touch: Touch) -> Ruling | None:
    """Offside without F43, which lets two defenders anywhere in the shooting area play everyone onside."""
    return _judge(scene, touch, STRICT)


def ahead_of_ball(attacker: Measured, defence: Defence) -> Measured:
    """F40: he is nearer the goal line than the ball is."""
    return attacker - defence.ball


def beyond_second_last_defender(attacker: Measured, defence: Defence) -> Measured:
    """F41: he is nearer the goal line than all the defenders but one."""
    return attacker - defence.second_last


def in_shooting_area(attacker: Measured, defence: Defence) -> Measured:
    """F42: he is over the shooting line."""
    return attacker - defence.shooting_line


def area_has_under_two_defenders(attacker: Measured, defence: Defence) -> Measured:
    """F43: fewer than two defenders are in the shooting area."""
    return defence.shooting_line - defence.second_last


def ball_short_of_last_defender(attacker: Measured, defence: Defence) -> Measured:
    """F44: the ball is not yet past the last outfield defender."""
    return defence.last_outfielder - defence.ball


STRICT = (ahead_of_ball, beyond_second_last_defender, in_shooting_area, ball_short_of_last_defender)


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


def second_last_defender(scene: Football, near: Point) -> Measured | None:
    """F41: how far towards its goal line, if it has an outfield figure. The keeper counts."""
    forward, defenders = scene.forward, scene.flick.team.opponents
    # A keeper is often hidden by the net or the hand on its rod, and seldom far from its line.
    seen = keeper_of(scene, defenders)
    keeper = seen.edge(Axis.X, forward) if seen else scene.pitch.end_lines[forward].far_edge(near, forward)
    edges = sorted([*outfield_edges(scene), keeper], key=lambda edge: edge.value)
    return edges[-2] if len(edges) > 1 else None


def outfield_edges(scene: Football) -> list[Measured]:
    """How far towards its own goal line each outfield defender is."""
    defenders = scene.figures(scene.flick.team.opponents)
    return [figure.edge(Axis.X, scene.forward) for figure in defenders.values()]


def declared(scene: Football, said: Input, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """F46: a side declares an onside flick. Refusing one too many warns it before it loses the ball."""
    if not isinstance(scene.phase, OpenPlay):
        return None
    # The defenders may know that they have won the ball before that flick has been judged.
    may = scene.ledger.onside_flicks < allowed if scene.phase.team is said.team else scene.busy
    return Ruling(ledger=scene.declare(said)) if may else None


def onside_flick(scene: Play, rest: Settled, allowed: int = EACH_POSSESSION) -> Ruling | None:
    """F46: a declared flick that leaves the ball alone is no miss, until the side has used them up."""
    flick, ledger = scene.flick, scene.ledger
    if not flick.was_declared(InputKind.ONSIDE) or flick.moved_ball or ledger.onside_flicks >= allowed:
        return None
    return Ruling(phase=scene.phase, ledger=replace(ledger, onside_flicks=ledger.onside_flicks + 1))


def appeal_not_marking(scene: Football, said: Input) -> Ruling | None:
    """F47: the block that answered an onside flick is put back."""
    block, onside = scene.last_flick_by(scene.flick.team.opponents), scene.last_flick_by(scene.flick.team)
    if not (block and onside and onside.was_declared(InputKind.ONSIDE) and onside.t < block.t):
        return None
    call = scene.call(CallKind.BACK, onside.team, "F47", Reason.NOT_MARKING, block.disturbed[block.piece])
    return Ruling(call, scene.phase, scene.ledger.expecting(block.disturbed))


def _judge(scene: Play, touch: Touch, conditions: tuple[Condition, ...]) -> Ruling | None:
    flick, forward = scene.flick, scene.forward
    if touch is not flick.strike or not may_be_offside(scene):
        return None
    _, layout = flick.as_played
    played_forward = forward_of_square(touch.sent_rad, forward)
    if BALL not in layout or surely_fails(played_forward):
        return None
    played = replace(scene, layout=layout)
    ball = layout[BALL].edge(Axis.X, forward)
    attackers = {
        piece: figure
        for piece, figure in played.figures(flick.team).items()
        if piece != flick.piece and not surely_fails(figure.edge(Axis.X, forward) - ball)
    }
    defences = {piece: found for piece, figure in attackers.items() if (found := _defence(played, figure))}
    margins = {
        piece: all_of(
            *(condition(attackers[piece].edge(Axis.X, forward), defence) for condition in conditions)
        )
        for piece, defence in defences.items()
    }
    if not margins or surely_fails(margin := any_of(*margins.values())):
        return None
    offender = next(piece for piece in margins if margins[piece] == margin)
    defence = defences[offender]
    line_mm = max(defence.ball.value, defence.second_last.value, defence.shooting_line.value)
    at, evidence = layout[offender].at, Evidence(touch.t, layout, LineAcross(forward * line_mm, offender))
    deciding = margin if played_forward.sure else None
    call = scene.call(CallKind.FREE_KICK, flick.team.opponents, "F40", Reason.OFFSIDE, at, deciding, evidence)
    call = replace(call, t=touch.t, sure=margin.sure and played_forward.sure and touch.sure, direct=False)
    return award(call) if holds(margin) and holds(played_forward) else ask(award(call), flick.team)


def _defence(scene: Play, attacker: Position) -> Defence | None:
    """The defence that this attacker faces. None with no outfield defender: the ball is beyond all (F44)."""
    if (second_last := second_last_defender(scene, attacker.at)) is None:
        return None
    return Defence(
        ball=scene.layout[BALL].edge(Axis.X, scene.forward),
        shooting_line=scene.pitch.shooting_lines[scene.forward].far_edge(attacker.at, scene.forward),
        last_outfielder=max(outfield_edges(scene), key=lambda edge: edge.value),
        second_last=second_last,
    )

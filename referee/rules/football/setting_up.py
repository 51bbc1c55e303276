"""F1, F8, F29-F30, F48, F54-F55: where figures may stand at a restart. Each check gives the misplaced."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from referee.events import Placed
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.judging import Misplaced, SetUp
from referee.rules.engine.phases import CENTRE_SPOT
from referee.rules.engine.rulings import Ruling, holds
from referee.rules.engine.shared_judges import (
    BY_EYE_MM,
    ball_on_its_spot,
    standing_off,
    too_many,
    was_carried,
)
from referee.rules.football.spots import Stoppage, point, reaches_into
from referee.table import Piece, Point, Position, Side, Team

APART_MM = 12.0
"""F30."""
RETREAT_MM = 90.0
"""F54, F55."""
WALL_FIGURES = 4
"""F55."""
SIDEWAYS_MM = 20.0
"""F29: a figure that is carried sideways by eye may gain a base's width without that being meant."""


def in_own_halves(scene: Stoppage) -> Iterator[Misplaced]:
    """F8: at a kick-off each side is in its own half."""
    for team in Team:
        forward = scene.end_attacked_by(team)
        for piece, figure in scene.figures(team).items():
            if forward * figure.at.x > BY_EYE_MM:
                back = Point(-forward * figure.outline.long_mm, figure.at.y)
                yield Misplaced("F8", Reason.OUT_OF_PLACE, piece, back, Point(0.0, figure.at.y))


def outside_the_circle(scene: Stoppage) -> Iterable[Misplaced]:
    """F8: the defenders are outside the centre circle."""
    defenders = scene.figures(scene.phase.team.opponents)
    return standing_off(defenders, point(CENTRE_SPOT), scene.pitch.circle_radius_mm, "F8")


def apart(scene: Stoppage, least_mm: float, rule: str) -> Iterator[Misplaced]:
    """F30, S15: a figure that has been rearranged must keep its distance. Others need not."""
    for team in (scene.phase.team.opponents, scene.phase.team):
        placed = {piece: at for piece, at in scene.figures(team).items() if piece in scene.ledger.placed}
        for opponent in scene.figures(team.opponents).values():
            yield from standing_off(placed, opponent, least_mm, rule)


def penalty_area_clear(scene: Stoppage) -> Iterable[Misplaced]:
    """F48: only the taker and the keeper are in the area."""
    return out_of_the_area(scene, scene.end_attacked_by(scene.phase.team), "F48")


def out_of_the_area(scene: Stoppage, end: Side, rule: str) -> Iterator[Misplaced]:
    area = scene.pitch.penalty_areas[end]
    for piece, figure in bystanders(scene).items():
        if reaches_into(area, end, figure).value > BY_EYE_MM:
            out = Point(area.front.middle_mm - end * figure.outline.long_mm, figure.at.y)
            clear_x = figure.at.x + end * area.front.cleared_by(figure, end.opposite).value
            yield Misplaced(rule, Reason.OUT_OF_PLACE, piece, out, Point(clear_x, figure.at.y))


def bystanders(scene: Stoppage) -> dict[Piece, Position]:
    """Every outfield figure but the taker, who until he is flicked is taken to be the nearest."""
    takers, spot = scene.figures(scene.phase.team), scene.phase.at
    if takers and spot and scene.flick.piece.team is None:
        del takers[min(takers, key=lambda piece: math.dist(takers[piece].at, spot))]
    return takers | scene.figures(scene.phase.team.opponents)


def defenders_back(scene: Stoppage) -> Iterable[Misplaced]:
    """F54: the defenders stand off from a free kick."""
    return standing_off(scene.figures(scene.phase.team.opponents), ball_on_its_spot(scene), RETREAT_MM, "F54")


def allows_a_wall(scene: Stoppage) -> bool:
    """F55: whether it is a direct free kick in the shooting area."""
    restart, end = scene.phase, scene.end_attacked_by(scene.phase.team)
    if restart.kind is not CallKind.FREE_KICK or not restart.direct or restart.at is None:
        return False
    return not holds(scene.pitch.shooting_lines[end].cleared_by(point(restart.at), end.opposite))


def wall_too_big(scene: Stoppage, placed: Placed) -> Ruling | None:
    """F55: defenders are carried only into a wall, or back from the ball (F54)."""
    defenders, ball = scene.phase.team.opponents, ball_on_its_spot(scene)
    if scene.phase.kind is not CallKind.FREE_KICK or placed.piece not in scene.figures(defenders):
        return None
    if not (ball and was_carried(scene, placed)):
        return None
    stood = scene.flick.before[placed.piece]
    if stood.gap(ball).value < RETREAT_MM:
        return None
    if not allows_a_wall(scene):
        return _sent_back(scene, placed, "F55", Reason.MOVED_BY_HAND, stood.at)
    goal = Point(scene.pitch.end_lines[scene.forward.opposite].middle_mm, 0.0)
    wall = [
        piece
        for piece, figure in scene.figures(defenders).items()
        if piece in scene.ledger.placed | {placed.piece}
        and math.dist(figure.at, goal) < math.dist(ball.at, goal)
    ]
    too_big = placed.piece in wall and len(wall) > WALL_FIGURES
    return _sent_back(scene, placed, "F55", Reason.TOO_MANY_FIGURES, stood.at) if too_big else None


def moved_forward(scene: Stoppage, placed: Placed) -> Ruling | None:
    """F29: before a goal kick nobody may be carried into the opponents' half, or further into it."""
    stood, stands = scene.flick.before.get(placed.piece), placed.after.get(placed.piece)
    if scene.phase.kind is not CallKind.GOAL_KICK or placed.piece.team is None or not (stood and stands):
        return None
    if scene.forward * stands.at.x - max(scene.forward * stood.at.x, 0) <= SIDEWAYS_MM:
        return None
    return _sent_back(scene, placed, "F29", Reason.OUT_OF_PLACE, Point(stood.at.x, stands.at.y))


def _sent_back(scene: Stoppage, placed: Placed, rule: str, reason: Reason, to: Point) -> Ruling:
    """Show a figure its place. A side that leaves the first such figure is not told of the rest."""
    warned = any(piece.team is placed.piece.team for piece in scene.ledger.to_put_back)
    call = None if warned else scene.advise(rule, reason, placed.after[placed.piece].at).call
    return Ruling(call, ledger=scene.ledger.expecting({placed.piece: to}))


SET_UPS = {
    CallKind.KICK_OFF: SetUp("F8", checks=(partial(too_many, rule="F1"), in_own_halves, outside_the_circle)),
    CallKind.THROW_IN: SetUp("F24", flicks=1),
    CallKind.GOAL_KICK: SetUp(
        "F29", checks=(partial(apart, least_mm=APART_MM, rule="F30"),), first="rearrange by hand"
    ),
    CallKind.CORNER: SetUp("F31", flicks=3),
    CallKind.FREE_KICK: SetUp("F53", flicks=2, checks=(defenders_back,)),
    CallKind.PENALTY: SetUp("F48", checks=(penalty_area_clear,), first="clear the area and say “ready”"),
}

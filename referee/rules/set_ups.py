"""How restarts are set up, which both games judge alike. A misplacement is pointed out, not punished."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.flick import Flick
from referee.rules.judging import Misplaced, Scene
from referee.rules.misses import put_back, was_aimed, was_flicked
from referee.rules.phases import Restart
from referee.rules.rulings import Ruling
from referee.table.geometry import Point
from referee.table.markings import Pitch
from referee.table.pieces import BALL, Outline, Piece, Position, Team

Stoppage = Scene[Pitch, Restart]

BY_EYE_MM = 5.0
"""Players judge distances without a ruler, so this much short is near enough."""


def misplaced(scene: Stoppage) -> list[Misplaced]:
    set_up = scene.rules.set_ups.get(scene.phase.kind)
    return [fault for check in (set_up.checks if set_up else ()) for fault in check(scene)]


def flicks_left(scene: Stoppage, team: Team) -> int | None:
    set_up = scene.rules.set_ups.get(scene.phase.kind)
    return None if set_up is None or set_up.flicks is None else set_up.flicks - scene.ledger.moves.count(team)


def badly_set_up(scene: Stoppage, flick: Flick) -> Ruling | None:
    """Say what was wrong, once. The players may ask for it to be taken again."""
    layout = {piece: at for piece, at in flick.before.items() if piece != flick.piece or piece == BALL}
    fault = next(iter(misplaced(replace(scene, layout=layout, phase=flick.takes or scene.phase))), None)
    if fault is None:
        return None
    at = layout[fault.piece].at if fault.piece in layout else None
    call = scene.call(CallKind.ADVICE, fault.piece.team or scene.phase.team, fault.rule, fault.reason, at)
    return Ruling(replace(call, margin_mm=fault.by_mm))


def was_positioning(scene: Stoppage, rest: Settled) -> bool:
    """A taker who goes for the dead ball and misses it simply tries again."""
    return was_flicked(scene.flick, rest) and not (scene.flick.team is scene.phase.team and was_aimed(rest))


def extra_positioning_flick(scene: Stoppage, rest: Settled) -> Ruling | None:
    """F24, F31, F53, S9: the first flick too many is put back. Players who go on have agreed to more."""
    if flicks_left(scene, scene.flick.team) != 0 or not was_positioning(scene, rest):
        return None
    ruling = put_back(scene, rest, scene.rules.set_ups[scene.phase.kind].rule, Reason.EXTRA_FLICK)
    return replace(ruling, ledger=replace(scene.ledger, moves=(*scene.ledger.moves, scene.flick.team)))


def ball_on_its_spot(scene: Stoppage) -> Position | None:
    """Distances are measured from the ball once it is near its spot, and until then from the spot."""
    ball, spot = scene.layout.get(BALL), scene.phase.at
    if spot is None or (ball and math.dist(ball.at, spot) <= 2 * ball.outline.long_mm):
        return ball
    return Position(spot, ball.outline if ball else Outline.circle(0))


def standing_off(
    figures: Mapping[Piece, Position], centre: Position | None, least_mm: float, rule: str
) -> Iterator[Misplaced]:
    """Each figure that is too near `centre`, and the place straight back from it where it may stand."""
    for piece, figure in figures.items():
        if centre and (short_mm := least_mm - figure.gap(centre).value) > BY_EYE_MM:
            bearing = math.atan2(figure.at.y - centre.at.y, figure.at.x - centre.at.x)
            back = Point(
                figure.at.x + short_mm * math.cos(bearing), figure.at.y + short_mm * math.sin(bearing)
            )
            yield Misplaced(rule, Reason.TOO_CLOSE, piece, back, short_mm)


def too_many(scene: Stoppage, rule: str) -> Iterable[Misplaced]:
    """F1, R1. Too few is no offence, and may only mean that some were not seen."""
    # The taker is left out of the layout that is checked, but he counts.
    everyone = replace(scene, layout=scene.flick.before)
    for team in Team:
        allowed = scene.rules.figures + (team in scene.ledger.spare_keepers)
        for piece in list(everyone.figures(team))[allowed:]:
            yield Misplaced(rule, Reason.TOO_MANY_FIGURES, piece)

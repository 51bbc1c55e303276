"""Pieces moved by hand while the ball is live, which both games judge alike."""

from referee.events import Placed
from referee.rules.flick import travel_mm
from referee.rules.judging import Scene, is_on_pitch
from referee.rules.phases import OutOfStep, Phase
from referee.rules.rulings import Ruling
from referee.table.markings import Pitch
from referee.table.pieces import BALL, Team

CARRIED_MM = 40.0
"""A figure that is stood up again, or a ball that a finger brushes, ends nearer its old place than this."""
TIDYING_FIGURES = 4
"""No clause has so many figures placed in open play, so the players are setting up something else."""
ACROSS_THE_TABLE_MM = 200.0
"""A carry this long, with both players' hands at work, says the same sooner: they are changing ends."""


def was_carried(scene: Scene[Pitch, Phase], placed: Placed) -> bool:
    """Whether the piece was taken somewhere else, and not just stood up or fetched back onto the pitch."""
    before = scene.flick.before
    travel = travel_mm(placed.piece, before, placed.after)
    if travel is None or not is_on_pitch(scene.pitch, before[placed.piece]):
        return False
    return travel.value > CARRIED_MM


def set_out(scene: Scene[Pitch, Phase], placed: Placed) -> Ruling | None:
    """The ball and a figure are both placed, however little: the players have given a free kick."""
    moved = scene.ledger.placed | {placed.piece}
    stopped = scene.is_wary and BALL in moved and any(piece.team and not piece.keeper for piece in moved)
    return Ruling(phase=OutOfStep(scene.phase.team), stops_play=True) if stopped else None


def rearranged(scene: Scene[Pitch, Phase], placed: Placed) -> Ruling | None:
    """The players have stopped play themselves, so it begins again with whoever next plays the ball."""
    travel = travel_mm(placed.piece, scene.flick.before, placed.after)
    if placed.piece == BALL:
        stopped = travel is None or travel.value > CARRIED_MM
    else:
        moved = scene.ledger.placed | {placed.piece}
        by_both_sides = {piece.team for piece in moved} >= set(Team) and scene.ledger.declaration is None
        far = travel is not None and travel.value > ACROSS_THE_TABLE_MM
        stopped = len(moved) >= TIDYING_FIGURES or (by_both_sides and far)
    return Ruling(phase=OutOfStep(scene.phase.team), stops_play=True) if stopped else None

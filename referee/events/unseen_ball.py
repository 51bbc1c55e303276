"""Moves of the ball that nothing showed: its release from a hand, and a shot that is never seen again."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from referee.events.brushes import Brush
from referee.events.causes import Cause, CauseKind
from referee.events.kinematics import runs_free, since_the_hand
from referee.events.moves import Move, PathPoint, as_complex, as_point, unit
from referee.events.trajectories import Trajectories
from referee.table import BALL, Pitch

_IN_HAND_S = 0.3
"""A ball that has been off its place for this long, and has only now run free, was in a hand."""
_CARRIED_FOR_S, _UNNOTICED_FINGERS = 1.1, 4
"""Not if it is sooner than this and a hidden figure may have played it, nor if seen free so often before."""
_VANISHED_S = 1.25
"""A ball that is anywhere in view has been found again by then."""
_SHOT_S, _STRIDE_MM, _WELL_OUT_MM = 0.12, 14.0, 28.0
_AIM_RAD = 0.33
"""How well the figure's path alone says which way it sent the ball."""


def let_go(move: Move, causes: Mapping[Move, Cause], history: Trajectories) -> bool:
    """Part a carry of the ball where it is seen to run free, as from a scrum or a line-out."""
    if move.piece != BALL or move.let_go or (causes[move].by and not causes[move].unseen):
        return False
    stretch = since_the_hand(move.path)
    if stretch is None or stretch.start_t - move.left_t < _IN_HAND_S:
        return False
    free_before = sum(not step.touched for step in move.path.sightings if step.t < stretch.start_t)
    soon = stretch.start_t - move.left_t < _CARRIED_FOR_S
    if free_before > _UNNOTICED_FINGERS * (1 + (not soon)) or (
        soon and causes[move].kind is CauseKind.KNOCKED
    ):
        return False
    if is_free := runs_free(stretch) or any(cause.by is move for cause in causes.values()):
        history.let_go(move, stretch)
    return is_free


def send_off_the_pitch(brushes: Sequence[Brush], history: Trajectories, pitch: Pitch) -> bool:
    """A ball that a figure ran into, and that is nowhere in view, has left the table or is in the net.

    It is given a move as far as the line, so roughly placed that the players will be asked.
    """
    ball = history.seen.get(BALL)
    if ball is None or not ball.vacated or history.t - ball.since_t < _VANISHED_S:
        return False
    met = next((brush.contact for brush in brushes if brush.contact.other == BALL), None)
    if met is None or any(move.path.last.t >= ball.since_t for move in history.moves_of(BALL)):
        return False
    origin = as_complex(ball.position.at)
    way = origin + unit(origin - met.step.z) * np.arange(
        0, math.hypot(pitch.length_mm, pitch.width_mm) + 2 * _WELL_OUT_MM, _STRIDE_MM
    )
    beyond_mm = np.array([pitch.beyond_mm(as_point(z)) for z in way])
    if history.masks and history.masks[-1][1].covers(way[beyond_mm < -_WELL_OUT_MM]).any():
        return False
    end = complex(way[np.argmax(beyond_mm > _WELL_OUT_MM)])
    out = replace(ball.position, at=as_point(end), sigma_mm=_AIM_RAD * abs(end - origin) + _WELL_OUT_MM)
    history.suppose(BALL, PathPoint(max(met.t, ball.since_t) + _SHOT_S, out, seen=False))
    return True

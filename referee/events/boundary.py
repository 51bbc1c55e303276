"""Whether, when and by how much a path takes the ball out of play."""

from collections.abc import Sequence

from referee.events import Crossing
from referee.events.moves import Path, PathPoint, between
from referee.table.geometry import SURE_SIGMAS, Side
from referee.table.markings import Line, Pitch

NO_FLICK = 0
"""Whose flick a crossing belongs to is filled in when it is told."""
_WELL_OVER_MM = 10.0
"""A ball that goes less far is left to stop, so that the call can say by how much it was out."""
_LINGER_S = 0.2
"""But not for longer than this: it may be rolling along the line."""
_CLEAR_OF_FENCE_MM = 60.0
"""A cloth runs on for about this far beyond its lines."""


def wholly_out(step: PathPoint, pitch: Pitch) -> bool:
    return pitch.beyond_mm(step.position.at) > step.position.outline.long_mm / 2


def short_of_the_fence(path: Path, pitch: Pitch) -> list[PathPoint]:
    """The steps before any that may be a rebound from around the table."""
    beyond = [pitch.beyond_mm(step.position.at) for step in path.steps]
    for n in range(1, len(beyond)):
        going_on = n + 1 < len(beyond) and beyond[n + 1] > beyond[n]
        if beyond[n] >= _CLEAR_OF_FENCE_MM and not going_on:
            return path.steps[:n]
    return path.steps


def first_crossing(steps: Sequence[PathPoint], pitch: Pitch, *, ended: bool) -> Crossing | None:
    """The first crossing of a boundary line. None while the ball is in, or it is too soon to say."""
    if not _near_a_line(steps, pitch):
        return None
    crossings = [
        _crossing(steps, line, side, ended=ended)
        for lines in (pitch.touchlines, pitch.end_lines)
        for side, line in lines.items()
    ]
    return min(filter(None, crossings), key=lambda crossing: crossing.t, default=None)


def _near_a_line(steps: Sequence[PathPoint], pitch: Pitch) -> bool:
    """Whether any step is near a line. Few are, and this costs far less than measuring each as drawn."""
    return any(pitch.beyond_mm(step.position.at) > -_WELL_OVER_MM for step in steps)


def _crossing(steps: Sequence[PathPoint], line: Line, side: Side, *, ended: bool) -> Crossing | None:
    if max(side * step.position.at[line.axis] for step in steps) < side * line.middle_mm:
        return None
    margins = [line.cleared_by(step.position, side) for step in steps]
    # A throw-in may start beyond the line; the ball cannot go out until it has come in.
    inside = next((n for n, margin in enumerate(margins) if margin.value < 0 and margin.sure), None)
    if inside is None:
        return None
    furthest = max(range(inside, len(steps)), key=lambda n: margins[n].value - margins[n].sigma)
    margin = margins[furthest]
    if ended and margins[-1].value > margin.value - SURE_SIGMAS * margin.sigma:
        margin = margins[-1]  # where it lies is measured best
    over = next((n for n in range(inside, len(steps)) if margins[n].value > 0), None)
    finished = ended or margins[-1].value < margin.value - _WELL_OVER_MM / 2
    lingering = over is not None and steps[-1].t - steps[over].t > _LINGER_S
    plainly = (margin.value > _WELL_OVER_MM or lingering) and (margin.sure or not steps[-1].seen)
    if not (plainly or (finished and (margin.value > 0 or not margin.sure))):
        return None
    if over is None:
        return Crossing(steps[furthest].t, NO_FLICK, line.axis, side, steps[furthest].position, margin)
    before, after = margins[over - 1].value, margins[over].value
    step = between(steps[over - 1], steps[over], before / (before - after))
    return Crossing(step.t, NO_FLICK, line.axis, side, step.position, margin)

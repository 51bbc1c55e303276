"""When a flick is over, and how well it was seen."""

from referee.play.contact import closest_pass
from referee.play.motion import History
from referee.play.run import Flick
from referee.table.geometry import Measured
from referee.table.pieces import BALL

_NUDGE_SHOWS_S = 0.1
"""A nudged piece seems still for a frame or two after it is hit."""
_AWAIT_NUDGE_S = 0.3
_AWAIT_HIDDEN_S = 1.0
_BRUSH_MM = 2.0
_ROUNDING_S = 1e-6


def is_over(flick: Flick, history: History) -> bool:
    if not all(run.ended for run in flick.own_runs):
        return False
    waited_s = history.t - flick.stopped_t
    stirring = any(run.path.rested_t < flick.stopped_t + _NUDGE_SHOWS_S for run in history.unexplained())
    if stirring and waited_s < _AWAIT_NUDGE_S:
        return False
    return waited_s > _AWAIT_HIDDEN_S or not _brushed_unseen(flick, history)


def was_seen(flick: Flick, history: History) -> bool:
    return not (any(run.lost for run in flick.own_runs) or _brushed_unseen(flick, history))


def nearest_to_ball(flick: Flick, history: History) -> Measured | None:
    """How near the flicked figure came, if it missed and was seen to go by."""
    if BALL not in history.seen or flick.moved_ball:
        return None
    path = flick.runs[0].path
    ball = history.position(BALL, path.start_t)
    nearest = closest_pass(path, ball)
    if flick.runs[0].lost and nearest and nearest[1].t >= path.last.t - _ROUNDING_S:
        return None
    return (nearest[1].position if nearest else path.origin).gap(ball)


def _brushed_unseen(flick: Flick, history: History) -> bool:
    """Whether anything passed close by a piece that has not been seen since."""
    moved = {run.piece for run in flick.runs}
    for piece, seen in history.seen.items():
        if history.hidden(piece) and piece not in moved:
            passes = filter(None, (closest_pass(run.path, seen.position) for run in flick.runs))
            if any(gap < _BRUSH_MM and step.t > seen.since_t - _NUDGE_SHOWS_S for gap, step in passes):
                return True
    return False

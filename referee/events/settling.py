"""When a flick is over, and how well it was seen."""

from referee.events.boundary import short_of_the_fence
from referee.events.contact import closest_pass
from referee.events.flight import PROBABLE, fit_flight
from referee.events.motion import History
from referee.events.path import velocity
from referee.events.run import Cause, Flick
from referee.table.camera import Camera
from referee.table.geometry import Measured
from referee.table.markings import Pitch
from referee.table.pieces import BALL

_NUDGE_SHOWS_S = 0.1
"""A nudged piece seems still for a frame or two after it is hit."""
_AWAIT_NUDGE_S = 0.3
_AWAIT_HIDDEN_S = 1.0
_BRUSH_MM = 2.0
_OUT_OF_SIGHT_S = 0.1
"""A longer gap between sightings of the ball can hide a rebound."""
_LONGEST_ROLL_S = 1.5
"""A ball that has been out of sight for longer has stopped."""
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
    lost = any(run.lost for run in flick.own_runs)
    return not (lost or _brushed_unseen(flick, history) or _ball_may_have_hit(flick, history))


def flew(flick: Flick, camera: Camera, pitch: Pitch, until_t: float) -> bool:
    """Whether the ball that this flick set going surely left the cloth."""
    ball = next((run for run in flick.runs if run.piece == BALL), None)
    if ball is None or ball.path.start_t < flick.runs[0].path.start_t:
        return False
    clear_t = short_of_the_fence(ball.path, pitch)[-1].t
    return fit_flight(ball.path, camera, min(until_t, clear_t), PROBABLE) is not None


def nearest_to_ball(flick: Flick, history: History) -> Measured | None:
    """How near the flicked figure came, if it missed and was seen to go by."""
    if BALL not in history.seen or flick.moved_ball or _ball_may_have_hit(flick, history):
        return None
    run = next(run for run in reversed(flick.runs) if run.piece == flick.runs[0].piece)
    ball = history.position(BALL, run.path.start_t)
    nearest = closest_pass(run.path, ball)
    if run.lost and nearest and nearest[1].t >= run.path.last.t - _ROUNDING_S:
        return None
    return (nearest[1].position if nearest else run.path.origin).gap(ball)


def _ball_may_have_hit(flick: Flick, history: History) -> bool:
    """Whether a ball that was rolling out of sight could have reached the figure just as it set off."""
    if flick.touches:
        return False
    figure = flick.runs[0].path
    start = figure.steps[0]
    for ball in history.runs_of(BALL):
        earlier = [step for step in ball.path.sightings if step.t <= start.t]
        later = next((step for step in ball.path.sightings if step.t > start.t), None)
        if ball.cause is not Cause.FLICK or not earlier or (later is None and ball.ended and not ball.lost):
            continue
        last = earlier[-1]
        if start.t - last.t > _LONGEST_ROLL_S or (later and later.t - last.t < _OUT_OF_SIGHT_S):
            continue
        # Whatever it bounced off, it went no faster than when it was last seen.
        speed = abs(velocity([ball.path.steps[0], *earlier][-2], last))
        reach_mm = speed * (figure.steps[1].t - last.t) + _BRUSH_MM
        if last.position.gap(start.position).value < reach_mm:
            return True
    return False


def _brushed_unseen(flick: Flick, history: History) -> bool:
    """Whether anything passed close by a piece that has not been seen since."""
    moved = {run.piece for run in flick.runs}
    for piece, seen in history.seen.items():
        if history.hidden(piece) and piece not in moved:
            passes = filter(None, (closest_pass(run.path, seen.position) for run in flick.runs))
            if any(gap < _BRUSH_MM and step.t > seen.since_t - _NUDGE_SHOWS_S for gap, step in passes):
                return True
    return False

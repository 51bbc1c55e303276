"""Where one move of a piece ends and the next begins, when no rest was seen between them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from referee.events.moves import PLAYED_MM, Move, PathPoint, as_complex, as_point, dot, unit, velocity
from referee.events.parameters import Parameters
from referee.table import BALL, Piece, Position
from referee.table.sighting import Motion, Occlusion, Seen

SAME_REST_MM = 4.0
"""A finger over a piece's edge can make it seem to shift this far."""
SLIDES_FOR_S = 0.35
"""A figure that has been hidden for longer has stopped."""
THEREABOUTS_MM, _ONWARD_S = 15.0, 0.1
"""A piece that is lost on its way goes on for about so long, give or take as far again and this."""
ROCKS_AFTER_S = 0.2
"""A figure that stays so long within a few millimetres has stopped sliding."""
AIM_SHOWS_MM = 8.0
"""A ball must go this far to show which way it was sent."""
FAINT_MM = 2.0
"""A sighting as rough as this showed no shape."""
_CLEAR_MM = 1.0
"""One as exact as this showed its outline."""
_LEAP_MM = 45.0
"""A ball that is played under a finger is usually seen again within this."""
_STRAIGHT_ON = 0.8
"""The cosine of the most, about 35°, by which a blurred ball seems to veer between frames."""
_STALLS_FOR_S = 0.3
_STRIDE_S, _LONGEST_STEP_S = 0.03, 0.1
"""A speed is measured over at least the first, and means little over more than the second."""
_CREEPING_MM_S, _STOPPING_MM_S, _LAUNCH_MM_S = 30.0, 120.0, 300.0
"""A piece that goes from under one of these speeds to over the next has been hit again."""
_STEPS_FOR_A_SPEED = 4
"""An oval ball tumbles, so its speed is taken over a few frames."""
_DYING_S, _RAN_FREE_S = 0.15, 0.5
"""A ball that lurches as it slows has its speed taken over the first. It was not being carried if it was
clear of fingers within the second."""
_TOPPLES_MM = 1.5
"""How far a ball that has all but stopped may yet rock or topple, any way."""
_SLOWEST_SLIDE, _SLOWEST_ROLL = 1.3, 2.0
"""Against the usual time for that distance: cloths and bases differ, and an oval ball dawdles."""
_BACK_AT_HIM = -0.2
"""The cosine of the widest angle, about 100°, at which even an oval ball leaves the path of what hit it."""


def is_off_again(move: Move, step: PathPoint, parameters: Parameters) -> bool:
    """Whether the piece had stopped, in sight or out of it, before that step."""
    *earlier, last = move.path.steps
    origin = earlier[0].z
    if all(abs(each.z - origin) < SAME_REST_MM for each in move.path.steps):
        return step.t - move.left_t > _LONGEST_STEP_S and abs(step.z - origin) > SAME_REST_MM
    before = next((other for other in reversed(earlier) if last.t - other.t >= _STRIDE_S), earlier[0])
    watched, speed = last.t - before.t <= _LONGEST_STEP_S, abs(velocity(before, last))
    stride_mm = _sure_stride_mm(last, step)
    if step.t - last.t > _LONGEST_STEP_S:
        # It may lie at the end of its way. But a ball cannot roll further than its speed allows,
        # and a figure that was seen standing goes nowhere.
        rolls_mm = speed**2 / parameters.rolling_mm_s2 + THEREABOUTS_MM / 2
        stood = speed < _STOPPING_MM_S / 2 and not move.piece.keeper
        too_far = stride_mm > rolls_mm if move.piece == BALL else stood and stride_mm > SAME_REST_MM / 2
        return watched and before.seen and too_far
    onward = stride_mm / max(step.t - last.t, 1e-3)
    if not watched:
        return came_out_afresh(move) and onward > _STOPPING_MM_S / 2
    leaps = pairwise((_CREEPING_MM_S, _STOPPING_MM_S, _LAUNCH_MM_S))
    return any(speed < slow and onward > fast for slow, fast in leaps)


def came_out_afresh(move: Move) -> bool:
    """Whether a figure's latest sighting came too long after the one before to be of the same slide."""
    steps = move.path.steps
    return move.piece != BALL and len(steps) > 2 and steps[-1].t - steps[-2].t > SLIDES_FOR_S


def rolls_on(move: Move, step: PathPoint) -> bool:
    """Whether an oval ball that seemed to have stopped had only stalled, and now topples on."""
    if move.lost or step.touched or step.t - move.found_t > _STALLS_FOR_S or not step.position.outline.oval:
        return False
    stride_mm = abs(step.z - move.path.last.z) - 2 * step.position.sigma_mm
    return move.path.displacement_mm >= SAME_REST_MM and stride_mm <= _STOPPING_MM_S * _STRIDE_S


def is_overtaken(move: Move, ball: Move | None) -> bool:
    """Whether a figure went out of sight well before the ball was next played, and so had stopped."""
    if ball is None or ball is move or ball.path.displacement_mm < 2 * SAME_REST_MM:
        return False
    return ball.path.rested_t > move.path.last.t + 2 * SLIDES_FOR_S


def pause_before_play(move: Move, ball: Move) -> int | None:
    """The step at which a figure was glimpsed, if it was then hidden until it had played the ball."""
    rested_t = ball.path.rested_t
    if move.path.last.t <= rested_t or move.piece == BALL or move.piece.keeper:
        return None
    if ball.path.displacement_mm < SAME_REST_MM / 2:
        return None
    for place, (glimpse, later) in enumerate(pairwise(move.path.steps)):
        hidden_s = later.t - glimpse.t
        shifted = abs(later.z - glimpse.z) > SAME_REST_MM
        moved = glimpse.seen and later.seen and hidden_s > SLIDES_FOR_S and shifted
        seen_unplayed = glimpse.t + SLIDES_FOR_S / 2 < rested_t < later.t + _LONGEST_STEP_S
        long_hidden = hidden_s > 3 * SLIDES_FOR_S and rested_t < later.t and glimpse.t < ball.left_t
        if moved and (seen_unplayed or long_hidden):
            return place
    return None


def taking_aim(move: Move, ball: Move, parameters: Parameters) -> PathPoint | None:
    """Where a figure was set down, out of sight, to play the ball. It shows in either of two ways.

    He left his place too long before to have slid there, or the ball went back the way that he came.
    """
    first, origin = move.path.steps[1], ball.path.origin
    if first.t + _STRIDE_S < ball.path.rested_t or move.piece == BALL or move.piece.keeper or move.set_down:
        return None
    if ball.path.displacement_mm < AIM_SHOWS_MM:
        return None
    played_t = _rolling_since_t(ball, parameters)
    if played_t > first.t + _STRIDE_S or first.position.gap(origin).value > 2 * THEREABOUTS_MM:
        return None
    gap_mm = max(move.path.origin.gap(origin).value, 0)
    slide_s = min(math.sqrt(2 * gap_mm / parameters.sliding_mm_s2) + _LONGEST_STEP_S, SLIDES_FOR_S)
    waited = move.left_t + _SLOWEST_SLIDE * slide_s < played_t
    had_time = move.path.rested_t + parameters.carry_s + parameters.next_flick_s < played_t
    came, away = unit(as_complex(origin.at) - move.path.steps[0].z), unit(ball.path.leaving())
    from_behind = dot(as_complex(origin.at) - first.z, away) > 0
    went_round = had_time and from_behind and dot(came, away) < _BACK_AT_HIM
    if not (waited or went_round):
        return None
    behind_mm = origin.outline.mean_radius_mm + first.position.outline.mean_radius_mm + THEREABOUTS_MM / 2
    at = as_point(as_complex(origin.at) - away * behind_mm)
    stood = replace(first.position, at=at, sigma_mm=THEREABOUTS_MM / 3)
    return PathPoint(played_t - _LONGEST_STEP_S, stood, touched=True)


def between_flicks(
    figure: Move, touch: PathPoint, ball: Move, replayed_t: float
) -> tuple[PathPoint, float] | None:
    """Where a hidden figure waited after that touch, and until when, if its move is too long for one slide.

    It shows by hitting the ball afresh at `replayed_t`, or by coming out too fast to have been sliding since.
    """
    touch_t = max(touch.t, figure.path.start_t + 1e-3)
    later = [step for step in figure.path.steps if step.t >= touch_t]
    supposed = figure.path.origin.sigma_mm >= THEREABOUTS_MM  # So no move is parted again and again.
    if not later or figure.piece.keeper or supposed or ball.path.displacement_mm < PLAYED_MM:
        return None
    again_t = max(replayed_t, _sliding_since_t(touch, later))
    if not ball.left_t + SLIDES_FOR_S < again_t < later[0].t + _LONGEST_STEP_S:
        return None
    pause = PathPoint(touch_t, replace(touch.position, sigma_mm=THEREABOUTS_MM), seen=False)
    return pause, max(again_t - SLIDES_FOR_S, touch_t)


def was_mistaken(move: Move, step: PathPoint, pieces: Mapping[Piece, Seen]) -> bool:
    """Whether its one sighting so far was of something else: it has doubled back, with nothing to hit."""
    if len(move.path.steps) != 2:
        return False
    origin, first = move.path.steps
    out, back = first.z - origin.z, step.z - first.z
    if min(abs(out), abs(back)) < 2 * SAME_REST_MM or dot(out, back) > 0:
        return False
    others = (
        seen for piece, seen in pieces.items() if piece != move.piece and seen.motion is not Motion.HIDDEN
    )
    return all(seen.position.gap(first.position).value > abs(out) for seen in others)


def arrived_t(move: Move) -> float:
    """When a figure got to where it was last seen. It may rock there for seconds before it is still."""
    steps = move.path.steps
    there = list(takewhile(lambda step: abs(step.z - steps[-1].z) < SAME_REST_MM, reversed(steps[1:])))
    return there[-1].t


def was_left_rocking(move: Move, now_t: float) -> bool:
    """Whether a figure that has gone out of sight had already arrived, so that its move is over."""
    path = move.path
    if move.piece == BALL or move.piece.keeper or now_t - path.last.t < _LONGEST_STEP_S:
        return False
    return path.displacement_mm > SAME_REST_MM and path.last.t - arrived_t(move) > ROCKS_AFTER_S


def died_away(move: Move, now_t: float, parameters: Parameters) -> PathPoint | None:
    """Where a ball stopped, if it was hidden with its last few millimetres to go, and is hidden still.

    There has been time for another flick, so whatever it does next is a move of its own.
    """
    last = move.path.last
    if move.piece != BALL or now_t - last.t < parameters.next_flick_s:
        return None
    steps = [step for step in move.path.sightings if last.t - step.t < _RAN_FREE_S]
    before = next((step for step in reversed(steps) if last.t - step.t >= _DYING_S), None)
    if before is None or all(step.touched for step in steps):
        return None
    going, friction = velocity(before, last), parameters.rolling_mm_s2
    if (most_mm := abs(going) ** 2 / (2 * friction)) > THEREABOUTS_MM / 2:
        return None
    rolls_s = max(abs(going) / friction - (last.t - before.t) / 2, 1e-3)  # It had that speed midway.
    at = as_point(last.z + unit(going) * friction * rolls_s**2 / 2)
    sigma_mm = math.hypot(last.position.sigma_mm, _TOPPLES_MM, most_mm / 2)
    return PathPoint(last.t + rolls_s, replace(last.position, at=at, sigma_mm=sigma_mm), seen=False)


def tumbles_on(move: Move, seen: Seen) -> bool:
    """Whether a figure that ended that move by falling is still going. No hand has got to it so soon."""
    return not move.lost and seen.since_t - move.found_t < _STALLS_FOR_S


def is_a_hand(seen: Seen, before: Seen, mask: Occlusion, parameters: Parameters, *, at_rest: bool) -> bool:
    """Whether a sighting is more likely a knuckle or a cuff: the piece's own place is still covered.

    A piece that is on its way is often blurred beside a hand, so then only one that seems still is doubted.
    A fingertip can show as clearly as a ball, so one that was at rest and has leapt is doubted even then.
    """
    off_mm = math.dist(seen.position.at, before.position.at)
    turns_up = before.motion is Motion.HIDDEN and seen.motion is Motion.STILL
    faint = seen.position.sigma_mm >= FAINT_MM and (turns_up or at_rest) and off_mm > THEREABOUTS_MM
    leapt = at_rest and off_mm > _LEAP_MM
    return (faint or leapt) and not before.vacated and _is_at_a_hand(seen, before.position, mask, parameters)


def is_still_a_hand(
    seen: Seen, ghost: Position, place: Position, mask: Occlusion, parameters: Parameters
) -> bool:
    """Whether vision is still following the `ghost` that it took for a ball last seen at that place.

    It is the ball after all once it runs on straight, as a shot does, and shows clearly or is clear of the
    hands. One that shows clearly need only leave the hand, or have its old place uncovered.
    """
    at, was_at = as_complex(seen.position.at), as_complex(ghost.at)
    if abs(at - as_complex(place.at)) < THEREABOUTS_MM:
        return False
    runs_on = dot(unit(at - was_at), unit(was_at - as_complex(place.at))) >= _STRAIGHT_ON
    if seen.position.sigma_mm < _CLEAR_MM:
        rolls = runs_on and abs(at - was_at) > 2 * _CLEAR_MM
        return not rolls and _is_at_a_hand(seen, place, mask, parameters)
    return mask.distance_mm(seen.position.at) < parameters.at_hand_mm or not runs_on


def thereabouts(move: Move) -> Seen:
    """Where a piece that was lost on its way has probably stopped."""
    *_, before, last = move.path.steps
    onward = velocity(before, last) * _ONWARD_S * (last.seen and last.t - before.t < _LONGEST_STEP_S)
    place = replace(last.position, at=as_point(last.z + onward), sigma_mm=THEREABOUTS_MM + abs(onward))
    return Seen(place, Motion.HIDDEN, last.t + _ONWARD_S)


def _is_at_a_hand(seen: Seen, place: Position, mask: Occlusion, parameters: Parameters) -> bool:
    """Whether it is seen beside a hand, while the place that it may not have left is covered."""
    covered = mask.visible_share(place.at, place.outline.mean_radius_mm) < 0.5
    return covered and mask.distance_mm(seen.position.at) < parameters.at_hand_mm


def _sliding_since_t(origin: PathPoint, steps: Sequence[PathPoint]) -> float:
    """The earliest that a figure can have left there, since it only slows. Any time, unless it is fast."""
    if len(steps) < 2 or (elapsed_s := steps[1].t - steps[0].t) > _LONGEST_STEP_S:
        return -math.inf
    first, second = steps[:2]
    speed = _sure_stride_mm(first, second) / max(elapsed_s, 1e-3)
    return first.t - abs(first.z - origin.z) / speed if speed > _LAUNCH_MM_S else -math.inf


def _rolling_since_t(ball: Move, parameters: Parameters) -> float:
    """The earliest that the ball can have set off. It only slows, so that may be long after it was hidden."""
    path = ball.path
    steps = path.sightings[:_STEPS_FOR_A_SPEED]
    if len(steps) < _STEPS_FOR_A_SPEED or steps[-1].t - steps[0].t > 2 * _LONGEST_STEP_S:
        return path.rested_t
    speed = _sure_stride_mm(steps[0], steps[-1]) / (steps[-1].t - steps[0].t)
    way_mm = abs(steps[0].z - path.steps[0].z)
    rolled_s = _SLOWEST_ROLL * math.sqrt(2 * way_mm / parameters.rolling_mm_s2)
    if speed > _CREEPING_MM_S:
        rolled_s = min(rolled_s, way_mm / speed)
    rolls_on = abs(path.last.z - steps[0].z) > SAME_REST_MM
    return max(path.rested_t, steps[0].t - rolled_s) if rolls_on else path.rested_t


def _sure_stride_mm(earlier: PathPoint, later: PathPoint) -> float:
    """How far a piece went between two steps, less what their errors could account for."""
    return abs(later.z - earlier.z) - 2 * (earlier.position.sigma_mm + later.position.sigma_mm)

"""How a move unfolded in time, and so whether the piece was sent or carried.

A piece that is sent has all its speed at once, leaves the finger behind and slows. A carried one gathers
speed, and the hand stays with it. Each is tried from every moment at which it could have begun, against the
sightings and against the frames that showed nothing: those count only where the piece would have shown.
"""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from referee.events.moves import Move, Path, PathPoint, velocity
from referee.events.parameters import Parameters
from referee.events.segmentation import arrived_t
from referee.events.trajectories import Trajectories
from referee.table import BALL, Measured, Piece
from referee.table.sighting import covered_in

Array = NDArray[np.float64]
_T = TypeVar("_T")

_START_STEP_S, _LONGEST_WAIT_S = 0.012, 2.4
_DURATIONS = np.array([0.55, 0.75, 1.0, 1.35, 1.9])
_DURATION_WEIGHTS = np.array([0.1, 0.25, 0.3, 0.25, 0.1])
"""Against the usual duration for that distance. A collision shortens a slide, and a careful hand is slow."""
_PLACES = 9
_MOST_STEPS, _MOST_FRAMES = 14, 40
_OFF_MM, _OFF_SHARE = 1.5, 0.06
"""How far from its timetable a piece may be: a fixed amount, and a share of the whole move."""
_INDEPENDENT_STEPS = 5
_FRAME_S = 0.04
"""Frames closer together than this tell the same story, and count as one."""
_UNSEEN_IN_THE_OPEN, _HELD_BY_NO_HAND = 0.55, 0.35
"""The chances, in one such frame, of missing a piece in plain view and of missing the hand that holds it."""
_LEAST_LIKELIHOOD = 0.002
"""Neither account of a move is so exact that the other can be ruled out further."""
_ANY_BOUNCE, _ANY_HANDLING = 3e-4, 1.5e-3
"""The likelihood of a move that keeps to no timetable, where a good fit has about 1. Hands keep worse."""
_BLURRED_SHARE = 0.85
_FASTEST_LIFT_MM_S, _PROMPT_S, _SNATCHED = 450.0, 0.11, -4.0
"""The log-odds of a hand having a piece going so fast, so soon after it was seen at rest, and as much
again at twice the speed. Those of a sent piece gathering speed are as low."""
_FASTEST_HAND_MM_S2 = 6000.0
"""The same goes for one that must have gathered speed so quickly, whenever it left."""
_LINGERS = 0.08
"""The share of hands that stay on for any length of time."""
_AROUND = np.array([0, *np.exp(1j * np.arange(6) * math.tau / 6)])
_HAND_PATCH = (np.arange(-90, 91, 15) + 1j * np.arange(-90, 91, 15)[:, None]).ravel()
_SAME_GRIP, _MASK_NOISE, _GRIP_SLOPE, _GRIP_LOG_ODDS = 0.65, 0.05, 5.0, (-3.0, 2.0)
"""A hand that carries a piece turns as it goes, so its outline keeps only part of the likeness that following
it wins back. Above that share the odds favour a carry, within these bounds."""
_OUTRUN = 0.06
_UNDER_A_HAND_MM = 45.0
"""A flicked piece is usually out from under the finger within this distance."""
_FREE_OF_A_CARRY, _HELD_IN_A_FLICK = -8.0, -1.5
"""Log-odds, for a piece seen all the way with no hand near, and with one on it."""
_MOVING_MM_S = 40.0
_FEWEST_STEPS = 4
_STOPPING_S = 0.4
"""Friction is learnt from the end of a move, when any collisions are likely to be over."""
_LEAST_ROLL_MM = 12.0
"""A ball that is set down may topple or drift by half its length."""
_FREE_ROLL_S, _FREE_FLIGHT_S = 0.13, 0.25
"""Fingers go unnoticed for a few frames of a carry. A ball must be clear of them for longer than that,
and longer still if it is not slowing."""
_LEAST_FRICTION_MM_S2, _JITTER_MM = 200.0, 0.4
_POWERS, _FACTORIALS = np.arange(3), np.array([1, 1, 2])
"""Of time, in the distance that a steady acceleration covers."""
_STEADYING = 1e-13 * np.eye(3)
"""Too little to sway a fit, but sightings that share a moment no longer make it singular."""


@dataclass(frozen=True, slots=True)
class MoveTiming:
    """How well a move's timing fits being sent or carried, and when it began and ended."""

    sent: float
    carried: float
    """Log-likelihoods, of which only the difference means anything."""
    start: Measured
    stop: Measured
    """Seconds, supposing that it was sent."""


class Friction:
    """How hard figures and the ball slow on this cloth, learnt from those that are seen to stop."""

    def __init__(self, parameters: Parameters) -> None:
        usual = {False: parameters.sliding_mm_s2, True: parameters.rolling_mm_s2}
        self._seen = {ball: deque([value] * 3, maxlen=25) for ball, value in usual.items()}

    def mm_s2(self, piece: Piece) -> float:
        return statistics.median(self._seen[piece == BALL])

    def learn(self, move: Move) -> None:
        if not move.ended or move.lost or not move.path.sightings:
            return
        # A figure rocks on where he has stopped, which would pass for sliding with hardly any friction.
        stop_t = move.path.last.t if move.piece == BALL else arrived_t(move)
        stopping = [step for step in move.path.sightings if 0 <= stop_t - step.t < _STOPPING_S]
        if len(stopping) > _FEWEST_STEPS:
            gain, doubt = _speeding(stopping)
            if -gain > 2 * doubt:
                self._seen[move.piece == BALL].append(-gain)


def timing(move: Move, history: Trajectories, friction_mm_s2: float, parameters: Parameters) -> MoveTiming:
    """Fits a slide and a carry to a move."""
    path = move.path
    sent, carried = _hand_evidence(path)
    if not move.ended or move.lost or path.displacement_mm < _LEAST_ROLL_MM / 2:
        return MoveTiming(sent, carried, _start_by_first_steps(move, friction_mm_s2), Measured(path.last.t))
    earliest_t = max(path.rested_t - parameters.unnoticed_s, move.left_t - _LONGEST_WAIT_S)
    starts = np.arange(move.left_t, earliest_t - _START_STEP_S, -_START_STEP_S)[:, None]
    evidence = _Evidence(move, history, parameters, earliest_t)

    slides_s = math.sqrt(2 * path.displacement_mm / friction_mm_s2) * _DURATIONS
    slid = evidence.of(1 - (1 - _shares(evidence.times, starts, slides_s)) ** 2, held=False)
    slid *= _withdrawal(move.left_t - starts, parameters)
    if len(path.sightings) < _FEWEST_STEPS:
        slid *= np.where(move.found_t - starts - slides_s > 3 * _FRAME_S, evidence.hand_was_ahead(starts), 1)

    carries_s = (parameters.carry_s + path.displacement_mm / parameters.carry_mm_s) * _DURATIONS
    early = starts - carries_s / 5  # It is lifted before it goes anywhere.
    shares = _shares(evidence.times, early, carries_s)
    lifted = evidence.of(shares**3 * (10 - 15 * shares + 6 * shares**2), held=True)
    lifted *= _withdrawal(move.found_t - early - carries_s, parameters)

    lifted *= evidence.hand_went_too(early, early + carries_s)

    as_sent, as_carried = slid.sum() + _ANY_BOUNCE, lifted.sum() + _ANY_HANDLING
    likeliest = max(as_sent, as_carried)
    sent += math.log(as_sent / likeliest + _LEAST_LIKELIHOOD)
    carried += math.log(as_carried / likeliest + _LEAST_LIKELIHOOD)
    start, stop = _mean(starts + 0 * slides_s, slid), _mean(np.minimum(starts + slides_s, path.last.t), slid)
    if path.steps[1].t - path.rested_t < 2 * _FRAME_S:
        start = _start_by_first_steps(move, friction_mm_s2)
    return MoveTiming(sent, carried, start, stop)


def since_the_hand(path: Path) -> Path | None:
    """The latest stretch of a move, if no finger has been seen against it for some way."""
    free: list[PathPoint] = []
    for step in reversed(path.sightings):
        if step.touched or (free and free[0].t - step.t > _FREE_FLIGHT_S):
            break
        free.insert(0, step)
    if not free or abs(free[-1].z - free[0].z) < _LEAST_ROLL_MM:
        return None
    stretch = Path(free[0].position, free[0].t)
    stretch.steps += free[1:]
    return stretch


def runs_free(stretch: Path) -> bool:
    """Whether it moves as a ball left to itself does."""
    free = stretch.steps
    if len(free) < _FEWEST_STEPS:
        return False
    gain, doubt = _speeding(free)
    free_s = free[-1].t - free[0].t
    rolls = free_s > _FREE_ROLL_S and gain + doubt < -_LEAST_FRICTION_MM_S2
    return rolls or (free_s > _FREE_FLIGHT_S and gain - doubt < 0)


def set_off_by_t(move: Move, friction_mm_s2: float) -> float:
    """The latest that it can have started. One that is first seen slow and far away left well before."""
    first, _, lead_s = _first_steps(move, friction_mm_s2)
    alone = len(move.path.sightings) < 2 and not move.ended  # Its speed is not known yet.
    return move.left_t if alone else max(min(move.left_t, first.t - lead_s / 2), move.path.rested_t + 1e-3)


class _Evidence:
    """What was seen of one move, and what the hands hid, along the straight way from its start to its end."""

    def __init__(self, move: Move, history: Trajectories, parameters: Parameters, from_t: float) -> None:
        path = move.path
        origin, self._length_mm = path.steps[0].z, path.displacement_mm
        steps = _thinned(path.sightings, _MOST_STEPS)
        self._reached = np.array([0, *(abs(step.z - origin) for step in steps)])
        masks = history.masks_between(from_t, move.found_t)
        frames = _thinned(masks, _MOST_FRAMES)
        seen_ts = np.array([step.t for step in path.steps[1:]])
        self.times = np.array(
            [path.rested_t - parameters.unnoticed_s / 2, *(s.t for s in steps), *(t for t, _ in frames)]
        )
        frame_ts = self.times[len(self._reached) :]
        self._missed = (np.abs(frame_ts[:, None] - seen_ts).min(1) > 1e-3) & (frame_ts > path.rested_t)
        self._weight = min((masks[-1][0] - masks[0][0]) / len(frames) / _FRAME_S, 1.5) if frames else 0.0
        places = origin + (path.last.z - origin) * np.linspace(0, 1, _PLACES)
        radius_mm = path.origin.outline.mean_radius_mm
        rings = places[:, None, None] + _AROUND * np.array([[radius_mm], [1.5 * parameters.at_hand_mm]])
        covered = covered_in(frame_masks := [mask for _, mask in frames], rings)
        self._hides, self._near = np.asarray(covered[:, :, 0].any(-1)), np.asarray(covered.any((-1, -2)))
        self._frame_ts = frame_ts
        patches = covered_in(frame_masks, places[[0, -1], None] + _HAND_PATCH)
        start, end = patches.astype(np.float32).transpose(1, 0, 2)
        self._unlike = (start @ (1 - end.T) + (1 - start) @ end.T) / len(_HAND_PATCH)
        """How unlike the hand about the start is, in one frame, to the hand about the end in another."""

    def hand_went_too(self, lifted_t: Array, set_down_t: Array) -> Array | float:
        """The odds that the hand was as it is when it holds a piece, at the start and then at the end."""
        if not len(self._frame_ts):
            return 1.0
        first, last = self._frame_at(lifted_t), self._frame_at(set_down_t)
        stayed = self._unlike[first, first]
        gain = (_SAME_GRIP * stayed - self._unlike[first, last] + _MASK_NOISE / 2) / (stayed + _MASK_NOISE)
        return np.asarray(np.exp(np.clip(_GRIP_SLOPE * gain, *_GRIP_LOG_ODDS)))

    def hand_was_ahead(self, flicked_t: Array) -> Array | float:
        """The odds that a hand was already where a hardly seen slide ended. None outruns its own flick."""
        if not len(self._frame_ts):
            return 1.0
        return np.where(self._near[self._frame_at(flicked_t), -1], 1.0, _OUTRUN)

    def _frame_at(self, times: Array) -> NDArray[np.intp]:
        return np.searchsorted(self._frame_ts, times).clip(max=len(self._frame_ts) - 1)

    def of(self, shares: Array, *, held: bool) -> Array:
        """The likelihood of each timetable, given as the share of the way covered at each of `times`."""
        steps = len(self._reached)
        off = (shares[..., :steps] * self._length_mm - self._reached) / (
            (1 + held) * (_OFF_MM + _OFF_SHARE * self._length_mm)
        )
        log = -2.5 * np.log1p(off**2 / 4).sum(-1) * min(_INDEPENDENT_STEPS / steps, 1)
        shares = shares[..., steps:]
        where = np.arange(shares.shape[-1]), np.rint(shares * (_PLACES - 1)).astype(int)
        # A piece that is lifted is not where it appears, and one that is fast is a blur.
        aloft = (shares > 0) & (shares < (1 if held else _BLURRED_SHARE))
        unseen = (self._missed & ~self._hides[where] & ~aloft).sum(-1)
        log += self._weight * math.log(_UNSEEN_IN_THE_OPEN) * unseen
        if held:
            handless = np.minimum((aloft & ~self._near[where]).sum(-1), _INDEPENDENT_STEPS)
            log += self._weight * math.log(_HELD_BY_NO_HAND) * handless
        return np.asarray(np.exp(log) * _DURATION_WEIGHTS)


def _hand_evidence(path: Path) -> tuple[float, float]:
    """The log-odds of being sent and of being carried, from whether a hand kept with the piece."""
    steps = path.sightings
    moving = [b for a, b in pairwise(steps) if abs(velocity(a, b)) > _MOVING_MM_S]
    far = [step for step in moving if abs(step.z - path.steps[0].z) > _UNDER_A_HAND_MM]
    held = sum(step.touched for step in far) / max(len(far), _FEWEST_STEPS)
    free = (sum(not step.touched for step in moving) / max(len(moving), _FEWEST_STEPS)) ** 1.5
    if not far and path.displacement_mm > _UNDER_A_HAND_MM and len(steps) < _FEWEST_STEPS:
        # It was held, or it would have been seen on the way.
        held = min(path.displacement_mm / _UNDER_A_HAND_MM - 1, 2) / 2
    prompt = [step for step in steps if step.t - path.rested_t < _PROMPT_S]
    speed = max(
        (abs(step.z - path.steps[0].z) / (step.t - path.rested_t) for step in prompt[1:]), default=0.0
    )
    snatched = min(
        max(speed // _FASTEST_LIFT_MM_S, _least_acceleration_mm_s2(path) // _FASTEST_HAND_MM_S2), 2
    )
    outset = [step for step in steps if step.t - path.rested_t < 3 * _PROMPT_S]
    gain, doubt = _speeding(outset) if len(outset) > _FEWEST_STEPS else (0.0, 0.0)
    pushed = gain > doubt and all(step.touched for step in outset)
    return _HELD_IN_A_FLICK * held + _SNATCHED * pushed, _FREE_OF_A_CARRY * free + _SNATCHED * snatched


def _least_acceleration_mm_s2(path: Path) -> float:
    """What it took to be going so fast, so near its origin, when it was first seen."""
    steps = path.sightings[:_FEWEST_STEPS]
    if len(steps) < _FEWEST_STEPS or steps[-1].t - steps[0].t > _FEWEST_STEPS * _FRAME_S:
        return 0.0
    speed = min(abs(velocity(*pair)) for pair in pairwise(steps))
    return speed**2 / (2 * max(abs(steps[1].z - path.steps[0].z), _UNDER_A_HAND_MM))


def _first_steps(move: Move, friction_mm_s2: float) -> tuple[PathPoint, float, float]:
    """The first sighting, the speed there, and how long a slide would have taken to reach it."""
    first, *rest = move.path.sightings or [move.path.last]
    way_mm = abs(first.z - move.path.steps[0].z)
    watched = bool(rest) and rest[0].t - first.t < 3 * _FRAME_S
    speed = abs(velocity(first, rest[0])) if watched else 0.0
    return first, speed, 2 * way_mm / (speed + math.sqrt(speed**2 + 2 * friction_mm_s2 * way_mm) + 1)


def _start_by_first_steps(move: Move, friction_mm_s2: float) -> Measured:
    """Run the first two sightings backwards to the origin."""
    (first, speed, lead_s), window_s = _first_steps(move, friction_mm_s2), move.left_t - move.path.rested_t
    if move.guessed and window_s > _LONGEST_WAIT_S:
        lead_s = min(lead_s, _FREE_FLIGHT_S)  # It came by hand, from wherever it was lost.
    start_t = min(max(first.t - lead_s, move.path.rested_t), move.left_t - 1e-3)
    doubt_s = 0.005 + 0.3 * lead_s + (0 if speed > _MOVING_MM_S else 0.25)
    return Measured(start_t, min(doubt_s, 0.005 + window_s / 3))


def _shares(times: Array, starts: Array, durations: Array) -> Array:
    return np.asarray(np.clip((times - starts[..., None]) / durations[:, None], 0, 1))


def _withdrawal(delay_s: Array, parameters: Parameters) -> Array:
    """How likely the hand is to have stayed that long before it uncovered what it had done."""
    return np.asarray(np.exp(-np.maximum(delay_s, 0) / parameters.withdraws_s) + _LINGERS)


def _mean(values: Array, weights: Array) -> Measured:
    weights = weights + 1e-300
    weights /= weights.sum()
    mean = float(np.vdot(values, weights))
    return Measured(mean, math.sqrt(float(np.vdot((values - mean) ** 2, weights))) + 0.005)


def _thinned(items: Sequence[_T], most: int) -> list[_T]:
    return [items[round(place)] for place in np.linspace(0, len(items) - 1, min(len(items), most)).tolist()]


def _speeding(steps: Sequence[PathPoint]) -> tuple[float, float]:
    """The steady gain in speed along those steps, and how far out it could be."""
    since_s = np.array([step.t - steps[0].t for step in steps])
    covered_mm = np.array([0, *accumulate(abs(b.z - a.z) for a, b in pairwise(steps))])
    terms = since_s[:, None] ** _POWERS / _FACTORIALS
    covariance = np.linalg.inv(terms.T @ terms + _STEADYING)
    fit = covariance @ terms.T @ covered_mm
    scatter = math.sqrt(float(np.square(terms @ fit - covered_mm).sum()) / (len(steps) - 3))
    return float(fit[2]), 2 * max(scatter, _JITTER_MM) * math.sqrt(covariance[2, 2])

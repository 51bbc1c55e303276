"""Decide which missing piece, if any, each thing that has been found is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.vision.detection.detector import Fit, Footprint, Window
from referee.vision.tracking.track import Track

WORTH_HAVING = 0.12
"""What must be left of a fit's merit, once the distance to it is paid for."""
ON_COURSE_MM = 4.0
"""Friction and swerve take a piece no further than this from its course in one frame."""
JUST_LEFT_S = 0.1
"""Three frames of the slowest camera."""

_SAME_THING_MM = 11.0
"""No two pieces' centres come nearer than this."""
_FASTEST_MM_S, _SLACK_MM = 10_000, 16
_OUT_OF_HIDING_MM = 130
"""How far from where a hand hid it a flicked piece can first come into view."""

# Costs are in merit. Those of distance grow with its logarithm, since a collision can send a piece anywhere.
_OFF_COURSE_COST, _OFF_COURSE_MM, _OFF_COURSE_SHARE = 0.1, 6, 0.6
_LEAP_COST, _HARD_BLOW_MM_S = 0.3, 1500
"""For a moving piece that would have had to gain more speed than this."""
_TRAVEL_COST, _TRAVEL_MM = 0.06, 20
_MAY_BE_COVERED_COST = 0.1
"""For a piece that may still be where it was."""
_IN_THE_HAND_COST = 0.15
"""For a thing that is joined to a hand, and may be part of it."""


@dataclass(frozen=True, slots=True)
class Candidate:
    window: Window
    fit: Fit
    apart: bool
    """It was found clear of any hand."""


def reach_mm(track: Track, t: float) -> float:
    """How far from its last place a piece is looked for in this frame."""
    reach = _FASTEST_MM_S * (t - track.seen_t) + _SLACK_MM
    far = track.sought_t == t and (track.vacant or not track.resting)
    return reach if far else min(reach, _OUT_OF_HIDING_MM)


def worth(track: Track, candidate: Candidate, t: float) -> float:
    """A fit's merit, less what it costs to believe that this piece went there."""
    fit, unseen_s = candidate.fit, t - track.seen_t
    if fit.appearance is not track.appearance or math.dist(fit.apparent, track.fix.apparent) >= reach_mm(
        track, t
    ):
        return 0.0
    off_mm = math.dist(fit.apparent, track.expected(t))
    if track.coasting(t) and not (candidate.apart and track.may_dart()):
        usual_mm = _OFF_COURSE_MM + _OFF_COURSE_SHARE * track.speed_mm_s * unseen_s
        leap = off_mm > _SLACK_MM + (track.speed_mm_s + _HARD_BLOW_MM_S) * unseen_s
        return fit.merit - _OFF_COURSE_COST * math.log1p(off_mm / usual_mm) - _LEAP_COST * leap
    if off_mm < ON_COURSE_MM and fit.sharp:
        return fit.merit
    free = candidate.apart or (track.vacant and unseen_s < JUST_LEFT_S)
    if not (fit.sharp or free):
        return 0.0
    doubt = _MAY_BE_COVERED_COST * (not track.vacant) + _IN_THE_HAND_COST * (not free)
    return fit.merit - doubt - _TRAVEL_COST * math.log1p(off_mm / _TRAVEL_MM)


def share_out(
    tracks: Sequence[Track], candidates: Sequence[Candidate], known: Sequence[Footprint], t: float
) -> dict[Track, Candidate]:
    """The pairing that is worth most in all."""
    if not (things := _things(candidates, known)):
        return {}
    best = [[max(thing, key=lambda c: worth(track, c, t)) for thing in things] for track in tracks]
    gains = (
        np.array([[worth(track, c, t) for c in row] for track, row in zip(tracks, best, strict=True)])
        - WORTH_HAVING
    )
    rows, taken = linear_sum_assignment(np.maximum(gains, 0), maximize=True)
    pairs = zip(rows.tolist(), taken.tolist(), strict=True)
    return {tracks[row]: best[row][thing] for row, thing in pairs if gains[row, thing] > 0}


def _things(candidates: Sequence[Candidate], known: Sequence[Footprint]) -> list[list[Candidate]]:
    """Fits in one place are rival accounts of one thing."""
    things: list[list[Candidate]] = []
    for candidate in sorted(candidates, key=lambda c: -c.fit.merit):
        at = candidate.fit.apparent
        if candidate.fit.merit < WORTH_HAVING:
            break
        if any(math.dist(at, other.apparent) < _SAME_THING_MM for other in known):
            continue
        if same := next((t for t in things if math.dist(at, t[0].fit.apparent) < _SAME_THING_MM), None):
            same.append(candidate)
        else:
            things.append([candidate])
    return things

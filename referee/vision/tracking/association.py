"""Data association: assigns detections to tracks by the Hungarian method, within each track's gate.

A track may go unassigned at no cost, so a fingertip is not taken for the figure that it hides.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Footprint
from referee.vision.tracking.motion_model import FASTEST_MM_S, FLYING_MM_S, JUST_LEFT_S, travel_log_odds
from referee.vision.tracking.track import Track

WORTH_A_GLIMPSE = -2.7
"""The least log-odds at which a track takes a detection. It still moves only once others bear that out."""
ON_COURSE_MM = 4.0
"""Friction and swerve take a piece no further than this from its course in one frame."""

_SAME_THING_MM = 11.0
"""No two pieces' centres come nearer than this."""
_SHOT_S = 0.3
"""A shot crosses half the table in this time, and a slow shutter may show only one frame of it. No figure
is a streak for longer."""
_SLACK_MM = 16.0
_OUT_OF_HIDING_MM = 130.0
"""How far from where a hand hid it a flicked piece can first come into view."""
_MAY_BE_COVERED = -1.5
"""Log-odds for a piece that may still be where it was."""
_LONG_GONE = -2.0
"""For one that left the table a while ago, so that a piece which has just gone missing comes first."""
_IN_THE_HAND = -2.25
"""And for a thing that is joined to a hand, and may be part of it."""
_NEARER = 0.7
"""Plainly nearer, as a share of the other distance."""
_NEAR_CLAIM, _FRESH_CLAIM, _CLAIMS_WITHIN_MM = 2.5, 2.5, 50.0
"""Log-odds for being near, and for having only just gone, which fade over the length of a usual flick."""


def gate_mm(track: Track, t: float) -> float:
    """How far from its last place a piece may be. That grows only if something could have moved it.

    Whatever hides the ball may be the figure that has just played it, and now stands in its place.
    """
    if track.resting and not (track.vacant or track.disturbed or track.kind.ball):
        return _SLACK_MM
    reach = FASTEST_MM_S * (t - track.seen_t) + _SLACK_MM
    far = track.sought_t == t and (
        track.vacant or track.just_left(t) or track.motion.speed_mm_s > FLYING_MM_S
    )
    return reach if far else min(reach, _OUT_OF_HIDING_MM)


def log_odds(track: Track, detection: Detection) -> float:
    """The log-odds that the detection is of this track's piece."""
    if detection.kind is not track.kind:
        return -math.inf
    at, t, motion = detection.apparent, detection.t, track.motion
    # One that is known to be missing may claim any plain piece, even out of its turn to be sought.
    anywhere = track.vacant and detection.plain and not motion.coasting(t) and t - track.seen_t > _SHOT_S
    if not (anywhere or math.dist(at, track.apparent) < gate_mm(track, t)):
        return -math.inf
    if not (detection.sharp or _may_streak_there(track, detection)):
        return -math.inf
    if motion.coasting(t) and not (detection.apart and track.vacant and not motion.steady):
        return detection.log_odds + motion.log_odds_on_course(at, t)
    if detection.sharp and math.dist(at, motion.predicted(t)) < ON_COURSE_MM:
        return detection.log_odds
    free = detection.apart or (track.vacant and t - track.seen_t < JUST_LEFT_S)
    if not (detection.sharp or free):
        return -math.inf
    doubt = _MAY_BE_COVERED * (not track.vacant) + _IN_THE_HAND * (not free) + _LONG_GONE * track.gone(t)
    return detection.log_odds + doubt + travel_log_odds(motion.predicted(t), at)


def associate(
    tracks: Sequence[Track], detections: Sequence[Detection], known: Sequence[Footprint]
) -> dict[Track, Detection]:
    """The likeliest pairing of tracks with detections, leaving out any that lie on `known` pieces."""
    things = _things(detections, known)
    worth, readings = np.zeros((len(tracks), len(things))), {}
    for row, track in enumerate(tracks):
        for column, thing in enumerate(things):
            odds = [log_odds(track, each) for each in thing]
            if (best := max(odds)) > WORTH_A_GLIMPSE and not _is_another_s(track, thing[0], tracks):
                worth[row, column] = best - WORTH_A_GLIMPSE + _claim(track, thing[0])
                readings[row, column] = thing[odds.index(best)]
    pairs = list(readings)
    if len(pairs) > 1:
        rows, columns = linear_sum_assignment(worth, maximize=True)
        pairs = list(zip(rows.tolist(), columns.tolist(), strict=True))
    return {tracks[row]: readings[row, column] for row, column in pairs if (row, column) in readings}


def _claim(track: Track, thing: Detection) -> float:
    """Log-odds between rival tracks: a piece that was just seen beside the thing has the best right to it.

    Blur can make one kit look more like the other, so the picture alone must not settle that.
    """
    off_mm = math.dist(thing.apparent, track.motion.predicted(thing.t))
    just_seen = thing.t - track.seen_t < JUST_LEFT_S
    return (_NEAR_CLAIM + _FRESH_CLAIM * just_seen) * math.exp(-off_mm / _CLAIMS_WITHIN_MM)


def _is_another_s(track: Track, thing: Detection, tracks: Sequence[Track]) -> bool:
    """Whether the thing is beside an opponent who has just set off, and this figure may be under a hand.

    That opponent may be too blurred to fit its own kit at all.
    """
    if track.kind.ball or not track.resting or track.vacant:
        return False
    off_mm = math.dist(thing.apparent, track.apparent)
    return off_mm > _SLACK_MM and any(
        other.kind.team not in (None, track.kind.team)
        and other.hidden
        and thing.t - other.seen_t < _SHOT_S
        and math.dist(thing.apparent, other.apparent) < _NEARER * off_mm
        for other in tracks
    )


def _may_streak_there(track: Track, streak: Detection) -> bool:
    """Whether the piece has just set off that way. A streak has no shape, and a sleeve gives one too."""
    if not (track.kind.ball or track.resting) and streak.t - track.plain_t > _SHOT_S:
        return False
    reach_mm = math.inf if track.kind.ball else _OUT_OF_HIDING_MM
    if track.motion.coasting(streak.t) or streak.t - track.seen_t < JUST_LEFT_S:
        return math.dist(streak.apparent, track.motion.predicted(streak.t)) < reach_mm
    just_shot = track.kind.ball and track.vacant and streak.t - track.seen_t < _SHOT_S
    if just_shot or (streak.veiled and not track.resting):
        return True
    near = math.dist(streak.apparent, track.apparent) < _OUT_OF_HIDING_MM * (1 + track.kind.ball / 2)
    return near and (track.kind.ball or streak.t - track.missing_since_t < JUST_LEFT_S)


def _things(detections: Sequence[Detection], known: Sequence[Footprint]) -> list[list[Detection]]:
    """The detections grouped by place. Those in one place are rival readings of one thing."""
    things: list[list[Detection]] = []
    for detection in sorted(detections, key=lambda each: -each.log_odds):
        at = detection.apparent
        if detection.log_odds < WORTH_A_GLIMPSE:
            break
        if any(math.dist(at, other.apparent) < _SAME_THING_MM for other in known):
            continue
        if same := next((each for each in things if math.dist(at, each[0].apparent) < _SAME_THING_MM), None):
            same.append(detection)
        else:
            things.append([detection])
    return things

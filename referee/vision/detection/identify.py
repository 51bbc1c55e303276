"""Classification: which kind of piece, if any, stands at each of some places."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from referee.table import Point
from referee.vision.camera.plan import RUN_OFF_MM
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detection import Detection, measured
from referee.vision.detection.detector import PLAIN, Detector, Fit, Footprint
from referee.vision.detection.hands import Hands
from referee.vision.detection.illumination import View

_WITHIN_MM = 9
_CONVINCING = (0.6, 0.35)
"""The plainest pieces are taken first, so that they do not count against those standing beside them."""
_RIVAL, _MERIT_PER_SURPRISE = 0.3, 0.4
"""Kinds whose merits are this close are told apart by their exact colours, weighed so."""
_MOST_CROWDING = 0.45
_APART_MM = 12
_MORE_FINGER = 0.08
"""The share of the ring around a stretch of finger that is, at the least, more of the same."""
_FINGERS_REACH_MM = 40
"""How far inside the lines a hand that rests on the table's edge, or on a goal, may reach."""
_FINGERTIP_MM = 20
"""A base that a finger lies over, or a shadow, can part this much of the finger from the mask."""
_WHOLE_MERIT, _CLEAN_SPILL = 0.75, 0.03
"""A fingertip of the ball's colour fits worse than the first, and has more than the second of the ring
around it in that colour. A ball in the open does neither, whatever else stands beside it."""


@dataclass(frozen=True, slots=True)
class Identity:
    """The kind of piece that fits a place best, and its runner-up."""

    detection: Detection
    lead: float
    """How much better it fits than the next kind."""
    otherwise: Detection | None
    """The next kind, if it could be that too: a kit may be the ball's colour, or much like the other."""


def identify(
    view: View, places: Iterable[Point], kinds: Sequence[Appearance], known: Sequence[Footprint]
) -> list[Identity]:
    return [piece for piece in look_at_each(view, places, kinds, known) if piece]


def look_at_each(
    view: View, places: Iterable[Point], kinds: Sequence[Appearance], known: Sequence[Footprint]
) -> Iterator[Identity | None]:
    """What each look finds, so that the caller can pause between them. A place may need two."""
    known = list(known)
    half = _WITHIN_MM + max(kind.zones.half for kind in kinds)
    for least in _CONVINCING:
        undecided = []
        for place in places:
            detector = Detector(view, place, half, known)
            (score, fit), (next_score, next_fit), *_ = ranked(detector, kinds)
            if any(math.dist(fit.apparent, other.apparent) < _APART_MM for other in known):
                yield None
            elif fit.merit > least and fit.crowding < _MOST_CROWDING:
                could_be = next_fit.merit > (PLAIN if fit.appearance.ball else fit.merit - _RIVAL / 2)
                otherwise = measured(detector, next_fit) if could_be else None
                yield Identity(measured(detector, fit), score - next_score, otherwise)
                known.append(Footprint(fit.apparent, fit.appearance))
            else:
                if fit.quality > _CONVINCING[-1]:
                    undecided.append(place)
                yield None
        places = undecided


def is_unmistakable(ball: Detection) -> bool:
    """Whether it shows whole, and nothing of its colour lies against it."""
    return ball.sharp and ball.apart and ball.merit > _WHOLE_MERIT and ball.spill < _CLEAN_SPILL


def is_fingertip(ball: Detection, hands: Hands) -> bool:
    """Whether a ball that seems just clear of a hand is more likely the end of one of its fingers."""
    smudged = ball.merit < _WHOLE_MERIT and ball.spill > _CLEAN_SPILL
    return smudged and ball.apart and hands.near(ball.apparent, _FINGERTIP_MM)


def is_finger(view: View, detection: Detection, hands: Hands, known: Sequence[Footprint]) -> bool:
    """Whether a piece found at the edge of the table is as well explained by a hand that the mask missed."""
    rows, columns = view.plan.sheet.rows, view.plan.sheet.columns
    x, y = detection.apparent
    if min(columns / 2 - abs(x), rows / 2 - abs(y)) > RUN_OFF_MM + _FINGERS_REACH_MM:
        return False
    if detection.spill > _MORE_FINGER:
        return True
    detector = Detector(view, detection.apparent, detection.kind.zones.half + 2, known, hands.anywhere())
    return detector.fit_sharp(detection.kind).merit < PLAIN


def ranked(detector: Detector, kinds: Sequence[Appearance]) -> list[tuple[float, Fit]]:
    """Each kind that could be in the detector's square, with its score, best first."""
    fits = sorted((detector.fit_sharp(kind) for kind in kinds), key=lambda fit: -fit.merit)
    rivals = [fit for fit in fits if fit.merit > fits[0].merit - _RIVAL]
    if len(rivals) == 1:
        return [(fit.merit, fit) for fit in fits]
    return sorted(((close_score(detector, fit), fit) for fit in rivals), key=lambda pair: -pair[0])


def close_score(detector: Detector, fit: Fit, *, shirt: bool = True) -> float:
    """Merit, less how surprising the exact colours are. Only the difference between two means anything."""
    return fit.merit - _MERIT_PER_SURPRISE * detector.surprise(fit, shirt=shirt)

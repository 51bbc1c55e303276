"""Competing explanations of the moves that are still to be accounted for.

An explanation gives each move one cause. They are weighed together, since a figure that knocked the ball must
itself have been flicked, however faintly that showed.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.events.causes import SLIDES_AT_MOST_S, Cause, CauseKind
from referee.events.moves import Move
from referee.table import BALL

_HOPELESS = 16.0
"""A cause this far behind a move's best, in log-odds, is not tried."""
_MOST_TRIED = 400
"""However many moves are tangled together, so that the work is bounded."""


@dataclass(frozen=True, slots=True, eq=False)
class Explanation:
    """A joint hypothesis: one cause for each of a group of moves."""

    causes: Mapping[Move, Cause]
    probability: float


def explain(options: Mapping[Move, Sequence[Cause]], known: Mapping[Move, Cause]) -> list[list[Explanation]]:
    """For each group of moves that bear on one another, its explanations, likeliest first."""
    options = {move: _worth_trying(causes) for move, causes in options.items()}
    return [_ranked({move: options[move] for move in group}, known) for group in _groups(options)]


def root_of(move: Move, causes: Mapping[Move, Cause]) -> Move | None:
    """The move that began it all. None if the causes go round in a circle."""
    for _ in range(len(causes) + 1):
        if move not in causes or (by := causes[move].by) is None:
            return move
        move = by
    return None


def _by_hand(causes: Sequence[Cause]) -> Cause:
    return next(cause for cause in causes if cause.kind is not CauseKind.KNOCKED)


def _worth_trying(causes: Sequence[Cause]) -> list[Cause]:
    by_hand = _by_hand(causes)
    return [
        cause for cause in causes if cause.log_weight > causes[0].log_weight - _HOPELESS or cause is by_hand
    ]


def _groups(options: Mapping[Move, Sequence[Cause]]) -> list[list[Move]]:
    groups = [[move] for move in options]
    for move, causes in options.items():
        for by in (cause.by for cause in causes if cause.by in options):
            mine, theirs = (next(group for group in groups if each in group) for each in (move, by))
            if mine is not theirs:
                mine += theirs
                groups.remove(theirs)
    return groups


def _ranked(options: dict[Move, list[Cause]], known: Mapping[Move, Cause]) -> list[Explanation]:
    partial: list[tuple[float, dict[Move, Cause]]] = [(0.0, {})]
    for move in sorted(options, key=lambda move: move.left_t):
        grown = (
            (weight + cause.log_weight, {**causes, move: cause})
            for (weight, causes), cause in itertools.product(partial, options[move])
        )
        partial = sorted((each for each in grown if _is_possible(each[1], known)), key=lambda each: -each[0])
        del partial[_MOST_TRIED // len(options) :]
    # In a great tangle, all that were kept may prove impossible. Hands alone never are.
    partial = partial or [(0.0, {move: _by_hand(causes) for move, causes in options.items()})]
    best = partial[0][0]
    total = sum(math.exp(weight - best) for weight, _ in partial)
    return [Explanation(causes, math.exp(weight - best) / total) for weight, causes in partial]


def _is_possible(causes: Mapping[Move, Cause], known: Mapping[Move, Cause]) -> bool:
    for move, cause in causes.items():
        if (by := cause.by) is None:
            continue
        knocker = causes.get(by) or known.get(by)
        if root_of(move, causes) is None or (knocker and not _could_pass_on(by, knocker, cause)):
            return False
    return True


def _could_pass_on(move: Move, cause: Cause, effect: Cause) -> bool:
    """Whether a move with that cause could have had that effect: it was sliding, and had not stopped."""
    if move.piece.keeper:
        return True
    if cause.contact and effect.contact and move.piece != BALL:
        return effect.contact.t - cause.contact.t < SLIDES_AT_MOST_S
    return cause.kind not in (CauseKind.NOTHING, CauseKind.CARRIED)

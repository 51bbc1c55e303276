"""Why a piece began to move."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from referee.events.contact import NUDGE_MM, Contact, knock
from referee.events.handling import cause_of, ever_free, turned_up, wanders
from referee.events.motion import History
from referee.events.path import Path
from referee.events.run import Cause, Run
from referee.table.pieces import BALL

_CONFIRM_S = 0.06
"""A nudge must last this long; a passing figure or shadow can shift a fit for a frame or two."""
_NUDGE_SIGMAS = 3.0
_LEAST_NUDGE_MM = 1.0
_AWAIT_STRIKER_S = 0.25
_STRIKER_WITHIN_MM = 70.0
_KEEPER_WITHIN_MM = 15.0
_JOG_MM = 12.0
"""A finger that settles against a base may shift it, or the fit of it, by about half its width."""
_TAKING_AIM_S = 0.6
"""How long after such a shift the flick that it led up to is waited for."""


@dataclass(frozen=True, slots=True)
class Knocked:
    by: Run
    contact: Contact


def explain(history: History, run: Run, *, final: bool) -> Knocked | Cause:
    """`Cause.UNKNOWN` means that it is too soon to say."""
    path = run.path
    age_s = history.t - path.steps[1].t
    if not _really_moved(path):
        return Cause.HAND if run.ended else Cause.UNKNOWN
    needed_s = _CONFIRM_S if path.displacement_mm < NUDGE_MM else 1e-3
    if not run.ended and path.last.t - path.steps[1].t < needed_s and age_s < 2 * _CONFIRM_S:
        return Cause.UNKNOWN
    if knocked := knocker(history, run):
        return knocked
    if run.piece.keeper:
        return Cause.HAND
    cause = Cause.FLICK if run.let_go else cause_of(path, ended=run.ended)
    if run.piece != BALL and path.displacement_mm < _JOG_MM:
        return _short_move(history, run, cause, final=final)
    if run.piece == BALL and cause is Cause.FLICK:
        if knocked := _unseen_striker(history, run):
            return knocked
        cause = _unaided_ball(history, run, patient=age_s < _AWAIT_STRIKER_S and not final)
    # Whatever knocked it may still be under the hand.
    return Cause.UNKNOWN if cause is Cause.HAND and age_s < _AWAIT_STRIKER_S and not final else cause


def knocker(history: History, run: Run, never: Run | None = None) -> Knocked | None:
    suspects = []
    for other in history.runs:
        if other.piece == run.piece or other is never or not _could_knock(other, run):
            continue
        if other.flick is None:
            other.path.guess_start()
        if contact := knock(other.path, run.path):
            suspects.append(Knocked(other, contact))
    return min(suspects, key=lambda suspect: suspect.contact.misfit, default=None)


def _unaided_ball(history: History, run: Run, *, patient: bool) -> Cause:
    """With nothing to have hit it, it must get away from the hand: a fingertip can pass for the ball."""
    if patient and any(history.hidden(piece) for piece in history.seen if piece != BALL):
        return Cause.UNKNOWN
    if history.carried(run) and not run.ended:
        return Cause.UNKNOWN  # where it left the hand is not known until it is seen to run free
    if ever_free(run.path):
        return Cause.FLICK
    if run.lost or wanders(run.path):
        return Cause.HAND
    return Cause.FLICK if run.ended else Cause.UNKNOWN


def _short_move(history: History, run: Run, seeming: Cause, *, final: bool) -> Cause:
    """A figure that goes so short a way was flicked only if it left the finger, and was then left alone."""
    if not run.ended:
        return Cause.UNKNOWN
    if history.following(run):
        return Cause.JOG if seeming is Cause.FLICK else seeming
    sightings = run.path.sightings
    if seeming is Cause.FLICK and sum(step.touched for step in sightings) > len(sightings) / 2:
        return Cause.JOG
    patience_s = _TAKING_AIM_S if seeming is Cause.FLICK else _AWAIT_STRIKER_S
    return seeming if final or history.t - run.path.last.t > patience_s else Cause.UNKNOWN


def _could_knock(other: Run, run: Run) -> bool:
    if other.piece.keeper:
        return run.piece == BALL and run.path.displacement_mm >= NUDGE_MM
    if run.piece.keeper:
        return False  # it is on a rod, and always moving
    if other.cause is not Cause.UNKNOWN:
        return other.cause is Cause.FLICK
    if not _really_moved(other.path):
        return False
    if ever_free(other.path):
        return True
    # Nor does a flick come of what has been in a hand all along.
    return not wanders(other.path) if other.piece == BALL else run.piece == BALL or not turned_up(other.path)


def _really_moved(path: Path) -> bool:
    sigma = math.hypot(path.origin.sigma_mm, path.last.position.sigma_mm)
    return path.displacement_mm > max(_LEAST_NUDGE_MM, _NUDGE_SIGMAS * sigma)


def _unseen_striker(history: History, ball: Run) -> Knocked | None:
    """A ball that sets off freely was played by the figure that came out from under the hand behind it."""
    origin, start_t = ball.path.steps[0], ball.path.steps[1].t
    suspects = []
    for other in history.runs:
        if other.piece == BALL or (other.flick and other.flick.settled):
            continue
        if other.path.rested_t > start_t and not other.piece.keeper:
            continue  # it was still standing when the ball had gone
        reach = _KEEPER_WITHIN_MM if other.piece.keeper else _STRIKER_WITHIN_MM
        for step in other.path.steps:
            gap = step.position.gap(origin.position).value
            if abs(step.t - start_t) < _AWAIT_STRIKER_S and gap < reach:
                suspects.append((gap, other, step))
    if not suspects:
        return None
    _, striker, step = min(suspects, key=lambda suspect: suspect[0])
    ball.path.guess_start()
    one_side = len({run.piece.team for _, run, _ in suspects}) == 1
    step = replace(step, t=ball.path.start_t, seen=False)
    return Knocked(striker, Contact(step, misfit=1.0, sigma_s=_CONFIRM_S, sure=one_side))

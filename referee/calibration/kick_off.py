"""Where setting up ends and the match begins, in a recording of a table that is already calibrated."""

from collections.abc import Iterable

from referee.calibration.muster import EVERY_S, Muster

KNOCK_ABOUT_S = 180.0
"""Whole teams that have been mixed for so long are playing the match, whose kick-off was not filmed."""


def line_up_t(counted: Iterable[Muster]) -> float | None:
    """When the teams came to stand as they did when the ball first left the spot. None if they never did."""
    kept = latest = None
    mixed_s = 0.0
    for muster in counted:
        mixed_s += EVERY_S * (muster.whole and not muster.in_halves)
        if muster.lined_up:
            if latest and muster.adds_nothing_to(latest):
                # It has lasted, so no figure in it was on its way to the ball.
                kept = latest
            else:
                latest = muster
        elif (latest and muster.ball_is_away) or mixed_s > KNOCK_ABOUT_S:
            break
    found = kept or latest
    return found.t if found else None

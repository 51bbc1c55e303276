"""Calibrating from the live picture. It takes seconds, so it is done on the caller's thread."""

import time
from collections.abc import Sequence
from dataclasses import replace

from referee.app.live.advice import STILL_EVERY_S, STILLS
from referee.app.live.session import Session
from referee.calibration.known_lenses import pi_lens
from referee.calibration.setup import calibrate, change_kits
from referee.errors import InputError
from referee.store.settings import Tape
from referee.table.table import Table
from referee.video.feed import FeedState
from referee.video.frame import Frame

RELOCK_S = 10.0
"""Twice the longest that a Pi camera is given to settle."""
_COMING = (FeedState.OPENING, FeedState.LIVE)


def calibrate_now(
    session: Session, tape: Tape, corners: Sequence[tuple[float, float]] | None = None
) -> Table:
    """Calibrates, and keeps the table for the next match. `corners` are in the camera's pixels."""
    measures = replace(tape.measures(), lens=pi_lens(session.feed.view))
    table = calibrate(_line_up(session), measures, corners)
    session.use_table(table, tape).result()
    return table


def change_kits_now(session: Session) -> Table:
    if session.board.table is None:
        raise InputError("The table has not been calibrated yet.")
    table = change_kits(_line_up(session), session.board.table)
    session.use_table(table).result()
    return table


def _line_up(session: Session) -> Sequence[Frame]:
    """Fresh stills. The light is measured again first, since the lamps may have been moved."""
    session.relock().result()
    deadline = time.monotonic() + RELOCK_S
    while (
        len(session.stills()) < STILLS
        and session.feed.status.state in _COMING
        and time.monotonic() < deadline
    ):
        time.sleep(STILL_EVERY_S)
    frames, camera = session.stills(), session.feed.status
    if not frames or camera.state is FeedState.STALLED:
        raise InputError(
            f"There is no picture to calibrate from. {camera.complaint or 'Try again in a moment.'}"
        )
    return frames

"""A table file, as it applies to a recording."""

from contextlib import closing
from dataclasses import replace
from itertools import takewhile

from referee.calibration.framing import camera_for
from referee.calibration.kick_off import line_up_t, musters
from referee.table.table import Table
from referee.video.footage import Footage
from referee.video.limits import LONGEST_SETTING_UP_S

GLIMPSE_EVERY_S = 10.0
"""A whole setting-up can be looked through in seconds, and little is then read twice."""


def fitted(table: Table, footage: Footage) -> Table:
    """The table with a camera that gives the footage's pictures."""
    with closing(footage.glimpses(GLIMPSE_EVERY_S)) as glimpses:
        early = takewhile(lambda frame: frame.t <= LONGEST_SETTING_UP_S, glimpses)
        camera = camera_for(table, footage.size_px, early)
    return table if camera is table.camera else replace(table, camera=camera)


def setting_up_s(table: Table, footage: Footage, *, kicks_off: bool) -> float:
    """How much of the footage comes before the match, for a table that is `fitted` to it.

    A match that `kicks_off` begins at its line-up. Any other begins when there are pieces to see.
    """
    unseen_t = 0.0
    with closing(footage.glimpses(GLIMPSE_EVERY_S)) as glimpses:
        for muster in musters(glimpses, table):
            if muster.t > LONGEST_SETTING_UP_S:
                return 0.0
            if muster.shows_pieces:
                break
            unseen_t = muster.t
        else:
            return 0.0
    if not kicks_off or (muster.t == 0 and muster.lined_up):
        return unseen_t
    with closing(footage.between(unseen_t, LONGEST_SETTING_UP_S)) as frames:
        found_t = line_up_t(musters(frames, table))
    return unseen_t if found_t is None else found_t

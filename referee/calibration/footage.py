"""Learns a table from a recording, or fits a known table to one and finds where its match begins."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from referee.calibration.framing import framed, shows_the_cloth
from referee.calibration.known_lenses import tagged_lens
from referee.calibration.line_up_search import Corners, FoundLineUp, find_line_up
from referee.calibration.measures import Measures
from referee.calibration.piece_count import PieceCounter, line_up_t
from referee.calibration.skimming import counts_from
from referee.table.table import Table
from referee.video.convert import Colouring
from referee.video.footage import Footage
from referee.video.frame import Frame
from referee.video.limits import LONGEST_SETTING_UP_S, PATIENCE_S

_SKIM_EVERY_S = 10.0
"""A whole setting-up can be looked through in seconds, and little is then read twice."""

_CLEAR, _CLEARER = 0.8, 0.05
"""Pieces have this clarity in their true colours. Another colouring must better a lower one by so much."""


def learn_table(footage: Footage, measures: Measures, corners: Corners | None = None) -> FoundLineUp:
    """Calibrates from a recording's line-up.

    `corners` and the table are in the pixels that it was filmed in, whatever size it is read at.
    """
    scale = footage.size_px[0] / footage.filmed_px[0]
    corners = corners and [(x * scale, y * scale) for x, y in corners]
    measures = replace(measures, lens=tagged_lens(footage.paths[0]))
    found = find_line_up(footage.opening(), footage, measures, corners)
    if footage.size_px == footage.filmed_px:
        return found
    camera = found.table.camera.resized(footage.filmed_px, 1 / scale)
    return FoundLineUp(replace(found.table, camera=camera), found.frame.resized(footage.filmed_px))


def fitted(table: Table, footage: Footage) -> Table:
    """The table with a camera that gives the footage's pictures. Also sets how the footage is read."""
    with _skimmed(footage) as frames:
        framing = framed(table, footage.size_px, frames)
    table, frame = framing.table, framing.frame
    if framing.mirrored:
        footage.mirrored = not footage.mirrored
        footage.warnings.append("The video is a mirror image of the set-up picture, so it was read reversed.")
    if frame and not shows_the_cloth(table, frame):
        _choose_colouring(table, footage)
    return table


class MatchStart(NamedTuple):
    """How much of the footage comes before the match, and whether a line-up was found there."""

    t: float
    is_lined_up: bool = False


def match_start(table: Table, footage: Footage, *, kicks_off: bool) -> MatchStart:
    """Where the match begins, for a table that is `fitted` to the footage.

    A match that `kicks_off` begins at its line-up. Any other begins when there are pieces to see.
    """
    if not kicks_off and (footage.duration_s or PATIENCE_S) < PATIENCE_S:
        return MatchStart(0.0)
    counter, unseen_t = PieceCounter(table), 0.0
    with _skimmed(footage) as frames:
        for count in counter.counts(frames):
            if count.shows_pieces:
                break
            unseen_t = count.t
        else:
            return MatchStart(0.0)
    if not kicks_off or (count.t == 0 and count.lined_up):
        return MatchStart(unseen_t, kicks_off)
    with closing(counts_from(unseen_t, footage, counter)) as counts:
        found_t = line_up_t(takewhile(lambda count: count.t <= LONGEST_SETTING_UP_S, counts))
    return MatchStart(unseen_t) if found_t is None else MatchStart(found_t, True)


def _choose_colouring(table: Table, footage: Footage) -> None:
    """Sets how the footage's colours are read: by its tags, unless the pieces match better another way."""
    clarities = {}
    for colouring in footage.colourings:
        footage.colouring = colouring
        with _skimmed(footage) as frames:
            counts = PieceCounter(table).counts(frames)
            clarity = next((each.clarity for each in counts if each.shows_pieces), 0.0)
        if colouring is Colouring.AS_TAGGED:
            if clarity >= _CLEAR:
                return
            clarity += _CLEARER
        clarities[colouring] = clarity
    footage.colouring = max(clarities, key=clarities.__getitem__)


@contextmanager
def _skimmed(footage: Footage) -> Iterator[Iterator[Frame]]:
    with closing(footage.glimpses(_SKIM_EVERY_S)) as frames:
        yield takewhile(lambda frame: frame.t <= LONGEST_SETTING_UP_S, frames)

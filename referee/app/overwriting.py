"""What output may replace without `--force`: nothing of another kind, and none of the players' work."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from referee.files import WouldReplaceError, check_may_replace
from referee.match.history import History
from referee.output.logs import HEADER, call_lines
from referee.progress import unwatched
from referee.rules import Input
from referee.rules.inputs import OVERRULES
from referee.store.database import read_footage_digest
from referee.store.layout import CALLS, RECORD, TRACKS, is_signed
from referee.store.record import read_record, read_rows
from referee.store.recordings import LIVE_VIDEOS, digest_of, sources_of
from referee.store.summary import fingerprint
from referee.table.file import KIND as TABLE_KIND

_CALLS_SIGNATURE = '{"number": 1, "t": '


def check_table_may_go(out: Path) -> None:
    """A table may replace a table."""
    check_may_replace(out, "a table file", lambda path: is_signed(path, TABLE_KIND))


def check_review_may_go(folder: Path, videos: Sequence[Path], resumed: Path | None) -> None:
    """A review may replace an uncorrected one of the same footage, or the match that it carries on."""
    if (there := _match_in(folder)) is None or (resumed and _is_part_of(folder / RECORD, resumed)):
        return
    if missing := next((video for video in videos if not os.path.lexists(video)), None):
        raise InputError(f"Cannot find {missing}.")
    # The record of a live match, a later judgement or an earlier release does not say what was judged.
    noted = read_footage_digest(folder / RECORD)
    judged = noted or digest_of(path for source in sources_of(folder) for path in source.paths)
    if judged is None or judged != digest_of(videos):
        raise WouldReplaceError(f"{folder} holds a match that is not known to be of this video")
    # Judging again moves each overrule back to the time of its call.
    has_inherited = not noted and any(said.kind in OVERRULES for said, _ in _said(there, 0.0))
    if _corrections(there, folder) or has_inherited or there.heading.identity or there.heading.chosen_s:
        raise WouldReplaceError(f"{folder} holds a match that the players have corrected")


def check_judgement_may_go(folder: Path, history: History) -> None:
    """A judgement of `history` may replace another of the same play, with no corrections of its own."""
    if (there := _match_in(folder)) is None:
        return
    if fingerprint(there) != fingerprint(history) or there.end_t > history.end_t:
        raise WouldReplaceError(f"{folder} holds another match")
    is_renamed = there.heading.identity and there.names != history.names
    if is_renamed or _corrections(there, folder) - _said(history, 0.0):
        raise WouldReplaceError(f"{folder} holds a match that the players have corrected")


def check_calls_may_go(folder: Path, history: History) -> None:
    """The calls of `history` may replace a file of calls, unless that is some other match's own."""
    if (there := _match_in(folder)) and call_lines(there.stored) != call_lines(history.stored):
        raise WouldReplaceError(f"{folder / CALLS} belongs to another match")


def _match_in(folder: Path) -> History | None:
    """The folder's match, if any. Files that only have the names of a match's are refused."""
    if not os.path.isfile(folder / RECORD):  # noqa: PTH113
        check_may_replace(folder / CALLS, "a file of calls", lambda path: is_signed(path, _CALLS_SIGNATURE))
        check_may_replace(folder / TRACKS, "a file of tracks", lambda path: is_signed(path, HEADER))
        return None
    try:
        return read_record(folder / RECORD, unwatched)
    except InputError as error:
        raise WouldReplaceError(f"{folder / RECORD} cannot be read as a match") from error


def _is_part_of(record: Path, longer: Path) -> bool:
    rows, more = read_rows(record, unwatched), read_rows(longer, unwatched)
    return all(more[section][: len(bodies)] == bodies for section, bodies in rows.items())


def _corrections(history: History, folder: Path) -> Counter[tuple[Input, float | None]]:
    """What the players said that no inputs file holds: at the table, or afterwards, at the last moment."""
    return _said(history, 0.0 if any(folder.glob(LIVE_VIDEOS)) else history.end_t)


def _said(history: History, from_t: float) -> Counter[tuple[Input, float | None]]:
    """Each input with the time of any call that it names, since judgements number their calls differently."""
    times = {decision.number: decision.call.t for decision, _ in history.stored}
    inputs = (entry.happening for entry in history.entries if isinstance(entry.happening, Input))
    return Counter(
        (replace(said, call=None), times.get(said.call or 0)) for said in inputs if said.t >= from_t
    )

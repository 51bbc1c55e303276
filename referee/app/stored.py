"""A match folder after the match: its report, corrections, and judging it again."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from referee.files import write_whole
from referee.match.history import History
from referee.match.rejudging import rejudged
from referee.output.logs import call_lines
from referee.output.media import complete_reel, reel_from
from referee.output.report import report_page
from referee.progress import Progress, Warn, unwatched
from referee.rules import CallKind, Choices, Input, InputKind, step
from referee.store.database import check_replaceable
from referee.store.layout import CALLS, RECORD, REPORT, SOURCES, TRACKS, drafting, is_report
from referee.store.record import Record, read_record, save_record
from referee.store.recordings import SourceRecording, is_list_of_sources, save_sources, sources_of
from referee.store.reel import MEDIA, check_room_for_reel, read_reel
from referee.video.footage import Footage

SAME_FILM_S = 0.5
"""A film may begin a frame or two after the recording that it was made from."""


class OutOfDateError(InputError):
    """The match has changed since it was last looked at."""


def read_history(folder: Path, warn: Warn) -> History:
    return History(*read_record(folder / RECORD, warn), folder / RECORD)


def publish(folder: Path, history: History, progress: Progress = unwatched) -> None:
    """Bring the folder's calls, clips and report up to date with the match. No recording is read."""
    if _holds_another_page(folder):
        raise InputError(f"{folder / REPORT} is not a report. Move it, so that the report can be written.")
    write_whole(folder / CALLS, call_lines(history.replayed.calls))
    complete_reel(folder, history, progress)
    write_whole(folder / REPORT, report_page(history, read_reel(folder)).encode())


def publish_draft(
    draft: Path, folder: Path, history: History, warn: Warn, progress: Progress = unwatched
) -> None:
    """For when it has become `folder`, where the report gives way to anything of the user's own."""
    if _holds_another_page(folder):
        warn(f"No report was written, since {folder / REPORT} is some other page.")
    try:
        check_room_for_reel(folder)
    except InputError as error:
        warn(f"The report has no film. {error}")
        shutil.rmtree(draft / MEDIA, ignore_errors=True)
    publish(draft, history, progress)


def _holds_another_page(folder: Path) -> bool:
    return os.path.lexists(folder / REPORT) and not is_report(folder / REPORT)


def lacks_film(folder: Path) -> bool:
    return bool(_unfilmed(folder))


def illustrate(folder: Path, history: History, progress: Progress = unwatched) -> None:
    """Give a live match the film and pictures that a review makes as it goes. This reads all its video."""
    sources = _unfilmed(folder)
    parts = len(sources) + 1
    for number, source in enumerate(sources):
        with Footage(source.paths, source.reading) as footage:
            reel_from(footage, source.offset_s, folder, history, _part_of(progress, number, parts))
    publish(folder, history, _part_of(progress, parts - 1, parts))


def correct(folder: Path, said: Input, warn: Warn, revision: int | None = None) -> History:
    troubles: list[str] = []
    record, entries = Record.reopen(folder / RECORD, troubles.append)
    with record:
        history = History(record.transcript, entries, record.path)
        if revision not in (None, history.revision):
            raise OutOfDateError("This match has been corrected since you opened it. Look again.")
        said, umpire = correction(history, said), history.replayed.umpire
        umpire.writer = record
        umpire.take(said, said.t)
    if not record.is_whole:
        raise InputError(f"Cannot write to {record.path}, so the correction is not kept. Is the disk full?")
    for trouble in troubles:
        warn(trouble)
    corrected = History.of(record.transcript.rows, record.path)
    try:
        if is_report(folder / REPORT):
            publish(folder, corrected)
        else:
            write_whole(folder / CALLS, call_lines(corrected.replayed.calls))
    except InputError as error:
        warn(f"The correction is kept, but the folder's other files may not show it. {error}")
    return corrected


def correction(history: History, said: Input) -> Input:
    """The input as it goes into the record, if the rules will take it."""
    if first := history.replayed.differs_from:
        raise InputError(
            f"Today's rules judge this match differently, from call #{first.number} on. Judge it again, and "
            "correct the new match."
        )
    said = replace(said, t=history.end_t)
    if said.kind is InputKind.SCORE:
        if (said.points or 0) % 1 or any(c.kind is CallKind.ADVICE for c in step(history.state, said)[1]):
            raise InputError("To set the score, give a team and a whole number of points.")
    elif (listed := history.call(said.call or 0)) is None:
        raise InputError(f"This match has no call #{said.call}.")
    elif not listed.stands:
        heir = f" Call #{listed.replaced_by} stands in its place." if listed.replaced_by else ""
        raise InputError(f"Call #{listed.number} has been withdrawn.{heir}")
    elif not listed.corrections:
        raise InputError(f"Call #{listed.number} is only a notice, so there is nothing in it to overrule.")
    elif said.kind not in listed.corrections:
        raise InputError(f"Call #{listed.number} can be corrected by {' or '.join(listed.corrections)}.")
    return said


def judge_again(folder: Path, history: History, choices: Choices, out: Path, warn: Warn) -> History:
    """The first match is left as it is, and the new one shares its film and pictures."""
    if out.resolve() == folder.resolve():
        raise InputError(f"Judging again makes a new match, so it needs another folder than {folder}.")
    transcript, left_out = rejudged(history, choices)
    again = History.of(transcript.rows, out / RECORD)
    check_replaceable(out / RECORD)
    with replacing(out) as draft:
        save_record(transcript, draft / RECORD)
        share(folder, draft, [TRACKS, *read_reel(folder).files])
        save_sources(sources_of(folder), draft, out)
        publish_draft(draft, out, again, warn)
    if left_out:
        warn(f"{left_out} of the calls that were overruled would not be made under these rules.")
    return again


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A draft of a match folder. Files of the user's own that have the names of ours are left alone."""
    ours = {REPORT: is_report, SOURCES: is_list_of_sources}
    there = [name for name in ours if os.path.lexists(folder / name)]
    earlier = [name for name in there if (folder / name).is_file() and ours[name](folder / name)]
    with drafting(folder, [*earlier, *read_reel(folder).files]) as draft:
        yield draft
        for name in set(there) - set(earlier):
            (draft / name).unlink(missing_ok=True)


def share(folder: Path, draft: Path, names: Iterable[str]) -> None:
    """These files are replaced whole and never changed, so two matches can have one copy."""
    for name in names:
        if (folder / name).is_file():
            (draft / name).parent.mkdir(exist_ok=True)
            try:
                (draft / name).hardlink_to(folder / name)
            except OSError:
                shutil.copyfile(folder / name, draft / name)


def _unfilmed(folder: Path) -> list[SourceRecording]:
    """A recording has its film if one begins between its start and the next recording's."""
    sources, starts = sources_of(folder), [film.from_t for film in read_reel(folder).films]
    ends = [*(source.offset_s for source in sources[1:]), float("inf")]
    return [
        source
        for source, end_t in zip(sources, ends, strict=False)
        if not any(source.offset_s - SAME_FILM_S <= t < end_t - SAME_FILM_S for t in starts)
    ]


def _part_of(progress: Progress, number: int, parts: int) -> Progress:
    return lambda share: progress((number + share) / parts)

"""`referee review`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from referee.cli.commentary import Commentary, say_clock, say_score, warn_if_judged_differently
from referee.cli.request import Request, check_agrees, chosen_rules
from referee.cli.terminal import progress, say, warn
from referee.errors import InputError
from referee.files import read_start
from referee.match.database import check_replaceable
from referee.match.pipeline import run_match
from referee.match.record import Record
from referee.match.replay import Replayed, replay
from referee.match.transcript import Heading, Transcript
from referee.match.umpire import Umpire
from referee.review.folder import CALLS, RECORD, TRACKS, is_replaced
from referee.review.inputs import read_inputs
from referee.review.writer import ReviewWriter, writing_review
from referee.rules import Input, begin
from referee.table.file import LARGEST_BYTES, parse_table, table_content
from referee.table.table import Table
from referee.video.recording import Recording


@dataclass(frozen=True, slots=True)
class _Sitting:
    """One recording's part in a match."""

    table: Table
    umpire: Umpire
    transcript: Transcript
    from_t: float = 0.0
    """The time in the video before which nothing is judged."""
    offset_s: float = 0.0
    """What is added to the video's times to give the match's."""


def run_review_on_file(request: Request, table_path: Path) -> None:
    content = read_start(table_path, LARGEST_BYTES)
    run_review(request, parse_table(content, table_path), table_file=content)


def run_review(request: Request, table: Table, from_t: float = 0.0, table_file: bytes | None = None) -> None:
    """Nothing that was seen or said before `from_t` is judged."""
    rules, start = chosen_rules(request.laws, table.game), request.laws.opening
    inputs = _inputs(request)
    if from_t and any(said.t < from_t for said in inputs):
        warn(f"The inputs from before the line-up, at t = {from_t:.1f} s, are left out.")
        inputs = [said for said in inputs if said.t >= from_t]
    names = {team: kit.colour_name for team, kit in table.kits.items()}
    transcript = Transcript.begin(Heading(table_file or table_content(table), rules.choices, start, names))
    sitting = _Sitting(
        table, Umpire(begin(rules, table.pitch, start), inputs, transcript), transcript, from_t
    )
    _check_folder(request.out, request.record)
    record = None
    with Recording(request.video) as recording, _writer(request, sitting) as writer, ExitStack() as held:
        if request.record:
            record = sitting.umpire.scribe = held.enter_context(
                Record.create(request.record, transcript, warn)
            )
        _referee(recording, sitting, writer, record)
    _sum_up(request, recording, sitting, writer, record)


def run_resume(request: Request, path: Path, table_path: Path | None) -> None:
    if request.record:
        raise InputError("Give either --record or --resume, not both: a resumed record is written in place.")
    inputs = _inputs(request)
    _check_folder(request.out, path)
    record, entries = Record.reopen(path, warn)
    with record:
        transcript = record.transcript
        replayed = replay(transcript, entries, path)
        check_agrees(request.laws, transcript.heading, replayed.table.game, path)
        if table_path and read_start(table_path, LARGEST_BYTES) != transcript.heading.table_file:
            raise InputError(f"--table {table_path} is not the table in the record {path}. Leave it out.")
        sitting = _Sitting(replayed.table, replayed.umpire, transcript, offset_s=replayed.last_t)
        sitting.umpire.unheard.extend(replace(said, t=said.t + sitting.offset_s) for said in inputs)
        # The record is closed before the folder is published, since it may be the folder's own.
        with Recording(request.video) as recording, _writer(request, sitting) as writer, record:
            warn_if_judged_differently(replayed)
            say(f"Resuming {path} after {_calls(len(replayed.calls))}.")
            say_clock(sitting.umpire.state, replayed.last_t)
            writer.recall(replayed.calls, request.out if is_replaced(path, request.out) else None)
            _referee(recording, sitting, writer, record, replayed)
    _sum_up(request, recording, sitting, writer, record)


def _inputs(request: Request) -> list[Input]:
    return sorted(read_inputs(request.inputs), key=lambda said: said.t) if request.inputs else []


def _check_folder(folder: Path, record: Path | None) -> None:
    if record is None or not is_replaced(record, folder):
        check_replaceable(folder / RECORD)
    elif record.name != RECORD:
        raise InputError(f"The review would replace {record}. Choose another name for the record.")


@contextmanager
def _writer(request: Request, sitting: _Sitting) -> Iterator[ReviewWriter]:
    with writing_review(
        request.out, sitting.table, sitting.transcript.rules.terms, request.pictures
    ) as writer:
        yield writer
        writer.keep_record(sitting.transcript)


def _referee(
    recording: Recording,
    sitting: _Sitting,
    writer: ReviewWriter,
    record: Record | None,
    resumed: Replayed | None = None,
) -> None:
    transcript, offset_s = sitting.transcript, sitting.offset_s
    judged = dropwhile(lambda frame: frame.t < sitting.from_t, recording)
    frames = (replace(frame, t=frame.t + offset_s) for frame in judged)
    with progress("Reviewing", recording.duration_s) as move_bar:
        commentary = Commentary(transcript.heading.names, transcript.rules.terms, move_bar, offset_s)
        for decision in resumed.resume(record) if resumed and record else ():
            writer.announce(decision)
            commentary.announce(decision)
        try:
            run_match(frames, sitting.table, sitting.umpire, [writer, commentary], [writer, commentary])
        except InputError:
            if record and not sitting.umpire.state.layout:
                # No play was seen, so the wrong video must not run down the clock, or hold the record's name.
                record.abandon()
            raise


def _sum_up(
    request: Request, recording: Recording, sitting: _Sitting, writer: ReviewWriter, record: Record | None
) -> None:
    for warning in recording.warnings:
        warn(warning)
    if unheard := sitting.umpire.unheard:
        warn(f"The video ended before the inputs from t = {unheard[0].t - sitting.offset_s:g} s on.")
    count = writer.picture_count
    pictures = f" and {count} picture{'s' * (count != 1)}" if count else ""
    files = f"{CALLS}, {TRACKS}{', ' if count else ' and '}{RECORD}{pictures}"
    say(f"{_calls(writer.call_count).capitalize()}. Saved {files} in {request.out}")
    if record and not record.is_whole and not is_replaced(record.path, request.out):
        say(f"{record.path} stops short. The whole match is in {request.out / RECORD}")
    say_score(sitting.umpire.state, sitting.transcript.heading.names)


def _calls(count: int) -> str:
    return f"{count or 'no'} call{'s' * (count != 1)}"

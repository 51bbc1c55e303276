"""One recording's part in a match: taking up the table and the record, and refereeing its frames."""

import math
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.files import read_start
from referee.match.pipeline import run_match
from referee.match.ports import Decision, Moment
from referee.match.record import Record
from referee.match.replay import Replayed, replay
from referee.match.transcript import Heading, Transcript, Worded
from referee.match.umpire import Umpire
from referee.review.clock import clock
from referee.review.footage import fitted, learn_table, setting_up_s
from referee.review.inputs import read_inputs
from referee.review.laws import check_agrees, chosen_rules
from referee.review.request import NO_TABLE, Listener, Progress, Request
from referee.review.writer import writing_review
from referee.rules import CallKind, Input, begin
from referee.rules.inputs import OVERRULES
from referee.table.file import LARGEST_BYTES, parse_table, table_content
from referee.table.table import Table
from referee.video.footage import Footage


@dataclass(frozen=True, slots=True)
class Sitting:
    table: Table
    umpire: Umpire
    transcript: Transcript
    record: Record | None
    listener: Listener
    line_up_t: float | None = None
    """In the video, if the table was learnt from it."""
    resumed: Replayed | None = None

    @property
    def offset_s(self) -> float:
        """What is added to the video's times to give the match's."""
        return self.resumed.last_t if self.resumed else 0.0

    def referee(self, request: Request, draft: Path, pictures_in: Path | None) -> None:
        """`pictures_in` holds the pictures of the calls from before this recording."""
        try:
            with Footage(request.videos, request.reading) as footage:
                on_opening = list(footage.warnings)
                for warning in on_opening:
                    self.listener.warn(warning)
                self._run(footage, draft, request.report, pictures_in)
        except InputError:
            if self.record and not self.umpire.state.layout:
                # No play was seen, so the wrong video must not run down the clock, or hold the record's name.
                self.record.abandon()
            raise
        for warning in footage.warnings:
            if warning not in on_opening:
                self.listener.warn(warning)
        if unheard := self.umpire.unheard:
            from_t = unheard[0].t - self.offset_s
            self.listener.warn(f"The video ended before the inputs from t = {from_t:g} s on.")

    def _run(self, footage: Footage, draft: Path, pictures: bool, pictures_in: Path | None) -> None:
        table, names, terms = (
            fitted(self.table, footage),
            self.transcript.heading.names,
            self.transcript.rules.terms,
        )
        judged = footage.between(self._begin(table, footage), math.inf)
        frames = (replace(frame, t=frame.t + self.offset_s) for frame in judged)
        with (
            writing_review(draft, table, names, terms, pictures) as writer,
            self.listener.stage("Reviewing") as progress,
        ):
            telling = _Telling(self, progress, footage.duration_s)
            if self.resumed and self.record:
                writer.recall(self.resumed.calls, pictures_in)
                for decision in self.resumed.resume(self.record):
                    writer.announce(decision)
                    telling.announce(decision)
            run_match(frames, table, self.umpire, [writer, telling], [writer, telling])

    def _begin(self, table: Table, footage: Footage) -> float:
        """The time in the video before which nothing that was seen or said is judged."""
        from_t = self.line_up_t
        if from_t is None:
            kicks_off = not self.resumed and self.transcript.heading.start.startswith(CallKind.KICK_OFF)
            with self.listener.stage("Finding the start"):
                from_t = setting_up_s(table, footage, kicks_off=kicks_off)
            if from_t:
                cure = " If play begins earlier, say how with --start, such as --start play:home." * kicks_off
                self.listener.note(f"The first {clock(from_t)} is setting up, and is not judged.{cure}")
        unheard = self.umpire.unheard
        if unheard and unheard[0].t - self.offset_s < from_t and from_t > 0:
            self.listener.warn(f"The inputs from before the line-up, at t = {from_t:.1f} s, are left out.")
            self.umpire.unheard = deque(said for said in unheard if said.t - self.offset_s >= from_t)
        return from_t


@dataclass(frozen=True, slots=True)
class _Telling:
    """Both a `Watcher` and an `Announcer`."""

    sitting: Sitting
    progress: Progress
    duration_s: float | None

    def watch(self, moment: Moment) -> None:
        if self.duration_s:
            self.progress(min((moment.frame.t - self.sitting.offset_s) / self.duration_s, 1.0))

    def announce(self, decision: Decision) -> None:
        self.sitting.listener.call(Worded(decision, self.sitting.transcript.words(decision)))
        # Nobody can speak to a recording, so the past is needed only for overrules that are yet to come.
        if not any(said.kind in OVERRULES for said in self.sitting.umpire.unheard):
            self.sitting.umpire.minutes.forget()


def open_sitting(request: Request, listener: Listener, held: ExitStack) -> Sitting:
    """Any record that is written in place stays open until `held` is closed."""
    inputs = sorted(read_inputs(request.inputs), key=lambda said: said.t) if request.inputs else []
    if request.resume:
        return _resumed(request, request.resume, inputs, listener, held)
    table, table_file, line_up_t = _table(request, listener)
    rules, start = chosen_rules(request.laws, table.game), request.laws.opening
    transcript = Transcript.begin(Heading(table_file, rules.choices, start, request.names_on(table)))
    state = begin(rules, table.pitch, start)
    record = None
    if request.record:
        record = held.enter_context(Record.create(request.record, transcript, listener.warn))
    return Sitting(
        table, Umpire(state, inputs, record or transcript), transcript, record, listener, line_up_t
    )


def _table(request: Request, listener: Listener) -> tuple[Table, bytes, float | None]:
    """With it come its file, and the time of the line-up if it was learnt from one."""
    match request.table:
        case Path() as path:
            content = read_start(path, LARGEST_BYTES)
            return parse_table(content, path), content, None
        case Table() as table:
            return table, table_content(table), None
        case Measures() as measures:
            # Rules that cannot be played by are refused before the search, which may take minutes.
            chosen_rules(request.laws, measures.game)
            with Footage(request.videos, request.reading) as footage, listener.stage("Calibrating"):
                found = learn_table(footage, measures, request.corners)
            listener.calibrated(found)
            return found.table, table_content(found.table), found.frame.t
        case _:
            raise InputError(NO_TABLE)


def _resumed(
    request: Request, path: Path, inputs: list[Input], listener: Listener, held: ExitStack
) -> Sitting:
    record, entries = Record.reopen(path, listener.warn)
    transcript = held.enter_context(record).transcript
    replayed, heading = replay(transcript, entries, path), transcript.heading
    check_agrees(request.laws, heading, replayed.table.game, path)
    if isinstance(request.table, Path) and read_start(request.table, LARGEST_BYTES) != heading.table_file:
        raise InputError(f"--table {request.table} is not the table in the record {path}. Leave it out.")
    if request.names and request.names_on(replayed.table) != heading.names:
        raise InputError(f"--names contradicts the record {path}, which has its own. Leave it out.")
    replayed.umpire.unheard.extend(replace(said, t=said.t + replayed.last_t) for said in inputs)
    listener.resumed(path, replayed)
    return Sitting(replayed.table, replayed.umpire, transcript, record, listener, resumed=replayed)

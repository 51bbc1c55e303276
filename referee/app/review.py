"""Reviewing a recording, from the request to the finished match folder."""

import math
import unicodedata
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.app.stored import publish_draft, replacing, share
from referee.calibration.footage import fitted, learn_table, setting_up_s
from referee.calibration.line_up_search import Corners, FoundLineUp
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.files import read_start
from referee.match.history import Heading, History, Replayed, Worded, replay
from referee.match.inputs_file import read_inputs
from referee.match.pipeline import run_match
from referee.match.ports import Decision, Moment
from referee.match.umpire import Umpire
from referee.output.wording import clock
from referee.output.writer import writing_review
from referee.progress import Progress, unwatched
from referee.rulebook.choosing import RuleFlags, check_agrees, chosen_rules
from referee.rules import CallKind, Input, begin
from referee.rules.inputs import OVERRULES
from referee.store.database import check_replaceable
from referee.store.layout import RECORD, is_replaced
from referee.store.names import LONGEST_NAME
from referee.store.record import Record, read_record, save_record
from referee.store.recordings import SourceRecording, save_sources, sources_of
from referee.store.reel import read_reel
from referee.store.transcript import Transcript
from referee.table.file import LARGEST_BYTES, parse_table, table_content
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.footage import Footage
from referee.video.timing import ReadOptions

NO_TABLE = "Give --table, or else all of --game, --length, --width and --camera-height."


@dataclass(frozen=True, slots=True)
class Request:
    videos: tuple[Path, ...]
    out: Path
    table: Path | Table | Measures | None
    """A table file, a table, or what to calibrate from the line-up with. Only `resume` needs none."""
    laws: RuleFlags = field(default_factory=RuleFlags)
    inputs: Path | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    names: Mapping[Team, str] = field(default_factory=dict)
    """A team that has none goes by its colour."""
    report: bool = True
    corners: Corners | None = None
    record: Path | None = None
    resume: Path | None = None

    def __post_init__(self) -> None:
        if self.record and self.resume:
            raise InputError("Give either --record or --resume, not both: a resumed record is added to.")
        for name in self.names.values():
            if len(name.strip()) > LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
                raise InputError(f"A team's name is one line of up to {LONGEST_NAME} letters, not {name!r}.")

    def names_on(self, table: Table) -> dict[Team, str]:
        names = {team: self.names.get(team, "").strip() or table.kits[team].colour_name for team in Team}
        if names[Team.HOME].casefold() == names[Team.AWAY].casefold():
            raise InputError(f"Both teams are called {names[Team.HOME]}. Give them different names.")
        return names


class Listener:
    """This one ignores everything. Override what is wanted."""

    def note(self, words: str) -> None:
        """Something that is worth knowing, and no fault."""

    def warn(self, words: str) -> None:
        """Something is amiss, and the review goes on."""

    def call(self, worded: Worded) -> None:
        """As soon as it is made."""

    def calibrated(self, found: FoundLineUp) -> None:
        """The table has been learnt from the video's own line-up."""

    def resumed(self, path: Path, replayed: Replayed) -> None:
        """This is how the match stands as the video begins."""

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        """A long part of the work. If its length is not known, no progress is given."""
        yield unwatched


@dataclass(frozen=True, slots=True)
class ReviewRun:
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

    run: ReviewRun
    progress: Progress
    duration_s: float | None

    def watch(self, moment: Moment) -> None:
        if self.duration_s:
            self.progress(min((moment.frame.t - self.run.offset_s) / self.duration_s, 1.0))

    def announce(self, decision: Decision) -> None:
        self.run.listener.call(Worded(decision, self.run.transcript.words(decision)))
        # Nobody can speak to a recording, so the past is needed only for overrules that are yet to come.
        if not any(said.kind in OVERRULES for said in self.run.umpire.unheard):
            self.run.umpire.log.forget()


def open_run(request: Request, listener: Listener, held: ExitStack) -> ReviewRun:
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
    return ReviewRun(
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
) -> ReviewRun:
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
    return ReviewRun(replayed.table, replayed.umpire, transcript, record, listener, resumed=replayed)


def review(request: Request, listener: Listener | None = None) -> History:
    """Nothing in the request's folder changes unless the review ends well."""
    listener, out = listener or Listener(), request.out
    _check_folder(request)
    with replacing(out) as draft:
        history, sources = _judge(request, draft, listener)
        if request.report:
            save_sources(sources, draft, out)
            with listener.stage("Cutting clips") as progress:
                publish_draft(draft, out, history, listener.warn, progress)
    return history


def _judge(request: Request, draft: Path, listener: Listener) -> tuple[History, list[SourceRecording]]:
    # The record is closed before the folder is published, since it may be the folder's own.
    with ExitStack() as held:
        run = open_run(request, listener, held)
        carries_on = request.report and _is_the_folders_match(request, run)
        if carries_on:
            share(request.out, draft, read_reel(request.out).files)
        run.referee(request, draft, pictures_in=request.out if carries_on else None)
    record, transcript = run.record, run.transcript
    if record and not record.is_whole and not is_replaced(record.path, request.out):
        listener.note(f"{record.path} stops short. The whole match is in {request.out / RECORD}")
    save_record(transcript, draft / RECORD)
    earlier = sources_of(request.out) if carries_on else []
    sources = [*earlier, SourceRecording(request.videos, request.reading, run.offset_s)]
    return History(transcript, transcript.entries(), request.out / RECORD), sources


def _check_folder(request: Request) -> None:
    record, folder = request.record or request.resume, request.out
    if record is None or not is_replaced(record, folder):
        check_replaceable(folder / RECORD)
    elif record.name != RECORD:
        raise InputError(f"The review would replace {record}. Choose another name for the record.")
    media = {(folder / name).resolve() for name in read_reel(folder).files}
    if clash := next((video for video in request.videos if video.resolve() in media), None):
        raise InputError(f"The review would replace {clash}. Choose another folder for --out.")


def _is_the_folders_match(request: Request, run: ReviewRun) -> bool:
    """Whether the folder's film and pictures are of the match that is being resumed."""
    if request.resume is None:
        return False
    if is_replaced(request.resume, request.out):
        return True
    with suppress(InputError):
        return read_record(request.out / RECORD, lambda _: None)[0].rows == run.transcript.rows
    return False

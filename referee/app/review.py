"""Reviewing a recording, from the request to the finished match folder."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from referee.app.overwriting import check_review_may_go
from referee.app.sound_track import ListeningUmpire, spoken_in
from referee.calibration.accuracy import cautions
from referee.calibration.footage import MatchStart, fitted, learn_table, match_start
from referee.calibration.line_up_search import Corners, FoundLineUp
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.files import read_start
from referee.hardware.microphone.words import Spoken, Word
from referee.match.history import History
from referee.match.pipeline import run_match
from referee.match.player_input import read_inputs
from referee.match.ports import Decision, Moment
from referee.match.scoresheet import Heading, Worded, check_name, team_names
from referee.output.publish import publish_draft, writing_review
from referee.output.wording import clock
from referee.progress import Listener, Progress, Warn, unwatched
from referee.rulebook.choosing import RuleFlags, check_agrees, chosen_rules
from referee.rules import CallKind, Input
from referee.rules.engine.state import ANY_START, begin
from referee.rules.inputs import OVERRULES
from referee.store.database import check_replaceable
from referee.store.drafts import replacing, share
from referee.store.layout import RECORD, is_replaced
from referee.store.record import Record, check_new_record, read_rows, save_record
from referee.store.recordings import SourceRecording, digest_of, save_sources, sources_of
from referee.store.reel import read_reel
from referee.store.settings import Calibrated
from referee.store.transcript import Transcript
from referee.table import Game, Team
from referee.table.file import LARGEST_BYTES
from referee.table.table import Table
from referee.video.footage import Footage, check_clocks
from referee.video.timing import ReadOptions

NO_TABLE = "Give --table, or else the pitch's --length."


@dataclass(frozen=True, slots=True)
class Request:
    """What a review is asked to do."""

    videos: tuple[Path, ...]
    out: Path
    table: Path | Table | Measures | None
    """A table file, a table, or what to calibrate from the line-up with. Only `resume` needs none."""
    flags: RuleFlags = field(default_factory=RuleFlags)
    inputs: Path | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    names: Mapping[Team, str] = field(default_factory=dict)
    """A team that has none goes by its colour."""
    report: bool = True
    corners: Corners | None = None
    record: Path | None = None
    resume: Path | None = None
    force: bool = False
    """Replace whatever match is in `out`."""
    listen: bool = False
    """Hear the players' words on the sound track."""

    def __post_init__(self) -> None:
        if self.record and self.resume:
            raise InputError("Give either --record or --resume, not both: a resumed record is added to.")
        if self.listen and self.reading != ReadOptions():
            raise InputError("--listen needs sound at its true speed, so leave out --fps and --slowed.")
        for name in self.names.values():
            check_name(name)


class Commentator(Listener):
    """A listener that also hears of the match itself."""

    def call(self, worded: Worded) -> None:
        """A call has been made."""

    def calibrated(self, found: FoundLineUp) -> None:
        """The table has been learnt from the video's own line-up."""

    def resumed(self, path: Path, history: History) -> None:
        """This is how a resumed match stands as the video begins."""


def review(request: Request, listener: Listener | None = None) -> History:
    """Referees a recording into a match folder, in which nothing changes unless the review ends well."""
    listener, out = listener or Listener(), request.out
    is_the_folders = _is_the_folders_match(request)
    request = _without_repeats(request, is_the_folders, listener.warn)
    check_folder(request)
    digest = None if request.resume else digest_of(request.videos)
    with replacing(out) as draft:
        # The record is closed before the folder is published, since it may be the folder's own.
        with ExitStack() as held:
            run = _ReviewRun(request, listener, held)
            carries_on = request.report and is_the_folders
            if carries_on:
                share(out, draft, read_reel(out).files)
            run.referee(draft, pictures_in=out if carries_on else None)
        transcript = run.transcript
        if (
            isinstance(transcript, Record)
            and not transcript.is_whole
            and not is_replaced(transcript.path, out)
        ):
            listener.note(f"{transcript.path} stops short. The whole match is in {out / RECORD}")
        save_record(transcript, draft / RECORD, digest)
        history = transcript.history()
        if request.report:
            earlier = sources_of(out) if carries_on else []
            save_sources(
                [*earlier, SourceRecording(request.videos, request.reading, run.offset_s)], draft, out
            )
            with listener.stage("Cutting clips") as progress:
                publish_draft(draft, out, history, listener.warn, progress)
        check_folder(request)  # The match that is there may have been corrected meanwhile.
    return history


def check_rules(flags: RuleFlags, game: Game | None) -> None:
    """Refuses rules that cannot be played by in that game, or in either if it is yet to be recognised."""
    with suppress(InputError):
        chosen_rules(flags, game or Game.RUGBY)
        return
    chosen_rules(flags, game or Game.FOOTBALL)


def check_folder(request: Request) -> None:
    """Refuses a review that would replace a match in play, its own record or video, or the players' work."""
    record, folder = request.record or request.resume, request.out
    is_its_record = record is not None and is_replaced(record, folder)
    if not is_its_record:
        check_replaceable(folder / RECORD)
    elif record and record.name != RECORD:
        raise InputError(f"The review would replace {record}. Choose another name for the record.")
    media = {(folder / name).resolve() for name in read_reel(folder).files}
    if clash := next((video for video in request.videos if video.resolve() in media), None):
        raise InputError(f"The review would replace {clash}. Choose another folder for --out.")
    if not (request.force or is_its_record):
        check_review_may_go(folder, request.videos, request.resume)


class _ReviewRun:
    """One recording's part in a match. It is a `Watcher` and an `Announcer`, for the listener's sake."""

    def __init__(self, request: Request, listener: Listener, held: ExitStack) -> None:
        """Takes up the table and the match. A record that is written in place is open until `held` closes."""
        self._request, self._listener = request, listener
        self._commentator = listener if isinstance(listener, Commentator) else Commentator()
        self._line_up_t: float | None = None
        """In the video, if the table was learnt from it."""
        self._start: MatchStart | None = None
        self._as_filmed: Table | None = None
        self._progress: Progress = unwatched
        self._duration_s: float | None = None
        inputs = sorted(read_inputs(request.inputs), key=lambda said: said.t) if request.inputs else []
        self._words: list[Spoken] = []
        if request.listen:
            with listener.stage("Listening"):
                self._words = list(spoken_in(request.videos, listener.warn))
        self._table, self.transcript = (
            self._resume(request.resume, held) if request.resume else self._begin(held)
        )
        self._umpire, self.offset_s = self.transcript.umpire, self.transcript.found.end_t
        """What is added to the video's times to give the match's."""
        self._umpire.unheard.extend(_delayed(said, self.offset_s) for said in inputs)

    def referee(self, draft: Path, pictures_in: Path | None) -> None:
        """Judges the video. `pictures_in` holds the pictures of the calls from before this recording."""
        try:
            with self._footage as footage:
                on_opening = list(footage.warnings)
                for warning in on_opening:
                    self._listener.warn(warning)
                self._run(footage, draft, pictures_in)
        except InputError:
            if isinstance(self.transcript, Record) and not self._umpire.state.layout:
                # No play was seen, so the wrong video must not run down the clock, or hold the record's name.
                self.transcript.abandon()
            raise
        for warning in footage.warnings:
            if warning not in on_opening:
                self._listener.warn(warning)
        if unheard := self._umpire.unheard:
            from_t = unheard[0].t - self.offset_s
            self._listener.warn(f"The video ended before the inputs from t = {from_t:g} s on.")

    def watch(self, moment: Moment) -> None:
        if self._duration_s:
            self._progress(min((moment.frame.t - self.offset_s) / self._duration_s, 1.0))

    def announce(self, decision: Decision) -> None:
        self._commentator.call(self.transcript.worded(decision))
        # Nobody can speak to a recording, so the past is needed only for overrules that are yet to come.
        may_play_on = any(spoken.word is Word.PLAY_ON for spoken in self._words)
        if not (may_play_on or any(said.kind in OVERRULES for said in self._umpire.unheard)):
            self._umpire.log.forget()

    @cached_property
    def _footage(self) -> Footage:
        check_clocks(self._request.videos, self._request.reading)
        return Footage(self._request.videos, self._request.reading)

    def _fitted(self, table: Table) -> Table:
        """The match's table as the footage shows it. It is fitted once, as that may reverse the footage."""
        self._as_filmed = self._as_filmed or fitted(table, self._footage)
        return self._as_filmed

    def _begin(self, held: ExitStack) -> tuple[Table, Transcript]:
        request = self._request
        if request.record:
            check_new_record(request.record)  # Now, since finding the line-up may take minutes.
        table, file = self._calibrated()
        choices = chosen_rules(request.flags, table.game).choices
        heading = Heading(file, choices, request.flags.opening, team_names(request.names, table))
        if not request.flags.start and self._line_up_t is None:
            heading = self._by_its_line_up(heading, table)
        if request.record:
            return table, held.enter_context(Record.create(request.record, heading, self._listener.warn))
        return table, Transcript.begin(heading)

    def _by_its_line_up(self, heading: Heading, table: Table) -> Heading:
        """The heading, allowing that a video with no line-up may open in mid-play."""
        begin(heading.rules(), table.pitch)  # What cannot be played is refused before the search.
        with self._footage as footage, self._listener.stage("Finding the start"):
            self._start = match_start(self._fitted(table), footage, kicks_off=True)
        return heading if self._start.is_lined_up else replace(heading, start=ANY_START)

    def _resume(self, path: Path, held: ExitStack) -> tuple[Table, Transcript]:
        request, record = self._request, held.enter_context(Record.reopen(path, self._listener.warn))
        table, heading = record.found.table, record.heading
        check_agrees(request.flags, heading.choices, heading.start, table.game, path)
        if isinstance(request.table, Path) and read_start(request.table, LARGEST_BYTES) != heading.table_file:
            raise InputError(f"--table {request.table} is not the table in the record {path}. Leave it out.")
        if request.names and team_names(request.names, table) != heading.names:
            raise InputError(f"--names contradicts the record {path}, which has its own. Leave it out.")
        self._commentator.resumed(path, record.found)
        return table, record

    def _calibrated(self) -> Calibrated:
        match (request := self._request).table:
            case Path() as path:
                return Calibrated.read(path)
            case Table() as table:
                return Calibrated.of(table)
            case Measures() as measures:
                # Rules that cannot be played by are refused before the search, which may take minutes.
                check_rules(request.flags, measures.game)
                with self._footage as footage, self._listener.stage("Calibrating"):
                    found = learn_table(footage, measures, request.corners)
                self._commentator.calibrated(found)
                for words in cautions(found.table):
                    self._listener.warn(words)
                self._line_up_t = found.frame.t
                return Calibrated.of(found.table)
            case _:
                raise InputError(NO_TABLE)

    def _run(self, footage: Footage, draft: Path, pictures_in: Path | None) -> None:
        table, transcript = self._fitted(self._table), self.transcript
        judged = footage.between(from_t := self._start_t(table, footage), math.inf)
        if words := [Spoken(t + self.offset_s, word) for t, word in self._words if t >= from_t]:
            self._umpire = ListeningUmpire(self._umpire, words, self._note_word)
        frames = (replace(frame, t=frame.t + self.offset_s) for frame in judged)
        names, terms, self._duration_s = transcript.heading.names, transcript.rules.terms, footage.duration_s
        with (
            writing_review(draft, table, names, terms, self._request.report) as writer,
            self._listener.stage("Reviewing") as self._progress,
        ):
            if self._request.resume:
                writer.recall(transcript.found.stored, pictures_in)
                for decision in self._umpire.reopen(self.offset_s):
                    writer.announce(decision)
                    self.announce(decision)
            run_match(frames, table, self._umpire, [writer, self], [writer, self])

    def _note_word(self, spoken: Spoken) -> None:
        self._listener.note(f"Heard “{spoken.word}” at {clock(spoken.t)}.")

    def _start_t(self, table: Table, footage: Footage) -> float:
        """The time in the video before which nothing that was seen or said is judged."""
        from_t = self._line_up_t
        if from_t is None:
            kicks_off = not self._request.resume and self._request.flags.opening.startswith(CallKind.KICK_OFF)
            if self._start is None:
                with self._listener.stage("Finding the start"):
                    self._start = match_start(table, footage, kicks_off=kicks_off)
            from_t = self._start.t
            if from_t:
                cure = " If play begins earlier, say how with --start, such as --start play:home." * kicks_off
                self._listener.note(f"The first {clock(from_t)} is setting up, and is not judged.{cure}")
        unheard = self._umpire.unheard
        if unheard and unheard[0].t - self.offset_s < from_t and from_t > 0:
            self._listener.warn(f"The inputs from before the line-up, at t = {from_t:.1f} s, are left out.")
            self._umpire.unheard = deque(said for said in unheard if said.t - self.offset_s >= from_t)
        return from_t


def _delayed(said: Input, offset_s: float) -> Input:
    """An input from the inputs file, with its times on the match's clock in place of the video's."""
    return replace(said, t=said.t + offset_s, when_s=None if said.when_s is None else said.when_s + offset_s)


def _without_repeats(request: Request, is_the_folders: bool, warn: Warn) -> Request:
    """Leaves out a video that is given again, or that a resumed match's folder lists, lest it count twice."""
    folders = [request.out] if is_the_folders else []
    if request.resume and request.resume.name == RECORD:
        folders.append(request.resume.parent)
    earlier = [path for folder in folders for source in sources_of(folder) for path in source.paths]
    known = {digest_of([path]) for path in earlier}
    fresh, repeated = list[Path](), list[Path]()
    for video in request.videos:
        digest = digest_of([video])
        (repeated if digest and digest in known else fresh).append(video)
        known.add(digest)
    if repeated and not fresh:
        raise InputError(f"The match has had the video {repeated[0]} already. Name its next recording.")
    for video in repeated:
        warn(f"The match has the video {video} already, so it is counted only once.")
    return replace(request, videos=tuple(fresh))


def _is_the_folders_match(request: Request) -> bool:
    """Whether the folder's film and pictures are of the match that is being resumed."""
    if (record := request.resume) is None:
        return False
    with suppress(InputError):
        is_its_record = is_replaced(record, request.out)
        return is_its_record or read_rows(request.out / RECORD, unwatched) == read_rows(record, unwatched)
    return False

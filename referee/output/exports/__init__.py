"""A match in forms that other programs open."""

import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.files import write_whole, writing_whole
from referee.match.history import History
from referee.output.exports import text
from referee.output.exports.video import annotated, highlights
from referee.output.logs import call_lines
from referee.output.report import report_page, single_page
from referee.progress import Progress, unwatched
from referee.store.database import image
from referee.store.layout import CALLS, RECORD, REPORT
from referee.store.reel import read_reel
from referee.store.transcript import Transcript

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".json": "application/json",
    ".mp4": "video/mp4",
    ".srt": "application/x-subrip",
    ".vtt": "text/vtt",
    ".zip": "application/zip",
}
"""By suffix. What `mimetypes` answers depends on the computer."""

Writer = Callable[[Path, History, Path, Progress], None]
"""Is given the match's folder, its history, and the file to write."""


@dataclass(frozen=True, slots=True)
class Export:
    """One form in which a match can be exported."""

    name: str
    about: str
    file_name: str
    write: Writer
    is_slow: bool = False

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[Path(self.file_name).suffix]


def export(name: str, folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """The file is written whole, or not at all."""
    export_called(name).write(folder, history, out, progress)


def export_called(name: str) -> Export:
    if (found := EXPORTS.get(name.lower())) is None:
        raise InputError(f"There is no export called '{name}'. Choose from {', '.join(EXPORTS)}.")
    return found


def _text(name: str, about: str, file_name: str, content: Callable[[History], bytes]) -> Export:
    """An export that is made from the history alone."""
    return Export(name, about, file_name, lambda _folder, history, out, _: write_whole(out, content(history)))


def _page(folder: Path, history: History, out: Path, _: Progress) -> None:
    write_whole(out, single_page(folder, history, read_reel(folder)).encode())


def _archive(folder: Path, history: History, out: Path, progress: Progress) -> None:
    """All that the opponent needs to see the report or correct it, and not where the recordings are kept."""
    reel = read_reel(folder)
    made = {
        REPORT: report_page(history, reel).encode(),
        CALLS: call_lines(history.stored),
        RECORD: image(Transcript.of(history).rows),
    }
    with writing_whole(out) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for name, content in made.items():
            archive.writestr(f"match/{name}", content, zipfile.ZIP_DEFLATED)
        names = reel.files
        for number, name in enumerate(names, 1):
            archive.write(folder / name, f"match/{name}")
            progress(number / len(names))


_EXPORTS = (
    Export("page", "The report as one file to send, without video", "report.html", _page),
    Export("zip", "The whole report, with its film and clips", "report.zip", _archive, is_slow=True),
    Export("highlights", "A video of the scores and close calls", "highlights.mp4", highlights, is_slow=True),
    Export("annotated", "The whole video, with score and calls", "annotated.mp4", annotated, is_slow=True),
    _text("calls-csv", "The calls, for a spreadsheet", "calls.csv", text.calls_csv),
    _text("calls-json", "The calls, for a program", "calls.json", text.calls_json),
    _text("statistics-csv", "The statistics, for a spreadsheet", "statistics.csv", text.statistics_csv),
    _text("statistics-json", "The statistics, for a program", "statistics.json", text.statistics_json),
    _text("subtitles", "The calls as subtitles for the recording", "calls.srt", text.subtitles_srt),
    _text("subtitles-vtt", "The same, for a web page", "calls.vtt", text.subtitles_vtt),
)
EXPORTS: Mapping[str, Export] = {each.name: each for each in _EXPORTS}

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

Writer = Callable[[Path, History, Path, Progress], None]
"""Is given the match's folder, its account, and the file to write."""


@dataclass(frozen=True, slots=True)
class Export:
    name: str
    about: str
    file_name: str
    media_type: str
    write: Writer
    is_slow: bool = False


def export(name: str, folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """The file is written whole, or not at all."""
    export_called(name).write(folder, history, out, progress)


def export_called(name: str) -> Export:
    if (found := EXPORTS.get(name.lower())) is None:
        raise InputError(f"There is no export called '{name}'. Choose from {', '.join(EXPORTS)}.")
    return found


def _of_the_history(content: Callable[[History], bytes]) -> Writer:
    return lambda _folder, history, out, _progress: write_whole(out, content(history))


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


_CSV, _JSON, _MP4 = "text/csv", "application/json", "video/mp4"
EXPORTS: Mapping[str, Export] = {
    each.name: each
    for each in (
        Export("page", "The report as one file to send, without video", "report.html", "text/html", _page),
        Export(
            "zip",
            "The whole report, with its film and clips",
            "report.zip",
            "application/zip",
            _archive,
            True,
        ),
        Export(
            "highlights",
            "A video of the scores and close calls",
            "highlights.mp4",
            _MP4,
            highlights,
            True,
        ),
        Export(
            "annotated",
            "The whole video, with score and calls",
            "annotated.mp4",
            _MP4,
            annotated,
            True,
        ),
        Export(
            "calls-csv", "The calls, for a spreadsheet", "calls.csv", _CSV, _of_the_history(text.calls_csv)
        ),
        Export(
            "calls-json", "The calls, for a program", "calls.json", _JSON, _of_the_history(text.calls_json)
        ),
        Export(
            "statistics-csv",
            "The statistics, for a spreadsheet",
            "statistics.csv",
            _CSV,
            _of_the_history(text.statistics_csv),
        ),
        Export(
            "statistics-json",
            "The statistics, for a program",
            "statistics.json",
            _JSON,
            _of_the_history(text.statistics_json),
        ),
        Export(
            "subtitles",
            "The calls as subtitles for the recording",
            "calls.srt",
            "application/x-subrip",
            _of_the_history(text.subtitles_srt),
        ),
        Export(
            "subtitles-vtt",
            "The same, for a web page",
            "calls.vtt",
            "text/vtt",
            _of_the_history(text.subtitles_vtt),
        ),
    )
}

"""A match in forms that other programs open."""

import os
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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
from referee.store.layout import CALLS, RECORD, REPORT, is_report, is_signed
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
_BOX_HEADER_BYTES = 8
"""An MP4 box begins with its length and its type."""

Writer = Callable[[Path, History, Path, Progress], None]
"""Is given the match's folder, its history, and the file to write."""


@dataclass(frozen=True, slots=True)
class Export:
    """One form in which a match can be exported."""

    name: str
    about: str
    file_name: str
    write: Writer
    is_at: Callable[[Path], bool]
    """Whether that file is an export of this kind, which a new one may replace."""
    is_slow: bool = False

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[Path(self.file_name).suffix]

    @property
    def is_video(self) -> bool:
        return self.media_type.startswith("video/")


def export(name: str, folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """The file is written whole, or not at all."""
    export_called(name).write(folder, history, out, progress)


def export_called(name: str) -> Export:
    if (found := EXPORTS.get(name.lower())) is None:
        raise InputError(f"There is no export called '{name}'. Choose from {', '.join(EXPORTS)}.")
    return found


def _text(
    name: str, about: str, file_name: str, content: Callable[[History], bytes], signature: str
) -> Export:
    """An export that is made from the history alone, and has `signature` near its start."""

    def write(_folder: Path, history: History, out: Path, _: Progress) -> None:
        write_whole(out, content(history))

    return Export(name, about, file_name, write, partial(is_signed, signature=signature))


def _video(name: str, about: str, edit: Writer) -> Export:
    """An export as MP4. It ends with a `free` box, which players skip, that tells it from a user's video."""
    words = f"subbuteo-referee {name}".encode()
    box = (_BOX_HEADER_BYTES + len(words)).to_bytes(4) + b"free" + words

    def write(folder: Path, history: History, out: Path, progress: Progress) -> None:
        edit(folder, history, out, progress)
        with suppress(OSError), out.open("ab") as file:  # Without it, the video is only harder to replace.
            file.write(box)

    def is_at(path: Path) -> bool:
        with suppress(OSError), path.open("rb") as file:
            file.seek(-len(box), os.SEEK_END)
            return file.read() == box
        return False

    return Export(name, about, f"{name}.mp4", write, is_at, is_slow=True)


def _is_archive(path: Path) -> bool:
    with (
        suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile),
        zipfile.ZipFile(path) as archive,
    ):
        return archive.namelist()[:3] == [f"match/{name}" for name in (REPORT, CALLS, RECORD)]
    return False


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
    Export("page", "The report as one file to send, without video", "report.html", _page, is_report),
    Export(
        "zip", "The whole report, with its film and clips", "report.zip", _archive, _is_archive, is_slow=True
    ),
    _video("highlights", "A video of the scores and close calls", highlights),
    _video("annotated", "The whole video, with score and calls", annotated),
    _text("calls-csv", "The calls, for a spreadsheet", "calls.csv", text.calls_csv, '"number","t","period"'),
    _text("calls-json", "The calls, for a program", "calls.json", text.calls_json, '{\n "kind": "calls",'),
    _text(
        "statistics-csv",
        "The statistics, for a spreadsheet",
        "statistics.csv",
        text.statistics_csv,
        '"name","group","label"',
    ),
    _text(
        "statistics-json",
        "The statistics, for a program",
        "statistics.json",
        text.statistics_json,
        '{\n "kind": "statistics",',
    ),
    _text("subtitles", "The calls as subtitles for the recording", "calls.srt", text.subtitles_srt, "1\n00:"),
    _text("subtitles-vtt", "The same, for a web page", "calls.vtt", text.subtitles_vtt, "WEBVTT\n\n"),
)
EXPORTS: Mapping[str, Export] = {each.name: each for each in _EXPORTS}

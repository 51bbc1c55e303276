"""Writing a match folder's calls, clips and report from its history."""

import os
import shutil
from pathlib import Path

from referee.errors import InputError
from referee.files import write_whole
from referee.match.history import History
from referee.output.logs import call_lines
from referee.output.media import complete_reel
from referee.output.report import report_page
from referee.progress import Progress, Warn, unwatched
from referee.store.layout import CALLS, REPORT, is_report
from referee.store.reel import MEDIA, check_room_for_reel, read_reel


def publish(folder: Path, history: History, progress: Progress = unwatched) -> None:
    """Bring the folder's calls, clips and report up to date with the match. No recording is read."""
    if _holds_another_page(folder):
        raise InputError(f"{folder / REPORT} is not a report. Move it, so that the report can be written.")
    write_whole(folder / CALLS, call_lines(history.stored))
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

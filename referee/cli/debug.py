"""`referee debug`."""

import os
from contextlib import suppress
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from referee.app.debug.inspection import frame_time, inspect
from referee.app.debug.picture import draw_inspection
from referee.app.debug.words import events_told, explanations, summary
from referee.calibration.footage import fitted, learn_table
from referee.calibration.line_up_search import Corners
from referee.calibration.measures import Measures
from referee.cli.calibrate import describe, showing_refusal
from referee.cli.terminal import progress, say, warn
from referee.errors import InputError
from referee.files import writing_whole
from referee.table.file import load_table
from referee.table.table import Table
from referee.video.footage import Footage, check_clocks
from referee.video.timing import ReadOptions

_MAKER_KEY, _MAKER = "Software", "referee debug"
"""Written into each picture, so that a later one may replace it and no other file."""


def run_debug(
    video: Path, t: float, table: Path | Measures, corners: Corners | None, reading: ReadOptions, out: Path
) -> None:
    _check_destination(out, video)
    check_clocks([video], reading)
    with Footage([video], reading) as footage:
        t = frame_time(footage, t)
        seen = fitted(_table(table, corners, footage), footage)
        with progress("Looking"):
            inspection = inspect(footage, seen, t)
    for warning in footage.warnings:
        warn(warning)
    notes = PngInfo()
    notes.add_text(_MAKER_KEY, _MAKER)
    with writing_whole(out) as file:
        draw_inspection(inspection, seen.pitch).save(file, "PNG", pnginfo=notes, compress_level=1)
    say(summary(inspection))
    for row in (*explanations(inspection), *events_told(inspection)):
        say(f"{row.figure:>8}  {row.words}" if row.figure else (row.words, "bold"))
    say(f"Saved {out}")


def _table(table: Path | Measures, corners: Corners | None, footage: Footage) -> Table:
    if isinstance(table, Path):
        return load_table(table)
    with showing_refusal(), progress("Calibrating"):
        found = learn_table(footage, table, corners)
    describe(found)
    return found.table


def _check_destination(out: Path, video: Path) -> None:
    if out.suffix.lower() != ".png":
        raise InputError(f"--out must be a name that ends in .png, not {out}.")
    if os.path.lexists(out) and (not _is_a_debug_picture(out) or out.resolve() == video.resolve()):
        raise InputError(f"Writing {out} would replace something of yours. Choose another name for --out.")


def _is_a_debug_picture(path: Path) -> bool:
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        if path.is_file():
            with Image.open(path, formats=["PNG"]) as picture:
                return picture.info.get(_MAKER_KEY) == _MAKER
    return False

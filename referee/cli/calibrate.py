"""`referee calibrate` and `referee kits`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from referee.app.overwriting import check_table_may_go
from referee.calibration.accuracy import cautions, tilt_degrees
from referee.calibration.footage import learn_table
from referee.calibration.framing import framed
from referee.calibration.line_up_search import Corners, FoundLineUp
from referee.calibration.measures import Measures
from referee.calibration.overlay import as_jpeg, draw_overlay, refusal_jpeg
from referee.calibration.setup import change_kits
from referee.cli.flags import is_a_folder
from referee.cli.terminal import progress, say, warn
from referee.errors import InputError
from referee.files import write_whole
from referee.output.wording import clock
from referee.table import Game, Outline, Team
from referee.table.file import load_table, save_table
from referee.table.table import Picture, Table
from referee.video.footage import Footage


def run_calibrate(
    setup: Path, measures: Measures, corners: Corners | None, out: Path, force: bool = False
) -> None:
    with Footage([setup]) as footage:
        _check_destination(out, setup, force)
        with showing_refusal(out), progress("Calibrating"):
            found = learn_table(footage, measures, corners)
    describe(found)
    for words in cautions(found.table):
        warn(words)
    _save(found.table, draw_overlay(found.frame.rgb(), found.table), out)


def run_kits(
    setup: Path, old: Path, base_mm: float | None, ball: Outline | None, out: Path, force: bool = False
) -> None:
    table, frames = load_table(old), Footage([setup]).opening()
    _check_destination(out, setup, force)
    # Typed sizes are held to the same limits as at calibration.
    Measures(table.game, table.pitch.length_mm, base_mm=base_mm, ball=ball)
    with showing_refusal(out), progress("Learning the kits"):
        framing = framed(table, frames[0].size_px, frames[:1])
        seen, frames = framing.table, [framing.righted(frame) for frame in frames]
        changed = change_kits(frames, seen, base_mm, ball)
    _describe_pieces(changed)
    # The file stays at the size of the camera's own pictures, whatever the size of this one.
    kept = changed if seen is table else replace(changed, camera=table.camera)
    _save(kept, draw_overlay(frames[0].rgb(), changed), out)


def describe(found: FoundLineUp) -> None:
    if found.frame.t > 0:
        say(f"Found the line-up at {clock(found.frame.t)}.")
    table, pitch = found.table, found.table.pitch
    say(
        f"Found a {table.game} pitch, {pitch.length_mm:.0f} by {pitch.width_mm:.0f} mm. ",
        f"Its lines fit with a residual of {table.residual_mm:.2f} mm.",
    )
    height_mm, degrees = round(table.camera.position_mm[2], -1), tilt_degrees(table.camera)
    say(f"  Camera: about {height_mm:.0f} mm high, {degrees} degrees from overhead")
    if table.game is Game.RUGBY:
        say(f"  Posts: taken as {pitch.goal_width_mm:.0f} mm apart, the bar {pitch.bar_height_mm:.0f} mm up")
    _describe_pieces(table)


@contextmanager
def showing_refusal(table_path: Path | None = None) -> Iterator[None]:
    """Saves the picture of a refusal, and says where: beside the table file, or else as a temporary file."""
    try:
        yield
    except InputError as error:
        if (jpeg := refusal_jpeg(error)) is None:
            raise
        path = _picture_path(table_path or Path(tempfile.mkdtemp(prefix="referee-"), "set-up"), "refused")
        try:
            write_whole(path, jpeg)
        except InputError:
            raise error from None
        raise InputError(f"{error} See what was found in {path}") from error


def _describe_pieces(table: Table) -> None:
    for team, half in ((Team.HOME, "left"), (Team.AWAY, "right")):
        kit = table.kits[team]
        bases = f"{len(kit.portraits)} {kit.colour_name} bases, {_size(kit.outline)} across"
        say(f"  {team.capitalize()}, in the {half} half: {bases}")
    say(f"  Ball: {table.ball.colour_name}, {_size(table.ball.outline)}")


def _size(outline: Outline) -> str:
    return (
        f"{outline.long_mm:.0f} by {outline.short_mm:.0f} mm" if outline.oval else f"{outline.long_mm:.0f} mm"
    )


def _picture_path(table_path: Path, kind: Literal["overlay", "refused"]) -> Path:
    return table_path.with_name(f"{table_path.name.removesuffix('.table')}.{kind}.jpg")


def _check_destination(out: Path, setup: Path, force: bool) -> None:
    if is_a_folder(out):
        raise InputError(f"Cannot write {out}: it is a folder. Name a file, such as {out / 'club.table'}.")
    if setup.resolve() in (
        path.resolve() for path in (out, _picture_path(out, "overlay"), _picture_path(out, "refused"))
    ):
        raise InputError(f"Writing {out} would replace the set-up picture. Choose another name for --out.")
    if not force:
        check_table_may_go(out)


def _save(table: Table, drawn: Picture, out: Path) -> None:
    overlay = _picture_path(out, "overlay")
    save_table(table, out)
    write_whole(overlay, as_jpeg(drawn))
    _picture_path(out, "refused").unlink(missing_ok=True)
    say(f"Saved {out}. Check that the drawn lines lie on the real ones in {overlay}")

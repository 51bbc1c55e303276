"""`referee calibrate` and `referee kits`."""

import io
from dataclasses import replace
from pathlib import Path

from PIL import Image

from referee.app.overwriting import check_table_may_go
from referee.calibration.footage import learn_table
from referee.calibration.framing import framed
from referee.calibration.line_up_search import Corners, FoundLineUp
from referee.calibration.measures import Measures
from referee.calibration.overlay import draw_overlay
from referee.calibration.setup import change_kits
from referee.cli.flags import is_a_folder
from referee.cli.terminal import progress, say
from referee.errors import InputError
from referee.files import write_whole
from referee.output.wording import clock
from referee.table import Outline, Team
from referee.table.file import load_table, save_table
from referee.table.table import Picture, Table
from referee.video.footage import Footage

OVERLAY_QUALITY = 92
"""JPEG quality at which lines a pixel wide stay clean."""


def run_calibrate(
    setup: Path, measures: Measures, corners: Corners | None, out: Path, force: bool = False
) -> None:
    with Footage([setup]) as footage:
        _check_destination(out, setup, force)
        with progress("Calibrating"):
            found = learn_table(footage, measures, corners)
    describe(found)
    _save(found.table, draw_overlay(found.frame.rgb(), found.table), out)


def run_kits(
    setup: Path, old: Path, base_mm: float | None, ball: Outline | None, out: Path, force: bool = False
) -> None:
    table, frames = load_table(old), Footage([setup]).opening()
    _check_destination(out, setup, force)
    # Typed sizes are held to the same limits as at calibration.
    Measures(
        table.game, table.pitch.length_mm, table.pitch.width_mm, table.camera.position_mm[2], base_mm, ball
    )
    with progress("Learning the kits"):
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
    _describe_pieces(table)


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


def _overlay_path(table_path: Path) -> Path:
    return table_path.with_name(f"{table_path.name.removesuffix('.table')}.overlay.jpg")


def _check_destination(out: Path, setup: Path, force: bool) -> None:
    if is_a_folder(out):
        raise InputError(f"Cannot write {out}: it is a folder. Name a file, such as {out / 'club.table'}.")
    if setup.resolve() in (out.resolve(), _overlay_path(out).resolve()):
        raise InputError(f"Writing {out} would replace the set-up picture. Choose another name for --out.")
    if not force:
        check_table_may_go(out)


def _save(table: Table, drawn: Picture, out: Path) -> None:
    overlay = io.BytesIO()
    picture = Image.fromarray(drawn)
    picture.save(overlay, "JPEG", quality=OVERLAY_QUALITY, subsampling="4:4:4")
    save_table(table, out)
    write_whole(_overlay_path(out), overlay.getvalue())
    say(f"Saved {out}. Check that the drawn lines lie on the real ones in {_overlay_path(out)}")

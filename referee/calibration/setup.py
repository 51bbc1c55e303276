"""From the set-up picture and a tape measure to a table."""

from collections.abc import Sequence

from referee.calibration.looks import learn_line_up
from referee.calibration.measures import Measures
from referee.calibration.pitch import fit_pitch
from referee.calibration.stacking import stacked
from referee.errors import InputError
from referee.table.camera import Camera
from referee.table.markings import FootballPitch, RugbyPitch
from referee.table.pieces import Outline
from referee.table.table import Table
from referee.video.frame import Frame
from referee.vision.camera.chroma_offset import colour_shift_px
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.camera.pose_tracker import Alignment, PoseTracker


def calibrate(
    frames: Sequence[Frame], measures: Measures, corners: Sequence[tuple[float, float]] | None = None
) -> Table:
    frame = stacked(frames)
    fit = fit_pitch(frame.rgb(), measures, corners)
    return _with_line_up(frame, fit.pitch, fit.camera, fit.residual_mm, measures.base_mm, measures.ball)


def change_kits(
    frames: Sequence[Frame], table: Table, base_mm: float | None = None, ball: Outline | None = None
) -> Table:
    """The same pitch with other teams or another ball. Sizes that are not given stay as they were."""
    frame = stacked(frames)
    lines = PoseTracker(table.pitch, table.camera, table.cloth)
    if frame.size_px != table.camera.size_px or lines.check(frame) is Alignment.LOST:
        raise InputError(
            "The lines in this picture are not where the table file has them. "
            "If the table or the camera has changed, calibrate afresh."
        )
    base_mm = base_mm or next(iter(table.kits.values())).outline.long_mm
    return _with_line_up(
        frame, table.pitch, lines.camera, table.residual_mm, base_mm, ball or table.ball.outline
    )


def _with_line_up(
    frame: Frame,
    pitch: FootballPitch | RugbyPitch,
    camera: Camera,
    residual_mm: float,
    base_mm: float | None,
    ball: Outline | None,
) -> Table:
    plan = Plan(camera, Sheet.around(pitch), colour_shift_px(frame, camera, pitch))
    line_up = learn_line_up(frame, plan, pitch, base_mm, ball)
    return Table(pitch, camera, residual_mm, line_up.cloth, line_up.kits, line_up.ball)

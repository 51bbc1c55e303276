"""What to do about the camera and the lamps, judged from the live picture while someone sets them up.

The limits were found by spoiling the bundled set-up clips until calibration failed or pieces were misplaced.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from referee.app.live.image_quality import USUAL_LENGTH_MM, ImageQuality, across_lines, cell_levels, length_px
from referee.calibration.ridges import Ridges
from referee.table.table import Table
from referee.video.frame import Frame
from referee.vision.camera.lines import Flags, Floats
from referee.vision.camera.pose_tracker import Alignment, PoseTracker

STILLS, STILL_EVERY_S = 5, 0.1
"""The frames kept for calibration and advice: enough, and far enough apart, to see through flicker."""

_AT_EDGE_PX, _CUT_POINTS = 4, 4
"""So many points of line, this near the small picture's edge, mean that markings run out of it."""
_LEAST_MARGIN_MM = 25.0
"""A ball's width, without which it cannot be seen to be out."""
_ROOM_TO_SHIFT_MM = 110.0
"""With this much to spare on the far side, moving the camera mends the aim. With less it must rise."""
_STRAY_PERCENT = 1.0
"""Of the lines' points. Goals and lettering that touch the pitch reach further than it does."""
_MOST_MM_PER_PX = 2.0
"""In a coarser picture a base is under ten pixels wide, and errors near a millimetre."""
_USUAL_MM_PER_PX = 1.25
"""A well-aimed 720p picture."""
_LEAST_SIDE_PX = 720
_MOST_EDGE_MM = 3.1
"""How wide a line's edge may look. Sharp 1080p gives 1.5 and 720p 2.5. At 3.2, errors reach 1 mm."""
_LEAST_LEVEL = 0.2
"""As a share of white, for the brighter of cloth and paint. At 0.16, pieces were lost."""
_LEAST_OF_CALIBRATED = 0.45
"""A share of the cloth's calibrated brightness. The referee is blind below 0.3, and players cast shade."""
_BURNT_LEVEL = 0.98
_GLARE_LEVEL = 0.4
"""How much brighter than the rest of the cloth a patch must be, as a share of white. A hand is less."""
_MOST_GLARE = 0.02
"""A share of the pitch. Glare on a hundredth of it cost no piece, and on six hundredths cost two."""
_LEAST_EVENNESS = 0.5
"""The darkest quarter of the pitch over the opposite one. At about a third, a piece was lost."""
_MOST_FLICKER = 0.12
"""The swing of the cloth's brightness, as a share of it. A still table was read well at twice this."""

_SIDES = ("left", "top", "right", "bottom")


class Topic(StrEnum):
    AIM = "aim"
    FOCUS = "focus"
    LIGHT = "light"


@dataclass(frozen=True, slots=True)
class Advice:
    """What to do about one topic, or that all is well with it."""

    topic: Topic
    ok: bool
    words: str


class Stills(deque[Frame]):
    """A few frames of the last half second, all of one size."""

    def offer(self, frame: Frame) -> None:
        if self and frame.size_px != self[-1].size_px:
            self.clear()
        if not self or frame.t - self[-1].t >= STILL_EVERY_S:
            self.append(frame)
        if len(self) > STILLS:
            self.popleft()


def advise(frames: Sequence[Frame], table: Table | None) -> list[Advice]:
    """Advice on each topic, from a few frames of the last half second. None without a picture."""
    if not frames:
        return []
    frame = frames[-1]
    quality = ImageQuality.of(frame)
    levels = cell_levels([each for each in frames if each.size_px == frame.size_px], quality)
    paint = 0.0
    aim: str | None = "No pitch can be seen. Point the camera down at it."
    focus: str | None = "Focus can be judged once the pitch's lines show."
    if lines := quality.lines:
        profiles = across_lines(frame, quality, lines)
        paint = float(np.median(profiles.max(1)))
        mm_per_px = USUAL_LENGTH_MM / length_px(lines) * quality.small.shape[1] / frame.size_px[0]
        aim = _framing(quality, lines) or _coarseness(frame, mm_per_px) or _change(frame, table)
        focus = _softness(profiles, mm_per_px)
    cloth = quality.cloth()
    light = (
        _exposure(levels[-1][cloth], paint, table if lines else None)
        or _flicker(levels[:, cloth])
        or (_patchiness(levels.mean(0), cloth) if lines else None)
    )
    return [
        Advice(Topic.AIM, not aim, aim or "The whole pitch is in view."),
        Advice(Topic.FOCUS, not focus, focus or "The lines are sharp."),
        Advice(Topic.LIGHT, not light, light or "The light is good."),
    ]


def _framing(quality: ImageQuality, lines: Ridges) -> str | None:
    to_sides = np.hstack([lines.points, np.subtract(quality.small.shape[1::-1], 1) - lines.points])
    margins_mm = np.percentile(to_sides, _STRAY_PERCENT, axis=0) * USUAL_LENGTH_MM / length_px(lines)
    short = ((to_sides < _AT_EDGE_PX).sum(0) >= _CUT_POINTS) | (margins_mm < _LEAST_MARGIN_MM)
    if not short.any():
        return None
    if np.roll(margins_mm, 2)[short].min() >= _ROOM_TO_SHIFT_MM:
        way = " ".join(_SIDES[side] for side in (1, 3, 0, 2) if short[side])
        return f"Move the camera towards the {way} of the picture."
    return "Raise the camera, until some cloth shows beyond every line."


def _coarseness(frame: Frame, mm_per_px: float) -> str | None:
    if mm_per_px <= _MOST_MM_PER_PX:
        return None
    if min(frame.size_px) < _LEAST_SIDE_PX:
        return "The picture is only {} by {} pixels. Use 1280 by 720 or more.".format(*frame.size_px)
    return "Lower the camera, until the pitch nearly fills the picture."


def _change(frame: Frame, table: Table | None) -> str | None:
    """Whether the camera has moved since calibration, by more than the referee can follow."""
    if table is None:
        return None
    if frame.size_px != table.camera.size_px:
        return "The picture's size has changed since the table was calibrated. Calibrate again."
    if PoseTracker(table.pitch, table.camera, table.cloth).check(frame) is Alignment.LOST:
        return "The table or the camera has moved since it was calibrated. Calibrate again."
    return None


def _softness(profiles: Floats, mm_per_px: float) -> str | None:
    steepest = np.maximum(np.abs(np.diff(profiles)).max(1), 1e-6)
    edge_px = float(np.median(np.ptp(profiles, axis=1) / steepest))
    # A picture that is merely coarse is the aim's to mend.
    if edge_px * min(mm_per_px, _USUAL_MM_PER_PX) > _MOST_EDGE_MM:
        return "The picture is soft. Focus on the cloth, wipe the lens and hold the camera still."
    return None


def _exposure(cloth: Floats, paint: float, table: Table | None) -> str | None:
    level = float(np.median(cloth))
    if max(level, paint) < _LEAST_LEVEL:
        return "It is too dark. Add a lamp on each side of the table."
    if level > _BURNT_LEVEL:
        return "It is too bright. Dim the lamps, or shorten the camera's exposure."
    if table and level < _LEAST_OF_CALIBRATED * np.median(table.cloth[::16, ::16] @ [0.3, 0.59, 0.11]) / 255:
        return "It is much darker than when the table was calibrated. Put the lamps on, or calibrate again."
    return None


def _flicker(cloth: Floats) -> str | None:
    """Finds flicker, which turns back, unlike a settling exposure, and is everywhere, unlike a hand."""
    steps = np.diff(cloth, axis=0)
    swings = np.minimum(steps.clip(0).sum(0), -steps.clip(None, 0).sum(0))
    swings = np.minimum(swings, np.ptp(cloth, axis=0)) / np.maximum(cloth.mean(0), 0.01)
    if np.median(swings) > _MOST_FLICKER:
        return "The lamp flickers. Turn its dimmer right up, or use another lamp."
    return None


def _patchiness(levels: Floats, cloth: Flags) -> str | None:
    rows, columns = np.nonzero(cloth)
    seen = levels[cloth]
    reaches = (-columns, -rows, columns, rows)
    quarters = np.array([np.median(seen[reach >= np.percentile(reach, 75)]) for reach in reaches])
    evenness = quarters / np.maximum(np.roll(quarters, 2), 0.01)
    if evenness.min() < _LEAST_EVENNESS:
        return f"The {_SIDES[evenness.argmin()]} of the picture is darker. Put a lamp on that side."
    if (seen > min(np.median(seen) + _GLARE_LEVEL, _BURNT_LEVEL)).mean() > _MOST_GLARE:
        return "There is glare on the cloth. Move the lamp to one side, or draw the curtains."
    return None

"""Finding the four corners of the pitch among the lines in a picture."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_closing, binary_opening

from referee.calibration import failures
from referee.calibration.ridges import (
    WORKING_PX,
    Bend,
    Ridges,
    cloth_tints,
    find_ridges,
    long_lines,
    straightest,
)
from referee.table.table import Picture
from referee.vision.camera.lines import Flags, Floats, Indices

_LEAST_POINTS = 300
_CELL_PX = 3.0
_LEAST_COVER = 0.55
"""The share of a side that must show paint. Goals, figures and wear hide the rest."""
_LEAST_SIDE = 0.15
"""As a share of the picture's longer side."""
_MOST_CONVERGENCE = math.cos(math.radians(65))
_LEAST_CORNER = math.cos(math.radians(35))
_GAP_COST = 4.0
"""How much more a bare stretch of a side counts against it than a painted stretch counts for it."""
_BEYOND = (0.01, 0.025, 0.04, 0.055, 0.07)
"""Steps past a corner, in side lengths, where paint shows that the line has not ended."""
_EDGE_PX = 12.0
_LEAST_JOINED = 4
"""This many joined lines show that there is a pitch in the picture, although its outline is not whole."""
_OFF_CENTRE = 0.04
"""How far the halfway line may lie from the middle, in half-lengths: about 25 mm."""


@dataclass(frozen=True, slots=True, eq=False)
class FoundCorners:
    """The pitch's corners in a picture, and what may explain their proving wrong."""

    corners: Floats
    """The pixels where the boundary lines meet, in order round the pitch."""
    runs_off: bool
    """Whether markings seem to leave the picture, which would explain these corners proving wrong."""
    bend: float
    """How far the lens seems to pull in the picture's corners, as a share of their distance."""


def find_corners(picture: Picture) -> FoundCorners:
    """Searches a picture for the pitch's outline. Raises `InputError` if there is none."""
    small, scale = shrunk(picture)
    half = (np.array(small.shape[1::-1]) - 1) / 2
    least_px = _LEAST_SIDE * max(small.shape)
    likeliest, *others = cloth_tints(small)
    runs_off, most_joined = False, _LEAST_JOINED - 1
    for polarity, cloth in [(1, likeliest), (-1, likeliest), *((1, tint) for tint in others), (1, None)]:
        ridges = find_ridges(small, polarity, cloth)
        if len(ridges.points) < _LEAST_POINTS:
            continue
        bend = straightest(ridges, float(np.linalg.norm(half)))
        drawing = _Drawing.of(ridges, bend, half)
        joined = _joined(drawing, least_px / 2)
        if polarity > 0 and cloth is not None and joined.sum() > most_joined:
            most_joined = joined.sum()
            runs_off = bool(drawing.at_edge(drawing.ends()[joined], _EDGE_PX).any(1).sum() >= 2)
        corners = _boundary(drawing, _outlines(drawing, least_px), lenient=cloth is likeliest)
        if corners is not None:
            return FoundCorners((bend.restore(corners) + half + 0.5) / scale - 0.5, runs_off, bend.amount)
    if runs_off:
        raise failures.out_of_view()
    raise failures.hidden_line() if most_joined >= _LEAST_JOINED else failures.no_pitch()


def shrunk(picture: Picture) -> tuple[Picture, float]:
    """A copy at the size that is searched, and its scale."""
    scale = min(WORKING_PX / max(picture.shape[:2]), 1.0)
    return np.asarray(
        cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8
    ), scale


@dataclass(frozen=True, slots=True, eq=False)
class _Drawing:
    """The long lines, and how much paint lies along each."""

    lines: Floats
    painted: Floats
    """For each line, the running total of painted length, by cells."""
    bend: Bend
    half_px: Floats

    @classmethod
    def of(cls, ridges: Ridges, bend: Bend, half_px: Floats) -> _Drawing:
        """`half_px` is half the picture's width and height."""
        ridges = bend.apply(ridges)
        lines = long_lines(ridges)
        half = int(np.linalg.norm(bend.straighten(half_px)) / _CELL_PX) + 4
        cells = np.zeros((len(lines), 2 * half + 1), bool)
        for row, line in zip(cells, lines, strict=True):
            along = ridges.points[ridges.on(line)] @ [-line[1], line[0]]
            row[np.rint(along / _CELL_PX).astype(np.intp) + half] = True
            # Bridge the junctions, then drop specks of cloth texture.
            row[:] = binary_opening(binary_closing(row, np.ones(3, bool)), np.ones(4, bool))
        return cls(lines, np.cumsum(cells, axis=1) * _CELL_PX, bend, half_px)

    def at_edge(self, points: Floats, margin_px: float) -> Flags:
        """Which points are within that margin of the picture's edge, or beyond it."""
        return np.asarray((np.abs(self.bend.restore(points)) > self.half_px - margin_px).any(-1))

    def runs_on(self, line: Indices, corner: Floats, side: Floats) -> Flags:
        """Whether each line is still painted past a corner, as far as the picture shows."""
        start, *stops = (corner + share * side for share in _BEYOND)
        stop = stops[0]
        for further in stops[1:]:
            stop = np.where(self.at_edge(further, 0.0)[..., None], stop, further)
        return np.asarray(self.cover(line, start, stop) > _LEAST_COVER)

    def cover(self, line: Indices, start: Floats, end: Floats) -> Floats:
        """The painted share of each line between two points on it."""
        along = self.lines[line][..., 1::-1] * [-1, 1]
        count = self.painted.shape[1]
        first, last = (
            np.clip((point * along).sum(-1) / _CELL_PX + count // 2, 0, count - 1).astype(np.intp)
            for point in (start, end)
        )
        length = np.maximum(np.linalg.norm(end - start, axis=-1), _CELL_PX)
        return np.asarray(
            np.minimum(np.abs(self.painted[line, last] - self.painted[line, first]) / length, 1)
        )

    def crossing(self, one: Indices, other: Indices) -> Floats:
        meeting = np.cross(self.lines[one], self.lines[other])
        return np.asarray(meeting[..., :2] / np.where(meeting[..., 2:] == 0, 1e-9, meeting[..., 2:]))

    def ends(self) -> Floats:
        """Where the paint starts and stops on each line, shaped (line, 2, 2)."""
        cells = np.column_stack([(self.painted > 0).argmax(1), self.painted.argmax(1)])
        along = (cells - self.painted.shape[1] // 2)[..., None] * _CELL_PX
        feet = -self.lines[:, None, :2] * self.lines[:, None, 2:]
        return np.asarray(feet + along * self.lines[:, None, 1::-1] * [-1, 1])


def _joined(drawing: _Drawing, least_px: float) -> Flags:
    """Which lines are solid and meet another at an end, as markings do and wood grain does not."""
    ends, lines = drawing.ends(), np.arange(len(drawing.lines))
    solid = (drawing.cover(lines, ends[:, 0], ends[:, 1]) > _LEAST_COVER) & (
        drawing.painted[:, -1] > least_px
    )
    meetings = drawing.crossing(lines[:, None], lines)
    to_ends = np.linalg.norm(meetings[:, :, None] - ends[:, None], axis=-1)
    stops = to_ends.min(-1) < _EDGE_PX
    passes = to_ends.max(-1) < np.linalg.norm(ends[:, 1] - ends[:, 0], axis=-1)[:, None] + _EDGE_PX
    square = np.abs(drawing.lines[:, :2] @ drawing.lines[:, :2].T) < _LEAST_CORNER
    joints = stops & passes.T & square & solid & solid[:, None]
    return np.asarray((joints | joints.T).any(1))


def _outlines(drawing: _Drawing, least_px: float) -> Indices:
    """Every four lines that enclose a convex shape with mostly painted sides, in order round it."""
    alike = np.abs(drawing.lines[:, :2] @ drawing.lines[:, :2].T)
    facing = np.argwhere(np.triu(alike > _MOST_CONVERGENCE, 1))
    one, other = np.triu_indices(len(facing), 1)
    sides = np.stack([facing[one], facing[other]], axis=-1).reshape(-1, 4)
    sides = sides[(alike[sides, np.roll(sides, 1, 1)] < _LEAST_CORNER).all(1)]
    starts, ends = _corners(drawing, sides)
    runs, next_runs = ends - starts, np.roll(ends - starts, -1, 1)
    turns = np.sign(runs[..., 0] * next_runs[..., 1] - runs[..., 1] * next_runs[..., 0])
    sound = (np.linalg.norm(runs, axis=-1) > least_px) & (drawing.cover(sides, starts, ends) > _LEAST_COVER)
    return np.asarray(sides[sound.all(1) & (np.abs(turns.sum(1)) == 4)])


def _corners(drawing: _Drawing, sides: Indices) -> tuple[Floats, Floats]:
    starts = drawing.crossing(np.roll(sides, 1, -1), sides)
    return starts, np.roll(starts, -1, -2)


def _boundary(drawing: _Drawing, sides: Indices, lenient: bool) -> Floats | None:
    """The corners of the outline that is most like a pitch: its sides stop there, and a line halves it."""
    starts, ends = _corners(drawing, sides)
    runs = ends - starts
    before, after = drawing.runs_on(sides, starts, -runs), drawing.runs_on(sides, ends, runs)
    # Two sides that both run on past a third show it to be an inner line.
    inner = np.asarray((np.roll(after, 1, 1) & np.roll(before, -1, 1)).any(1))
    bare = 1 - drawing.cover(sides, starts, ends)
    merit = (np.linalg.norm(runs, axis=-1) * (1 - (1 + _GAP_COST) * bare)).sum(1)
    ranked = [index for index in np.argsort(-merit) if not inner[index]]
    for reaching, index in itertools.product((True, False) if lenient else (True,), ranked):
        if _is_halved(drawing, sides[index], starts[index], reaching):
            return np.asarray(starts[index])
    return None


def _is_halved(drawing: _Drawing, sides: Indices, corners: Floats, reaching: bool) -> bool:
    """Whether a line crosses the middle; if `reaching`, right up to both sides, as it would not a fence."""
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    to_square = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    lines = np.arange(len(drawing.lines))
    for axis in (0, 1):
        start, end = (drawing.crossing(lines, sides[[side]]) for side in (axis, axis + 2))
        places = cv2.perspectiveTransform(np.stack([start, end], 1), to_square)[..., axis]
        halving = (np.abs(places).max(1) < _OFF_CENTRE) & (drawing.cover(lines, start, end) > _LEAST_COVER)
        if reaching:
            tip = (end - start) * _BEYOND[-1]
            tips = np.minimum(drawing.cover(lines, start, start + tip), drawing.cover(lines, end - tip, end))
            halving &= tips > _LEAST_COVER
        if halving.any():
            return True
    return False

"""Pose estimation after a knock: places the camera again from one frame's lines, with its lens unchanged."""

import itertools
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from referee.table import Line
from referee.table.camera import Camera
from referee.video.frame import Plane
from referee.vision.camera.lines import STRETCH_MM, Flags, Floats, Landmarks, Stations, read_profiles
from referee.vision.camera.warp import Warp

FAINTEST = 0.4
"""The share of its usual boldness below which a stretch of paint counts as unseen."""
LEAST_CONTRAST = 1.5
"""Grey levels. In a darker picture than this allows, rounding alone would make lines."""
_NEAR_MM = 6.0
_FAR_MM = 125.0
"""A slip of 60 mm, and as much again at a corner from a camera turned by 3 degrees."""
_MOST_SLOPE = 0.11
"""Twice 3 degrees, since tipping the camera also makes the lines converge."""
_SLACK_MM = 3
"""How well a straight course must follow a line in the wide search."""
_RIVALS = 3
"""How many candidates to keep for each line: itself, its neighbour and the fence."""
_AGREES_MM = 1.0
_LEAST_AGREEING = 0.35
"""Of the stations each way. Slipping onto a neighbouring line satisfies a quarter at most."""
_LONG_MARKING = 28
"""Stations. A pair of lines this long is not covered at both ends of the table at once."""
_READING_SIGMA_MM = 0.2
_KNOCK_SIGMAS = np.array([0.05, 0.05, 0.05, 60.0, 60.0, 60.0])
"""Radians and millimetres. It only steadies what the lines in view leave undecided."""
_MOST_DOUBT_MM = 0.25
"""How loosely the lines in view may fix the worst corner."""


@dataclass(frozen=True, slots=True, eq=False)
class Placing:
    """A fitted camera, and how well the lines agree with it."""

    marks: Landmarks
    camera: Camera
    errors_mm: Floats
    """For each station; NaN where no paint was seen."""

    @property
    def agreeing(self) -> Flags:
        return np.asarray(np.abs(self.errors_mm) < _AGREES_MM)

    @property
    def supported(self) -> bool:
        """Whether enough paint agrees, both along the pitch and across it."""
        ways = (self.marks.lengthwise, ~self.marks.lengthwise)
        return all(self.agreeing[way].sum() > _LEAST_AGREEING * way.sum() for way in ways)

    @property
    def precise(self) -> bool:
        stations = self.marks.stations[self.agreeing]
        rows = leverage(self.camera, stations.at, stations.across) / _READING_SIGMA_MM
        covariance = np.linalg.inv(rows.T @ rows + np.diag(_KNOCK_SIGMAS**-2))
        corners = corner_leverage(self.camera, self.marks)
        return bool(((corners @ covariance) * corners).sum(1).max() < _MOST_DOUBT_MM**2)

    @property
    def same_table(self) -> bool:
        """False if some marking is seen out of place, or is missing from both halves of the pitch."""
        for marking in np.unique(self.marks.marking):
            on = self.marks.marking == marking
            agreeing = self.agreeing[on].mean()
            misplaced = np.isfinite(self.errors_mm[on]).mean() - agreeing
            long_pair = on.sum() >= _LONG_MARKING and len(np.unique(self.marks.stations.line[on])) > 1
            if misplaced > 1 / 2 or (long_pair and agreeing < 1 / 6):
                return False
        return True

    @property
    def trusted(self) -> bool:
        return self.supported and self.precise and self.same_table

    def moved_mm(self, before: Camera) -> float:
        """How far wrong `before` is at the worst corner."""
        corners = self.marks.corners
        return float(np.linalg.norm(before.locate(self.camera.project(corners)) - corners, axis=1).max())


def place(luma: Plane, camera: Camera, marks: Landmarks) -> Placing | None:
    """The camera that the lines show, near this one or far from it. None if they are not to be trusted."""
    if not len(marks.stations):
        return None
    placing = look_near(luma, camera, marks)
    if not placing.trusted:
        placing = look_far(luma, camera, marks)
    return placing if placing.trusted else None


def warped(camera: Camera, warp: Warp, marks: Landmarks) -> Camera:
    """The camera in the pose that comes nearest to moving its picture by `warp`."""
    pixels = camera.project(marks.corners)
    errors = (camera.locate(warp.luma(pixels[None])[0]) - marks.corners).ravel()
    return _stepped(camera, knock(corner_leverage(camera, marks), errors, _FAR_MM))


def look_near(luma: Plane, camera: Camera, marks: Landmarks) -> Placing:
    """Refine a camera that is right to within a few millimetres."""
    placing = _refine(luma, camera, marks)
    if placing.moved_mm(camera) > _NEAR_MM / 2:  # some lines may have been out of reach
        placing = _refine(luma, placing.camera, marks)
    return placing


def look_far(luma: Plane, camera: Camera, marks: Landmarks) -> Placing:
    """Find the lines after a knock. Any four make a homography; the other lines choose among those."""
    chosen = np.arange(0, len(marks.stations), 2)
    stations, paint = marks.stations[chosen], replace(marks.paint, step_mm=1.0)
    offsets = paint.offsets(_FAR_MM)
    profiles = read_profiles(luma, stations.pixels(camera, offsets, STRETCH_MM / 2, samples=2))
    contrast = paint.contrast(profiles)
    cloth = profiles - paint.polarity * contrast
    faintest = np.maximum(FAINTEST * marks.boldness[chosen, None] * cloth, LEAST_CONTRAST)
    strength = np.clip(contrast / faintest - 1 / 2, 0, 1)
    strength = maximum_filter1d(strength, 2 * _SLACK_MM + 1) + strength / 2
    rivals = [
        _rivals(line, stations[stations.line == index], strength[stations.line == index])
        for index, line in enumerate(marks.lines[:6])
    ]
    straight = np.array([_coefficients(line, 0.0, 0.0) for line in marks.lines])
    warps = []
    for four in ([0, 1, 2, 3], [0, 1, 4, 5]):
        true = _corners(straight[four])
        choices = np.array(list(itertools.product(*(rivals[index] for index in four))))
        warps += [cv2.getPerspectiveTransform(seen, true) for seen in _corners(choices)]
    courses = (straight @ np.array(warps))[:, stations.line]
    with np.errstate(divide="ignore", invalid="ignore"):
        levels = (courses[..., :2] * stations.at).sum(-1) + courses[..., 2]
        shifts = np.nan_to_num(-levels / (courses[..., :2] * stations.across).sum(-1), nan=offsets[0])
    columns = np.rint(shifts.clip(offsets[0], offsets[-1]) - offsets[0]).astype(np.intp)
    support = strength[np.arange(len(stations)), columns]
    best = int(support.sum(1).argmax())
    painted = support[best] > 1 / 2
    pixels = camera.project(stations.shifted(shifts[best]))
    return look_near(luma, _fit_pose(camera, stations[painted], pixels[painted], (_FAR_MM,) * 2), marks)


def leverage(camera: Camera, points_mm: Floats, directions: Floats) -> Floats:
    """How far each point seems to move along its direction, per turn and shift of the camera: (n, 6)."""
    rays = np.column_stack([points_mm, np.zeros(len(points_mm))]) - camera.position_mm
    normals = np.column_stack([directions, -(directions * rays[:, :2]).sum(1) / rays[:, 2]])
    return np.column_stack([np.cross(rays, normals), normals])


def corner_leverage(camera: Camera, marks: Landmarks) -> Floats:
    """The `leverage` of the x and y of each corner in turn."""
    return leverage(camera, np.repeat(marks.corners, 2, axis=0), np.tile(np.eye(2), (4, 1)))


def knock(rows: Floats, errors_mm: Floats, tolerance_mm: float) -> Floats:
    """The turn and shift of the camera that would cancel the errors, heeding little those past tolerance."""
    step, left = np.zeros(6), errors_mm
    for _ in range(3):
        weighted = rows.T / (1 + (left / tolerance_mm) ** 2) ** 2 / _READING_SIGMA_MM**2
        step = -np.linalg.solve(weighted @ rows + np.diag(_KNOCK_SIGMAS**-2), weighted @ errors_mm)
        left = errors_mm + rows @ step
    return step


def _refine(luma: Plane, camera: Camera, marks: Landmarks) -> Placing:
    stations, paint = marks.stations, marks.paint
    profiles = read_profiles(luma, stations.pixels(camera, paint.offsets(_NEAR_MM), STRETCH_MM, samples=5))
    contrast = paint.contrast(profiles)
    offsets = paint.middles(profiles, contrast.argmax(1))
    faintest = np.maximum(FAINTEST * marks.boldness * profiles[:, [0, -1]].mean(1), LEAST_CONTRAST)
    seen = np.isfinite(offsets) & (contrast.max(1) > faintest)
    pixels = camera.project(stations[seen].shifted(offsets[seen]))
    camera = _fit_pose(camera, stations[seen], pixels, (_NEAR_MM, 2 * _AGREES_MM, 3 * _READING_SIGMA_MM))
    errors = np.full(len(stations), np.nan)
    errors[seen] = stations[seen].offsets_of(camera.locate(pixels))
    return Placing(marks, camera, errors)


def _fit_pose(camera: Camera, stations: Stations, pixels: Floats, tolerances_mm: tuple[float, ...]) -> Camera:
    for tolerance in tolerances_mm:
        points = camera.locate(pixels)
        step = knock(leverage(camera, points, stations.across), stations.offsets_of(points), tolerance)
        camera = _stepped(camera, step)
    return camera


def _stepped(camera: Camera, step: Floats) -> Camera:
    turned = Rotation.from_rotvec(camera.rotation_rad) * Rotation.from_rotvec(-step[:3])
    rx, ry, rz = map(float, turned.as_rotvec())
    x, y, z = map(float, step[3:] + camera.position_mm)
    return replace(camera, rotation_rad=(rx, ry, rz), position_mm=(x, y, z))


def _rivals(line: Line, stations: Stations, strength: Floats) -> list[Floats]:
    """The strongest straight courses near a line, given its strength at each millimetre to the side."""
    along = stations.at[:, line.axis.other]
    reach = max(map(abs, line.span_mm))
    slopes = np.arange(-_MOST_SLOPE, _MOST_SLOPE, _SLACK_MM / reach)
    margin, count = int(_MOST_SLOPE * reach) + 1, strength.shape[1]
    slid = sliding_window_view(np.pad(strength, ((0, 0), (margin, margin))), count, axis=1)
    tally = slid[np.arange(len(along)), np.rint(slopes[:, None] * along).astype(np.intp) + margin].sum(1)
    best = tally.max(0)
    found = []
    for _ in range(_RIVALS):
        column = int(best.argmax())
        found.append(_coefficients(line, column - count // 2, float(slopes[tally[:, column].argmax()])))
        best[max(column - 4 * _SLACK_MM, 0) : column + 4 * _SLACK_MM + 1] = -1
    return found


def _coefficients(line: Line, offset_mm: float, slope: float) -> Floats:
    """(a, b, c), where ax + by + c = 0 on the line once it is shifted and sloped."""
    coefficients = np.array([-slope, -slope, -line.middle_mm - offset_mm])
    coefficients[line.axis] = 1
    return coefficients


def _corners(four: Floats) -> NDArray[np.float32]:
    """Where the first two lines meet the last two. Leading axes are kept."""
    meetings = np.cross(four[..., [0, 0, 1, 1], :], four[..., [2, 3, 3, 2], :])
    return np.ascontiguousarray(meetings[..., :2] / meetings[..., 2:], np.float32)

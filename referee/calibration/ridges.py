"""Ridge detection and a Hough transform: long thin lines, found before anything is known of the camera."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from referee.table.table import Picture
from referee.vision.camera.lines import Flags, Floats, Indices, spread

WORKING_PX = 1280
"""The longer side of the picture that is searched. A line is then one to four pixels wide."""
_SMOOTHING_PX = 1.4
_FLANK_PX = 4.5
_LEAST_CONTRAST = 2.0
"""Grey levels after smoothing, which halves a thin line's contrast."""
_NOISE_SIGMAS = 3.0
_CLOTH_TINT = 0.1
"""How far the shares of red, green and blue stray over one cloth. Wood against green differs by 0.2."""
_MOST_TINTS = 3
_BENDS = np.arange(-0.06, 0.36, 0.02)
"""How much a lens may pull in the picture's corners, as a share of their distance from the middle."""
_ANGLES = 360
_ANGLE_SLACK = 14
"""Steps of half a degree by which a faint ridge may point off its line and still vote for it."""
_BIN_PX = 2.0
_ON_LINE_PX = 5.0
"""Room for a hand-drawn line's waver."""
_ALIGNED = math.cos(math.radians(15))
_MOST_LINES = 36
_LEAST_VOTES = 40
_MOST_POINTS = 30_000


@dataclass(frozen=True, slots=True, eq=False)
class Ridges:
    """Points along thin lines, from the middle of the picture, and the unit normal at each."""

    points: Floats
    normals: Floats

    def on(self, line: Floats) -> Flags:
        """Which lie on the line (a, b, c), where ax + by + c = 0 and (a, b) is a unit vector."""
        near = np.abs(self.points @ line[:2] + line[2]) < _ON_LINE_PX
        return np.asarray(near & (np.abs(self.normals @ line[:2]) > _ALIGNED))


@dataclass(frozen=True, slots=True)
class Bend:
    """A one-number lens, enough to make lines straight for the search."""

    amount: float
    radius_px: float

    def straighten(self, points: Floats) -> Floats:
        return np.asarray(points / (1 - self.amount * self._reach(points)))

    def restore(self, points: Floats) -> Floats:
        root = np.sqrt(np.maximum(1 + 4 * self.amount * self._reach(points), 0))
        return np.asarray(2 * points / (1 + root))

    def apply(self, ridges: Ridges) -> Ridges:
        points = self.straighten(ridges.points)
        along = self.straighten(ridges.points + ridges.normals[:, ::-1] * [-1, 1]) - points
        return Ridges(points, along[:, ::-1] * [1, -1] / np.linalg.norm(along, axis=1, keepdims=True))

    def _reach(self, points: Floats) -> Floats:
        return np.asarray((points**2).sum(-1, keepdims=True) / self.radius_px**2)


def cloth_tints(picture: Picture) -> list[Floats]:
    """What the cloth may be: the colour in the middle of the picture, then the commonest others."""
    tints = _tint(cv2.resize(picture, (64, 48), interpolation=cv2.INTER_AREA).astype(np.float64))
    found = [np.median(tints[12:36, 16:48], axis=(0, 1))]
    others = tints.reshape(-1, 3)[::3]
    while len(found) < _MOST_TINTS:
        others = others[np.linalg.norm(others - found[-1], axis=1) > _CLOTH_TINT]
        if not len(others):
            break
        found.append(others[(cdist(others, others) < _CLOTH_TINT / 2).sum(1).argmax()])
    return found


def find_ridges(picture: Picture, polarity: int, cloth: Floats | None) -> Ridges:
    """Crests paler (polarity 1) or darker than both sides. Given a tint, both sides must have it."""
    colour = np.asarray(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), _SMOOTHING_PX), np.float32)
    grey = np.asarray(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY) * polarity, np.float32)
    xx, xy, yy = (cv2.Sobel(grey, cv2.CV_32F, dx, 2 - dx, scale=0.25) for dx in (2, 1, 0))
    sharpness = np.hypot((xx - yy) / 2, xy) - (xx + yy) / 2
    height, width = grey.shape
    middle = np.s_[height // 4 : -height // 4 : 3, width // 4 : -width // 4 : 3]
    noise = spread(np.asarray((xx + yy)[middle], np.float64))
    rows, columns = np.nonzero(sharpness > max(_NOISE_SIGMAS * noise, _LEAST_CONTRAST / _FLANK_PX))
    angles = np.arctan2(-2 * xy[rows, columns], (yy - xx)[rows, columns]) / 2
    points = np.column_stack([columns, rows]).astype(np.float64)
    normals = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float64)

    def beside(image: NDArray[np.float32], distance_px: float) -> Floats:
        places = np.rint(points + np.multiply.outer([-distance_px, distance_px], normals)).astype(np.intp)
        return np.asarray(image[places[..., 1].clip(0, height - 1), places[..., 0].clip(0, width - 1)], float)

    crest, flanks = grey[rows, columns], beside(grey, _FLANK_PX)
    contrast = crest - flanks.max(0)
    kept = (crest >= beside(grey, 1).max(0)) & (contrast > _LEAST_CONTRAST)
    if cloth is not None:
        kept &= np.linalg.norm(_tint(beside(colour, _FLANK_PX + 1)) - cloth, axis=-1).max(0) < _CLOTH_TINT
    best = np.flatnonzero(kept)[np.argsort(-contrast[kept], kind="stable")[:_MOST_POINTS]]
    return Ridges(points[best] - [(width - 1) / 2, (height - 1) / 2], normals[best])


def straightest(ridges: Ridges, radius_px: float) -> Bend:
    """The lens under which the ridges line up best."""
    some = Ridges(ridges.points[::3], ridges.normals[::3])

    def order(bend: Bend) -> float:
        straight = bend.apply(some)
        # At one size, or the lens that shrinks the picture most would always win.
        shrink = np.linalg.norm(some.points) / np.linalg.norm(straight.points)
        cells, _ = _votes(Ridges(straight.points * shrink, straight.normals))
        return float((np.bincount(cells.ravel()).astype(np.float64) ** 3).sum())

    return max((Bend(float(amount), radius_px) for amount in _BENDS), key=order)


def long_lines(ridges: Ridges) -> Floats:
    """The best supported lines, as rows (a, b, c). Each ridge point serves one line only."""
    cells, bins = _votes(ridges)
    tally = np.bincount(cells.ravel())
    free = np.ones(len(cells), bool)
    lines: list[Floats] = []
    while len(lines) < _MOST_LINES and tally.max() >= _LEAST_VOTES:
        peak = int(tally.argmax())
        angle, distance = peak // bins * math.pi / _ANGLES, (peak % bins - bins // 2) * _BIN_PX
        line = np.array([math.cos(angle), math.sin(angle), -distance])
        voters = members = free & (cells == peak).any(1)
        for _ in range(3):
            members = voters | (free & ridges.on(line))
            dx, dy, x, y = cv2.fitLine(ridges.points[members].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01)
            line = np.array([-dy, dx, dy * x - dx * y], np.float64).ravel()
        lines.append(line)
        free &= ~members
        tally -= np.bincount(cells[members].ravel(), minlength=len(tally))
    return np.array(lines).reshape(-1, 3)


def _tint(colours: Floats) -> Floats:
    lifted = colours + 10  # so that the noise in a near-black cloth is not taken for colour
    return np.asarray(lifted / lifted.sum(-1, keepdims=True))


def _votes(ridges: Ridges) -> tuple[Indices, int]:
    """Hough cells for each point, and the cells per angle. OpenCV's transform cannot use the normals."""
    own = np.rint(np.arctan2(ridges.normals[:, 1], ridges.normals[:, 0]) * _ANGLES / math.pi).astype(np.intp)
    steps = (own[:, None] + np.arange(-_ANGLE_SLACK, _ANGLE_SLACK + 1)) % _ANGLES
    angles = np.arange(_ANGLES) * math.pi / _ANGLES
    distances = ridges.points[:, :1] * np.cos(angles)[steps] + ridges.points[:, 1:] * np.sin(angles)[steps]
    places = np.rint(distances / _BIN_PX).astype(np.intp)
    reach = int(np.abs(places).max())
    return steps * (2 * reach + 1) + places + reach, 2 * reach + 1

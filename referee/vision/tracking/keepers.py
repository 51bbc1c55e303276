"""Finds and follows keepers on bases of their own, in colours that calibration never learnt."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.compiled import Bytes3, Floats1, Floats2, Floats3, compiled, inlined
from referee.table import (
    RIM_HEIGHT_MM,
    FootballPitch,
    Outline,
    Piece,
    Pitch,
    Point,
    Position,
    Side,
    Team,
    keeper_of,
)
from referee.table.sighting import Motion, Occlusion, Seen
from referee.vision.camera.plan import Floats
from referee.vision.detection.appearance import lean_mm, paint_figure
from referee.vision.detection.illumination import View
from referee.vision.tracking.roster import Roster
from referee.vision.tracking.track import GONE_AFTER_S, KEEPER_ALERT_MM, Track

_IN_FRONT_MM, _BEHIND_MM = 45, 10
"""How far from the goal line a keeper is worked."""
_HALF_MM = 18
"""From the middle of a template to its edge: the widest base, and cloth around it."""
_RADII_MM = (6.5, 8.0, 9.5, 11.0)
"""From the usual base of a keeper to an outfield figure's."""
_BLEED_MM = 2
"""Blur and coarse colour spread a piece this far beyond its edge."""
_SAMPLE_MM = 6
"""The background is the median of rows this far apart, of which a keeper spoils three or four in twenty."""
_PER_NOISE = np.array([0.2, 0.5, 0.5], np.float32)
"""The contrast that the cloth's noise makes in each tone. Shadows change the first, so it counts for less."""
_FAINT_EDGE = 0.08
"""In contrast per millimetre: a gentler slope is the cloth's grain, or the edge of a shadow."""
_ROUND, _RIVAL = 0.35, 0.7
"""A base shows at least this share of a circle, and nothing else in the mouth that share of its score."""
_FINGER_MM = 11
"""No finger is narrower, and no rod or keeper's body as broad."""
_SAME_COLOUR = 0.3
"""Shading changes a finger's contrast by less than this share."""

_EVERY_S = 0.25
"""He is looked for this often while nothing moves near him."""
_NEARBY_MM = 4
"""He is mostly nearer than this to where he was, which saves a search of the whole mouth."""
_ALIKE = 0.8
"""The least correlation with his template. A ball or a fingertip half over him gives less."""
_PROBATION_S = 0.6
"""What stays so long with no hand at it is no passing thing, and would have a track if it were a figure."""
_CLEAR_MM = 14.0
"""A hand any nearer to the middle of his base may be touching it."""
_AROUND_MM, _LEAST_VISIBLE = 45.0, 0.5
"""With less than that share of the cloth so near him in view, a median is an arm's and no background."""
_MOVED_MM, _STILL_S = 1.5, 0.12
"""He is at rest once he has kept within that distance, a pixel or so, for that long."""
_SIGMA_MM, _UNLIKE_SIGMA_MM = 1.0, 10.0
"""The error of his template's middle, and what is added as the correlation falls from 1 to 0."""
_OUTLINE_HEIGHT_MM = RIM_HEIGHT_MM / 2
"""Seen aslant, his base's outline runs from the foot of its near side to the top of its far side."""


class Keepers:
    """Follows, by template matching, each football keeper who has no track. It never alters a track."""

    def __init__(self, pitch: Pitch, roster: Roster) -> None:
        self._pitch, self._roster = pitch, roster
        self._keepers: dict[tuple[Team, Side], _Keeper] = {}
        self._tracked: Mapping[Piece, Seen] = {}
        self._own: Mapping[Piece, Seen] = {}
        self._all: Mapping[Piece, Seen] = {}

    def follow(self, view: View, tracks: Sequence[Track], hands: Occlusion) -> None:
        if not isinstance(self._pitch, FootballPitch):
            return
        kept = {track.piece.team for track in tracks if track.piece.keeper}
        ends = {team: self._roster.end_of(team) for team in Team if team not in kept}
        self._keepers = {
            (team, end): self._keepers.get((team, end)) or _Keeper(self._pitch, end)
            for team, end in ends.items()
        }
        for keeper in self._keepers.values():
            keeper.follow(view, tracks, hands)
        self._roster.on_own_base = {
            team: keeper.apparent for (team, _), keeper in self._keepers.items() if keeper.proven
        }

    def added_to(self, tracked: Mapping[Piece, Seen]) -> Mapping[Piece, Seen]:
        """The tracked pieces and these keepers. It is the same mapping as last time, if there is no news."""
        own = {keeper_of(team): keeper.seen for (team, _), keeper in self._keepers.items() if keeper.seen}
        if tracked is not self._tracked or own != self._own:
            self._tracked, self._own, self._all = tracked, own, {**tracked, **own}
        return self._all


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    """A keeper's picture, to match in later frames."""

    contrast: Floats
    mask: Floats
    """1 on his base and body, so that what passes beside him counts for nothing."""
    radius_mm: float


class GoalMouth:
    """Reads the mouth as its contrast with the bare table, with paint and tracked pieces left blank."""

    def __init__(self, pitch: FootballPitch, end: Side) -> None:
        line_mm = pitch.end_lines[end].middle_mm
        left, right = sorted(round(line_mm + end * mm) for mm in (-_IN_FRONT_MM, _BEHIND_MM))
        self._corner = Point(left - _HALF_MM, round(pitch.goal_width_mm / 2) + _HALF_MM)
        self._rows, self._columns = 2 * round(self._corner.y) + 1, right - left + 2 * _HALF_MM + 1
        self._bare, self._gains = np.zeros((2, self._columns, 3), np.float32)

    def whole(self, view: View, tracks: Sequence[Track]) -> Patch:
        part = self._on_sheet(view, slice(0, self._rows), slice(0, self._columns))
        tones, rows = view.tones(view.plan.part(*part)), slice(_HALF_MM, -_HALF_MM, _SAMPLE_MM)
        samples, unpainted = np.sort(tones[rows], axis=0), view.background.painted[part][rows].mean(0) < 0.5
        self._bare[:] = samples[len(samples) // 2]
        self._gains[:] = _PER_NOISE / view.background.noise * unpainted[:, None]
        return _patch(view, _contrast(tones, self._bare, self._gains), self._corner, tracks)

    def around(self, view: View, tracks: Sequence[Track], at: Point, reach_mm: int) -> Patch:
        """The patch for matching a template that far from a place. Its background is the last `whole`'s."""
        half = _HALF_MM + reach_mm
        rows, columns = (
            slice(max(round(middle) - half, 0), min(round(middle) + half + 1, size))
            for middle, size in ((self._corner.y - at.y, self._rows), (at.x - self._corner.x, self._columns))
        )
        tones = view.tones(view.plan.part(*self._on_sheet(view, rows, columns)))
        corner = Point(self._corner.x + columns.start, self._corner.y - rows.start)
        return _patch(view, _contrast(tones, self._bare[columns], self._gains[columns]), corner, tracks)

    def _on_sheet(self, view: View, rows: slice, columns: slice) -> tuple[slice, slice]:
        left, top = map(round, view.plan.sheet.pixel(self._corner))
        return slice(top + rows.start, top + rows.stop), slice(left + columns.start, left + columns.stop)


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    """A part of a goal mouth in one frame, as its contrast with the bare table."""

    contrast: Floats
    """It saturates, so that a green base on green counts nearly as much as a white one."""
    corner: Point

    def match(self, template: Template) -> tuple[Point, float]:
        """Where it is most like the template, and their normalised correlation there."""
        left, top, best = _best_match(self.contrast, template.contrast, template.mask)
        return Point(self.corner.x + left + _HALF_MM, self.corner.y - top - _HALF_MM), best

    def template(self, lean: Point) -> Template | None:
        """A template of the one round thing that stands by itself here, if any. `lean` is to its head."""
        steps = np.arange(-_HALF_MM, _HALF_MM + 1)
        offsets = steps + 1j * steps[:, None]
        distances, clear = np.abs(offsets), np.ones(offsets.shape, np.float32)
        paint_figure(clear, (_HALF_MM, _HALF_MM), lean)
        # A Hough transform. Doubling each angle lets a rim be darker than the cloth, or lighter.
        slopes = (cv2.Sobel(self.contrast, -1, 1, 0) + 1j * cv2.Sobel(self.contrast, -1, 0, 1)) / 8
        edges = np.square(slopes).sum(-1) / (np.square(np.abs(slopes)).sum(-1) + _FAINT_EDGE**2)
        features = np.dstack([edges.real, edges.imag, np.sqrt(_power(self.contrast))])
        scores = []
        for radius in _RADII_MM:
            rim = np.exp(-np.square(distances - radius) / 2) * clear
            across = np.exp(2j * np.angle(offsets)) * rim / rim.sum()
            # Curves in the midst of clutter, such as a hand's, count for less.
            ring = (distances > radius + _BLEED_MM) * (distances < radius + 3 * _BLEED_MM) * clear
            scores.append(_correlate(features, np.dstack([across.real, across.imag, -ring / ring.sum() / 2])))
        best = np.max(scores, 0)
        _, score, _, (left, top) = cv2.minMaxLoc(best)
        if score < _ROUND or cv2.circle(best, (left, top), _HALF_MM, (0,), -1).max() > _RIVAL * score:
            return None
        radius = _RADII_MM[np.argmax([each[top, left] for each in scores])]
        shape = ((distances < radius) | (clear == 0)).astype(np.float32)
        mask = cast(Floats, cv2.dilate(shape, np.ones((2 * _BLEED_MM + 1,) * 2)))
        square = self.contrast[top : top + len(steps), left : left + len(steps)]
        if _runs_on(square, distances < radius - _BLEED_MM, distances > radius + _BLEED_MM):
            return None
        return Template(square * mask[..., None], mask, radius)


class _Keeper:
    def __init__(self, pitch: FootballPitch, end: Side) -> None:
        self._mouth = GoalMouth(pitch, end)
        self.seen: Seen | None = None
        self.proven = False
        """He has been seen, though he may not be now."""
        self.apparent = Point(pitch.end_lines[end].middle_mm, 0)
        self._template: Template | None = None
        self._looked_t = self._learnt_t = self._seen_t = self._moved_t = -math.inf
        self._matched_since_t = math.inf

    @property
    def _in_view(self) -> bool:
        return self.seen is not None and self.seen.motion is not Motion.HIDDEN

    def follow(self, view: View, tracks: Sequence[Track], hands: Occlusion) -> None:
        t = view.frame.t
        moving = (track for track in tracks if track.moving)
        if t - self._looked_t < _EVERY_S and not (self._in_view and any(map(self._is_near, moving))):
            return
        near = list(filter(self._is_near, tracks))
        self._looked_t, showing = t, [track for track in near if not track.hidden]
        if not self._in_view and hands.visible_share(self.apparent, _AROUND_MM) < _LEAST_VISIBLE:
            self._missed(t)
            return
        if self._template:
            at, correlation = self._search(view, showing, self._template)
            taken = any(math.dist(at, track.apparent) < track.kind.outline.mean_radius_mm for track in near)
            if correlation > _ALIKE and not taken and hands.distance_mm(at) > _CLEAR_MM:
                self._found(view, at, correlation, Outline.circle(2 * self._template.radius_mm))
                return
        self._missed(t)
        # A piece that has gone astray may be the very thing that stands in the mouth.
        astray = any(track.hidden and track.missing_since_t <= t for track in near)
        if not (self.seen or astray) and t - self._learnt_t > _PROBATION_S:
            self._learnt_t, mouth = t, self._mouth.whole(view, showing)
            self._template = mouth.template(lean_mm(view.plan.camera, self.apparent)) or self._template

    def _is_near(self, track: Track) -> bool:
        return math.dist(track.apparent, self.apparent) < KEEPER_ALERT_MM

    def _search(self, view: View, showing: Sequence[Track], template: Template) -> tuple[Point, float]:
        if self._in_view:
            at, correlation = self._mouth.around(view, showing, self.apparent, _NEARBY_MM).match(template)
            if correlation > _ALIKE and math.dist(at, self.apparent) < _NEARBY_MM:
                return at, correlation
        return self._mouth.whole(view, showing).match(template)

    def _found(self, view: View, at: Point, correlation: float, outline: Outline) -> None:
        t, moved = view.frame.t, math.dist(at, self.apparent) > _MOVED_MM
        self._matched_since_t = min(self._matched_since_t, t)
        if self.seen is None and t - self._matched_since_t < _PROBATION_S:
            return
        if moved and not self._in_view and t == self._matched_since_t:
            return  # One match in a new place may be a gap between fingers.
        if moved or not self.seen:
            self.apparent, self._moved_t = at, t
        self._seen_t, self.proven, still = t, True, t - self._moved_t >= _STILL_S
        if still and self.seen and self.seen.motion is Motion.STILL:
            return
        sigma_mm = math.hypot(_SIGMA_MM, _UNLIKE_SIGMA_MM * (1 - correlation), view.pose_sigma_mm)
        position = Position(view.plan.camera.beneath(at, _OUTLINE_HEIGHT_MM), outline, sigma_mm)
        moving = self.seen is not None and not still
        self.seen = (
            Seen(position, Motion.MOVING, t) if moving else Seen(position, Motion.STILL, self._moved_t)
        )

    def _missed(self, t: float) -> None:
        self._matched_since_t = math.inf
        if t - self._seen_t > GONE_AFTER_S:
            self.seen = None  # He may be anywhere, or have been exchanged for another.
        elif self.seen and self._in_view:
            self.seen = Seen(self.seen.position, Motion.HIDDEN, self._seen_t)


def _patch(view: View, contrast: Floats, corner: Point, tracks: Sequence[Track]) -> Patch:
    for track in tracks:
        base = round(track.apparent.x - corner.x), round(corner.y - track.apparent.y)
        cv2.circle(contrast, base, round(track.kind.outline.long_mm / 2) + _BLEED_MM, (0,), -1)
        if track.piece.team:
            paint_figure(contrast, base, lean_mm(view.plan.camera, track.apparent))
    return Patch(contrast, corner)


@compiled
def _contrast(tones: Bytes3, bare: Floats2, gains: Floats2) -> Floats3:
    """How far each tone is from its column's bare table, on a scale that saturates."""
    contrast = np.empty(tones.shape, np.float32)
    for row in range(len(tones)):
        for n in range(tones.shape[1]):
            level = (tones[row, n, 0] - bare[n, 0]) * gains[n, 0]
            whiteness = (tones[row, n, 1] - bare[n, 1]) * gains[n, 1]
            hue = (tones[row, n, 2] - bare[n, 2]) * gains[n, 2]
            length = math.sqrt(1 + level**2 + whiteness**2 + hue**2)
            contrast[row, n, 0], contrast[row, n, 1] = level / length, whiteness / length
            contrast[row, n, 2] = hue / length
    return contrast


@compiled
def _best_match(picture: Floats3, template: Floats3, mask: Floats2) -> tuple[int, int, float]:
    """The left and top of the best normalised correlation, and that correlation.

    Every other place is tried first, since a base is many pixels wide, and then those around the best.
    """
    side, width = len(mask), picture.shape[1]
    rows, columns = len(picture) - side + 1, width - side + 1
    first_row, last_row, first_column, last_column = _bounds(mask)
    span = last_column - first_column + 1
    pattern = _strip(template[first_row : last_row + 1], first_column, span)
    weights, own_power = np.empty_like(pattern), 0.0
    for n in range(len(pattern)):
        own_power += float(pattern[n]) ** 2
    for row in range(last_row - first_row + 1):
        for n in range(3 * span):
            weights[3 * span * row + n] = mask[first_row + row, first_column + n // 3]
    best, at, tops, lefts = -math.inf, (0, 0), range(0, rows, 2), range(0, columns, 2)
    for _ in range(2):
        for left in lefts:
            strip = _strip(picture[first_row:], left + first_column, span)
            for top in tops:
                seen, shared, power = strip[3 * span * top :], np.float32(0), np.float32(1)
                for n in range(len(pattern)):
                    shared += seen[n] * pattern[n]
                    power += seen[n] * seen[n] * weights[n]
                correlation = float(shared) / math.sqrt(power * own_power)
                if correlation > best:
                    best, at = correlation, (left, top)
        lefts, tops = (
            range(max(at[0] - 1, 0), min(at[0] + 2, columns)),
            range(max(at[1] - 1, 0), min(at[1] + 2, rows)),
        )
    return at[0], at[1], best


@inlined
def _bounds(mask: Floats2) -> tuple[int, int, int, int]:
    """The first and last rows, and first and last columns, in which anything is set."""
    top, bottom, left, right = len(mask), 0, mask.shape[1], 0
    for row in range(len(mask)):
        for n in range(mask.shape[1]):
            if mask[row, n]:
                top, bottom, left, right = min(top, row), row, min(left, n), max(right, n)
    return top, bottom, left, right


@inlined
def _strip(picture: Floats3, left: int, span: int) -> Floats1:
    """So many columns with their rows run together, so that a match anywhere down them is one long loop."""
    strip, flat = np.empty((len(picture), 3 * span), np.float32), picture.reshape(len(picture), -1)
    for row in range(len(strip)):
        for n in range(3 * span):
            strip[row, n] = flat[row, np.uint64(3 * left + n)]
    return strip.reshape(-1)


def _runs_on(square: Floats, inside: NDArray[np.bool_], outside: NDArray[np.bool_]) -> bool:
    """Whether a round thing's colour goes on beyond it in a broad band, as a fingertip's does."""
    power = _power(square)
    colour = np.median(square[inside & (power >= np.median(power[inside]))], axis=0)
    alike = _power(square - colour) < _SAME_COLOUR**2 * np.square(colour).sum()
    broad = cv2.erode(alike.view(np.uint8), np.ones((_FINGER_MM, 1)), borderValue=(0,))
    return bool(broad[outside].any())


def _power(contrast: Floats) -> Floats:
    return cast(Floats, cv2.transform(contrast * contrast, np.ones((1, 3))))


def _correlate(picture: ArrayLike, kernel: ArrayLike) -> Floats:
    picture, kernel = np.asarray(picture, np.float32), np.asarray(kernel, np.float32)
    return cast(Floats, cv2.matchTemplate(picture, kernel, cv2.TM_CCORR))

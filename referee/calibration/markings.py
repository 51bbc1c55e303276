"""Which markings each game has, where on a cloth to look for them, and the sweep that finds them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypedDict

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from referee.calibration import failures
from referee.calibration.measures import Measures
from referee.calibration.tracing import STATION_MM, Grey
from referee.table import Area, Axis, FootballPitch, Game, Line, Point, RugbyPitch, Side
from referee.table.camera import Camera
from referee.vision.camera.lines import Floats, Paint, Stations, read_profiles

SOLID = 0.6
DASHED = 0.27
"""The least mean strength of a solid and of a dashed line, where the boundary's paint counts as 1."""
_SLACK_MM = 2.5
"""How far to each side of a straight course the paint of a printed line is sought."""
_TEXTURE = 0.3
_FULL = 0.7
"""Contrast below the first share of the boundary's is nap or a crease; above the second it is paint."""
_NEARER = 0.15
"""The strength that a line at the end of its range gives up to one in the usual place."""
_SPOT_CLEAR_MM = (7.0, 10.0)
"""Radii at which a spot has bare cloth all round it, as the white disc of a base has not."""

_MIRRORED_SIGMA_MM = 3.0
"""How unlike the two ends of a cloth may be, when a line is known only from its twin."""
_GOAL_MM = {Game.FOOTBALL: (125.0, 60.0), Game.RUGBY: (65.0, 45.0)}
"""The clear width and the bar's height, when they were not measured."""


@dataclass(frozen=True, slots=True)
class _Usual:
    """A marking's distance from the centre as a share of some length: its standard value and its range."""

    share: float
    least: float
    most: float

    def within(self, whole_mm: float) -> tuple[float, float]:
        return self.least * whole_mm, self.most * whole_mm


# Of the half-length or half-width. The ranges take in tournament cloths, boxed sets and home-made pitches.
_SHOOTING_LINE = _Usual(0.5, 0.38, 0.6)
_PENALTY_AREA = _Usual(0.73, 0.6, 0.83), _Usual(0.55, 0.38, 0.76)
_GOAL_AREA = _Usual(0.9, 0.84, 0.95), _Usual(0.31, 0.18, 0.43)
_PENALTY_SPOT = 0.81
_CIRCLE = _Usual(0.23, 0.12, 0.42)
_GOAL_LINE = _Usual(0.82, 0.7, 0.96)
# Of the distance from halfway to the goal line, which is 55 yards.
_TWENTY_FIVE = _Usual(30 / 55, 0.45, 0.66)
_TEN_YARDS = _Usual(10 / 55, 0.13, 0.26)


@dataclass(slots=True, eq=False)
class MarkingSweep:
    """Searches the picture for lines, circles and spots near where each usually is."""

    grey: Grey
    camera: Camera
    paint: Paint
    contrast: float
    """Of the boundary lines, in grey levels."""
    half_mm: Point
    """Half the length and half the width."""
    waver_mm: float
    """Of the boundary, as a root mean square. The same hand drew the inner lines."""
    _sweeps: dict[Axis, tuple[Floats, Floats, Floats]] = field(default_factory=dict)

    def line(
        self,
        axis: Axis,
        usual_mm: float,
        limits_mm: tuple[float, float],
        span_mm: tuple[float, float],
        least: float,
    ) -> float | None:
        """The middle of the strongest line between the limits, if any is as strong as `least`."""
        along, across, strength = self._sweep(axis)
        rows = (along > min(span_mm) + STATION_MM / 2) & (along < max(span_mm) - STATION_MM / 2)
        return self._peak(across, strength[rows], usual_mm, limits_mm, least)

    def circle(self, stretch: float = 1.0) -> Floats | None:
        """Points on the centre circle, if the camera makes it look so many times wider than it is long."""
        usual_mm, limits_mm = _CIRCLE.share * self.half_mm.y, _CIRCLE.within(self.half_mm.y)
        angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        outwards = np.column_stack([np.cos(angles), stretch * np.sin(angles)])
        stations = Stations(outwards * usual_mm, outwards, np.zeros(len(angles), np.intp))
        offsets = self.paint.offsets(max(abs(limit - usual_mm) for limit in limits_mm))
        profiles = read_profiles(self.grey, stations.pixels(self.camera, offsets, STATION_MM / 2, samples=5))
        radius = self._peak(offsets + usual_mm, self._strength(profiles), usual_mm, limits_mm, SOLID)
        if radius is None:
            return None
        near = np.abs(offsets + usual_mm - radius) <= 2 * _SLACK_MM
        middles = self.paint.middles(profiles, (self.paint.contrast(profiles) * near).argmax(1))
        seen = np.isfinite(middles)
        return stations[seen].shifted(middles[seen]) if seen.mean() > SOLID / 2 else None

    def spot(self, limits_mm: tuple[float, float]) -> Point | None:
        """A dot of paint on the long axis of the pitch, between two values of x."""
        step, margin = self.paint.step_mm, _SPOT_CLEAR_MM[1] + 2 * _SLACK_MM
        xs = np.arange(min(limits_mm) - margin, max(limits_mm) + margin, step)
        ys = np.arange(-margin, margin + step, step)
        places = np.stack(np.meshgrid(xs, ys), axis=-1)
        plan = read_profiles(self.grey, self.camera.project(places).astype(np.float32)[:, None])
        plan = np.asarray(
            cv2.GaussianBlur(plan * self.paint.polarity, (0, 0), self.paint.width_mm / 3 / step)
        )
        inner, outer = (round(radius / step) for radius in _SPOT_CLEAR_MM)
        radii = np.hypot(*np.mgrid[-outer : outer + 1, -outer : outer + 1])
        ring = ((radii >= inner) & (radii <= outer)).astype(np.uint8)
        palest, darkest = np.asarray(cv2.dilate(plan, ring)), np.asarray(cv2.erode(plan, ring))
        merit = (plan - palest) - (palest - darkest) / 2
        merit[:outer] = merit[-outer:] = merit[:, :outer] = merit[:, -outer:] = 0
        row, column = np.unravel_index(merit.argmax(), merit.shape)
        if merit[row, column] < _TEXTURE * self.contrast:
            return None
        around = np.s_[row - inner : row + inner + 1, column - inner : column + inner + 1]
        ink = np.maximum(plan[around] - (plan[row, column] + palest[row, column]) / 2, 0)
        x, y = np.average(places[around].reshape(-1, 2), axis=0, weights=ink.ravel())
        return Point(float(x), float(y))

    def _sweep(self, axis: Axis) -> tuple[Floats, Floats, Floats]:
        if axis not in self._sweeps:
            reach = self.half_mm[axis.other]
            stations = Stations.on([Line(axis, 0.0, (-reach, reach))], STATION_MM)
            offsets = self.paint.offsets(self.half_mm[axis])
            profiles = read_profiles(self.grey, stations.pixels(self.camera, offsets, STATION_MM, samples=6))
            self._sweeps[axis] = stations.at[:, axis.other], offsets, self._strength(profiles)
        return self._sweeps[axis]

    def _strength(self, profiles: Floats) -> Floats:
        share = self.paint.contrast(profiles) / self.contrast
        return np.asarray(np.clip((share - _TEXTURE) / (_FULL - _TEXTURE), 0, 1))

    def _peak(
        self, across: Floats, strength: Floats, usual_mm: float, limits_mm: tuple[float, float], least: float
    ) -> float | None:
        allowed = (across >= min(limits_mm)) & (across <= max(limits_mm))
        if not len(strength) or not allowed.any():
            return None
        slack = max(_SLACK_MM, 2 * self.waver_mm) / self.paint.step_mm
        cover = maximum_filter1d(strength, 2 * round(slack) + 1).mean(0)
        centred = gaussian_filter1d(strength.mean(0), slack)
        merit = cover + centred - _NEARER * np.abs(across - usual_mm) / abs(limits_mm[1] - limits_mm[0])
        best = int(np.where(allowed, merit, -np.inf).argmax())
        return float(across[best]) if cover[best] >= least else None


def lay_out(sweep: MarkingSweep, measures: Measures) -> FootballPitch | RugbyPitch:
    """The pitch, with each line to a millimetre or so. A line that was not seen has a `sigma_mm`."""
    football, rugby = _football(sweep, measures), _rugby(sweep, measures)
    boxes = sum(
        not any(line.sigma_mm for line in (area.front, *area.sides.values()))
        for area in football.penalty_areas.values()
    )
    signs_of_football = boxes + (sweep.circle() is not None)
    goal_lines = sum(not line.sigma_mm for line in rugby.goal_lines.values())
    seen = None
    if boxes == 2 or (signs_of_football and goal_lines < 2):
        seen = Game.FOOTBALL
    elif goal_lines:
        seen = Game.RUGBY
    if seen is None or measures.game not in (None, seen):
        raise failures.wrong_game(measures.game, seen)
    return football if seen is Game.FOOTBALL else rugby


def boundary(half_mm: Point, paint_mm: float) -> list[Line]:
    """The touchlines, the end lines and the halfway line, where the tape puts them."""
    x, y = half_mm.x - paint_mm / 2, half_mm.y - paint_mm / 2
    touchlines = [Line(Axis.Y, side * y, (-x, x), paint_mm) for side in Side]
    return touchlines + [Line(Axis.X, middle, (-y, y), paint_mm) for middle in (-x, x, 0.0)]


def redrawn(pitch: FootballPitch | RugbyPitch, draw: Callable[[Line], Line]) -> FootballPitch | RugbyPitch:
    """The pitch with every line replaced by what `draw` makes of it."""

    def both(lines: Mapping[Side, Line]) -> dict[Side, Line]:
        return {side: draw(line) for side, line in lines.items()}

    def boxes(areas: Mapping[Side, Area]) -> dict[Side, Area]:
        return {end: Area(draw(area.front), both(area.sides)) for end, area in areas.items()}

    touchlines, end_lines = both(pitch.touchlines), both(pitch.end_lines)
    length, width = (
        sum(side * line.middle_mm + line.width_mm / 2 for side, line in lines.items())
        for lines in (end_lines, touchlines)
    )
    pitch = replace(pitch, touchlines=touchlines, end_lines=end_lines, halfway=draw(pitch.halfway))
    pitch = replace(pitch, length_mm=length, width_mm=width)
    if isinstance(pitch, FootballPitch):
        return replace(
            pitch,
            shooting_lines=both(pitch.shooting_lines),
            penalty_areas=boxes(pitch.penalty_areas),
            goal_areas=boxes(pitch.goal_areas),
        )
    return replace(
        pitch,
        goal_lines=both(pitch.goal_lines),
        twenty_fives=both(pitch.twenty_fives),
        ten_yard_lines=both(pitch.ten_yard_lines),
    )


class _SharedFields(TypedDict):
    """The fields of `Pitch`, which both games share."""

    length_mm: float
    width_mm: float
    touchlines: Mapping[Side, Line]
    end_lines: Mapping[Side, Line]
    halfway: Line
    goal_width_mm: float
    bar_height_mm: float


def _shared_fields(sweep: MarkingSweep, measures: Measures, game: Game) -> _SharedFields:
    bottom, top, left, right, halfway = boundary(sweep.half_mm, sweep.paint.width_mm)
    goal_width, bar_height = measures.posts_mm or _GOAL_MM[game]
    return _SharedFields(
        length_mm=2 * sweep.half_mm.x,
        width_mm=2 * sweep.half_mm.y,
        touchlines={Side.MINUS: bottom, Side.PLUS: top},
        end_lines={Side.MINUS: left, Side.PLUS: right},
        halfway=halfway,
        goal_width_mm=goal_width,
        bar_height_mm=bar_height,
    )


def _football(sweep: MarkingSweep, measures: Measures) -> FootballPitch:
    shared = _shared_fields(sweep, measures, Game.FOOTBALL)
    penalty_areas = _areas(sweep, *_PENALTY_AREA)
    goal_areas = _areas(sweep, *_GOAL_AREA)
    spots = {
        end: sweep.spot((penalty_areas[end].front.middle_mm, goal_areas[end].front.middle_mm)) for end in Side
    }
    usual_x = next((abs(spot.x) for spot in spots.values() if spot), _PENALTY_SPOT * sweep.half_mm.x)
    return FootballPitch(
        **shared,
        shooting_lines=_pair(sweep, Axis.X, _SHOOTING_LINE, sweep.half_mm.x, shared["halfway"].span_mm),
        penalty_areas=penalty_areas,
        goal_areas=goal_areas,
        penalty_spots={end: spot or Point(end * usual_x, 0.0) for end, spot in spots.items()},
        circle_radius_mm=_circle_radius_mm(sweep),
    )


def _rugby(sweep: MarkingSweep, measures: Measures) -> RugbyPitch:
    shared = _shared_fields(sweep, measures, Game.RUGBY)
    halfway = shared["halfway"]
    # A goal line is known by its outer parts, where the front of a penalty area does not reach.
    goal_lines = _pair(sweep, Axis.X, _GOAL_LINE, sweep.half_mm.x, halfway.span_mm)
    wings = [(side * _PENALTY_AREA[1].most * sweep.half_mm.y, side * sweep.half_mm.y) for side in Side]
    for end, line in goal_lines.items():
        near = (line.middle_mm - 2 * line.width_mm, line.middle_mm + 2 * line.width_mm)
        if all(sweep.line(Axis.X, line.middle_mm, near, wing, SOLID) is None for wing in wings):
            goal_lines[end] = replace(line, sigma_mm=line.sigma_mm or _MIRRORED_SIGMA_MM)
    field_mm = (goal_lines[Side.PLUS].middle_mm - goal_lines[Side.MINUS].middle_mm) / 2
    return RugbyPitch(
        **shared,
        goal_lines=goal_lines,
        twenty_fives=_pair(sweep, Axis.X, _TWENTY_FIVE, field_mm, halfway.span_mm, DASHED),
        ten_yard_lines=_pair(sweep, Axis.X, _TEN_YARDS, field_mm, halfway.span_mm, DASHED),
    )


def _circle_radius_mm(sweep: MarkingSweep) -> float:
    points = sweep.circle()
    return _CIRCLE.share * sweep.half_mm.y if points is None else float(np.median(np.hypot(*points.T)))


def _areas(sweep: MarkingSweep, front: _Usual, flank: _Usual) -> dict[Side, Area]:
    length, width = sweep.half_mm
    fronts = _pair(sweep, Axis.X, front, length, (-flank.least * width, flank.least * width))
    goal_line = length - sweep.paint.width_mm / 2
    areas = {}
    for end, line in fronts.items():
        start, stop = sorted((line.middle_mm, end * goal_line))
        sides = _pair(sweep, Axis.Y, flank, width, (start, stop))
        span = (sides[Side.MINUS].middle_mm, sides[Side.PLUS].middle_mm)
        areas[end] = Area(replace(line, span_mm=span), sides)
    return areas


def _pair(
    sweep: MarkingSweep,
    axis: Axis,
    usual: _Usual,
    whole_mm: float,
    span_mm: tuple[float, float],
    least: float = SOLID,
) -> dict[Side, Line]:
    """A line and its mirror image. One unseen is put opposite its twin, or else in the standard place."""
    found = {
        side: sweep.line(axis, side * usual.share * whole_mm, usual.within(side * whole_mm), span_mm, least)
        for side in Side
    }
    lines = {}
    for side, middle in found.items():
        sigma = 0.0
        if middle is None and (twin := found[side.opposite]) is not None:
            middle, sigma = -twin, _MIRRORED_SIGMA_MM
        elif middle is None:
            middle, sigma = side * usual.share * whole_mm, (usual.most - usual.least) * whole_mm / 6
        lines[side] = Line(axis, middle, span_mm, sweep.paint.width_mm, sigma)
    return lines

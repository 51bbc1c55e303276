"""A script as vision would report it, without any pictures."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from referee.events import Event
from referee.events.event_detector import EventDetector
from referee.table.geometry import Point
from referee.table.pieces import RIM_HEIGHT_MM, Position
from referee.table.sighting import CLEAR, Motion, Occlusion, Seen, Sighting
from referee.table.table import Table
from tests.scenery import plain_table
from tests.staging.script import Script, piece

FOOTBALL_TABLE = plain_table()
_RESTING_SIGMA_MM, _MOVING_SIGMA_MM = 0.25, 0.5
_LEAST_MOVE_MM = 1.0
_STOPPED_AFTER_S = 0.075


@dataclass(frozen=True)
class Cover:
    """An arm that lies across the table between two values of x, for a while."""

    from_t: float
    until_t: float
    span_mm: tuple[float, float]

    def hides(self, t: float, x_mm: float) -> bool:
        return self.from_t < t < self.until_t and self.span_mm[0] < x_mm < self.span_mm[1]

    def occlusion(self, t: float) -> Occlusion:
        row = [self.hides(t, x_mm) for x_mm in range(-720, 721, 8)]
        return Occlusion(np.tile(row, (131, 1)), Point(-720, 520), 8.0)


@dataclass
class Eye:
    fps: float
    seed: int = 0
    table: Table = FOOTBALL_TABLE
    dice: random.Random = field(init=False)

    def __post_init__(self) -> None:
        self.dice = random.Random(self.seed)

    def over(self, table: Table) -> "Eye":
        return replace(self, table=table)

    def events(self, script: Script, **mishaps) -> list[Event]:
        return follow(self.sightings(script, **mishaps), self.table)

    def sightings(
        self,
        script: Script,
        hidden: Mapping[str, tuple[float, float]] | None = None,
        dropped: Callable[[float], bool] = lambda t: False,
        cover: Cover | None = None,
    ) -> Iterator[Sighting]:
        """`hidden` gives the times between which a piece is out of sight."""
        times = [t for t in script.times(self.fps) if not dropped(t)]
        tracks = {
            piece(name): self._track(script, name, times, (hidden or {}).get(name, (0, 0)), cover)
            for name in script.now
        }
        for t in times:
            pieces = {known: next(track) for known, track in tracks.items()}
            yield Sighting(t, pieces, occlusion=cover.occlusion(t) if cover else CLEAR)

    def _track(
        self, script: Script, name: str, times: list[float], hidden: tuple[float, float], cover: Cover | None
    ):
        rest_z, stopped_t, seen_t = script.poses(0)[name].z, 0.0, 0.0
        seen = Seen(self._measure(script, name, 0, _RESTING_SIGMA_MM), Motion.STILL, 0.0)
        for t in times:
            pose = script.poses(t)[name]
            if hidden[0] < t < hidden[1] or (cover and cover.hides(t, pose.z.real)):
                if seen.motion is not Motion.HIDDEN:
                    seen = Seen(seen.position, Motion.HIDDEN, seen_t)
                yield seen
                continue
            if rest_z is not None and abs(pose.z - rest_z) < _LEAST_MOVE_MM:
                if seen.motion is Motion.HIDDEN:
                    seen = Seen(seen.position, Motion.STILL, stopped_t)
            elif rest_z is None and not pose.moving and t - stopped_t >= _STOPPED_AFTER_S:
                seen = Seen(self._measure(script, name, t, _RESTING_SIGMA_MM), Motion.STILL, stopped_t)
                rest_z = pose.z
            else:
                if rest_z is not None or pose.z != script.poses(seen_t)[name].z:
                    rest_z, stopped_t = None, t
                seen = Seen(self._measure(script, name, t, _MOVING_SIGMA_MM), Motion.MOVING, t, pose.held)
            seen_t = t
            yield seen

    def _measure(self, script: Script, name: str, t: float, sigma_mm: float) -> Position:
        """Vision takes everything to be on the cloth, so a ball in the air is put too far out."""
        pose, outline, camera = script.poses(t)[name], script.outline(name), self.table.camera
        usual_mm = outline.short_mm / 2 if name == "ball" else RIM_HEIGHT_MM
        x, y = camera.beneath(camera.against_cloth(pose.at, usual_mm + pose.height_mm), usual_mm)
        error = [self.dice.gauss(0, sigma_mm / math.sqrt(2)) for _ in "xy"]
        return Position(Point(x + error[0], y + error[1]), outline, sigma_mm)


def follow(sightings: Iterable[Sighting], table: Table = FOOTBALL_TABLE) -> list[Event]:
    event_detector = EventDetector(table)
    return [
        event for sighting in sightings for event in event_detector.follow(sighting)
    ] + event_detector.finish()

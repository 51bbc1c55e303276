"""Films a script on a drawn table, and puts the film through the referee."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import cv2
import numpy as np

from referee.calibration.kits import LineUp, learn_line_up
from referee.calibration.measures import Measures
from referee.events import Event
from referee.events.event_detector import EventDetector
from referee.match.pipeline import run_match
from referee.match.ports import Decision, Moment
from referee.match.umpire import Umpire
from referee.rules import Call, begin, default_rules, rule_set
from referee.table.camera import Camera
from referee.table.markings import Game
from referee.table.pieces import Outline, Piece
from referee.table.sighting import Seen, Sighting
from referee.table.table import Picture, Table
from referee.video.frame import Frame
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.tracker import Tracker
from tests.scenery import Scene, camera_over, plain_pitch
from tests.staging import props
from tests.staging.painter import Painter, Rgb, Thing
from tests.staging.script import BASE, FOOTBALL, RUGBY_BALL, Place, Script, piece
from tests.staging.telling import story

Extras = Callable[[float], Iterable[Thing]]

LINE_UP = {"ball": (0, 0)} | {
    f"{team}{n}": (side * x, side * y)
    for team, side in (("h", -1), ("a", 1))
    for n, (x, y) in enumerate([(130, 40), (160, -230), (210, 280), (350, -120), (380, 150), (60, 330)], 1)
}
_SHUTTER_S = 0.004
_REACH_S = 0.3
"""How long a hand takes to arrive, and to leave."""


@dataclass(frozen=True)
class Studio:
    game: Game = Game.FOOTBALL
    camera: Camera = field(default_factory=camera_over)
    waver_mm: float = 0.0
    home: props.Kit = props.REDS
    away: props.Kit = props.BLUES
    base_mm: float = BASE.long_mm
    ball: Outline = FOOTBALL
    ball_rgb: Rgb = props.WHITE

    @property
    def pitch(self):
        return plain_pitch(self.game, self.waver_mm)

    @property
    def measures(self) -> Measures:
        size = self.pitch.length_mm, self.pitch.width_mm
        return Measures(self.game, *size, self.camera.position_mm[2], self.base_mm, self.ball)

    @cached_property
    def table(self) -> Table:
        """With the true lines and camera, and looks learnt from the line-up."""
        line_up = self.learn(self.base_mm, self.ball)
        return Table(self.pitch, self.camera, 0.1, line_up.cloth, line_up.kits, line_up.ball)

    def learn(
        self, base_mm: float | None, ball: Outline | None, places: Mapping[str, Place] = LINE_UP
    ) -> LineUp:
        plan = Plan(self.camera, Sheet.around(self.pitch), (0.0, 0.0))
        return learn_line_up(self.photo(places), plan, self.pitch, base_mm, ball)

    def script(self, **places: Place) -> Script:
        return Script(places, self.ball)

    def photo(self, places: Mapping[str, Place] = LINE_UP) -> Frame:
        return next(self.film(Script(places, self.ball)))

    def film(self, script: Script, extras: Extras = lambda t: (), fps: float = 50) -> Iterator[Frame]:
        painter = Painter(self.camera, _empty(self.game, self.waver_mm, self.camera))
        for t in script.times(fps):
            yield painter.frame(t, [*self._pieces(script, t), *_arms(script, t), *extras(t)])

    def _pieces(self, script: Script, t: float) -> Iterator[Thing]:
        for name, pose in script.poses(t).items():
            smear = pose.velocity * _SHUTTER_S
            if name == "ball":
                yield props.ball(pose.z, self.ball, self.ball_rgb, pose.height_mm, smear)
                continue
            yield props.figure(pose.z, self.home if name[0] == "h" else self.away, smear, self.base_mm)
            if piece(name).keeper:
                yield props.rod(pose.z)


FOOTBALL_STUDIO = Studio()
RUGBY_STUDIO = Studio(Game.RUGBY, ball=RUGBY_BALL, ball_rgb=props.LEATHER)


@cache
def _empty(game: Game, waver_mm: float, camera: Camera) -> Picture:
    return Scene(plain_pitch(game, waver_mm), camera).picture()


def _arms(script: Script, t: float) -> Iterator[Thing]:
    for name, start_t, end_t, way in script.reaches:
        early_s, late_s = max(start_t - t, 0), max(t - end_t, 0)
        if early_s + late_s < _REACH_S and not piece(name).keeper:
            behind = script.poses(min(max(t, start_t), end_t))[name].z - way * BASE.mean_radius_mm
            yield from props.arm(behind - way * 350 * ((early_s + late_s) / _REACH_S) ** 2, way)


def noisy(frames: Iterable[Frame], levels: float, seed: int = 0) -> Iterator[Frame]:
    """With a sensor's noise, new in every frame and in all three planes."""
    dice = np.random.default_rng(seed)
    grain = (levels * dice.standard_normal(1 << 21, np.float32)).round().astype(np.int16)

    def spoilt(plane: np.ndarray) -> np.ndarray:
        start = dice.integers(grain.size - plane.size)
        return cv2.add(plane, grain[start : start + plane.size].reshape(plane.shape), dtype=cv2.CV_8U)

    return (replace(frame, y=spoilt(frame.y), u=spoilt(frame.u), v=spoilt(frame.v)) for frame in frames)


def dimmed(frame: Frame, share: float) -> Frame:
    u, v = (cv2.convertScaleAbs(plane, alpha=share, beta=128 * (1 - share)) for plane in (frame.u, frame.v))
    return replace(frame, y=cv2.convertScaleAbs(frame.y, alpha=share), u=u, v=v)


def shifted(frame: Frame, right_px: float, down_px: float) -> Frame:
    def moved(plane: np.ndarray, scale: float) -> np.ndarray:
        shift = np.array([[1, 0, right_px * scale], [0, 1, down_px * scale]], float)
        return cv2.warpAffine(plane, shift, plane.shape[::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)

    return replace(frame, y=moved(frame.y, 1), u=moved(frame.u, 0.5), v=moved(frame.v, 0.5))


def turned(frame: Frame, quarters: int) -> Frame:
    y, u, v = (np.rot90(plane, quarters).copy() for plane in (frame.y, frame.u, frame.v))
    return replace(frame, y=y, u=u, v=v)


@dataclass
class Review:
    """All that the referee made of a film."""

    sightings: list[Sighting] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    def watch(self, moment: Moment) -> None:
        self.sightings.append(moment.sighting)

    def announce(self, decision: Decision) -> None:
        self.calls.append(decision.call)

    @property
    def said(self) -> list[str]:
        """Such as "throw_in away", with a question mark if it was unsure."""
        return [f"{call.kind} {call.team or ''}".strip() + "?" * (not call.sure) for call in self.calls]

    @property
    def everyone(self) -> set[Piece]:
        return {known for sighting in self.sightings for known in sighting.pieces}

    @property
    def opening(self) -> Mapping[Piece, Seen]:
        """The pieces as they were first reported."""
        return next(sighting.pieces for sighting in self.sightings if sighting.pieces)

    def who(self, at: Place) -> Piece:
        """The piece that stood there when the film began."""
        (found,) = (known for known, seen in self.opening.items() if math.dist(seen.position.at, at) < 3)
        return found

    def story(self, script: Script) -> list[str]:
        return story(self.events, {self.who(pose.at): name for name, pose in script.poses(0).items()})

    def last_seen(self, began_at: Place) -> Seen:
        return self.sightings[-1].pieces[self.who(began_at)]

    def errors_mm(self, script: Script) -> dict[str, float]:
        """How far each piece, known by where it began, was last seen from where it ended."""
        return {
            name: math.dist(self.last_seen(pose.at).position.at, script.now[name].at)
            for name, pose in script.poses(0).items()
        }


def first_sighting(photo: Frame, table: Table) -> Sighting:
    """What vision first reports of a table that stays as it is in the photo."""
    tracker = Tracker(table)
    tracker.see(photo)
    return tracker.see(replace(photo, t=photo.t + 0.25))


def review(frames: Iterable[Frame], table: Table, start: str = "play:home") -> Review:
    made = Review()
    umpire = Umpire(begin(rule_set(default_rules(table.game)), table.pitch, start))
    run_match(frames, table, umpire, [made], [made])
    event_detector = EventDetector(table)
    made.events = [
        event for seen in made.sightings for event in event_detector.follow(seen)
    ] + event_detector.finish()
    return made

"""A short match with its frames: a pass that runs out of play, a spell of darkness, and a goal."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from referee.events import Crossing, Placed, Settled, Struck, Tick, Touch, ViewBack, ViewLost
from referee.match.history import History
from referee.match.ports import Moment
from referee.match.scoresheet import Heading
from referee.match.umpire import Umpire
from referee.output.media import making_reel
from referee.output.pictures.exhibit import RecentMoments, shows_something
from referee.rules import CallKind, Choices, Input, InputKind, begin
from referee.store.transcript import Transcript
from referee.table.blindness import Blindness
from referee.table.file import table_content
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import BALL, Piece, Position, Team
from referee.table.sighting import Motion, Sighting
from referee.video.convert import Treatment, to_frame
from tests.scenery import BASE, CAMERA, RED_NINE, knocked, moment, plain_table, still

TABLE = plain_table()
NAMES = {Team.HOME: "red", Team.AWAY: "blue"}
BLUE_NINE = Piece("a9", Team.AWAY)
FPS, FIRST_T, LAST_T = 50, 10.0, 22.0
KNOCKED, KNOCK_T = knocked(CAMERA, (30.0, -20.0, 0.0), (0.0, 0.0, 2.0)), 14.0
OUT_T, GOAL_T = 11.5, 20.5
DARK_T = (16.0, 17.0)
ROLLS_T = ((11.1, 11.6), (20.1, 20.6))

_BALL_PATH = np.array(
    [
        (11.1, 100, 251),
        (11.6, 100, 451),
        (12.5, 100, 451),
        (12.51, -451, 0),
        (20.1, -451, 0),
        (20.6, -651, 0),
    ]
)


def ball_at(t):
    return Point(*(float(np.interp(t, _BALL_PATH[:, 0], _BALL_PATH[:, axis])) for axis in (1, 2)))


def _layout(t):
    places = {BALL: ball_at(t), RED_NINE: Point(100.0, 200.0), BLUE_NINE: Point(-400.0, 0.0)}
    return {piece: Position(at, BASE, 0.3) for piece, at in places.items()}


def _flick(number, piece, t, axis, side):
    yield Struck(t - 0.5, number, piece, _layout(t - 0.5))
    yield Touch(t - 0.4, number, piece, BALL, ball_at(t - 0.4), _layout(t - 0.4), Measured(0.0, 0.05))
    yield Crossing(t, number, axis, side, _layout(t)[BALL], Measured(24.0, 1.0))
    yield Settled(t + 0.1, number, _layout(t + 0.1))


def played(*said, names=NAMES, until_t=LAST_T):
    """Its history, with what the players `said` afterwards."""
    transcript = Transcript.begin(Heading(table_content(TABLE), Choices("football"), "play:home", names))
    umpire = Umpire(begin(transcript.rules, TABLE.pitch, "play:home"), writer=transcript)
    for happening in (
        Tick(FIRST_T),
        *_flick(1, RED_NINE, OUT_T, Axis.Y, Side.PLUS),
        Placed(12.6, BALL, _layout(12.6)),
        Input(13.0, InputKind.AWARD, Team.AWAY, award=CallKind.POSSESSION),
        ViewLost(DARK_T[0], Blindness.DARK),
        ViewBack(DARK_T[1], _layout(DARK_T[1]), ball_moved=False),
        *_flick(2, BLUE_NINE, GOAL_T, Axis.X, Side.MINUS),
        Tick(LAST_T),
        *said,
    ):
        if happening.t <= until_t:
            umpire.take(happening, happening.t + 0.12)
    return transcript.history()


def listed(history, kind):
    return next(each for each in history.calls if each.call.kind is kind)


@cache
def _scene(at, camera):
    return moment(0.0, {BALL: still(*at)}, camera)


def moments(from_t=FIRST_T, to_t=LAST_T):
    for t in (n / FPS for n in range(round(from_t * FPS), round(to_t * FPS) + 1)):
        scene = _scene(ball_at(t), KNOCKED if t >= KNOCK_T else CAMERA)
        ball = scene.sighting.pieces[BALL]
        if any(start < t <= end for start, end in ROLLS_T):
            ball = replace(ball, motion=Motion.MOVING)
        yield Moment(replace(scene.frame, t=t), Sighting(t, {BALL: ball}), scene.camera)


def film(folder, history=None, from_t=FIRST_T, to_t=LAST_T):
    """As a review would. With no history, no close-up is made."""
    due = [each for each in history.calls if shows_something(each.call)] if history else []
    recent = RecentMoments()
    with making_reel(folder, TABLE) as maker:
        for each in moments(from_t, to_t):
            recent.add(each)
            maker.watch(each)
            while due and due[0].decided_t <= each.frame.t:
                maker.show(due.pop(0).call, recent)


def frames_of(path):
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def rgb(frame):
    return to_frame(frame, 0.0, Treatment()).rgb()


def ball_px(picture):
    """The middle of the solid white, counted from the corner of the picture. Marks are too thin to count."""
    solid = cv2.erode((np.asarray(picture).min(-1) > 170).astype(np.uint8), np.ones((5, 5), np.uint8))
    rows, columns = np.nonzero(solid)
    return np.array([columns.mean(), rows.mean()]) + 0.5


def yellow_pixels(picture):
    red, green, blue = np.moveaxis(np.asarray(picture, int), -1, 0)
    return int(((red > 170) & (green > 150) & (red - blue > 70)).sum())


def unmeasured(history):
    """The match as formats 1 and 2 stored it, with no call's measurement."""

    def stripped(worded):
        call = worded.decision.call
        call = replace(call, evidence=replace(call.evidence, measurement=None))
        return worded._replace(decision=replace(worded.decision, call=call))

    entries = [entry._replace(calls=[*map(stripped, entry.calls)]) for entry in history.entries]
    return History(history.heading, entries, Path("match.db"))

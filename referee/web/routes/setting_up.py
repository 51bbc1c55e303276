"""Aiming the camera by its live picture, reading the measurements, and calibrating."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from http import HTTPStatus
from typing import Annotated, Generic, TypeVar, cast

import cv2
import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import RootModel

from referee.app.live.advice import Advice, advise
from referee.app.live.session import Session
from referee.app.live.setting_up import calibrate_now, change_kits_now
from referee.calibration.failures import CalibrationError, Findings
from referee.calibration.lengths import parse_length
from referee.calibration.overlay import draw_findings, draw_overlay
from referee.output.media.room import GREY, outline_px
from referee.output.pictures.canvas import table_reach_mm
from referee.table.camera import Camera
from referee.table.table import Picture, Table
from referee.video.frame import Frame, Plane
from referee.vision.camera.pose_tracker import Alignment, PoseTracker
from referee.web.guard import is_owner
from referee.web.messages import Calibration, body
from referee.web.responses import RefusedError
from referee.web.views import View
from referee.web.views.table import table_view

WIDEST_PX = 960
"""About what a phone has across its screen."""
QUALITY = 75
PICTURE_EVERY_S = 0.2
"""Often enough to aim a camera by."""
OVERLAY_EVERY_S = ADVICE_EVERY_S = 1.0
"""These work on the whole picture, which costs several times as much."""

T = TypeVar("T")
TypedLengths = RootModel[dict[str, str]]
"""What is in each field, by the field's label."""


class Showing(Enum):
    """How much of the live picture is shown, once a table has been calibrated."""

    TABLE = auto()
    """The table alone, and so nothing while it cannot be found."""
    TABLE_IF_FOUND = auto()
    """All of it only while the table cannot be found, so that the camera can be aimed again."""
    ALL = auto()


class Shared(Generic[T]):
    """A value made on demand, and again once it is `every_s` old or its `key` is another."""

    def __init__(
        self, make: Callable[[], T], every_s: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._make, self._every_s, self._clock = make, every_s, clock
        self._kept: tuple[T, object, float] | None = None
        self._making = threading.Lock()

    def get(self, key: object = None) -> T:
        with self._making:
            if self._kept is None or self._kept[1] is not key or self._clock() >= self._kept[2]:
                self._kept = self._make(), key, self._clock() + self._every_s
            return self._kept[0]


class Viewfinder:
    """The live picture and the advice on it. Each is made when asked for, and shared by all who ask."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._tracker = Shared(self._new_tracker, math.inf)
        self._sighted = Shared(self._sight, PICTURE_EVERY_S)
        self._jpegs = {
            (overlay, showing): Shared(
                partial(self._draw, overlay, showing), OVERLAY_EVERY_S if overlay else PICTURE_EVERY_S
            )
            for overlay in (False, True)
            for showing in Showing
        }
        self._advice = Shared(self._advise, ADVICE_EVERY_S)

    def jpeg(self, overlay: bool, showing: Showing) -> bytes:
        """The picture. The calibration is drawn on it only if it was made at this size."""
        table = self._session.board.table
        fits = table is not None and table.camera.size_px == self.frame().size_px
        return self._jpegs[overlay and fits, showing].get(table)

    def advice(self) -> list[Advice]:
        return self._advice.get(self._session.board.table)

    def frame(self) -> Frame:
        if (frame := self._session.feed.latest) is None:
            complaint = self._session.feed.status.complaint or "There is no picture yet."
            raise RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, complaint)
        return frame

    def _draw(self, overlay: bool, showing: Showing) -> bytes:
        table = self._session.board.table
        frame, camera = self._sighted.get(table)
        if overlay and table:
            picture = _shrunk(draw_overlay(frame.rgb(), table), WIDEST_PX)
        else:
            picture = _small(frame).rgb()
        if table is None or showing is Showing.ALL or (showing is Showing.TABLE_IF_FOUND and camera is None):
            return _jpeg(picture)
        return _jpeg(_without_the_room(picture, table, camera))

    def _sight(self) -> tuple[Frame, Camera | None]:
        """The latest frame, and the camera that took it, unless the table cannot be found in it."""
        frame, tracker = self.frame(), self._tracker.get(self._session.board.table)
        return frame, tracker.camera if tracker and tracker.check(frame) is not Alignment.LOST else None

    def _new_tracker(self) -> PoseTracker | None:
        table = self._session.board.table
        return PoseTracker(table.pitch, table.camera, table.cloth) if table else None

    def _advise(self) -> list[Advice]:
        return advise(self._session.stills() or [self.frame()], self._session.board.table)


class Attempts:
    """Lets one calibration run at a time, and keeps what the last found if it was refused."""

    def __init__(self) -> None:
        self.refused: Findings | None = None
        self._running = threading.Lock()

    @contextmanager
    def one(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise RefusedError(HTTPStatus.CONFLICT, "The table is being calibrated already.")
        self.refused = None
        try:
            yield
        except CalibrationError as refusal:
            self.refused = refusal.findings
            raise
        finally:
            self._running.release()


def _without_the_room(picture: Picture, table: Table, camera: Camera | None) -> Picture:
    """Greys out all but the table, in a picture of any scale. With no `camera`, that is all of it."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    if camera:
        edge_px = outline_px(table_reach_mm(table.pitch), camera)
        outline = np.rint(edge_px * picture.shape[1] / camera.size_px[0]).astype(np.int32)
        cv2.fillConvexPoly(mask, cv2.convexHull(outline), (1,))
    return cast(Picture, cv2.copyTo(picture, mask, np.full_like(picture, GREY)))


def _small(frame: Frame) -> Frame:
    """Shrinking first saves converting the colour of pixels that would be thrown away."""
    return replace(frame, y=_shrunk(frame.y, WIDEST_PX))


def _shrunk(plane: Plane, widest_px: int) -> Plane:
    rows, columns = plane.shape[:2]
    if columns <= widest_px:
        return plane
    size_px = widest_px, round(rows * widest_px / columns)
    return cast(Plane, cv2.resize(plane, size_px, interpolation=cv2.INTER_AREA))


def _jpeg(picture: Picture) -> bytes:
    _, file = cv2.imencode(
        ".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, QUALITY]
    )
    return file.tobytes()


def length_routes() -> APIRouter:
    """Reads lengths for the pages, so that they take just what the command line does."""
    routes = APIRouter()

    @routes.post("/api/lengths")
    async def lengths(typed: Annotated[TypedLengths, body(TypedLengths)]) -> View:
        return {label: parse_length(text, f"“{label}”") for label, text in typed.root.items()}

    return routes


def setting_up_routes(session: Session) -> APIRouter:
    routes, viewfinder, attempts = APIRouter(), Viewfinder(session), Attempts()

    @routes.get("/api/picture.jpg")
    def picture(request: Request, overlay: bool = False, whole: bool = False) -> Response:
        owners = Showing.ALL if whole else Showing.TABLE_IF_FOUND
        showing = owners if is_owner(request) else Showing.TABLE
        return Response(viewfinder.jpeg(overlay, showing), media_type="image/jpeg")

    @routes.get("/api/advice")
    def advice() -> list[View]:
        return [
            {"topic": each.topic, "ok": bool(each.ok), "words": each.words} for each in viewfinder.advice()
        ]

    @routes.post("/api/calibrate")
    def calibrate(wanted: Annotated[Calibration, body(Calibration)]) -> View:
        width_px, height_px = viewfinder.frame().size_px
        corners = [(x * (width_px - 1), y * (height_px - 1)) for x, y in wanted.corners or ()]
        with attempts.one():
            return table_view(calibrate_now(session, wanted.tape, corners or None))

    @routes.post("/api/kits")
    def change_kits() -> View:
        with attempts.one():
            return table_view(change_kits_now(session))

    @routes.get("/api/refused.jpg")
    def refused(request: Request) -> Response:
        findings, table = attempts.refused, session.board.table
        if findings is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "The last calibration left no picture.")
        if table and not findings.pitch and not is_owner(request):
            raise RefusedError(HTTPStatus.FORBIDDEN, "Only the owner may see the room.")
        return Response(_jpeg(_shrunk(draw_findings(findings), WIDEST_PX)), media_type="image/jpeg")

    return routes

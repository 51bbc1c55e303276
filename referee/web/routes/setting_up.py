"""Aiming the camera by its live picture, and calibrating from that."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus
from typing import Annotated, Generic, TypeVar, cast

import cv2
from fastapi import APIRouter, Response

from referee.app.live.advice import Advice, advise
from referee.app.live.session import Session
from referee.app.live.setting_up import calibrate_now, change_kits_now
from referee.calibration.overlay import draw_overlay
from referee.table.table import Picture
from referee.video.frame import Frame, Plane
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
        self._plain = Shared(lambda: _jpeg(_small(self.frame()).rgb()), PICTURE_EVERY_S)
        self._overlaid = Shared(self._overlay, OVERLAY_EVERY_S)
        self._advice = Shared(self._advise, ADVICE_EVERY_S)

    def jpeg(self, overlay: bool) -> bytes:
        """The picture. The calibration is drawn on it only if it was made at this size."""
        table = self._session.board.table
        if overlay and table and table.camera.size_px == self.frame().size_px:
            return self._overlaid.get(table)
        return self._plain.get()

    def advice(self) -> list[Advice]:
        return self._advice.get(self._session.board.table)

    def frame(self) -> Frame:
        if (frame := self._session.feed.latest) is None:
            complaint = self._session.feed.status.complaint or "There is no picture yet."
            raise RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, complaint)
        return frame

    def _overlay(self) -> bytes:
        picture, table = self.frame().rgb(), self._session.board.table
        return _jpeg(_shrunk(draw_overlay(picture, table) if table else picture, WIDEST_PX))

    def _advise(self) -> list[Advice]:
        return advise(self._session.stills() or [self.frame()], self._session.board.table)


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


def setting_up_routes(session: Session) -> APIRouter:
    routes, viewfinder, calibrating = APIRouter(), Viewfinder(session), threading.Lock()

    @routes.get("/api/picture.jpg")
    def picture(overlay: bool = False) -> Response:
        return Response(viewfinder.jpeg(overlay), media_type="image/jpeg")

    @routes.get("/api/advice")
    def advice() -> list[View]:
        return [
            {"topic": each.topic, "ok": bool(each.ok), "words": each.words} for each in viewfinder.advice()
        ]

    @routes.post("/api/calibrate")
    def calibrate(wanted: Annotated[Calibration, body(Calibration)]) -> View:
        width_px, height_px = viewfinder.frame().size_px
        corners = [(x * (width_px - 1), y * (height_px - 1)) for x, y in wanted.corners or ()]
        with _alone(calibrating):
            return table_view(calibrate_now(session, wanted.tape, corners or None))

    @routes.post("/api/kits")
    def change_kits() -> View:
        with _alone(calibrating):
            return table_view(change_kits_now(session))

    return routes


@contextmanager
def _alone(lock: threading.Lock) -> Iterator[None]:
    if not lock.acquire(blocking=False):
        raise RefusedError(HTTPStatus.CONFLICT, "The table is being calibrated already.")
    try:
        yield
    finally:
        lock.release()

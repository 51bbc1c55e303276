"""Aiming the camera, and calibrating from its picture."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Response

from referee.app.live.session import Session
from referee.app.live.setting_up import calibrate_now, change_kits_now
from referee.web.messages import Calibration, body
from referee.web.responses import RefusedError
from referee.web.viewfinder import Viewfinder
from referee.web.views import View
from referee.web.views.table import table_view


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

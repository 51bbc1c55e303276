"""The live picture and the advice on it. Each is made only when asked for, and shared by all who ask."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from typing import Generic, TypeVar, cast

import cv2

from referee.app.live.advice import Advice, advise
from referee.app.live.session import Session
from referee.calibration.overlay import draw_overlay
from referee.table.table import Picture
from referee.video.frame import Frame, Plane
from referee.web.responses import RefusedError

WIDEST_PX = 960
"""About what a phone has across its screen."""
QUALITY = 75
PICTURE_EVERY_S = 0.2
"""Often enough to aim a camera by."""
OVERLAY_EVERY_S = ADVICE_EVERY_S = 1.0
"""These work on the whole picture, which costs several times as much."""

T = TypeVar("T")


class Shared(Generic[T]):
    """Made again only once it has aged, or `key` is another. The age counts from when it was finished."""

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
    def __init__(self, session: Session) -> None:
        self._session = session
        self._plain = Shared(lambda: _jpeg(_small(self.frame()).rgb()), PICTURE_EVERY_S)
        self._overlaid = Shared(self._overlay, OVERLAY_EVERY_S)
        self._advice = Shared(self._advise, ADVICE_EVERY_S)

    def jpeg(self, overlay: bool) -> bytes:
        """A calibration that was made at another size of picture cannot be drawn on this one."""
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

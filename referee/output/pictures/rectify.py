"""The cloth as it would look from straight above, and what is painted over it, in a video's own colours."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from referee.output.pictures.canvas import INK, Canvas, Viewport
from referee.table.camera import Camera
from referee.video.frame import Encoding, Frame, Plane

_MESH_PX = 20
"""The camera is evaluated this far apart and interpolated between, which errs by far less than a pixel."""


def levels(rgb: ArrayLike, encoding: Encoding) -> NDArray[np.float64]:
    """The Y, U and V of colours shaped (..., 3)."""
    from_rgb = _from_rgb(encoding)
    return np.asarray(np.clip(np.asarray(rgb) @ from_rgb[:, :3].T + from_rgb[:, 3], 0, 255))


def recoded(frame: Frame, encoding: Encoding) -> Frame:
    """The frame in another encoding. Between any two, U and V owe nothing to the other's Y."""
    if frame.encoding == encoding:
        return frame
    (gain, *tint, lift), *mixes = (_from_rgb(encoding) @ _to_rgb(frame.encoding)).tolist()
    u, v = (cv2.addWeighted(frame.u, of_u, frame.v, of_v, more) for _, of_u, of_v, more in mixes)
    # What colour adds to Y is small, and is kept about the middle so as to fit a byte.
    added = cv2.addWeighted(frame.u, tint[0], frame.v, tint[1], 128 - 128 * sum(tint))
    added = cv2.resize(added, frame.size_px, interpolation=cv2.INTER_NEAREST)
    y = cv2.addWeighted(frame.y, gain, added, 1, lift + 128 * sum(tint) - 128)
    return Frame(frame.t, cast(Plane, y), cast(Plane, u), cast(Plane, v), encoding)


class Rectifier:
    """Warps a frame's planes to a view from above. Turning it to RGB would cost more than all the rest."""

    def __init__(self, view: Viewport, interpolation: int = cv2.INTER_LINEAR) -> None:
        self._view, self._interpolation = view, interpolation
        self._camera: Camera | None = None
        self._sources: list[NDArray[np.float32]] = []

    def rectified(self, frame: Frame, camera: Camera) -> Frame:
        """The frame from above. Whatever the camera could not see is left dark."""
        if camera != self._camera:
            self._camera, luma, chroma = camera, self._source(camera, 1), self._source(camera, 2)
            self._sources = [luma, chroma, chroma]
        y, u, v = (
            cast(Plane, cv2.remap(plane, source, None, self._interpolation, borderValue=(dark,)))
            for plane, source, dark in zip(
                (frame.y, frame.u, frame.v), self._sources, levels(INK, frame.encoding).tolist(), strict=True
            )
        )
        return replace(frame, y=y, u=u, v=v)

    def _source(self, camera: Camera, coarseness: int) -> NDArray[np.float32]:
        """For each pixel of a plane, where in the frame's plane to read it."""
        width, height = (side // coarseness for side in self._view.size_px)
        columns, rows = ((np.arange(-1, side // _MESH_PX + 2) + 0.5) * _MESH_PX for side in (width, height))
        seen = camera.project(self._view.points(np.stack(np.meshgrid(columns, rows), -1) * coarseness))
        mesh = ((seen + 0.5) / coarseness - 0.5).astype(np.float32)
        fine = cv2.resize(mesh, None, fx=_MESH_PX, fy=_MESH_PX)[_MESH_PX:, _MESH_PX:][:height, :width]
        return np.ascontiguousarray(fine, np.float32)


class Overlay:
    """Marks or lettering, drawn once and then painted on frame after frame.

    `draw` is given a clear canvas the size of the frames. Only the pixels that it touches are kept.
    """

    def __init__(self, view: Viewport, boldness: float, draw: Callable[[Canvas], None]) -> None:
        canvas = Canvas(view, None, boldness)
        draw(canvas)
        picture = canvas.finished()
        luma, chroma = _Strokes(picture), _Strokes(picture.reduce(2))
        self._strokes = luma, chroma, chroma
        self._levels: dict[Encoding, list[NDArray[np.float32]]] = {}

    def paint(self, frame: Frame) -> None:
        """Paint it on the frame, in place."""
        if frame.encoding not in self._levels:
            self._levels[frame.encoding] = [
                (levels(strokes.rgb, frame.encoding)[:, n] * strokes.opacity + 0.5).astype(np.float32)
                for n, strokes in enumerate(self._strokes)
            ]
        planes = frame.y, frame.u, frame.v
        for plane, strokes, added in zip(planes, self._strokes, self._levels[frame.encoding], strict=True):
            plane.put(strokes.where, plane.take(strokes.where) * (1 - strokes.opacity) + added)


def _to_rgb(encoding: Encoding) -> NDArray[np.float64]:
    return np.vstack([encoding.to_rgb(), (0, 0, 0, 1)])


@cache
def _from_rgb(encoding: Encoding) -> NDArray[np.float64]:
    return np.asarray(np.linalg.inv(_to_rgb(encoding))[:3], np.float64)


class _Strokes:
    def __init__(self, picture: Image.Image) -> None:
        pixels = np.asarray(picture).reshape(-1, 4)
        self.where = np.flatnonzero(pixels[:, 3])
        self.rgb, self.opacity = pixels[self.where, :3], pixels[self.where, 3] / np.float32(255)

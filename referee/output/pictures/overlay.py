"""Marks or lettering, drawn once and then painted on frame after frame."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from referee.output.pictures.canvas import Canvas, Viewport
from referee.output.pictures.rectify import levels
from referee.video.frame import Encoding, Frame


class Overlay:
    """What `draw` puts on a clear canvas the size of the frames. Only the pixels that it touches are kept."""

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


class _Strokes:
    def __init__(self, picture: Image.Image) -> None:
        pixels = np.asarray(picture).reshape(-1, 4)
        self.where = np.flatnonzero(pixels[:, 3])
        self.rgb, self.opacity = pixels[self.where, :3], pixels[self.where, 3] / np.float32(255)

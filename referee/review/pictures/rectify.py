"""The cloth as it would look from straight above."""

from dataclasses import replace
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.review.pictures.canvas import INK, View
from referee.review.pictures.colours import levels
from referee.table.camera import Camera
from referee.video.frame import Frame, Plane

_MESH_PX = 20
"""The camera is evaluated this far apart and interpolated between, which errs by far less than a pixel."""


class Rectifier:
    """Works on the planes as they are, since turning a whole frame to RGB costs more than all the rest."""

    def __init__(self, view: View, interpolation: int = cv2.INTER_LINEAR) -> None:
        self._view, self._interpolation = view, interpolation
        self._camera: Camera | None = None
        self._sources: list[NDArray[np.float32]] = []

    def rectified(self, frame: Frame, camera: Camera) -> Frame:
        """Whatever the camera could not see is left dark."""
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

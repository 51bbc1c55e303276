"""Whether a picture in which the lines cannot be found is of something that covers the lens."""

import cv2
import numpy as np

from referee.video.frame import Frame

_CELLS = 320
"""Along the picture's longer side. Averaging down to this removes noise and keeps any sharp edge."""
_EDGE_LEVELS = 4.0
"""How far an edge in focus stands out from its neighbourhood, in any but a dark picture."""
_LEAST_EDGES = 0.002
"""The share of the picture. A single edge that runs across it makes five times this."""


def featureless(frame: Frame) -> bool:
    """Nothing in it is in focus. A camera that has only been moved still sees a table or a room."""
    scale = _CELLS / max(frame.size_px)
    small = cv2.resize(frame.y, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = np.abs(small - cv2.blur(small, (5, 5)))
    return bool((detail > _EDGE_LEVELS).mean() < _LEAST_EDGES)

"""Colours in a video's own terms."""

from functools import cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.video.frame import Encoding, Frame, Plane


def levels(rgb: ArrayLike, encoding: Encoding) -> NDArray[np.float64]:
    """The Y, U and V of colours shaped (..., 3)."""
    from_rgb = _from_rgb(encoding)
    return np.asarray(np.clip(np.asarray(rgb) @ from_rgb[:, :3].T + from_rgb[:, 3], 0, 255))


def recoded(frame: Frame, encoding: Encoding) -> Frame:
    """The same colours. Between any two encodings, U and V owe nothing to the other's Y."""
    if frame.encoding == encoding:
        return frame
    (gain, *tint, lift), *mixes = (_from_rgb(encoding) @ _to_rgb(frame.encoding)).tolist()
    u, v = (cv2.addWeighted(frame.u, of_u, frame.v, of_v, more) for _, of_u, of_v, more in mixes)
    # What colour adds to Y is small, and is kept about the middle so as to fit a byte.
    added = cv2.addWeighted(frame.u, tint[0], frame.v, tint[1], 128 - 128 * sum(tint))
    added = cv2.resize(added, frame.size_px, interpolation=cv2.INTER_NEAREST)
    y = cv2.addWeighted(frame.y, gain, added, 1, lift + 128 * sum(tint) - 128)
    return Frame(frame.t, cast(Plane, y), cast(Plane, u), cast(Plane, v), encoding)


def _to_rgb(encoding: Encoding) -> NDArray[np.float64]:
    return np.vstack([encoding.to_rgb(), (0, 0, 0, 1)])


@cache
def _from_rgb(encoding: Encoding) -> NDArray[np.float64]:
    return np.asarray(np.linalg.inv(_to_rgb(encoding))[:3], np.float64)

"""From a `Frame` to what an encoder takes."""

import av
import numpy as np

from referee.video.frame import Frame

_COLOUR_SPACES = {0.2126: 1, 0.212: 7, 0.2627: 9}
"""FFmpeg's AVColorSpace by the weight of red: BT.709, SMPTE 240M and BT.2020."""
_BT601 = 6
_LIMITED_RANGE, _FULL_RANGE = 1, 2


def to_picture(frame: Frame, into: av.VideoFrame | None = None) -> av.VideoFrame:
    """Tagged with its colours. An encoder copies what it is given, so one picture can be filled again."""
    picture = into or av.VideoFrame(*frame.size_px, "yuv420p")
    for plane, values in zip(picture.planes, (frame.y, frame.u, frame.v), strict=True):
        np.ndarray(values.shape, np.uint8, memoryview(plane), strides=(plane.line_size, 1))[:] = values
    picture.colorspace = _COLOUR_SPACES.get(frame.encoding.red_weight, _BT601)
    picture.color_range = _FULL_RANGE if frame.encoding.full_range else _LIMITED_RANGE
    return picture

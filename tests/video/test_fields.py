import cv2
import numpy as np
import pytest

from referee.video.frame import Frame
from referee.video.recording import Recording
from tests import resaving


def rolling_ball(number: int) -> Frame:
    picture = np.full((120, 320, 3), 60, np.uint8)
    cv2.circle(picture, (20 + 24 * number, 60), 9, (220, 220, 220), -1)
    cv2.circle(
        picture, (60 + 4 * number, 110), 30, (120, 120, 120), -1
    )  # a hand, whose motion shows the order
    return Frame.from_rgb(number / 50, picture)


def test_each_field_is_a_frame_in_its_true_order_whatever_the_file_says(tmp_path):
    woven = resaving.interlaced(map(rolling_ball, range(12)))
    path = resaving.save(tmp_path / "a.ts", woven, 25, options={"x264-params": "tff=1"})
    with Recording(path) as recording:
        seen = [(frame.t, np.nonzero(frame.y > 140)[1]) for frame in recording]
    assert [t for t, _ in seen] == pytest.approx(np.arange(12) / 50)
    # The order shows only once there is a frame on each side.
    for number, (_, columns) in list(enumerate(seen))[4:-1]:
        assert (columns.mean(), np.ptp(columns)) == pytest.approx((20 + 24 * number, 18), abs=2)

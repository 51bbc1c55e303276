import struct

import cv2
import numpy as np
import pytest

from referee.errors import InputError
from referee.video.photo import OPENING_FRAMES, OPENING_S, opening_frames
from tests.scenery import write_video

RED_LEFT_BGR = np.array([[(0, 0, 200), (200, 0, 0)]], np.uint8).repeat(32, 0).repeat(32, 1)


def encoded(suffix, picture):
    return cv2.imencode(suffix, picture)[1].tobytes()


@pytest.mark.parametrize(
    ("suffix", "picture"),
    [
        (".jpg", RED_LEFT_BGR),
        (".png", RED_LEFT_BGR),
        (".png", cv2.cvtColor(RED_LEFT_BGR, cv2.COLOR_BGR2BGRA)),
        (".png", RED_LEFT_BGR.astype(np.uint16) * 257),
    ],
    ids=["JPEG", "PNG", "alpha", "16 bits"],
)
def test_a_photo_is_one_frame_whatever_it_is_called(tmp_path, suffix, picture):
    (tmp_path / "mise en place à l'été").write_bytes(encoded(suffix, picture))
    [frame] = opening_frames(tmp_path / "mise en place à l'été")
    assert frame.size_px == (64, 32)
    assert frame.rgb()[16, 8] == pytest.approx((200, 0, 0), abs=4)


def test_a_photo_is_turned_by_its_exif_tag(tmp_path):
    turn_clockwise = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    plain = encoded(".jpg", RED_LEFT_BGR)
    tag = b"\xff\xe1" + struct.pack(">H", len(turn_clockwise) + 2) + turn_clockwise
    (tmp_path / "turned.jpg").write_bytes(plain[:2] + tag + plain[2:])
    [frame] = opening_frames(tmp_path / "turned.jpg")
    assert frame.size_px == (32, 64)
    assert frame.rgb()[8, 16] == pytest.approx((200, 0, 0), abs=4)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (encoded(".png", RED_LEFT_BGR)[:60], "too damaged"),
        (encoded(".jpg", RED_LEFT_BGR)[:60], "too damaged"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "Save it as JPEG"),
    ],
    ids=["PNG cut short", "JPEG cut short", "HEIC"],
)
def test_an_unreadable_photo_is_refused(tmp_path, content, complaint):
    (tmp_path / "photo").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        opening_frames(tmp_path / "photo")


def test_a_video_gives_a_few_frames_spread_over_its_opening(tmp_path):
    frames = opening_frames(write_video(tmp_path / "setup.mkv", [(10 * n, RED_LEFT_BGR) for n in range(100)]))
    assert len(frames) == OPENING_FRAMES
    assert 0.8 * OPENING_S < frames[-1].t < OPENING_S

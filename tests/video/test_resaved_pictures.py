"""One close call, saved in each way that pictures are stored, is judged as the clean file is."""

from dataclasses import replace

import pytest

from referee.video.convert import MIRRORED
from referee.video.frame import Encoding
from tests import resaving
from tests.resaving import BT709, Clip, assert_same, clean_calls, save
from tests.samples import FOOTAGE

CLIP, RATE_HZ = Clip(FOOTAGE / "rugby-webcam" / "gathered.mp4", 1.1, 2.35), 30
"""A gather that leaves the ball 8 mm inside the two inches."""
FULL_RANGE = Encoding(full_range=True)
HLG, PQ = "arib-std-b67", "smpte2084"
REORDERED = {"bf": "2"}


def check(path, **how):
    assert_same(CLIP.calls(path, **how), clean_calls(CLIP))


@pytest.mark.parametrize("name", ["finale à l'été 2.MP4", "match.mkv", "match.avi", "match.ts", "match.h264"])
def test_each_container(tmp_path, name):
    check(save(tmp_path / name, CLIP.frames(), RATE_HZ, options=REORDERED))


def test_bare_mjpeg_at_the_rate_that_is_given(tmp_path):
    frames = resaving.recoded(CLIP.frames(), FULL_RANGE)
    check(save(tmp_path / "match.mjpeg", frames, RATE_HZ, "mjpeg", "yuvj420p"), fps=RATE_HZ)


@pytest.mark.parametrize(("name", "codec", "transfer"), [("a.mov", "libx265", HLG), ("a.mkv", "libx264", PQ)])
def test_hdr_with_a_table_from_an_ordinary_picture(tmp_path, name, codec, transfer):
    frames = resaving.in_hdr(CLIP.frames(), transfer)
    check(save(tmp_path / name, frames, RATE_HZ, codec, "yuv420p10le", resaving.hdr_tags(transfer)))


def test_ordinary_colours_under_a_stale_hdr_tag(tmp_path):
    frames = resaving.deepened(CLIP.frames())
    check(save(tmp_path / "a.mp4", frames, RATE_HZ, pixels="yuv420p10le", options=resaving.hdr_tags(HLG)))


@pytest.mark.parametrize(
    ("encoding", "tags"),
    [
        (replace(BT709, full_range=True), {"colorspace": "bt709", "color_range": "pc"}),
        (FULL_RANGE, {}),
        (BT709, {}),
    ],
    ids=["full range", "full range, untagged", "HD colours, untagged"],
)
def test_each_range_and_matrix(tmp_path, encoding, tags):
    check(save(tmp_path / "a.mp4", resaving.recoded(CLIP.frames(), encoding), RATE_HZ, options=tags))


@pytest.mark.parametrize("size_px", [(960, 540), (3840, 2160)], ids=["smaller", "4K"])
def test_another_resolution_than_the_tables(tmp_path, size_px):
    check(save(tmp_path / "a.mp4", resaving.scaled(CLIP.frames(), *size_px), RATE_HZ))


def test_another_shape_than_the_tables(tmp_path):
    """16:9 for the table, and 4:3 with a tenth more width for the video."""
    check(save(tmp_path / "a.mp4", resaving.padded(CLIP.frames(), 64, 168), RATE_HZ))


def test_pixels_that_are_not_square(tmp_path):
    check(
        save(tmp_path / "a.ts", resaving.scaled(CLIP.frames(), 960, 720), RATE_HZ, options={"aspect": "4/3"})
    )


def test_interlacing(tmp_path):
    frames = resaving.interlaced(resaving.quickened(CLIP.frames(), 2 * RATE_HZ))
    check(save(tmp_path / "a.ts", frames, RATE_HZ, options={"flags": "+ildct"}))


def test_a_rotation_tag_that_stands_the_picture_as_the_table_has_it(tmp_path):
    check(resaving.tag_rotation(save(tmp_path / "a.mov", resaving.turned(CLIP.frames(), -1), RATE_HZ), 1))


@pytest.mark.parametrize("quarters", [2, 3], ids=["upside down", "portrait"])
def test_a_phone_that_guessed_another_way_up_than_at_calibration(tmp_path, quarters):
    check(resaving.tag_rotation(save(tmp_path / "a.mp4", CLIP.frames(), RATE_HZ), quarters))


def test_a_front_camera_that_mirrors_its_videos_but_not_its_photos(tmp_path):
    check(save(tmp_path / "a.mp4", map(MIRRORED.upright, CLIP.frames()), RATE_HZ))

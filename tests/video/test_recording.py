import struct
import wave

import av
import numpy as np
import pytest

from referee.errors import InputError
from referee.video.recording import Recording
from tests.scenery import write_video

QUARTERS_RGB = np.array([[(200, 40, 40), (40, 160, 60)], [(40, 60, 200), (230, 230, 230)]], np.uint8)
PICTURE = QUARTERS_RGB.repeat(24, 0).repeat(34, 1)
ONE = 1 << 16


def steady(count):
    return [(40 * n, PICTURE) for n in range(count)]


def noisy(count):
    rng = np.random.default_rng(1)
    return [(40 * n, rng.integers(0, 256, PICTURE.shape, np.uint8)) for n in range(count)]


def read(path):
    with Recording(path) as recording:
        return list(recording), recording.warnings


def quarters(frame):
    picture = frame.rgb().astype(int)
    return picture[
        picture.shape[0] // 4 :: picture.shape[0] // 2, picture.shape[1] // 4 :: picture.shape[1] // 2
    ]


def test_time_runs_from_the_first_frame_by_the_frames_own_stamps(tmp_path):
    stamps_ms = [5000, 5040, 5080, 5400, 5420]
    frames, _ = read(write_video(tmp_path / "uneven.mkv", [(t, PICTURE) for t in stamps_ms]))
    assert [frame.t for frame in frames] == pytest.approx([0, 0.04, 0.08, 0.4, 0.42])


def test_time_goes_on_when_two_recordings_are_joined_end_to_end(tmp_path):
    half = write_video(tmp_path / "half.ts", steady(10))
    (tmp_path / "joined.ts").write_bytes(half.read_bytes() * 2)
    frames, _ = read(tmp_path / "joined.ts")
    assert [frame.t for frame in frames] == pytest.approx([0.04 * n for n in range(20)], abs=0.002)


def test_a_tag_that_is_not_utf_8_is_no_obstacle(tmp_path):
    video = write_video(tmp_path / "tagged.mp4", steady(3))
    assert b"Lavf" in video.read_bytes()
    video.write_bytes(video.read_bytes().replace(b"Lavf", b"\xff\xfe\xe9\x80"))
    frames, _ = read(video)
    assert len(frames) == 3


def test_a_bare_stream_is_read_with_a_warning_about_its_rate(tmp_path):
    frames, warnings = read(write_video(tmp_path / "bare.h264", steady(5)))
    assert np.diff([frame.t for frame in frames]).min() > 0
    assert "no timestamps" in warnings[0]


def test_ordinary_video_is_not_copied_and_cannot_be_scribbled_on(tmp_path):
    frames, warnings = read(write_video(tmp_path / "plain.mp4", steady(3)))
    assert not warnings
    assert frames[0].size_px == (68, 48)
    for plane in (frames[0].y, frames[0].u, frames[0].v):
        assert not plane.flags.owndata
        assert not plane.flags.writeable


@pytest.mark.parametrize(
    ("codec", "pixel_format"),
    [
        ("libx264", "yuv420p"),
        ("libx264", "yuvj420p"),
        ("mjpeg", "yuvj422p"),
        ("ffv1", "yuv444p"),
        ("ffv1", "yuv420p10le"),
        ("ffv1", "bgr0"),
        ("rawvideo", "yuyv422"),
    ],
)
def test_colours_survive_any_pixel_format(tmp_path, codec, pixel_format):
    frames, _ = read(write_video(tmp_path / "colours.mkv", steady(2), codec, pixel_format))
    assert np.abs(quarters(frames[0]) - QUARTERS_RGB).max() <= 6


def test_the_colour_tag_of_high_definition_video_is_honoured(tmp_path):
    with av.open(str(tmp_path / "709.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=25, options={"colorspace": "bt709"})
        stream.codec_context.height, stream.codec_context.width = PICTURE.shape[:2]
        red_in_bt709 = np.repeat(np.array([63, 102, 240], np.uint8), [48 * 68, 24 * 34, 24 * 34])
        container.mux(
            stream.encode(av.VideoFrame.from_ndarray(red_in_bt709.reshape(72, 68), format="yuv420p"))
        )
        container.mux(stream.encode())
    frames, _ = read(tmp_path / "709.mp4")
    assert np.abs(quarters(frames[0]) - (255, 0, 0)).max() <= 4


def test_an_odd_last_row_and_column_are_dropped(tmp_path):
    frames, _ = read(write_video(tmp_path / "odd.mkv", [(0, PICTURE[:47, :67].copy())], "ffv1"))
    assert (frames[0].y.shape, frames[0].u.shape) == ((46, 66), (23, 33))


@pytest.mark.parametrize(
    ("matrix", "upright"),
    [
        ((0, ONE, -ONE, 0), np.rot90(QUARTERS_RGB, -1)),
        ((-ONE, 0, 0, -ONE), np.rot90(QUARTERS_RGB, 2)),
        ((0, -ONE, ONE, 0), np.rot90(QUARTERS_RGB, 1)),
        ((-ONE, 0, 0, ONE), np.fliplr(QUARTERS_RGB)),
    ],
    ids=["clockwise", "upside down", "anticlockwise", "mirrored"],
)
def test_a_phones_rotation_tag_stands_the_picture_upright(tmp_path, matrix, upright):
    path = write_video(tmp_path / "phone.mp4", steady(2))
    content = bytearray(path.read_bytes())
    a, b, c, d = matrix
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(content)
    frames, _ = read(path)
    assert np.abs(quarters(frames[1]) - upright).max() <= 6


@pytest.mark.parametrize(("name", "options"), [("cut.mkv", {}), ("cut.mp4", {"movflags": "faststart"})])
def test_a_file_cut_short_gives_what_it_can_and_a_warning(tmp_path, name, options):
    path = write_video(tmp_path / name, noisy(100), options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, warnings = read(path)
    assert 30 < len(frames) < 70
    assert "cut short" in warnings[0]


def test_an_mp4_that_lost_its_index_is_refused(tmp_path):
    path = write_video(tmp_path / "cut.mp4", noisy(20))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="too damaged"):
        read(path)


def test_a_name_that_looks_like_an_address_is_only_a_name(tmp_path, monkeypatch):
    write_video(tmp_path / "concat:finale à 100%.mp4", steady(2))
    monkeypatch.chdir(tmp_path)
    frames, _ = read((tmp_path / "concat:finale à 100%.mp4").relative_to(tmp_path))
    assert len(frames) == 2


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("match.mp4", None, "Cannot find"),
        ("match.mp4", b"", "is empty"),
        ("match.mp4", b"team sheet\n" * 100, "not a video"),
        ("notes.txt", b"team sheet\n" * 1000, "not a video"),
    ],
    ids=["missing", "empty", "misnamed", "text"],
)
def test_what_is_not_a_video_is_refused(tmp_path, name, content, complaint):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        read(tmp_path / name)


def test_sound_alone_is_refused(tmp_path):
    with wave.open(str(tmp_path / "whistle.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(InputError, match="sound but no pictures"):
        read(tmp_path / "whistle.wav")

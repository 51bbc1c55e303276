import math
import re
import struct
import threading
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest

from referee.errors import InputError
from referee.video import limits
from referee.video.buffers import DEPTH, ahead
from referee.video.footage import Footage, check_clocks
from referee.video.frame import Frame
from referee.video.photo import is_photo
from referee.video.timing import ReadOptions
from tests.resaving import hdr_tags, in_hdr, retimed, save, scaled, turned

GROUPED = {"g": "20", "bf": "2"}
OPEN_GROUPS = {"x264-params": "keyint=20:bframes=3:open-gop=1"}
SLOWED = {"muxing": {"movflags": "use_metadata_tags"}}


def rolling(count, rate_hz=25, rests_at=30):
    """A ball rolls along the top of a picture that is brighter to the right, and another rests below."""
    for n in range(count):
        picture = np.broadcast_to(np.linspace(40, 120, 160, dtype=np.uint8)[:, None], (96, 160, 3)).copy()
        for place in (10 + n % 140, 8), (rests_at, 80):
            cv2.circle(picture, place, 3, (255, 255, 255), -1)
        yield Frame.from_rgb(n / rate_hz, picture)


BLANK = next(rolling(1))


def times(frames):
    return [frame.t for frame in frames]


def contents(frames):
    return [(frame.t, frame.y.tobytes()) for frame in frames]


def decoders():
    return [thread for thread in threading.enumerate() if thread.name == "decoder"]


@pytest.mark.parametrize(
    ("name", "how", "reading"),
    [
        ("a.mp4", {"options": GROUPED}, ReadOptions()),
        ("a.mp4", {"options": OPEN_GROUPS}, ReadOptions()),
        ("a.mp4", {"options": OPEN_GROUPS}, ReadOptions(fps=30)),
        ("a.mkv", {"options": GROUPED}, ReadOptions(slowed=1.25)),
        ("a.mov", {"options": GROUPED}, ReadOptions(slowed=1.0)),
        ("a.ts", {"options": GROUPED}, ReadOptions()),
        ("a.avi", {"options": GROUPED}, ReadOptions()),
        ("a.h264", {"options": GROUPED}, ReadOptions()),
        ("a.hevc", {"codec": "libx265", "options": {"g": "20"}}, ReadOptions()),
        ("a.mjpeg", {"codec": "mjpeg", "pixels": "yuvj420p"}, ReadOptions(fps=30)),
    ],
)
def test_any_stretch_has_the_frames_and_times_of_the_whole(tmp_path, name, how, reading):
    path = save(tmp_path / name, retimed(rolling(90), lambda t: t + 0.2 * (name == "a.mp4")), 25, **how)
    with Footage([path, path], reading) as footage:
        whole = contents(footage)
        step_s = 1 / (reading.fps or 25 * (reading.slowed or 1))
        assert [t for t, _ in whole] == pytest.approx(np.arange(180) * step_s)
        for first, last in (0, 3), (39, 41), (60, 100), (150, 179):
            assert contents(footage.between(whole[first][0], whole[last][0])) == whole[first : last + 1]
        assert not list(footage.between(100, 200))
        assert not [warning for warning in footage.warnings if "damaged" in warning]


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.h264"])
def test_a_late_stretch_is_reached_without_decoding_the_rest(tmp_path, monkeypatch, name):
    footage, made = Footage([save(tmp_path / name, rolling(300), 25, options=GROUPED)]), []
    monkeypatch.setattr(
        "referee.video.recording.to_frame", lambda _, t, __: made.append(t) or replace(BLANK, t=t)
    )
    assert len(list(footage.between(10.01, 10.41))) == 10
    assert len(made) < 60


def test_a_stretch_is_found_in_a_stream_whose_clock_starts_again(tmp_path):
    half = save(tmp_path / "half.ts", rolling(50), 25, options=GROUPED)
    (tmp_path / "a.ts").write_bytes(half.read_bytes() * 2)
    footage = Footage([tmp_path / "a.ts"])
    assert contents(footage.between(3.5, math.inf)) == contents(footage)[88:]


def test_a_file_follows_the_last_frame_of_one_that_was_cut_short(tmp_path):
    cut = save(tmp_path / "1.mp4", rolling(200), 25, options=GROUPED, muxing={"movflags": "faststart"})
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 2 // 3])
    footage = Footage([cut, save(tmp_path / "2.mp4", rolling(10), 25)])
    assert not footage.warnings
    read = times(footage)
    assert 50 < len(read) < 170
    assert np.diff(read[-11:]) == pytest.approx(0.04)
    assert footage.duration_s == pytest.approx(read[-1] + 0.04)
    assert ["cut short" in warning for warning in footage.warnings] == [True]


def test_time_only_advances_even_if_bad_stamps_make_a_file_overrun(tmp_path):
    stuck = retimed(rolling(60), lambda t: 0.2 + t / 1000 if 0.2 <= t < 0.4 else t)
    path = save(tmp_path / "a.mkv", stuck, 25, options={"g": "20"})
    assert np.diff(times(Footage([path, path]))).min() > 0


def test_glimpses_are_key_frames_and_the_last_frame(tmp_path):
    footage = Footage([save(tmp_path / "a.mp4", rolling(100), 25, options=GROUPED)])
    whole = contents(footage)
    assert contents(footage.glimpses(1.0)) == [whole[n] for n in (0, 40, 80, 99)]


def test_the_frames_times_are_known_without_decoding_them(tmp_path):
    path = save(tmp_path / "a.mp4", rolling(50), 25, options=GROUPED)
    footage = Footage([path, path])
    assert list(footage.times()) == times(footage)


@pytest.mark.parametrize(("rests_at", "breaks"), [(30, []), (120, [0.4])], ids=["chapters", "moved"])
def test_a_break_is_where_something_at_rest_has_moved(tmp_path, rests_at, breaks):
    first = save(tmp_path / "1.mp4", rolling(10), 25)
    second = save(tmp_path / "2.mp4", list(rolling(20, rests_at=rests_at))[10:], 25)
    assert times(frame for frame in Footage([first, second]) if frame.after_break) == pytest.approx(breaks)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_later_files_are_turned_like_the_first_and_all_read_at_the_coarsest_size(tmp_path, quarters):
    first = save(tmp_path / "1.mp4", scaled(rolling(5), 320, 192), 25)
    footage = Footage([first, save(tmp_path / "2.mp4", turned(rolling(5), quarters), 25)])
    frames = list(footage)
    assert {frame.size_px for frame in frames} == {footage.size_px} == {(160, 96)}
    assert cv2.absdiff(frames[0].y, frames[5].y).mean() < 1


def test_files_of_different_shapes_are_refused_at_once(tmp_path):
    paths = [save(tmp_path / f"{width}.mp4", scaled(rolling(2), width, 96), 25) for width in (160, 128)]
    with pytest.raises(InputError, match=r"another shape.*--resume"):
        Footage(paths)


def test_a_missing_last_file_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match=r"Cannot find .*2\.mp4"):
        Footage([save(tmp_path / "1.mp4", rolling(2), 25), tmp_path / "2.mp4"])


def test_4k_is_read_at_half_size(tmp_path):
    footage = Footage([save(tmp_path / "a.mp4", scaled(rolling(1), 2160, 3840), 25)])
    assert (footage.filmed_px, footage.size_px) == ((2160, 3840), (1080, 1920))
    assert [frame.size_px for frame in footage] == [(1080, 1920)]


def test_slow_motion_is_thinned_the_same_way_wherever_reading_begins(tmp_path):
    footage = Footage([save(tmp_path / "a.mp4", rolling(300, 240), 240, options={"g": "25"})])
    assert times(footage) == pytest.approx(np.arange(75) / 60)
    assert contents(footage.between(0.99, math.inf)) == contents(footage)[60:]


def test_a_rate_that_wavers_is_not_taken_for_slow_motion(tmp_path):
    frames = retimed(rolling(60, 60), lambda t: t - (round(60 * t) % 7 == 3) / 120)
    assert len(list(Footage([save(tmp_path / "a.mkv", frames, 120)]))) == 60


def test_what_was_trimmed_from_the_start_takes_no_time(tmp_path):
    path = save(tmp_path / "a.mov", retimed(rolling(100), lambda t: t - 0.2), 25, options=GROUPED)
    for reading in ReadOptions(), ReadOptions(fps=25):
        footage = Footage([path], reading)
        whole = contents(footage)
        assert contents(footage.between(2.99, math.inf)) == whole[75:]
        assert contents(footage.glimpses(1.0)) == [whole[n] for n in (0, 35, 75, 94)]
        assert list(footage.times()) == times(footage)


def test_frames_that_share_a_stamp_do_not_make_the_rest_late(tmp_path):
    frames = retimed(rolling(4), {0: 0, 0.04: 0.04, 0.08: 0.0401, 0.12: 0.08}.get)
    assert times(Footage([save(tmp_path / "a.mkv", frames, 25)])) == pytest.approx([0, 0.04, 0.041, 0.08])


@pytest.mark.parametrize(
    ("name", "rate_hz", "how", "flag", "settled"),
    [
        ("a.h264", 25, {}, "--fps", ReadOptions(fps=50)),
        ("a.mjpeg", 25, {"codec": "mjpeg", "pixels": "yuvj420p"}, "--fps", ReadOptions(fps=50)),
        ("a.mp4", 10, {}, "--slowed", ReadOptions(slowed=5)),
        (
            "a.mp4",
            25,
            {"tags": {"com.android.capture.fps": "240"}, **SLOWED},
            "--slowed 1",
            ReadOptions(slowed=2),
        ),
    ],
    ids=["bare H.264", "bare MJPEG", "a low rate", "tagged as slow motion"],
)
def test_a_doubt_is_told_on_opening_with_the_flag_that_settles_it(
    tmp_path, name, rate_hz, how, flag, settled
):
    path = save(tmp_path / name, rolling(6, rate_hz), rate_hz, **how)
    [warning] = Footage([path]).warnings
    assert flag in warning
    footage = Footage([path], settled)
    assert times(footage) == pytest.approx(np.arange(6) / 50)
    assert not footage.warnings


@pytest.mark.parametrize("tag", ["25.000000", "fast", "nan", "inf", "-240"])
def test_a_capture_rate_that_shows_no_slowing_is_passed_over(tmp_path, tag):
    footage = Footage(
        [save(tmp_path / "a.mp4", rolling(2), 25, tags={"com.android.capture.fps": tag}, **SLOWED)]
    )
    assert (times(footage), footage.warnings) == ([0, 0.04], [])


@pytest.mark.parametrize("given", [{"fps": 0}, {"fps": math.nan}, {"slowed": -4}, {"fps": 50, "slowed": 2}])
def test_a_senseless_reading_is_refused(given):
    with pytest.raises(InputError, match=f"--{next(iter(given))}"):
        ReadOptions(**given)


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"])
def test_hdr_looks_as_the_scene_would_in_sdr(tmp_path, transfer):
    colours = np.array(
        [[(40, 130, 60), (190, 40, 40), (50, 70, 190), (220, 200, 60), (215, 215, 215), (30, 30, 30)]]
    )
    scene = Frame.from_rgb(0, colours.astype(np.uint8).repeat(16, 0).repeat(16, 1))
    path = save(
        tmp_path / "a.mkv", in_hdr([scene], transfer), 25, pixels="yuv420p10le", options=hdr_tags(transfer)
    )
    [frame] = Footage([path])
    assert np.abs(frame.rgb()[8::16, 8::16] - colours).max() <= 8


def test_a_photo_with_a_gain_map_is_a_photo_and_joined_jpegs_are_a_video(tmp_path):
    large, small = (
        cv2.imencode(".jpg", np.zeros((side, side, 3), np.uint8))[1].tobytes() for side in (64, 32)
    )
    (tmp_path / "photo").write_bytes(large + small * 3)
    (tmp_path / "video").write_bytes(large * 5)
    assert is_photo(tmp_path / "photo")
    assert len(list(Footage([tmp_path / "video"]))) == 5


@pytest.mark.parametrize("side_px", [13_000, 60_000])
def test_too_large_a_photo_is_refused_from_its_header(tmp_path, side_px):
    content = bytearray(cv2.imencode(".jpg", BLANK.rgb())[1])
    struct.pack_into(">HH", content, content.index(b"\xff\xc0") + 5, side_px, side_px)
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(InputError, match="the limit is 14400 by 10800"):
        Footage([tmp_path / "a.jpg"])


def test_too_large_a_picture_is_refused_even_after_smaller_ones(tmp_path):
    huge = save(tmp_path / "huge.h264", scaled(rolling(1), 8400, 16), 25)
    with pytest.raises(InputError, match="the limit is 8192 by 4608"):
        Footage([huge])
    (tmp_path / "a.h264").write_bytes(
        save(tmp_path / "b.h264", rolling(30), 25).read_bytes() + huge.read_bytes()
    )
    with pytest.raises(InputError, match="the limit is 8192 by 4608"):
        list(Footage([tmp_path / "a.h264"]))


def test_too_long_a_video_is_refused_at_once_and_a_wrong_clock_has_its_cure(tmp_path):
    path = save(tmp_path / "a.mkv", chain(rolling(5), [replace(BLANK, t=13 * 3600)]), 25)
    with pytest.raises(InputError, match=r"26.0 hours.*--fps"):
        Footage([path, path])
    assert len(list(Footage([path, path], ReadOptions(fps=25)))) == 12


def test_a_video_that_states_no_length_is_refused_when_it_passes_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_S", 1.0)
    footage = Footage([save(tmp_path / "a.h264", rolling(30), 25)])
    with pytest.raises(InputError, match="the limit is"):
        list(footage)


def test_decoding_stops_when_the_footage_is_closed_or_its_frames_are_dropped(tmp_path):
    before = decoders()
    with Footage([save(tmp_path / "a.mp4", rolling(100), 25)]) as footage:
        held = iter(footage)
        next(held)
        next(iter(footage))
        assert len(decoders()) == len(before) + 1
    assert decoders() == before


def test_decoding_keeps_only_a_little_ahead_and_passes_on_its_error():
    made = []

    def frames():
        for n in range(5 * DEPTH):
            made.append(n)
            yield n
        raise InputError("Damaged.")

    reader = ahead(frames())
    for n in range(5 * DEPTH):
        assert next(reader) == n
        assert len(made) <= n + DEPTH + 2
    with pytest.raises(InputError, match="Damaged"):
        next(reader)


def without_its_rate(path):
    """Takes the timing out of H.264's header, where a camera's encoder may not have put it."""
    before, header, after = re.split(
        rb"(?s)(?<=\0\0\x01)(\x67.*?)(?=\0\0\0\x01)", path.read_bytes(), maxsplit=1
    )
    bits = "".join(f"{byte:08b}" for byte in header.replace(b"\0\0\3", b"\0\0"))
    bits = re.sub(f"1{1:032b}.{{33}}", "0", bits, count=1).rstrip("0")
    bits += "0" * (-len(bits) % 8)
    path.write_bytes(before + int(bits, 2).to_bytes(len(bits) // 8) + after)
    return path


def test_only_a_bare_stream_that_states_no_rate_needs_one_to_be_given(tmp_path):
    cv2.imwrite(str(photo := tmp_path / "a.jpg"), np.zeros((8, 8, 3), np.uint8))
    timed = [photo, *(save(tmp_path / name, rolling(6), 25) for name in ("a.h264", "a.mp4"))]
    check_clocks(timed, ReadOptions())
    for bare in (
        without_its_rate(save(tmp_path / "b.h264", rolling(6), 25)),
        save(tmp_path / "b.mjpeg", rolling(6), 25, "mjpeg", "yuvj420p"),
    ):
        for reading in ReadOptions(), ReadOptions(slowed=2):
            with pytest.raises(InputError, match=f"{bare.name} .* states no frame rate.* --fps"):
                check_clocks([*timed, bare], reading)
        check_clocks([bare], ReadOptions(fps=50))
        assert len(list(Footage([bare]))) == 6

import json
import shutil
import threading
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from referee.errors import InputError
from referee.events import Settled
from referee.output.media import complete_reel, making_reel
from referee.output.media.clips import ClipFrames, ClipSpans
from referee.output.media.mp4 import Mp4, Projector
from referee.output.pictures.call_picture import REPORT_PX_PER_MM
from referee.rules import CallKind, Input, InputKind
from referee.store.reel import Reel, read_reel
from referee.table import BALL, Point
from tests.output import filmed
from tests.output.filmed import TABLE, ball_at, ball_px, frames_of, listed, played, rgb, yellow_pixels
from tests.scenery import BASE, CAMERA

HISTORY = played()
OUT, GOAL = (listed(HISTORY, kind).call for kind in (CallKind.THROW_IN, CallKind.GOAL))
FORMAT_1 = Path(__file__).with_name("reel-format-1.json")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    filmed.film(folder, HISTORY)
    complete_reel(folder, HISTORY)
    return folder


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "match")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_listing(folder, change):
    listing = json.loads((folder / "media/reel.json").read_text())
    change(listing)
    (folder / "media/reel.json").write_text(json.dumps(listing))


def test_the_film_has_every_frame_of_a_flick_and_few_of_a_still_table(whole):
    (film,) = read_reel(whole).films
    times = np.array([film.from_t + frame.time for frame in frames_of(whole / film.file)])
    assert (film.from_t, film.to_t) == pytest.approx((times[0], times[-1])) == (10.0, 22.0)
    for start_t, end_t in filmed.ROLLS_T:
        assert np.diff(times[(times > start_t - 0.07) & (times < end_t + 0.11)]) == pytest.approx(0.02)
    assert np.diff(times[(times > 13) & (times < 19)]) == pytest.approx(0.1)


def test_the_films_camera_finds_the_ball_before_and_after_a_knock(whole):
    (film,) = read_reel(whole).films
    assert len(film.viewpoints) == 2
    for frame in frames_of(whole / film.file)[::7]:
        t = film.from_t + frame.time
        expected = film.camera_at(t).project(ball_at(t), BASE.mean_radius_mm)
        assert ball_px(rgb(frame)) - 0.5 == pytest.approx(expected, abs=1.0)


def test_every_video_is_one_that_phones_play_and_says_nothing_of_its_making(whole):
    for name in (name for name in read_reel(whole).files if name.endswith(".mp4")):
        content = (whole / name).read_bytes()
        assert content.index(b"moov") < content.index(b"mdat")
        with av.open(str(whole / name)) as container:
            (stream,) = container.streams
            codec = stream.codec_context
            profile = "Constrained Baseline" if "film-" in str(name) else "Main"
            assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", profile, "yuv420p")
            assert set(container.metadata) <= {"major_brand", "minor_version", "compatible_brands"}


@pytest.mark.parametrize(("call", "camera"), [(OUT, CAMERA), (GOAL, filmed.KNOCKED)], ids=["out", "knocked"])
def test_each_frame_of_a_clip_shows_the_ball_where_it_was_at_that_frames_time(whole, call, camera):
    reel = read_reel(whole)
    clip, span = reel.clip(call), ClipSpans(entry.happening for entry in HISTORY.entries).of(call)
    view = ClipFrames(call, span, reel.films[0], clip.times, clip.decisive).view(TABLE.pitch, clip.size_px)
    frames = frames_of(whole / clip.file)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(len(clip.times)) / clip.fps, abs=1e-4)
    assert clip.fps == pytest.approx(filmed.FPS / 4, abs=0.5)
    assert clip.times[0] < call.t - 0.5 < call.t + 0.2 < clip.times[-1]
    assert clip.times[clip.decisive] == pytest.approx(call.evidence.frame_t)
    for n in (0, clip.decisive - 6, clip.decisive, -1):
        seen = camera.against_cloth(ball_at(clip.times[n]), BASE.mean_radius_mm)
        assert view.points(ball_px(rgb(frames[n]))) == pytest.approx(seen, abs=2.0)
        assert yellow_pixels(rgb(frames[n])) > 100


def test_a_ball_that_stops_just_out_is_decided_on_the_frame_in_which_it_lies_there(whole):
    events = [entry.happening for entry in HISTORY.entries]
    rest = next(event for event in events if isinstance(event, Settled))
    stopped = replace(rest, after={BALL: replace(rest.after[BALL], at=Point(100.0, 435.0))})
    span = ClipSpans(stopped if event is rest else event for event in events).of(OUT)
    with Projector(whole) as projector:
        replay = ClipFrames.of(OUT, span, read_reel(whole).films[0], projector)
    assert (replay.times[replay.decisive], replay.layout) == (pytest.approx(rest.t), stopped.after)


def test_a_clip_is_of_the_flick_that_the_evidence_comes_from():
    span = ClipSpans(entry.happening for entry in HISTORY.entries).of(replace(GOAL, evidence=OUT.evidence))
    assert 10.5 < span.from_t < 11.0 < 11.6 < span.to_t < 12.0


def test_a_close_up_from_the_film_shows_the_ball_where_the_evidence_has_it(tmp_path):
    filmed.film(tmp_path, from_t=20.0, to_t=21.0)
    assert read_reel(tmp_path).close_up(GOAL) is None
    complete_reel(tmp_path, HISTORY)
    reel = read_reel(tmp_path)
    picture = Image.open(tmp_path / reel.close_up(GOAL))
    at = ball_at(filmed.GOAL_T)
    furthest_mm = at.x - GOAL.margin_mm
    middle_mm = (furthest_mm + TABLE.pitch.end_lines[-1].middle_mm) / 2
    seen_mm = filmed.KNOCKED.against_cloth(at, BASE.mean_radius_mm).x
    assert (ball_px(picture)[0] - picture.width / 2) / REPORT_PX_PER_MM == pytest.approx(
        seen_mm - middle_mm, abs=2
    )
    assert (reel.close_up(OUT), reel.clip(OUT)) == (None, None)


def test_a_corrected_call_keeps_its_pictures_and_nothing_is_cut_again(folder):
    before = contents(folder)
    corrected = played(Input(22.0, InputKind.OTHER_TEAM, call=listed(HISTORY, CallKind.THROW_IN).number))
    complete_reel(folder, corrected)
    (changed,) = (each.call for each in corrected.calls if each.call.amends)
    reel = read_reel(folder)
    assert reel.clip(changed) == reel.clip(OUT) is not None
    assert reel.close_up(changed) == reel.close_up(OUT) is not None
    assert contents(folder) == before


def test_the_same_ruling_by_another_margin_is_not_shown_with_the_old_one(whole):
    assert read_reel(whole).close_up(replace(OUT, margin_mm=3.0)) is None


def test_a_resumed_match_gains_a_film_and_keeps_what_it_had(tmp_path):
    for from_t, to_t in ((20.0, 21.0), (10.8, 12.0), (20.0, 21.0)):
        filmed.film(tmp_path, from_t=from_t, to_t=to_t)
    complete_reel(tmp_path, HISTORY)
    reel = read_reel(tmp_path)
    assert [(film.from_t, film.to_t) for film in reel.films] == [(10.8, 12.0), (20.0, 21.0)]
    assert all(reel.clip(call) for call in (OUT, GOAL))
    assert {tmp_path / name for name in reel.files} == set(contents(tmp_path))


def test_any_stretch_of_the_film_is_read_without_the_rest(whole):
    (film,) = read_reel(whole).films
    with Projector(whole) as projector:
        for from_t, to_t in ((20.2, 20.3), (11.2, 11.3)):
            times = [frame.t for frame in projector.frames(film, from_t, to_t)]
            assert times == projector.times(film, from_t, to_t) == pytest.approx(np.linspace(from_t, to_t, 6))


@pytest.mark.parametrize("failure", [KeyboardInterrupt, InputError])
def test_an_interrupted_film_leaves_nothing_behind(folder, failure):
    def interrupted():
        with making_reel(folder, TABLE) as maker:
            for moment in filmed.moments(10.0, 11.4):
                maker.watch(moment)
            raise failure

    before, threads = contents(folder), threading.active_count()
    with pytest.raises(failure):
        interrupted()
    assert (contents(folder), threading.active_count()) == (before, threads)


@pytest.mark.parametrize("to_t", [10.1, 22.0], ids=["at the end", "on the way"])
def test_a_full_disk_reaches_the_caller(tmp_path, monkeypatch, to_t):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Mp4, "add", full)
    with pytest.raises(InputError, match=r"Cannot write .*film.*: No space left"):
        filmed.film(tmp_path, to_t=to_t)
    assert not contents(tmp_path)


def test_a_clip_that_is_lost_or_cut_short_is_cut_again(folder):
    reel, before = read_reel(folder), contents(folder)
    (folder / reel.clip(OUT).file).unlink()
    (folder / reel.clip(GOAL).file).write_bytes(b"short")
    assert read_reel(folder).clip(OUT) is read_reel(folder).clip(GOAL) is None
    shares = []
    complete_reel(folder, HISTORY, shares.append)
    assert read_reel(folder) == reel
    assert set(contents(folder)) == set(before)
    assert all(share <= later for share, later in pairwise(shares))
    assert shares[-1] == 1


def test_a_spoilt_film_gives_no_clips_and_no_crash(folder):
    reel = read_reel(folder)
    (folder / reel.clip(OUT).file).unlink()
    path = folder / reel.films[0].file
    content = path.read_bytes()
    for kept in (0, content.index(b"mdat") + 4):
        path.write_bytes(content[:kept].ljust(len(content), b"\0"))
        complete_reel(folder, HISTORY)
        assert read_reel(folder).clip(OUT) is None


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"[]", b'{"kind": "subbuteo-referee reel", "format": 1}']
)
def test_a_damaged_listing_means_no_media(folder, content):
    (folder / "media/reel.json").write_bytes(content)
    assert read_reel(folder) == Reel()
    assert read_reel(folder).files == ()


@pytest.mark.parametrize("name", ["../mine.jpg", "media/../mine.jpg", "mine.jpg", "media/link.jpg"])
def test_no_name_leads_out_of_the_media_folder(folder, name):
    for path in (folder / "mine.jpg", folder.parent / "mine.jpg"):
        path.write_bytes(b"mine")
    (folder / "media/link.jpg").symlink_to(folder / "mine.jpg")
    edit_listing(folder, lambda listing: listing["close_ups"][0].update(file=name, size_bytes=4))
    assert name not in read_reel(folder).files


def test_a_newer_format_is_refused_by_name(folder):
    edit_listing(folder, lambda listing: listing.update(format=2))
    with pytest.raises(InputError, match=r"reel\.json was made .* \(format 2; this one reads 1\)"):
        read_reel(folder)


def test_format_1_still_opens_and_its_calls_find_their_pictures(tmp_path):
    (tmp_path / "media").mkdir()
    listing = json.loads(shutil.copyfile(FORMAT_1, tmp_path / "media/reel.json").read_text())
    for each in (*listing["films"], *listing["close_ups"], *listing["clips"]):
        (tmp_path / each["file"]).write_bytes(bytes(each["size_bytes"]))
    reel = read_reel(tmp_path)
    assert reel.film_at(15.0).camera_at(15.0).position_mm == (30.0, -20.0, 1200.0)
    assert reel.close_up(OUT).startswith("media/11.500-throw_in")
    assert reel.clip(GOAL).times[reel.clip(GOAL).decisive] == 20.5

"""The film of frames of every size, rate and colour, and of a match that was judged live."""

from dataclasses import replace

import numpy as np
import pytest

from referee.match.ports import Moment
from referee.output.media import making_reel, reel_from
from referee.output.media.film import Crop, Pacing
from referee.output.pictures.exhibit import RecentMoments
from referee.output.pictures.rectify import levels
from referee.store.record import read_record
from referee.store.reel import read_reel
from referee.table import Blindness
from referee.table.geometry import Point
from referee.table.pieces import BALL
from referee.table.sighting import Motion, Sighting
from referee.video.footage import Footage
from referee.video.frame import Encoding, Frame
from tests.output.filmed import TABLE, ball_px, frames_of, rgb
from tests.samples import FOOTAGE
from tests.scenery import BASE, CAMERA, camera_over, knocked, moment, still


@pytest.mark.parametrize(
    "camera",
    [
        camera_over((1280, 720), 1.35),
        camera_over((3840, 2160), 0.45),
        camera_over((1080, 1920), 0.9, roll_degrees=91.0),
        camera_over((1282, 722), 1.1),
    ],
    ids=["720p", "4K", "portrait", "with no room to spare"],
)
def test_the_film_holds_the_pitch_at_about_720p_even_after_a_knock(camera):
    crop, at = Crop.round(TABLE.pitch, camera), Point(-560.0, 300.0)
    assert 640 <= min(crop.size_px) <= 720
    assert max(crop.size_px) <= 1280
    camera = knocked(camera, (40.0, 0.0, 0.0))
    crop = crop.following(TABLE.pitch, camera)
    picture = crop.frame(moment(0.0, {BALL: still(*at)}, camera).frame).rgb()
    assert picture.shape[1::-1] == crop.size_px
    assert ball_px(picture) - 0.5 == pytest.approx(
        crop.camera(camera).project(at, BASE.mean_radius_mm), abs=0.6
    )


@pytest.mark.parametrize(("size_px", "mm_per_px", "times"), [((1920, 1080), 0.8, 2), ((1280, 720), 1.2, 1)])
def test_it_is_shrunk_by_a_whole_number_where_that_costs_little_detail(size_px, mm_per_px, times):
    crop = Crop.round(TABLE.pitch, camera_over(size_px, mm_per_px))
    assert crop.span_px == tuple(times * side for side in crop.size_px)


@pytest.mark.parametrize(("fps", "kept_fps"), [(25, 25), (59.94, 59.94), (100, 50), (240, 60)])
def test_a_fast_camera_is_thinned_to_what_a_phone_shows(fps, kept_fps):
    pacing, scene = Pacing(), moment(0.0, {})
    rolling = Sighting(0.0, {BALL: replace(still(0, 0), motion=Motion.MOVING)})
    moments = (Moment(replace(scene.frame, t=n / fps), rolling, CAMERA) for n in range(100))
    kept = [each for later in moments for each in pacing.take(later)] + pacing.finish()
    assert np.diff([each.frame.t for each in kept]) == pytest.approx(1 / kept_fps)


@pytest.mark.parametrize(
    "encodings",
    [
        [Encoding(full_range=True), Encoding(0.2126, 0.0722)],
        [Encoding(0.2126, 0.0722), Encoding()],
        [Encoding(0.2627, 0.0593), Encoding(0.2126, 0.0722, full_range=True)],
    ],
)
def test_colours_survive_whatever_the_recordings_encoding(tmp_path, encodings):
    red = (200, 40, 30)
    with making_reel(tmp_path, TABLE) as maker:
        for t, encoding in enumerate(encodings):
            shapes = (480, 640), (240, 320), (240, 320)
            planes = [
                np.full(*each, np.uint8) for each in zip(shapes, levels(red, encoding).round(), strict=True)
            ]
            frame = Frame(t, *planes, encoding)
            assert frame.rgb()[0, 0].tolist() == pytest.approx(red, abs=2)
            maker.watch(Moment(frame, Sighting(t, {}), CAMERA))
    colours = [
        rgb(frame)[200, 300].tolist() for frame in frames_of(tmp_path / read_reel(tmp_path).films[0].file)
    ]
    assert colours == [pytest.approx(red, abs=4)] * 2


def test_the_film_shows_the_table_and_none_of_the_room_when_the_camera_is_turned(tmp_path):
    camera, at = camera_over(mm_per_px=1.8, roll_degrees=15.0), Point(-590.0, 390.0)
    with making_reel(tmp_path, TABLE) as maker:
        maker.watch(moment(0.0, {BALL: still(*at)}, camera))
    [picture] = map(rgb, frames_of(tmp_path / read_reel(tmp_path).films[0].file))
    assert picture[[5, 5, -5, -5], [5, -5, 5, -5]] == pytest.approx(np.full((4, 3), 130), abs=6)
    cropped = Crop.round(TABLE.pitch, camera).camera(camera)
    assert ball_px(picture) == pytest.approx(cropped.project(at, BASE.mean_radius_mm), abs=1.5)


@pytest.mark.parametrize("why", Blindness)
def test_nothing_is_kept_of_what_the_camera_sees_once_it_has_lost_the_table(tmp_path, why):
    recent, room = RecentMoments(), moment(1.0, {BALL: still(0.0, 0.0)})
    room = replace(room, sighting=replace(room.sighting, blind=why))
    with making_reel(tmp_path, TABLE) as maker:
        for each in (moment(0.0, {}), room, moment(2.0, {})):
            maker.watch(each)
            recent.add(each)
    pictures = map(rgb, frames_of(tmp_path / read_reel(tmp_path).films[0].file))
    assert [np.ptp(picture) < 5 for picture in pictures] == [False, True, False]
    assert [each.frame.t for each in recent] == [0.0, 2.0]


def test_a_match_already_judged_gets_the_film_and_close_ups_that_a_review_makes(review_of, tmp_path):
    (reviewed, _), video = review_of("football-webcam/corner"), FOOTAGE / "football-webcam" / "corner.mp4"
    history, live = read_record(reviewed / "match.db", pytest.fail), tmp_path / "live"

    def interrupt(share):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reel_from(Footage([video]), 0.0, live, history, interrupt)
    assert not list(live.rglob("*.mp4*"))

    reel_from(Footage([video]), 0.0, live, history)
    made, expected = read_reel(live), read_reel(reviewed)
    assert made.films == expected.films
    assert made.close_ups == expected.close_ups != {}
    for name in (made.films[0].file, *made.close_ups.values()):
        assert (live / name).read_bytes() == (reviewed / name).read_bytes()

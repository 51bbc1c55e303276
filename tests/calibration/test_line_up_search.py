"""The search on drawn scenes. Fitting and learning have their own tests, and here are only counted."""

import itertools
import json
import re
from dataclasses import replace
from functools import cache

import av
import numpy as np
import pytest

from referee.calibration import failures, line_up_search
from referee.calibration.line_up_search import find_line_up
from referee.calibration.pitch import PitchFit
from referee.errors import InputError
from referee.table.pieces import Team
from referee.video.frame import Frame
from tests.scenery import camera_over, knocked, plain_table
from tests.staging import props
from tests.staging.script import Script
from tests.staging.studio import LINE_UP, Studio

STUDIO = Studio(camera=camera_over((840, 600), 1.75))
SCENES = {
    "empty": {},
    "half_set": {name: at for name, at in LINE_UP.items() if name[1] not in "56"},
    "no_ball": {name: at for name, at in LINE_UP.items() if name != "ball"},
    "set": LINE_UP,
    "adjusted": LINE_UP | {"h1": (-40, 0)},
    "played": LINE_UP | {"ball": (60, -90)},
    "kicker_on_spot": LINE_UP | {"ball": (60, -90), "h1": (-4, 2)},
    "kicker_alone": {name: at for name, at in LINE_UP.items() if name != "ball"} | {"h1": (-40, 0)},
    "off_spot": LINE_UP | {"ball": (25, 35)},
    "more": LINE_UP | {"h7": (-250, 20), "a7": (250, -20)},
}
PALMS = {"hand": (-280, 60), "hand_on_ball": (0, 20)}


@cache
def shot(name):
    if name == "covered":
        return Frame.from_rgb(0, np.full((600, 840, 3), props.SKIN, np.uint8))
    if name == "nudged":
        return replace(STUDIO, camera=knocked(STUDIO.camera, (20, 10, 0))).photo()
    if name in PALMS:
        return next(STUDIO.film(Script(LINE_UP), lambda t: [props.palm(PALMS[name])]))
    return STUDIO.photo(SCENES[name])


def film(names):
    """A second of each."""
    return (replace(shot(name), t=at + n / 5) for at, name in enumerate(names) for n in range(5))


class Costly:
    """Stands in for the two costly steps, knowing each scene by its picture."""

    def __init__(self):
        self.fits, self.learnt = 0, []
        self.refused = {"covered": failures.no_pitch()} | {
            name: InputError("Not a line-up.") for name in ("empty", "no_ball", "kicker_alone", "played")
        }

    def fit_pitch(self, picture, measures, corners):
        self.fits += 1
        if picture.std((0, 1)).max() < 1:
            raise failures.no_pitch()
        return PitchFit(STUDIO.camera, STUDIO.pitch, 0.1)

    def calibrate(self, frames, measures, corners):
        name = next(
            n for n in (*self.refused, *SCENES, *PALMS, "nudged") if np.array_equal(shot(n).y, frames[0].y)
        )
        self.learnt.append(name)
        if name in self.refused:
            raise self.refused[name]
        return self.table(len(SCENES.get(name, LINE_UP)) // 2)

    def table(self, a_side):
        table = plain_table()
        kits = {team: replace(kit, portraits=kit.portraits * a_side) for team, kit in table.kits.items()}
        return replace(table, camera=STUDIO.camera, kits=kits)


@pytest.fixture
def costly(monkeypatch):
    costly = Costly()
    monkeypatch.setattr(line_up_search, "fit_pitch", costly.fit_pitch)
    monkeypatch.setattr(line_up_search, "calibrate", costly.calibrate)
    return costly


def search(story):
    names = story.split()
    return find_line_up([shot(names[0])], film(names), STUDIO.measures)


@pytest.mark.parametrize(
    ("story", "second"),
    [
        ("covered no_ball set set played", 2),
        ("covered half_set set adjusted played more", 3),
        ("covered set hand played", 1),
        ("covered set kicker_on_spot", 1),
        ("covered half_set hand_on_ball set played", 3),
        ("covered no_ball nudged", 2),
        ("covered no_ball off_spot off_spot played more", 2),
        ("half_set hand_on_ball set played", 2),
    ],
)
def test_the_last_full_line_up_before_play_is_learnt_once(costly, story, second):
    assert search(story).frame.t == pytest.approx(second, abs=0.03)
    assert costly.learnt == [story.split()[0], story.split()[second]]
    assert costly.fits <= 1


def test_a_kicker_who_stands_ready_before_the_ball_comes_does_not_end_the_search(costly):
    assert search("covered kicker_alone adjusted played more").frame.t == 2


def test_a_need_for_the_height_ends_the_search_at_once(costly):
    costly.refused["set"] = failures.height_needed(2.0, width_too=False)
    with pytest.raises(InputError, match=r"^The picture does not show the camera's height"):
        search("covered set played adjusted played")
    assert costly.learnt == ["covered", "set"]


def test_small_teams_that_open_the_recording_are_kept(costly):
    assert search("set adjusted played more").frame is shot("set")
    assert (costly.learnt, costly.fits) == (["set"], 0)


def test_whole_teams_that_open_the_recording_need_no_search(costly, monkeypatch):
    monkeypatch.setattr(line_up_search, "calibrate", lambda *_: costly.table(10))
    frames = film(["set", "more"])
    assert len(find_line_up([shot("set")], frames, STUDIO.measures).table.kits[Team.HOME].portraits) == 10
    assert next(frames).t == 0


def test_a_line_up_that_cannot_be_learnt_gives_way_to_another(costly):
    costly.refused["adjusted"] = InputError("Mixed teams.")
    assert search("covered set adjusted played").frame.t == 1
    assert search("covered adjusted played set").frame.t == 3


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("covered covered", "^No pitch was found"),
        ("covered empty covered", "at 1.0 s: Found 0 figures in the left half"),
        ("covered empty no_ball covered", "at 2.0 s: There is no ball on the centre spot"),
        ("set played", "at 0.0 s: Mixed teams"),
    ],
)
def test_the_most_telling_refusal_is_given(costly, story, cause):
    costly.refused["set"] = InputError("Mixed teams.")
    with pytest.raises(InputError, match=cause):
        search(story)


def test_an_endless_recording_is_given_up_after_few_fits(costly, monkeypatch):
    def no_fit(*_):
        costly.fits += 1
        raise failures.wrong_height(STUDIO.measures)

    monkeypatch.setattr(line_up_search, "fit_pitch", no_fit)
    monkeypatch.setattr(line_up_search, "LONGEST_SETTING_UP_S", 120.0)
    dice = np.random.default_rng(0)
    views = [Frame.from_rgb(0, dice.integers(0, 256, (8, 240, 3), np.uint8)) for _ in range(3)]
    frames = (replace(views[n // 5 % 3], t=n / 5) for n in itertools.count())
    with pytest.raises(InputError, match=r"in the first 2 minutes.*camera height"):
        find_line_up([shot("covered")], frames, STUDIO.measures)
    assert 4 <= costly.fits <= 10


def record(path, frames):
    """At 25 a second, plane for plane: going by way of RGB would blur the rims' colours a second time."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mjpeg", rate=25, options={"qmin": "1", "qmax": "1"})
        encoder = stream.codec_context
        encoder.pix_fmt, (encoder.width, encoder.height) = "yuvj420p", STUDIO.camera.size_px
        for frame in frames:
            planes = np.concatenate([frame.y.ravel(), frame.u.ravel(), frame.v.ravel()])
            picture = av.VideoFrame.from_ndarray(planes.reshape(-1, encoder.width), format="yuvj420p")
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def test_a_review_starts_at_the_line_up(referee, tmp_path):
    """With nothing stood in for. A covered lens, a practice flick, the line-up, and a ball played out."""
    script = Script(LINE_UP | {"h1": (-12, -36)}, opening_s=1.1)
    script.flick("h1", (40, 120)).rest().wait(0.3)
    warm_up = Script(LINE_UP | {"ball": (0, 380)}, opening_s=0).roll((0, 450)).rest()
    before = [*[shot("covered")] * 15, *STUDIO.film(warm_up, fps=25)]
    lined_up_t = len(before) / 25
    video = record(tmp_path / "match.mkv", itertools.chain(before, STUDIO.film(script, fps=25)))
    (tmp_path / "said.jsonl").write_text('{"t": 0.1, "input": "passing", "team": "home"}')

    sizes = "--game=football --length=1200 --width=800 --camera-height=1150 --base=22 --ball=22"
    ran = referee(
        "review", video, *sizes.split(), "--inputs", tmp_path / "said.jsonl", "--no-report", "--out", tmp_path
    )

    assert ran.status == 0
    found_t = float(re.search(r"Found the line-up at 0:(\d\d\.\d)", ran.out)[1])
    first_t = float((tmp_path / "tracks.csv").read_text().splitlines()[1].split(",")[0])
    assert lined_up_t - 0.05 <= found_t < lined_up_t + 0.25
    assert found_t - 0.05 <= first_t < found_t + 0.3, "every piece has its first row within 0.3 s"
    assert "inputs from before the line-up" in ran.err
    calls = [json.loads(line) for line in (tmp_path / "calls.jsonl").read_text().splitlines()]
    assert [call["t"] > lined_up_t + 1.0 for call in calls if call["call"] == "throw_in"] == [True]

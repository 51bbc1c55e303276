"""Finding where a match starts on a known table, without reading what cannot hold a line-up."""

from dataclasses import replace
from functools import cache

import pytest

from referee.calibration.footage import MatchStart, match_start
from referee.calibration.piece_count import PieceCount, PieceCounter, line_up_t
from referee.output.pictures.rectify import recoded
from referee.table import Point, Team
from referee.video.footage import Footage
from referee.video.frame import Encoding
from referee.video.recording import Recording
from tests.resaving import save
from tests.scenery import camera_over
from tests.staging.studio import LINE_UP, Studio

STUDIO = Studio(camera=camera_over((840, 600), 1.75))
RATE_HZ = 15
PLAYED = LINE_UP | {"ball": (60, -90)}
SCENES = {
    "set": LINE_UP,
    "played": PLAYED,
    "mixed": PLAYED | {"h1": (250, 20), "h2": (200, -150)},
    "mixed_otherwise": PLAYED | {"h1": (280, 220), "h2": (150, 120)},
}


@cache
def shot(name):
    return recoded(STUDIO.photo(SCENES[name]), Encoding())


def filmed(folder, *scenes):
    """Each scene for so many seconds, with a key frame every two."""
    shots = [shot(name) for name, seconds in scenes for _ in range(round(seconds * RATE_HZ))]
    frames = (replace(frame, t=n / RATE_HZ) for n, frame in enumerate(shots))
    return Footage([save(folder / "a.mp4", frames, RATE_HZ, options={"g": str(2 * RATE_HZ)})])


def test_play_in_which_the_teams_stay_mixed_is_hardly_decoded(tmp_path, monkeypatch):
    footage, decoded, decode = filmed(tmp_path, ("mixed", 22)), [], Recording._decode
    monkeypatch.setattr(Recording, "_decode", lambda *given: decoded.append(None) or decode(*given))
    assert match_start(STUDIO.table, footage, kicks_off=True) == MatchStart(0.0, is_lined_up=False)
    assert 0 < len(decoded) < 22 * RATE_HZ / 2


@pytest.mark.parametrize("then", ["played", "mixed_otherwise"])
def test_a_line_up_between_two_key_frames_is_found_where_reading_everything_finds_it(tmp_path, then):
    footage = filmed(tmp_path, ("mixed", 12.2), ("set", 1.2), (then, 3))
    start = match_start(STUDIO.table, footage, kicks_off=True)
    assert start == MatchStart(line_up_t(PieceCounter(STUDIO.table).counts(footage)), is_lined_up=True)
    assert 12.1 < start.t < 12.7


def counted(home_xs, away_xs):
    figures = {Team.HOME: home_xs, Team.AWAY: away_xs}
    places = {team: [Point(x, 30.0 * n) for n, x in enumerate(xs)] for team, xs in figures.items()}
    return PieceCount(0.0, places, None, dict.fromkeys(Team, 7), 0.9)


@pytest.mark.parametrize(
    ("before", "after", "stays_mixed"),
    [
        pytest.param([100, 100, -100], [100, 100], True, id="two stand astray"),
        pytest.param([100, -100, -100], [100, -100, -100], False, id="one straggler is allowed"),
        pytest.param([100, 100, -100], [100, 150, -100], False, id="one has been moved"),
        pytest.param([100, 100, -100], [], False, id="they are hidden"),
        pytest.param([100, 2, -100], [100, 2, -100], False, id="one is on the line"),
    ],
)
def test_only_figures_that_stand_astray_throughout_rule_out_a_line_up(before, after, stays_mixed):
    away = [200] * 7
    assert counted(before, away).stays_mixed_until(counted(after, away)) is stays_mixed


def test_teams_that_have_changed_ends_are_not_mixed():
    count = counted([200] * 7, [-200] * 7)
    assert not count.stays_mixed_until(count)

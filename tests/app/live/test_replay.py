"""Replays, on a table where a test says what vision saw."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from referee.app.live import film
from referee.app.live.film import KEY_EVERY, LiveFilm
from referee.app.live.replay import JUDGED_WITHIN_S
from referee.events import Struck
from referee.hardware.controls import Button, Command, Press
from referee.rules import Call, CallKind, Evidence, InputKind, Score
from referee.table import BALL
from referee.table.markings import Game
from referee.table.pieces import Team
from referee.table.sighting import Motion, Sighting
from tests import scenery
from tests.app.live.rig import Evening, blank, plain

YES, PAUSE = Press(Team.HOME, Button.YES), Press(Team.HOME, Button.YES_AND_NO)


@pytest.fixture
def pieces(monkeypatch):
    """What vision reports. Events are not looked for in it."""
    pieces = scenery.line_up()

    class Told:
        def __init__(self, table, home_end):
            # Far off and askew, so that the room is in the picture.
            self.camera = scenery.camera_over(table.camera.size_px, mm_per_px=2.5, roll_degrees=15.0)

        def see(self, frame):
            return Sighting(frame.t, dict(pieces))

    monkeypatch.setattr("referee.match.pipeline.Tracker", Told)
    monkeypatch.setattr("referee.match.pipeline.EventDetector.follow", lambda self, sighting: [])
    return pieces


def under_way(folder, game=Game.FOOTBALL):
    evening = Evening(folder, calibrated=plain(game)).start()
    evening.tell(InputKind.CLOCK, clock_s=10.0)
    return evening


def ask(evening):
    evening.session.wait_for(evening.session.ask(Command.REPLAY))


def standing(evening):
    return evening.match.replay is not None, evening.match.state.paused


def sliding(x_mm, touched=False):
    return {scenery.RED_NINE: replace(scenery.still(x_mm, 0.0), motion=Motion.MOVING, touched=touched)}


@pytest.mark.parametrize("press", [YES, PAUSE])
def test_a_button_asks_for_a_replay_which_stops_the_clock_until_it_is_ended(tmp_path, pieces, press):
    evening = under_way(tmp_path)
    evening.press(YES)
    shown = evening.match.replay
    ask(evening)
    assert (standing(evening), evening.match.replay) == ((True, True), shown)
    evening.press(press)
    assert (standing(evening), evening.play().match.state.clock.running) == ((False, False), True)


def test_a_pause_that_the_players_made_outlasts_a_replay(tmp_path, pieces):
    evening = under_way(tmp_path)
    evening.press(PAUSE)
    evening.press(YES)
    evening.press(YES)
    assert standing(evening.play()) == (False, True)


def test_a_hand_off_in_a_replay_is_not_a_try(tmp_path, pieces):
    evening = under_way(tmp_path, Game.RUGBY)
    ask(evening)
    evening.press(Press(Team.HOME, Button.FLICK, held=True))
    assert (standing(evening), evening.play().match.state.score) == ((False, False), Score(0, 0))


@pytest.mark.parametrize("ends_first", [True, False])
def test_undo_takes_back_the_call_and_not_the_replays_pause(tmp_path, pieces, ends_first):
    evening = under_way(tmp_path)
    evening.tell(InputKind.AWARD, award=CallKind.GOAL)
    ask(evening)
    if ends_first:
        evening.press(YES)
    evening.press(Press(Team.AWAY, Button.NO, held=True))
    assert (standing(evening), evening.play().match.state.score) == ((False, False), Score(0, 0))


def test_the_pause_waits_until_the_flick_is_judged_and_the_next_flick_ends_it(tmp_path, pieces):
    evening, seen = under_way(tmp_path), []

    def script():
        pieces.update(sliding(-60.0))
        yield blank(0.0)
        ask(evening)
        pieces.update(scenery.line_up())
        for t, moved in ((1.0, {}), (0.1, {}), (0.2, sliding(-90.0, touched=True)), (0.3, sliding(-90.0))):
            pieces.update(moved)
            yield blank(t if t == 1.0 else JUDGED_WITHIN_S + t)
            evening.session.wait_for(evening.session.calls())
            seen.append(standing(evening))

    evening.play(script())
    assert seen == [(True, False), (True, True), (True, True), (False, False)]


def test_the_last_few_seconds_show_the_table_alone(tmp_path, pieces):
    evening, shown = under_way(tmp_path), []

    def script():
        yield from (blank(n / 10, level=220) for n in range(5))
        ask(evening)
        pictures, replay = evening.match.pictures, evening.match.replay
        shown.extend(pictures.of_replay(replay, n) for n in range(pictures.cut(replay).count))

    evening.play(script())
    last = np.asarray(Image.open(io.BytesIO(shown[-1])).convert("L"))
    assert len(shown) == 4
    assert (int(last[0, 0]), np.median(last)) == pytest.approx((130, 238), abs=5)


def test_on_a_full_disk_the_film_keeps_only_the_latest_play(tmp_path, monkeypatch):
    monkeypatch.setattr(film, "free_bytes", lambda folder: 0)
    monkeypatch.setattr(film, "FEWEST_BYTES", 0)
    still = scenery.moment(0.0, scenery.line_up())
    with LiveFilm(tmp_path, scenery.plain_table().pitch) as live:
        for t in range(2 * KEY_EVERY + 5):
            live.watch(replace(still, frame=replace(still.frame, t=t)))
            so_far = live.so_far()
        assert [frame.t for frame in live.frames(so_far, 0, 99)] == list(range(KEY_EVERY, 2 * KEY_EVERY + 4))


def test_a_clip_begins_with_its_flick_whose_events_are_kept_only_as_long_as_its_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(film, "NEAR_S", 2.0)
    still = scenery.moment(0.0, scenery.line_up())
    layout = {piece: seen.position for piece, seen in still.sighting.pieces.items()}
    call = Call(t=2.5, kind=CallKind.CORNER, team=Team.HOME, evidence=Evidence(2.5, layout))

    def play(live, times):
        for t in times:
            live.watch(replace(still, frame=replace(still.frame, t=t)))
            live.so_far()

    with LiveFilm(tmp_path, scenery.plain_table().pitch) as live:
        live.note(Struck(1.15, 1, BALL, layout))
        play(live, (n / 2 for n in range(8)))
        assert live.clip_of(call).times == (1.0, 1.5, 2.0, 2.5)
        monkeypatch.setattr(film, "MOST_BYTES", 0)
        play(live, range(4, 4 + 2 * KEY_EVERY))
        assert live._database.execute("SELECT * FROM events").fetchall() == []

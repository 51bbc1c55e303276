"""The order in which things reach the rules, with vision, play and the rules themselves scripted."""

import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from referee.errors import InputError
from referee.events import Placed, Tick
from referee.match import pipeline, umpire
from referee.match.pipeline import run_match
from referee.match.ports import Decision
from referee.match.umpire import Umpire
from referee.rules import Input, InputKind
from referee.table.blindness import Blindness
from referee.table.geometry import Side
from referee.table.pieces import BALL, Team
from referee.table.sighting import Sighting
from referee.video.frame import Frame
from referee.video.limits import PATIENCE_S
from tests.scenery import CAMERA, line_up, plain_table


def frames(times):
    return (Frame.from_rgb(t, np.zeros((2, 2, 3), np.uint8)) for t in times)


def passing(t):
    return Input(t, InputKind.PASSING, Team.HOME)


def placed(t):
    return Placed(t, BALL, {})


@pytest.fixture
def play(monkeypatch):
    """Runs a match in which the rules call out everything they hear. Gives each call and when it was made."""

    def run(source, events=None, at_the_end=(), inputs=(), blind=lambda t: None):
        tracker = SimpleNamespace(
            camera=CAMERA, see=lambda frame: Sighting(frame.t, line_up(), blind(frame.t))
        )
        event_detector = SimpleNamespace(
            follow=lambda seen: (events or {}).get(seen.t, []), finish=lambda: at_the_end
        )
        monkeypatch.setattr(pipeline, "Tracker", lambda *_: tracker)
        monkeypatch.setattr(pipeline, "EventDetector", lambda *_: event_detector)
        echo = SimpleNamespace(
            add=lambda heard, now_t, meant: [Decision(heard, now_t, 1)],
            state=SimpleNamespace(home_attacks=Side.PLUS),
            is_holding_back=False,
        )
        monkeypatch.setattr(umpire, "EventLog", lambda state: echo)
        run_match(source, plain_table(), Umpire(None, inputs), [SimpleNamespace(announce=run.made.append)])
        return [(decision.call, decision.decided_t) for decision in run.made]

    run.made = []
    return run


def test_a_call_is_announced_before_the_next_frame_is_read(play):
    def source():
        for frame in frames([0, 1, 2]):
            assert len(play.made) == (frame.t > 1)
            yield frame

    assert play(source(), {1: [Tick(0.5)]}) == [(Tick(0.5), 1)]


def test_an_input_waits_for_an_earlier_event_that_is_reported_late(play):
    heard = play(frames([0, 1, 2, 3]), {2: [placed(0.4), placed(1.9)]}, inputs=[passing(0.5), passing(0.1)])
    assert [call for call, _ in heard] == [passing(0.1), placed(0.4), passing(0.5), placed(1.9)]


def test_the_rules_hear_a_tick_only_once_a_second(play):
    heard = play(frames([0, 3]), {3: [Tick(quarter / 4) for quarter in range(10)]})
    assert [call.t for call, _ in heard] == [0, 1, 2]


def test_the_end_of_the_video_settles_play_but_brings_no_input_forward(play):
    heard = play(frames([0, 1]), at_the_end=[Tick(0.8)], inputs=[passing(0.9), passing(5)])
    assert heard == [(Tick(0.8), 1), (passing(0.9), 1)]


def test_frames_are_let_go(play):
    planes = []

    def source():
        for frame in frames(range(50)):
            planes.append(weakref.ref(frame.y))
            assert sum(plane() is not None for plane in planes) <= 2
            yield frame

    play(source())
    assert len(planes) == 50


@pytest.mark.parametrize(
    ("cause", "complaint"), [(Blindness.CAMERA_MOVED, "another table"), (Blindness.DARK, "too dark")]
)
def test_a_pitch_that_is_never_seen_is_an_error(play, cause, complaint):
    with pytest.raises(InputError, match=complaint):
        play(frames([0, 1]), blind=lambda t: cause)


def test_a_long_recording_of_another_table_is_not_read_to_its_end(play):
    source = frames(range(1000))
    with pytest.raises(InputError):
        play(source, blind=lambda t: Blindness.CAMERA_MOVED)
    assert next(source).t == PATIENCE_S + 2


def test_patience_counts_from_the_first_frame_read(play):
    heard = play(frames([300, 301]), {301: [Tick(301)]}, blind=lambda t: Blindness.DARK if t == 300 else None)
    assert heard == [(Tick(301), 301)]


def test_a_pitch_seen_once_may_be_lost_for_any_time(play):
    heard = play(frames(range(1000)), {999: [Tick(999)]}, blind=lambda t: None if t == 30 else Blindness.DARK)
    assert heard == [(Tick(999), 999)]

import shutil
import sys
import threading
from dataclasses import replace

import pytest

from referee.app.live import match as sitting
from referee.app.live import session, signals
from referee.errors import InputError
from referee.events import Struck, Tick
from referee.hardware.controls import Button, Press
from referee.hardware.voice import Voice
from referee.match.pipeline import Pipeline
from referee.output.speech.phrases import Notice
from referee.rules import CallKind, Input, InputKind, Reopened, Score
from referee.store import settings as kept
from referee.store.head_to_head import head_to_head
from referee.store.league import Season, league_tables
from referee.store.repository import MatchRepository, renamed
from referee.store.settings import Fixture, Manner
from referee.table import BALL
from referee.table.markings import Game
from referee.table.pieces import Team
from referee.video import feed
from referee.video.feed import Feed, FeedState, SourceError
from tests.app.live.rig import Evening, blank, calls_in, entries_in, plain
from tests.hardware.voice.listening import Ear, bursts_s, eventually
from tests.video.live import PATIENCE_S, Clock, flat

pytestmark = pytest.mark.usefixtures("in_the_dark")

SHORT_HALVES = Fixture(numbers={"half_minutes": 1})


def goal(evening, team=Team.HOME):
    return evening.tell(InputKind.AWARD, team, award=CallKind.GOAL)


def test_a_call_is_in_the_record_before_voice_or_lights_hear_of_it(tmp_path):
    evening, stored = Evening(tmp_path).start(), []

    def look(*_):
        as_a_crash_would_leave_it = shutil.copytree(evening.folder, tmp_path / f"copy-{len(stored)}")
        stored.append([worded.decision.call.kind for worded in calls_in(as_a_crash_would_leave_it)])

    evening.voice.call.side_effect = evening.lights.call.side_effect = look
    goal(evening)
    evening.play()
    assert stored == [[CallKind.GOAL]] * 2


def test_no_light_waits_for_the_terminal(tmp_path):
    evening, shown = Evening(tmp_path).start(), []
    evening.terminal.call.side_effect = lambda _: shown.append(evening.lights.show.call_args.args[0].score)
    goal(evening)
    evening.play()
    assert shown == [Score(1, 0)]


def test_a_match_is_taken_up_after_a_restart_without_the_outage(tmp_path):
    first = Evening(tmp_path).start(fixture=Fixture(names={Team.HOME: "Rovers"}))

    def before():
        yield blank(500.0)
        goal(first, Team.AWAY)
        first.tell(InputKind.CLOCK, clock_s=100.0)
        yield blank(507.0)

    first.play(before())
    again = Evening(tmp_path).play([blank(0.0), blank(3.0)])
    match = again.match
    assert (match.name, match.names[Team.HOME]) == (first.match.name, "Rovers")
    assert match.state.score == Score(0, 1)
    assert match.state.clock.played_s(match.t) == pytest.approx(110.0)
    assert again.notices == [Notice.MATCH_RESUMED]
    assert sorted(path.name for path in again.folder.glob("*.mkv")) == ["video-1.mkv", "video-2.mkv"]


def test_a_damaged_match_is_left_alone_and_the_next_can_start(tmp_path):
    [record] = Evening(tmp_path).start().play().folder.iterdir()
    record.write_bytes(b"not a record")
    again = Evening(tmp_path)
    assert again.match is None
    assert again.start().play().folder != record.parent
    [warning] = again.warnings
    assert str(record) in warning
    assert record.read_bytes() == b"not a record"


def test_a_button_starts_the_next_match_only_once_this_one_is_over(tmp_path):
    fixture = Fixture(names={Team.AWAY: "United"}, numbers={"half_minutes": 7})
    evening, new_match = (
        Evening(tmp_path).start(fixture=fixture),
        Press(Team.AWAY, Button.FLICK_AND_KICK, True),
    )
    first = evening.folder
    goal(evening)
    evening.press(new_match)
    assert evening.folder == first
    evening.end_the_match()
    evening.press(new_match)
    match = evening.play().match
    assert evening.folder != first
    assert (match.over, match.state.score, match.names[Team.AWAY]) == (False, Score(0, 0), "United")
    assert (match.state.phase.kind, match.state.period.length_s) == (CallKind.KICK_OFF, 420)
    assert calls_in(first)[-1].decision.call.kind is CallKind.FULL_TIME


def test_a_declaration_is_acknowledged_and_a_word_that_draws_a_call_is_not(tmp_path):
    evening = Evening(tmp_path, calibrated=plain(Game.RUGBY)).start()
    evening.press(Press(Team.HOME, Button.FLICK))
    assert evening.match.state.ledger.declaration.kind is InputKind.PASSING
    assert (evening.voice.acknowledge.call_count, evening.voice.call.call_count) == (1, 0)
    evening.press(Press(Team.HOME, Button.YES_AND_NO))
    evening.play()
    assert (evening.voice.acknowledge.call_count, evening.voice.call.call_count) == (1, 1)


def test_in_solo_play_the_other_sides_button_declares_for_the_side_with_the_ball(tmp_path):
    evening = Evening(tmp_path, calibrated=plain(Game.RUGBY)).start()
    evening.session.wait_for(evening.session.set_manner(Manner(solo=True)))
    evening.press(Press(Team.AWAY, Button.FLICK))
    assert evening.play().match.state.ledger.declaration.team is Team.HOME


def test_the_acknowledgement_is_one_short_soft_tone():
    ear = Ear()
    voice = Voice(pytest.fail, output=ear)
    eventually(lambda: voice.is_working)
    voice.acknowledge()
    heard = ear.hear(0.5)
    voice.close()
    assert bursts_s(heard) == [pytest.approx(0.08)]
    assert abs(heard).max() == pytest.approx(0.2)


def test_a_stalled_camera_is_announced_and_reopened_and_the_clock_runs_on(tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "RETRY_S", (0.0,))
    clock, seen, announced, openings = Clock(), threading.Event(), threading.Event(), []

    class Camera:
        def __init__(self):
            if openings:
                announced.wait(PATIENCE_S)
                clock.s += 30.0
            openings.append(self)
            self.frames = [blank(77.0)]

        def read(self, timeout_s):
            if self.frames:
                return self.frames.pop()
            if len(openings) == 1:
                seen.wait(PATIENCE_S)
                raise SourceError("It is unplugged.")
            eventually(lambda: Notice.CAMERA_BACK in evening.notices)
            return None

        def close(self):
            pass

    evening = Evening(tmp_path, Feed(Camera, lambda: clock.s)).start()
    name = evening.match.name
    goal(evening)
    evening.tell(InputKind.CLOCK, clock_s=100.0)
    evening.session.subscribe(lambda: evening.session.stills() and seen.set())
    evening.voice.notice.side_effect = lambda notice: announced.set()
    match = evening.play().match
    assert evening.notices == [Notice.READY, Notice.CAMERA_LOST, Notice.CAMERA_BACK]
    assert [given.args for given in evening.lights.camera_lost.call_args_list] == [(True,), (False,)]
    assert evening.terminal.note.call_args_list[0].args == ("No picture: It is unplugged.",)
    assert (len(openings), match.name, match.state.score) == (2, name, Score(1, 0))
    assert match.state.clock.played_s(match.t) == pytest.approx(130.0)


def test_half_time_is_called_while_there_is_no_picture(tmp_path):
    evening = Evening(tmp_path).start(fixture=SHORT_HALVES)

    def script():
        yield blank(0.0)
        evening.tell(InputKind.CLOCK, clock_s=50.0)
        evening.feed.state = FeedState.STALLED
        for evening.feed.t in (9.0, 11.0):
            yield None

    last = evening.play(script()).match.calls[-1].decision.call
    assert (last.kind, last.t) == (CallKind.HALF_TIME, 11.0)


@pytest.mark.parametrize(
    ("waking_s", "said"), [(1e9, []), (0.0, [Notice.CAMERA_LOST, Notice.CAMERA_BACK])], ids=["soon", "late"]
)
def test_a_camera_is_given_time_to_appear_at_boot(tmp_path, monkeypatch, waking_s, said):
    monkeypatch.setattr(signals, "WAKING_S", waking_s)
    evening = Evening(tmp_path)
    evening.feed.state = FeedState.STALLED
    assert evening.play([None, None, blank(0.0)]).notices == said


def test_a_warning_reaches_the_board_before_there_has_been_a_picture(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "BOARD_EVERY_S", 1e-9)
    evening = Evening(tmp_path)

    def script():
        evening.session.signals.warn("There is no sound.")
        yield None
        assert evening.session.board.warnings == ("There is no sound.",)

    evening.play(script())


def test_pictures_of_another_size_are_announced_and_the_clock_runs_on(tmp_path):
    evening = Evening(tmp_path).start(fixture=SHORT_HALVES)

    def script():
        yield blank(0.0)
        evening.tell(InputKind.CLOCK, clock_s=50.0)
        yield from (flat(1.0), flat(11.0))
        assert evening.match.calls[-1].decision.call.kind is CallKind.HALF_TIME
        assert {frame.size_px for frame in evening.session.stills()} == {(64, 48)}
        yield blank(12.0)

    evening.play(script())
    assert evening.notices == [Notice.READY, Notice.CAMERA_LOST, Notice.CAMERA_BACK]
    [warning] = evening.warnings
    assert "64 by 48" in warning
    assert "640 by 480" in warning


def test_vision_rests_a_while_after_full_time_and_wakes_for_extra_time(tmp_path, monkeypatch):
    looked_at, see, late_t = [], Pipeline.see, sitting.AFTER_FULL_TIME_S + 1
    monkeypatch.setattr(Pipeline, "see", lambda self, frame: looked_at.append(frame.t) or see(self, frame))
    evening = Evening(tmp_path).start()

    def script():
        yield blank(0.0)
        evening.end_the_match()
        yield from (blank(1.0), blank(late_t), blank(500.0))
        evening.feed.state, evening.feed.t = FeedState.STALLED, 550.0
        yield None
        evening.tell(InputKind.EXTRA_TIME)
        yield blank(600.0)

    evening.play(script())
    assert looked_at == [0.0, 1.0, 600.0]
    happenings = [entry.happening for entry in entries_in(evening.folder)]
    assert Reopened(600.0) in happenings
    assert Tick(550.0) not in happenings


def test_a_finished_match_is_shown_after_a_restart_but_not_watched(tmp_path, monkeypatch):
    first = Evening(tmp_path).start()
    first.end_the_match()
    before = entries_in(first.play().folder)
    monkeypatch.setattr(sitting, "Pipeline", None)
    again = Evening(tmp_path).play([blank(0.0), blank(5.0)])
    assert (again.match.over, again.notices, entries_in(again.folder)) == (True, [], before)
    assert not list(again.folder.glob("*.mkv"))


def test_a_job_is_refused_once_the_session_has_stopped(tmp_path):
    evening = Evening(tmp_path)
    waiting = evening.session.start_match()
    evening.session.stop()
    evening.session.run()
    for job in (waiting, evening.session.start_match()):
        with pytest.raises(InputError, match="has stopped"):
            job.result(0)
    evening.session.close()


def test_a_job_that_breaks_is_answered_and_so_are_those_behind_it(tmp_path):
    evening, said = Evening(tmp_path).start(), Input(0.0, InputKind.PAUSE)
    jobs = [evening.session.tell(said, lambda board: 1 / 0), evening.session.tell(said)]
    with pytest.raises(ZeroDivisionError):
        evening.play()
    assert [str(job.exception(0)) for job in jobs] == ["The referee has stopped."] * 2


def test_a_refused_job_leaves_the_match_as_it_was(tmp_path):
    evening = Evening(tmp_path).start()
    before = evening.session.board
    with pytest.raises(InputError, match="different names"):
        evening.start(fixture=Fixture(names={Team.HOME: "Blue"}))
    after = evening.play().session.board
    assert (after.settings, replace(after.match, t=0.0)) == (before.settings, before.match)


def test_the_volume_is_saved_by_whoever_sets_it(tmp_path, monkeypatch):
    evening, saved = Evening(tmp_path), []
    monkeypatch.setattr(kept, "save_settings", lambda settings, path: saved.append(settings.manner.volume))
    job = evening.session.set_manner(Manner(volume=0.25))
    assert saved == [0.25]
    evening.play()
    assert (job.result(0), saved, evening.voice.set.call_args.args[0]) == (None, [0.25], 0.25)


def test_other_threads_take_short_turns_only_while_the_session_runs(tmp_path):
    evening, usual_s, turns_s = Evening(tmp_path), sys.getswitchinterval(), []
    evening.play(turns_s.append(sys.getswitchinterval()) for _ in range(1))
    assert (turns_s, sys.getswitchinterval()) == (
        [pytest.approx(session.TURN_S)],
        pytest.approx(usual_s, 0.01),
    )


@pytest.mark.parametrize(
    ("names", "typed", "after"),
    [({}, "Zoë", ["red", "Zoë"]), ({"home": "Bath", "away": "Sale"}, "", ["Bath", "blue"])],
)
def test_a_renamed_team_keeps_its_name_in_the_next_match(tmp_path, names, typed, after):
    evening = Evening(tmp_path).start(fixture=Fixture(names=names))
    heading = renamed(MatchRepository(tmp_path).history(evening.folder), Team.AWAY, typed)
    evening.session.wait_for(evening.session.amend(evening.match.name, heading))
    assert list(evening.start().play().match.names.values()) == after


@pytest.mark.parametrize("begins_solo", [False, True])
@pytest.mark.parametrize("is_played_on", [False, True])
def test_a_match_counts_unless_its_last_flick_was_solo(tmp_path, begins_solo, is_played_on):
    evening = Evening(tmp_path)
    evening.session.wait_for(evening.session.set_manner(Manner(solo=begins_solo)))

    def script():
        evening.session.wait_for(evening.session.set_manner(Manner(solo=not begins_solo)))
        yield blank(0.0)
        if is_played_on:
            evening.session._match.umpire.hear([Struck(0.1, 1, BALL, {})], 0.1)
        evening.tell(InputKind.END_MATCH)

    evening.start().play(script())
    summaries = MatchRepository(evening.folder.parent).summaries()
    counts = begins_solo is is_played_on
    assert (len(head_to_head(summaries)), len(league_tables(summaries, Season()))) == (counts, counts)

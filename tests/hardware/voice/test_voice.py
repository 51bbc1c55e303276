"""The voice, judged by the samples that it gives the speaker."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from referee.hardware.voice import RATE_HZ, Voice
from referee.hardware.voice.clips import decode, encode, name_file, recorded_phrases, synthesise
from referee.hardware.voice.speaker import BLOCK
from referee.output.speech.phrases import Notice
from referee.output.speech.utterance import Sound, TeamName
from referee.rules import CallKind, Reason, Score
from referee.store.settings import Talk
from referee.table.pieces import Team
from tests.hardware.voice.listening import PATIENCE_S, TEAMS, Ear, bursts_s, eventually, pitch_hz, start_s
from tests.rules.notation import football

STATE = replace(football().state, score=Score(1, 2))
SOUNDS = synthesise()


class Table(Ear):
    def __init__(self, plugged_in=True, names_folder=None) -> None:
        super().__init__(plugged_in)
        self.warnings: list[str] = []
        self.voice = Voice(self.warnings.append, output=self, names_folder=names_folder)

    def call(self, kind, reason=None, team=Team.AWAY, teams=TEAMS, **details):
        call = STATE.notice(0.0, CallKind(kind), team, "F1", reason and Reason(reason))
        self.voice.call(replace(call, **details), STATE, teams)
        return self


@pytest.fixture
def lay(monkeypatch):
    for name in ("speaker.CHECK_S", "speaker.RETRY_S", "voice.NAMES_EVERY_S"):
        monkeypatch.setattr(f"referee.hardware.voice.{name}", 0.01)
    monkeypatch.setattr("referee.hardware.voice.voice.LATENCY_S", 0.001)
    tables = []

    def lay(**details) -> Table:
        tables.append(Table(**details))
        return tables[-1]

    yield lay
    for table in tables:
        table.voice.close()


@pytest.fixture
def table(lay) -> Table:
    table = lay()
    assert table.voice.wait(PATIENCE_S)
    return table


def when(heard, *parts) -> list[float | None]:
    clips = (SOUNDS[part] if isinstance(part, Sound) else recorded_phrases()[part] for part in parts)
    return [start_s(heard, clip) for clip in clips]


def in_order(heard, *parts) -> bool:
    starts = when(heard, *parts)
    return None not in starts and starts == sorted(starts)


def test_nothing_is_heard_until_there_is_a_call_and_then_it_starts_with_the_next_sample(table):
    assert not table.hear(0.5).any()
    heard = table.call("free_kick", "offside", direct=False).hear(5)
    assert when(heard, Sound.STOPPAGE) == [0.0]
    assert in_order(heard, Sound.STOPPAGE, "Offside.", "Indirect free kick to", "blue.")
    assert not heard[round(3.2 * RATE_HZ) :].any()


@pytest.mark.parametrize(
    ("kind", "blasts_s"),
    [("corner", [0.2]), ("goal", [0.7]), ("half_time", [0.3, 0.7]), ("full_time", [0.3, 0.3, 0.9])],
)
def test_the_whistle_is_short_for_a_stoppage_long_for_a_score_and_repeated_for_time(table, kind, blasts_s):
    heard = table.call(kind).hear(sum(blasts_s) + 0.09 * len(blasts_s))
    assert bursts_s(heard) == pytest.approx(blasts_s, abs=0.011)
    assert 2500 < pitch_hz(heard) < 3000


def test_a_goal_is_followed_by_the_score(table):
    heard = table.call("goal", "in_the_net").hear(6)
    assert in_order(heard, Sound.SCORE, "It is a goal for", "blue.", "red", "one.", "blue", "two.")


def test_a_question_opens_with_a_rising_chime(table):
    heard = table.call("throw_in", "ball_out", sure=False).hear(5)
    first, second, third = map(pitch_hz, np.split(heard[: round(0.27 * RATE_HZ)], 3))
    assert first < second < third
    assert in_order(heard, "Was the ball out?", "My best guess is", "It is a throw for", "blue.")


def test_each_side_has_its_own_soft_tone(table):
    home, away = (table.call("possession", "missed", team).hear(1) for team in Team)
    assert pitch_hz(away) > 1.4 * pitch_hz(home)
    for tone in (home, away):
        assert 0 < np.abs(tone).max() < 0.6 * np.abs(SOUNDS[Sound.STOPPAGE]).max()
        assert sum(bursts_s(tone)) < 0.3


def test_a_tone_does_not_wait_for_speech_or_cut_it_short(table):
    alone = table.call("corner").hear(3)
    before = table.call("corner").hear(0.5)
    both = np.r_[before, table.call("possession", "missed").hear(2.5)]
    tone = SOUNDS[Sound.AWAY]
    assert (both - alone)[len(before) :][: len(tone)] == pytest.approx(tone, abs=1e-6)
    assert when(both, "blue.") == when(alone, "blue.") != [None]


def test_a_ruling_interrupts_at_once_and_what_it_cuts_off_fades(table):
    whole = table.call("penalty", "handball").hear(4)
    words = round(0.3 * RATE_HZ)
    cut = (words + int(np.abs(whole[words:]).argmax())) // BLOCK * BLOCK
    table.call("penalty", "handball").hear(cut / RATE_HZ)
    after = table.call("goal").hear(5)
    whistle = SOUNDS[Sound.SCORE]
    left = after[: len(whistle)] - whistle
    assert left[:BLOCK] == pytest.approx(whole[cut : cut + BLOCK] * np.linspace(1, 0, BLOCK), abs=1e-6)
    assert not left[BLOCK:].any()
    assert when(after, "Penalty to") == [None]


def test_a_goal_that_ends_the_match_is_heard_before_the_final_whistle(table):
    heard = table.call("goal").call("full_time").hear(9)
    assert in_order(heard, Sound.SCORE, "It is a goal for", Sound.FULL_TIME, "Full time.")


def test_an_answer_cuts_the_question_short(table):
    table.call("possession", "missed", sure=False).hear(0.6)
    ruling_id = STATE.notice(0.0, CallKind.POSSESSION).ruling_id
    assert sum(bursts_s(table.call("possession", "missed", amends=ruling_id).hear(4))) < 0.3


def test_advice_waits_its_turn_but_not_until_it_is_stale(table):
    assert in_order(table.call("corner").call("advice", "too_close").hear(5), "Corner to", "Too close.")
    assert when(table.call("full_time").call("advice", "too_close").hear(9), "Too close.") == [None]


def test_a_notice_that_is_interrupted_is_said_again(table):
    table.voice.notice(Notice.DISK_FULL)
    table.hear(1)
    heard = table.call("corner").hear(7)
    assert in_order(heard, "Corner to", "The disk is full, so I am not recording.")


def test_a_camera_that_is_back_is_no_longer_said_to_be_lost(table):
    table.call("goal").voice.notice(Notice.CAMERA_LOST)
    table.hear(0.5)
    table.voice.notice(Notice.CAMERA_BACK)
    lost, back = when(table.hear(9), "I have lost the camera.", "The camera is back.")
    assert lost is None
    assert back is not None


@pytest.mark.parametrize("what", Notice)
def test_notices_are_spoken_even_by_a_quiet_referee(table, what):
    table.voice.set(1.0, Talk.QUIET)
    table.voice.notice(what)
    assert sum(bursts_s(table.hear(5))) > 1.0


def test_a_code_is_spelled_slowly_and_in_order(table):
    table.voice.spell_code("407 193")
    starts = when(table.hear(9), "four", "zero", "seven", "one", "nine", "three")
    assert np.diff(starts).min() > 0.55
    assert np.diff(starts).argmax() == 2
    table.voice.spell_code("none")
    assert not table.hear(1).any()


@pytest.mark.parametrize(("volume", "gain"), [(0.5, 0.25), (0, 0), (-1, 0), (7, 1), (float("nan"), 0)])
def test_volume(table, volume, gain):
    table.voice.set(volume, Talk.NORMAL)
    assert table.call("corner").hear(0.2) == pytest.approx(gain * SOUNDS[Sound.STOPPAGE])


def test_a_two_tone_team_is_called_by_both_colours(table):
    teams = {**TEAMS, Team.AWAY: TeamName("sky blue and white", "City")}
    assert in_order(table.call("corner", teams=teams).hear(3), "Corner to", "sky blue and", "white.")


def test_a_typed_name_is_spoken_once_it_has_a_recording_that_can_be_read(lay, tmp_path):
    path = tmp_path / name_file("Melchester Rovers")
    path.write_bytes(b"not a recording")
    table = lay(names_folder=tmp_path)
    assert table.voice.wait(PATIENCE_S)
    teams = {**TEAMS, Team.AWAY: TeamName("blue", " melchester  ROVERS")}
    assert in_order(table.call("corner", teams=teams).hear(3), "Corner to", "blue.")

    draft = tmp_path / "draft"
    draft.write_bytes(encode(recorded_phrases()["Advantage."], RATE_HZ))
    name = decode(draft.replace(path))
    eventually(lambda: start_s(table.call("corner", teams=teams).hear(3), name))
    assert table.warnings == []


def test_the_whistle_does_not_wait_for_the_recordings_to_be_decoded(lay, monkeypatch):
    decoded = threading.Event()
    slowly = lambda: decoded.wait(PATIENCE_S) and recorded_phrases()  # noqa: E731
    monkeypatch.setattr("referee.hardware.voice.clips.recorded_phrases", slowly)
    table = lay().call("corner")
    eventually(lambda: table.voice.is_working)
    assert bursts_s(table.hear(1)) == [0.2]
    decoded.set()
    eventually(lambda: table.voice._loaded.is_set())
    assert in_order(table.hear(3), "Corner to", "blue.")


def test_a_speaker_that_comes_late_gives_one_warning_and_nothing_stale(lay):
    table = lay(plugged_in=False).call("goal")
    eventually(lambda: table.tries > 3)
    assert not table.call("corner").voice.is_working
    assert not table.voice.wait(PATIENCE_S)
    table.plugged_in = True
    eventually(lambda: table.voice.is_working)
    assert not table.hear(1).any()
    assert table.call("corner").hear(1).any()
    assert table.warnings == ["There is no sound: no speaker was found. Play goes on without it."]


def test_a_loose_plug_gives_one_warning(table):
    for _ in range(3):
        table.call("goal").hear(0.1)
        table.plugged_in = False
        eventually(lambda: not table.voice.is_working)
        table.plugged_in = True
        eventually(lambda: table.voice.is_working)
        assert not table.hear(1).any()
    assert len(table.warnings) == 1
    assert "unplugged" in table.warnings[0]


def test_a_driver_that_hangs_holds_nothing_up():
    freed, ear = threading.Event(), Ear()
    ear.open = lambda fill: freed.wait(PATIENCE_S)
    voice = Voice(pytest.fail, output=ear)
    for _ in range(100):
        voice.call(STATE.notice(0.0, CallKind.GOAL, Team.HOME), STATE, TEAMS)
    voice.close()
    assert not voice.is_working
    freed.set()


def test_a_call_that_cannot_be_worded_gives_one_warning_and_the_next_is_heard(table):
    table.call("corner", teams={}).call("corner", teams={})
    assert len(table.warnings) == 1
    assert in_order(table.call("corner").hear(3), "Corner to", "blue.")


def test_closing_lets_go_of_the_speaker(table):
    table.voice.close()
    assert not table.call("goal").voice.is_working
    eventually(lambda: table.fill is None)
    assert table.warnings == []


def test_the_microphone_is_told_of_speech_but_not_of_a_soft_tone(table):
    before_s = time.monotonic()
    table.voice.acknowledge()
    table.hear(0.5)
    assert table.voice.spoke_s() < before_s
    table.call("corner").hear(0.5)
    assert table.voice.spoke_s() >= before_s

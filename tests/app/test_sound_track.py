import av
import pytest

from referee.app.sound_track import ListeningUmpire, spoken_in
from referee.events import Tick
from referee.hardware.microphone.words import Spoken, Word
from referee.hardware.voice.clips import RATE_HZ
from referee.store.layout import CALLS, RECORD
from referee.store.record import read_record
from tests.hardware.microphone.sounds import in_a_room, word
from tests.rules.notation import rugby
from tests.samples import FOOTAGE, review_flags

CLIP = "rugby-pi/forward_pass"


def dubbed(path, sound, late_s=0.0):
    """The clip, with a sound track."""
    with av.open(FOOTAGE / f"{CLIP}.mp4") as silent, av.open(path, "w") as out:
        video, audio = out.add_stream_from_template(silent.streams.video[0]), out.add_stream("aac", RATE_HZ)
        frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), format="s16", layout="mono")
        frame.sample_rate, frame.pts = RATE_HZ, round(late_s * RATE_HZ)
        out.mux([*audio.encode(frame), *audio.encode(None)])
        for packet in silent.demux(video=0):
            if packet.dts is not None:
                packet.stream = video
                out.mux(packet)
    return path


@pytest.mark.usefixtures("speech_model")
def test_a_word_on_the_sound_track_is_taken_as_if_it_had_been_pressed(referee, review_of, tmp_path):
    video = dubbed(tmp_path / "match.mp4", in_a_room(0.3, word("passing"), 1.0))
    flags = [flag for flag in review_flags(CLIP) if not flag.startswith("--inputs")]
    ran = referee("review", video, *flags, "--listen", "--out", tmp_path / "out")
    assert (ran.status, ran.err, "Heard “passing” at 0:00" in ran.out) == (0, "", True)
    told = [entry.happening for entry in read_record(tmp_path / "out" / RECORD, print).entries]
    assert [(each.kind, each.team) for each in told if hasattr(each, "kind")] == [("passing", "home")]
    assert (tmp_path / "out" / CALLS).read_text() == (review_of(CLIP)[0] / CALLS).read_text()


@pytest.mark.usefixtures("speech_model")
def test_words_are_timed_by_the_pictures_and_a_silent_part_is_a_warning(tmp_path):
    silent, warnings = FOOTAGE / f"{CLIP}.mp4", []
    late = dubbed(tmp_path / "late.mp4", in_a_room(0.5, word("replay"), 1.0), late_s=1.0)
    (spoken,) = spoken_in([silent, late], warnings.append)
    with av.open(silent) as container:
        assert abs(spoken.t - container.duration / av.time_base - 1.5) < 0.1
    assert warnings == [f"{silent} has no sound to listen to."]


def test_a_word_goes_by_the_play_up_to_its_own_moment():
    match, taken = rugby(), []
    match.umpire.unheard.append(match.input("has_ball", "away"))
    umpire = ListeningUmpire(match.umpire, [Spoken(1.0, Word.TICK), Spoken(2.0, Word.KICKING)], taken.append)
    umpire.hear([Tick(3.0)], 3.0)
    assert (taken, match.state.ledger.declaration.team) == ([(2.0, "kicking")], "away")


def test_sound_that_is_not_at_its_true_speed_is_refused(referee, tmp_path):
    ran = referee("review", "a.mp4", "--table", "a.table", "--listen", "--slowed", "4", "--out", tmp_path)
    assert (ran.status, "true speed" in ran.err) == (2, True)

import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from referee.video import recorder as recorder_module
from referee.video.frame import Encoding
from referee.video.recorder import ROOM_BYTES, MatchVideo, Recorder, start_t
from referee.video.recording import Recording
from tests.video.live import PATIENCE_S, flat, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    disk = SimpleNamespace(free=ROOM_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


def record(stem, frames):
    warnings = []
    recorder = Recorder(stem, warnings.append)
    for frame in frames:
        recorder.add(frame)
    recorder.close()
    assert not warnings
    return recorder.path


def read(path):
    with Recording(path) as recording:
        return list(recording), recording.warnings


@pytest.mark.parametrize("first_t", [0.0, 200_000.1234])
def test_each_frame_keeps_its_time_over_gaps(tmp_path, first_t):
    times = first_t + np.array([0, 0.0167, 0.0333, 0.1, 45.0, 45.02])
    path = record(tmp_path / "video", [flat(t, level=40 + 30 * n) for n, t in enumerate(times)])
    frames, warnings = read(path)
    assert not warnings
    assert [start_t(path) + frame.t for frame in frames] == pytest.approx(times, abs=0.0005)
    assert [frame.y.mean() for frame in frames] == pytest.approx([40, 70, 100, 130, 160, 190], abs=3)


@pytest.mark.parametrize("encoding", [Encoding(), Encoding(0.2126, 0.0722), Encoding(full_range=True)])
def test_the_size_and_the_colours_are_the_cameras(tmp_path, encoding):
    frame = replace(flat(0, level=60, size_px=(70, 50)), encoding=encoding)
    frame.u[:], frame.v[:] = 100, 190
    (again,), _ = read(record(tmp_path / "video", [frame]))
    assert (again.size_px, again.encoding) == ((70, 50), encoding)
    assert np.abs(again.rgb().astype(int) - frame.rgb()).max() <= 3


def test_a_camera_that_comes_back_at_another_size_is_still_recorded(tmp_path):
    frames, _ = read(record(tmp_path / "video", [flat(0), flat(1, size_px=(128, 96))]))
    assert [(frame.t, frame.size_px) for frame in frames] == [(0, (64, 48)), (1, (64, 48))]


def test_an_earlier_video_is_never_overwritten(tmp_path):
    paths = [record(tmp_path / "12.30", [flat(t)]) for t in (1.0, 2.0)]
    assert [(path.name, start_t(path)) for path in paths] == [("12.30.mkv", 1), ("12.30-2.mkv", 2)]


def test_no_frames_make_no_file(tmp_path):
    assert not record(tmp_path / "video", []).exists()


def test_a_lagging_encoder_costs_frames_but_not_time(tmp_path, monkeypatch):
    stuck, freed, add = threading.Event(), threading.Event(), MatchVideo.add

    def add_late(film, frame):
        stuck.set()
        freed.wait(PATIENCE_S)
        add(film, frame)

    monkeypatch.setattr(MatchVideo, "add", add_late)
    monkeypatch.setattr(recorder_module, "BACKLOG_S", 1.0)
    recorder = Recorder(tmp_path / "video", pytest.fail)
    recorder.add(flat(0))
    stuck.wait(PATIENCE_S)
    for n in range(1, 101):
        recorder.add(flat(n / 32))
    freed.set()
    recorder.close()
    assert recorder.dropped == 68
    assert [round(frame.t * 32) for frame in read(recorder.path)[0]] == [0, *range(69, 101)]


def test_a_disk_that_fills_gives_one_warning_and_leaves_a_readable_video(tmp_path, disk, monkeypatch):
    monkeypatch.setattr(recorder_module, "SYNC_S", 0.01)
    warnings = []
    recorder = Recorder(tmp_path / "video", warnings.append)
    recorder.add(flat(0))
    wait_until(recorder.path.exists)
    disk.free = 1000
    wait_until(lambda: warnings)
    recorder.add(flat(1))
    recorder.close()
    assert warnings == ["The video is no longer being saved: the disk is full. Play goes on."]
    assert len(read(recorder.path)[0]) == 1


def test_a_folder_that_cannot_be_made_gives_one_warning(tmp_path):
    (tmp_path / "file").touch()
    warnings = []
    recorder = Recorder(tmp_path / "file" / "video", warnings.append)
    for n in range(5):
        recorder.add(flat(n))
    recorder.close()
    assert len(warnings) == 1


RECORDING = """
import resource, sys
from pathlib import Path
import numpy as np
from referee.video import recorder
from tests.video.live import flat, wait_until

recorder.RESERVE_BYTES, recorder.BACKLOG_S = 0, 100
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
added, add = [], recorder.MatchVideo.add
recorder.MatchVideo.add = lambda *given: added.append(add(*given))
video = recorder.Recorder(Path(sys.argv[1]), print)
for n in range(150):
    frame = flat(7 + n / 50)
    frame.y[:] = np.random.default_rng(n).integers(0, 256, frame.y.shape)
    video.add(frame)
"""


def test_a_killed_recorder_loses_only_its_last_moments(tmp_path):
    program = RECORDING + "wait_until(lambda: len(added) == 150); print('ready', flush=True); input()"
    command = [sys.executable, "-c", program, tmp_path / "video", str(1 << 30)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        said = child.stdout.readline()
        child.kill()
    assert said == b"ready\n"
    frames, _ = read(tmp_path / "video.mkv")
    assert 135 <= len(frames) < 150
    assert [frame.t for frame in frames] == pytest.approx(np.arange(len(frames)) / 50)
    assert start_t(tmp_path / "video.mkv") == 7


def test_a_write_that_fails_gives_one_warning_and_keeps_what_was_written(tmp_path):
    command = [sys.executable, "-B", "-c", RECORDING + "video.close()", tmp_path / "video", "60000"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE_S)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout == "The video is no longer being saved: File too large. Play goes on.\n"
    assert len(read(tmp_path / "video.mkv")[0]) > 10

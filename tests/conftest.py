import gc
import math
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
from collections import Counter
from copy import deepcopy
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from referee.cli import keep_to_one_thread, main
from tests.samples import FOOTAGE, ROOT, SHARED, Ran, once, review_flags

keep_to_one_thread()
# Python's own threshold of 700 objects has it searching for cycles among the rules' many short-lived states.
gc.set_threshold(20_000)

FIRST = ("page", "web", "hardware", "app", "cli", "store", "video", "test_end_to_end.py", "benchmarks")
"""Tests that often wait run first, while CI's other checks can use the time. Then come the longest."""
LAST = ("events", "match", "rules")
"""Their many short files let the workers finish together."""
APPEARANCES_KEPT = 24
"""Each is about 10 MB, and a table has three."""
BACKGROUNDS_KEPT = 4
"""Each is about 35 MB."""
PATIENCE_S = 60
"""For a video's backlog to be encoded."""


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        shared = TemporaryDirectory(prefix="referee-tests-")
        config.add_cleanup(shared.cleanup)
        os.environ[SHARED] = shared.name


def pytest_collection_modifyitems(items):
    """Orders the tests by folder. Any that is not named goes between `FIRST` and `LAST`."""
    places = {name: place for place, name in enumerate((*FIRST, "any other", *LAST))}
    tests = ROOT / "tests"
    items.sort(key=lambda item: places.get(Path(os.path.relpath(item.path, tests)).parts[0], len(FIRST)))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    """Ends the run by saying what was skipped, and why."""
    yield
    if reasons := Counter(map(_reason_for_skipping, terminalreporter.stats.get("skipped", ()))):
        terminalreporter.section("Not tested on this machine", yellow=True)
        for reason, count in reasons.most_common():
            terminalreporter.line(f"{count} skipped: {reason}")


def _reason_for_skipping(report):
    return report.longrepr[2].removeprefix("Skipped: ")


def _failed_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"CI may skip nothing: {_reason_for_skipping(report)}"
    return report


@pytest.fixture(autouse=True, scope="session")
def appearances_learnt_once():
    """Keeps what is learnt from a table's portraits, which takes each new tracker over half a second.

    The key is the whole of what it was learnt from, and each tracker gets a copy of its own.
    """
    from referee.vision.detection.appearance import Appearance

    learn, learnt = Appearance.__init__, {}

    def learn_once(self, look, cloth, camera, team):
        key = sha256(pickle.dumps((look, cloth.picture, camera, team))).digest()
        if key in learnt:
            vars(self).update(deepcopy(learnt[key]))
            return
        learn(self, look, cloth, camera, team)
        learnt[key] = deepcopy(vars(self))
        if len(learnt) > APPEARANCES_KEPT:
            learnt.pop(next(iter(learnt)), None)

    with patch.object(Appearance, "__init__", learn_once):
        yield


@pytest.fixture(autouse=True, scope="session")
def backgrounds_modelled_once():
    """Trackers share the model of a cloth, which none of them changes. The key is the whole picture."""
    import numpy as np

    from referee.vision.detection.background import Background

    @lru_cache(BACKGROUNDS_KEPT)
    def model(pixels, shape):
        return Background(np.frombuffer(pixels, np.uint8).reshape(shape).copy())

    with patch("referee.vision.tracker.Background", lambda cloth: model(cloth.tobytes(), cloth.shape)):
        yield


@pytest.fixture(autouse=True, scope="session")
def prompt_jobs():
    """A library's job must not wait for all the other tests, nor spend two seconds on imports.

    So each is forked from a process that has made them. tests/store/test_jobs.py starts its own afresh.
    """
    with pytest.MonkeyPatch.context() as patches:
        if sys.platform == "linux":
            forking = multiprocessing.get_context("forkserver")
            forking.set_forkserver_preload(["referee.app.library", "referee.vision.__main__"])
            patches.setattr("referee.store.jobs.PROCESSES", forking)
            for niceness in ("JOB_NICENESS", "ERRAND_NICENESS"):
                patches.setattr(f"referee.app.library.{niceness}", os.nice(0) + 1)
        yield


@pytest.fixture(autouse=True, scope="session")
def patient_encoder():
    """Tests give frames faster than life, so a video would lose more of them the busier the machine was.

    A test of losing frames sets its own limit, and holds the encoder up.
    """
    limits = {"BACKLOG_S": math.inf, "BACKLOG_BYTES": sys.maxsize, "CLOSING_S": PATIENCE_S}
    with (
        patch.multiple("referee.video.recorder", **limits),
        patch.multiple("referee.app.live.filming", **limits),
    ):
        yield


@pytest.fixture(scope="session")
def speech_model():
    """Its files. They are fetched here the first time, so that no test's patience runs out meanwhile."""
    from referee.errors import InputError
    from referee.hardware.microphone.model import model_files

    try:
        return model_files()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture
def in_the_dark(monkeypatch):
    """For tests in which nothing is played, and which need not wait for vision to learn the table."""
    from referee.table.blindness import Blindness
    from referee.table.sighting import Sighting

    class InTheDark:
        def __init__(self, table, home_end):
            self.camera = table.camera

        def see(self, frame):
            return Sighting(frame.t, {}, Blindness.DARK)

    monkeypatch.setattr("referee.match.pipeline.Tracker", InTheDark)


@pytest.fixture
def referee(monkeypatch, capfd):
    """Runs the command in this process, as `referee("review", video, ...)`."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["referee", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capfd.readouterr())

    for forces_colour in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(forces_colour, raising=False)
    handler = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def review_of(referee, tmp_path):
    """Gives a test its own copy of a sample clip's review, and what the command said."""

    def reviewed(clip):
        def review(folder):
            # Away from its labels, which the referee must not need.
            video = shutil.copyfile(FOOTAGE / f"{clip}.mp4", folder / "match.mp4")
            return referee("review", video, *review_flags(clip), "--out", folder)

        folder, ran = once(f"reviews/{clip}", review)
        assert (ran.status, ran.err) == (0, "")
        return shutil.copytree(folder, tmp_path / f"review of {clip}"), ran

    return reviewed

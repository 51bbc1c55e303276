import os
import shutil
import signal
import sys
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from referee.cli import keep_to_one_thread, main
from tests.samples import FOOTAGE, SHARED, Ran, once, review_flags

keep_to_one_thread()


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        shared = TemporaryDirectory(prefix="referee-tests-")
        config.add_cleanup(shared.cleanup)
        os.environ[SHARED] = shared.name


@pytest.fixture(autouse=True, scope="session")
def prompt_jobs():
    """A library job that a test is waiting for must not itself wait for all the other tests."""
    with patch("referee.store.jobs.NICENESS", os.nice(0) + 1):
        yield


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

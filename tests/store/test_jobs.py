"""Each job here is a real child process, which takes a second or two to start."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest

from referee.app.library import Library
from referee.app.review import Request
from referee.errors import InputError
from referee.store.jobs import MOST_REMEMBERED, MOST_WAITING, PROCESSES, JobQueue, JobState, Task
from referee.store.recordings import sources_of
from referee.store.settings import Home
from tests.store import work
from tests.store.stock import filmed, held_elsewhere, record_video, stored

PARENT = """
import os, pathlib, sys, time
from functools import partial
from referee.store.jobs import JobQueue, Task
from tests.store.work import until_stopped
jobs = JobQueue(os.nice(0))
job = jobs.start(Task("wait", "a", partial(until_stopped, pathlib.Path(sys.argv[1])), print))
while not (jobs.get(job.id).warnings or jobs.get(job.id).is_over):
    time.sleep(0.05)
print(flush=True)
time.sleep(600)
"""


@pytest.fixture(autouse=True)
def started_afresh(monkeypatch):
    """Undoes `prompt_jobs`. This file's `PROCESSES` was imported before that began."""
    monkeypatch.setattr("referee.store.jobs.PROCESSES", PROCESSES)


@pytest.fixture
def jobs():
    with JobQueue(os.nice(0) + 1) as jobs:
        yield jobs


def waiting(subject, mark):
    return Task("wait", subject, partial(work.until_stopped, mark), Mock(), Mock())


def test_jobs_wait_their_turn_and_can_be_cancelled(jobs, tmp_path):
    task = waiting("first", tmp_path / "unwound")
    first = jobs.start(task).id
    while not (job := jobs.get(first)).warnings and not job.is_over:
        time.sleep(0.05)
    assert (job.state, job.stage, job.done) == (JobState.RUNNING, "Waiting", 0.5)
    pid, niceness = map(int, job.warnings[0].split())
    assert niceness == min(os.nice(0) + 1, 19)
    assert jobs.start(waiting("first", tmp_path)).id == first

    for _ in range(2):
        tasks = [waiting(str(n), tmp_path) for n in range(MOST_WAITING)]
        assert {jobs.start(each).state for each in tasks} == {JobState.WAITING}
        with pytest.raises(InputError, match="waiting already"):
            jobs.start(waiting("one more", tmp_path))
        for each in tasks:
            jobs.cancel_all(each.subject)
    assert [job.state for job in jobs.all()] == [JobState.RUNNING, *[JobState.CANCELLED] * MOST_REMEMBERED]

    job = jobs.cancel(first)
    assert (job.state, len(job.warnings)) == (JobState.CANCELLED, 1)
    assert ((tmp_path / "unwound").exists(), task.conclude.called, task.clear.called) == (True, False, True)
    with pytest.raises(ProcessLookupError):
        os.getpriority(os.PRIO_PROCESS, pid)


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    command = [sys.executable, "-c", PARENT, tmp_path / "unwound"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as parent:
        parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=120)  # The child has the same output, so this waits for it too.
    assert (tmp_path / "unwound").exists()


@pytest.fixture
def served(library):
    with closing(Library(Home(library.path.parent), pytest.fail)) as served:
        yield served


def test_a_job_that_dies_does_not_stop_the_next(served, library):
    folder, jobs = filmed(stored(library.path / "live")), served.jobs
    first = jobs.start(Task("die", "a", work.killed, Mock()))
    second = jobs.wait(served.export_slowly("live", "annotated").id)
    assert "stopped from outside" in jobs.get(first.id).failure
    assert (second.state, second.failure, second.file.name) == (JobState.DONE, None, "annotated.mp4")
    assert second.file.read_bytes()[4:8] == b"ftyp"
    [match] = library.summaries()
    assert (match.has_film, match.lacks_film) == (True, False)
    jobs.close()
    assert list(library.path.iterdir()) == [folder]


def test_no_film_is_made_of_a_match_that_another_referee_is_still_filming(served, library):
    with held_elsewhere(filmed(stored(library.path / "live"))), pytest.raises(InputError, match="in play"):
        served.make_film("live")


def test_a_failed_review_can_be_tried_again_without_sending_the_video_again(served, library, tmp_path):
    table = record_video(clip := tmp_path / "clip.mp4")
    upload = library.new_upload()
    with upload.receiving("the final.mp4", clip.stat().st_size) as write:
        write(clip.read_bytes())

    def reviewed(table):
        return served.jobs.wait(served.review(upload, Request(upload.videos, upload.folder, table)).id)

    failed = reviewed(tmp_path / "gone.table")
    assert (failed.state, failed.failure) == (JobState.FAILED, f"Cannot find {tmp_path / 'gone.table'}.")
    assert (library.summaries(), library.uploads()) == ([], [upload])
    assert upload.notes.failure == failed.failure

    done = reviewed(table)
    assert (done.state, done.failure) == (JobState.DONE, None)
    folder = library.folder(done.match)
    assert [source.paths for source in sources_of(folder)] == [(folder / "recordings" / "01-the final.mp4",)]
    assert (library.summaries()[0].has_film, library.uploads()) == (True, [])
    assert list(folder.glob(".upload*")) == []


def test_work_that_is_asked_for_again_is_begun_again_only_for_another_edition(jobs, tmp_path):
    task = Task("wait", "a", partial(work.until_stopped, tmp_path / "mark"), Mock(), edition=1)
    first = jobs.start(task)
    assert jobs.start(task).id == first.id
    assert jobs.start(replace(task, edition=2)).id != first.id
    assert jobs.get(first.id).state is JobState.CANCELLED


def test_ctrl_c_is_left_to_the_parent_even_while_a_child_is_starting(jobs, monkeypatch):
    monkeypatch.setattr(os, "setpriority", lambda _, pid, __: os.kill(pid, signal.SIGINT))
    job = jobs.start(Task("nothing", "a", repr, lambda: ("a", None)))
    assert jobs.wait(job.id).state is JobState.DONE

"""A referee is killed at random moments, and no call that it announced is lost.

REFEREE_KILLS=100 pytest tests/store/test_kills.py
"""

import multiprocessing
import os
import random
import signal
import time

from referee.output.logs import call_line
from referee.store.record import Record
from tests.match.script import new_heading, stream

KILLS = int(os.environ.get("REFEREE_KILLS", "8"))
KILLS_A_MATCH = 4


def referee_for_ever(path, seed, pipe):
    record = Record.reopen(path, fail) if path.exists() else Record.create(path, new_heading(), fail)
    decisions = record.umpire.reopen(record.found.end_t)
    for happening in stream(seed, record.found.end_t):
        for decision in decisions:
            os.write(pipe, call_line(decision, "").encode())
        decisions = record.umpire.take(happening, happening.t)


def fail(warning):
    raise AssertionError(warning)


def announced_before_a_kill(path, seed):
    """One kill in five comes while the record is being made, or taken up again."""
    dice, (reading, writing) = random.Random(seed), os.pipe()
    child = multiprocessing.get_context("fork").Process(target=referee_for_ever, args=(path, seed, writing))
    child.start()
    os.close(writing)
    with os.fdopen(reading) as calls:
        heard = [calls.readline() for _ in range(0 if dice.random() < 0.2 else dice.randrange(1, 40))]
        time.sleep(dice.uniform(0, 0.02))
        child.kill()
        heard += calls.readlines()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    return heard


def test_no_announced_call_is_lost_and_the_match_resumes(tmp_path):
    announced = {}
    for kill in range(KILLS):
        path = tmp_path / f"match-{kill // KILLS_A_MATCH}.db"
        said = announced.setdefault(path, [])
        said += announced_before_a_kill(path, kill)
        if not path.exists():
            assert not said
            continue
        # A copy is checked, so that it is the next child that meets the record as it was left.
        copy = tmp_path / f"copy-{kill}.db"
        for file in tmp_path.glob(f"{path.name}*"):
            (tmp_path / file.name.replace(path.name, copy.name)).write_bytes(file.read_bytes())
        with Record.reopen(copy, fail) as record:
            match = record.found
        assert set(said) <= {call_line(call.decision, "") for call in match.stored}
        assert [call.decision.number for call in match.stored] == list(range(1, len(match.stored) + 1))
        assert match.differs_from is None
    total = sum(map(len, announced.values()))
    print(f"{KILLS} kills, {total} calls announced, none lost")
    assert total > KILLS

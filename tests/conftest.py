import signal
import sys
from typing import NamedTuple

import pytest

from referee.cli import keep_to_one_thread, main

keep_to_one_thread()


class Ran(NamedTuple):
    status: int
    out: str
    err: str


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

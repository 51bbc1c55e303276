"""Small frames, and sources that do as a test tells them."""

import queue
import time

import numpy as np

from referee.video.frame import Frame

PATIENCE_S = 60
"""Only a failing test waits this long."""


def flat(t, level=100, size_px=(64, 48)):
    width, height = size_px
    colour = np.full((height // 2, width // 2), 128, np.uint8)
    return Frame(t, np.full((height, width), level, np.uint8), colour, colour.copy())


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


class Clock:
    def __init__(self):
        self.s = 1000.0

    def __call__(self):
        return self.s

    def sleep(self, duration_s):
        self.s += duration_s


class Puppet:
    """Gives each frame that it is handed, raises each error, and ends at None."""

    def __init__(self, *script):
        self.script = queue.Queue()
        self.reads = 0
        self.closed = False
        self.hand(*script)

    def hand(self, *script):
        for line in script:
            self.script.put(line)

    def read(self, timeout_s):
        self.reads += 1
        line = self.script.get(timeout=PATIENCE_S)
        if isinstance(line, Exception):
            raise line
        return line

    def close(self):
        self.closed = True

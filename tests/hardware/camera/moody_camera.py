"""A source for another process to open, so it must be importable by name."""

import ctypes
import os
import time
from functools import partial

from referee.video.feed import SensorView, SourceError
from tests.video.live import flat


class MoodyCamera:
    """Its brightness counts its relocks. After `frames` it does as `mood` says."""

    view = SensorView("moody", 2560)

    def __init__(self, mood, frames, relocks=0):
        if mood == "absent":
            raise SourceError("Plug it in.")
        self.mood, self.frames, self.relocks, self.count = mood, frames, relocks, 0
        self.fps = 1000

    @property
    def reopen(self):
        return partial(MoodyCamera, "ends", 3, self.relocks)

    def read(self, timeout_s):
        self.count += 1
        if self.count <= self.frames:
            time.sleep(0.005)
            # Larger than a socket's buffer.
            return flat(self.count / self.fps, self.relocks, (1280, 720))
        if self.mood == "hangs":
            # Holds the interpreter lock, as libcamera does.
            ctypes.PyDLL(None).sleep(120)
        if self.mood == "crashes":
            os._exit(1)
        return None

    def relock(self):
        self.relocks += 1

    def slow_to(self, most_fps):
        self.fps = most_fps

    def close(self):
        pass

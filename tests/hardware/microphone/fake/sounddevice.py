"""Stands in for sounddevice in the listening process, and plays it a file as fast as it can."""

import os
from contextlib import contextmanager

import numpy as np


class PortAudioError(Exception):
    pass


def query_devices():
    return [
        {"index": 0, "name": "USB Speaker", "max_input_channels": 0, "default_samplerate": 48000.0},
        {"index": 1, "name": "USB Mic", "max_input_channels": 1, "default_samplerate": 48000.0},
    ]


@contextmanager
def InputStream(device, callback, channels, dtype, samplerate, blocksize):  # noqa: N802
    assert (device, channels, samplerate) == (1, 1, 48000)
    sound = np.fromfile(os.environ["FAKE_SOUND"], dtype)
    for at in range(0, len(sound), blocksize):
        callback(sound[at : at + blocksize, None], blocksize, None, None)
    yield

"""Speech for the tests. The two words are by Piper's `en_US-ljspeech-medium`, which is public domain."""

import os
from pathlib import Path

import numpy as np

from referee.hardware.voice.clips import decode, silence

HERE = Path(__file__).parent


def word(name):
    return decode(HERE / f"{name}.opus")


def in_a_room(*pieces):
    """Samples, and pauses in seconds, over a little noise, at the speaker's rate."""
    sound = np.concatenate([silence(each) if isinstance(each, float) else each for each in pieces])
    return (8000 * sound + np.random.default_rng(0).normal(0, 20, len(sound))).astype(np.int16)


def plug_in(monkeypatch, folder, sound):
    """Gives the listening process a USB microphone, which hears that sound and is then unplugged."""
    sound.tofile(folder / "sound.raw")
    monkeypatch.setenv("FAKE_SOUND", str(folder / "sound.raw"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (HERE / "fake", HERE.parents[2]))))

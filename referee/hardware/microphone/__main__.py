"""The process that holds the microphone. It prints a line of JSON for each thing that `Microphone` is told.

It is apart because the speaker restarts PortAudio whenever it looks for its device.
"""

import json
import queue
import sys
import time
from collections.abc import Iterator
from typing import Any

import av
import numpy as np

from referee.errors import InputError
from referee.hardware.microphone.recogniser import Recogniser
from referee.hardware.microphone.remarks import RATE_HZ, RemarkFinder, Sound, resampled

BLOCK_S = 0.04
STALLED_S = 2.0
"""An unplugged device may leave its stream active but give nothing more."""
MOST_WAITING = 50
"""Blocks. A word that has waited longer is too late to be of use."""
PEAK_EVERY_S = 1.0
"""Printing is also how it finds that the referee has gone."""


def listen(name: str) -> Iterator[dict[str, Any]]:
    """Each word that is heard, timed by `time.monotonic`, and now and then the loudest sample."""
    device, heard_s, peak, peak_s = _device(name), 0.0, 0, 0.0
    finder, recogniser = RemarkFinder(), Recogniser()
    for block, came_s in _blocks(device):
        heard_s += len(block) / RATE_HZ
        for remark in finder.add(block):
            if word := recogniser.word_in(remark):
                yield {"word": word, "t": came_s - heard_s + remark.start_s}
        peak = max(peak, int(block.max(initial=0)))
        if heard_s - peak_s >= PEAK_EVERY_S:
            yield {"peak": peak}
            peak, peak_s = 0, heard_s


def _device(name: str) -> dict[str, Any]:
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        raise InputError("PortAudio is not installed (sudo apt install libportaudio2).") from error
    inputs = [each for each in sounddevice.query_devices() if each["max_input_channels"]]
    found = [each for each in inputs if name.casefold() in each["name"].casefold()]
    if not found:
        others = ", ".join(f"'{each['name']}'" for each in inputs) or "none"
        raise InputError(f"No microphone is called '{name}' (there is {others}).")
    return dict(min(found, key=lambda each: each["name"].casefold() != name.casefold()))


def _blocks(device: dict[str, Any]) -> Iterator[tuple[Sound, float]]:
    """The sound, and when each block of it ended. Few USB microphones offer `RATE_HZ` themselves."""
    import sounddevice

    waiting: queue.Queue[tuple[Sound, float]] = queue.Queue(MOST_WAITING)
    rate_hz, resampler = round(device["default_samplerate"]), av.AudioResampler("s16", "mono", RATE_HZ)

    def callback(block: Sound, *_: object) -> None:
        if not waiting.full():
            waiting.put((np.array(block).reshape(1, -1), time.monotonic()))

    settings = {"channels": 1, "dtype": "int16", "samplerate": rate_hz, "blocksize": round(BLOCK_S * rate_hz)}
    try:
        with sounddevice.InputStream(device=device["index"], callback=callback, **settings):
            while True:
                block, came_s = waiting.get(timeout=STALLED_S)
                frame = av.AudioFrame.from_ndarray(block, format="s16", layout="mono")
                frame.sample_rate = rate_hz
                yield resampled(resampler, frame), came_s
    except queue.Empty:
        raise InputError("The microphone has stopped, or was unplugged.") from None
    except sounddevice.PortAudioError as error:
        raise InputError(f"The microphone '{device['name']}' will not open ({error}).") from error


if __name__ == "__main__":
    try:
        for news in listen(sys.argv[1]):
            print(json.dumps(news), flush=True)
    except InputError as error:
        print(json.dumps({"trouble": str(error)}), flush=True)

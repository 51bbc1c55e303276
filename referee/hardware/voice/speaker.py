"""The speaker, through sounddevice, on a thread of its own, since a sound driver may block for seconds."""

import atexit
import contextlib
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from referee.hardware.voice.clips import RATE_HZ, Samples
from referee.hardware.voice.mixer import Mixer
from referee.output.speech.utterance import Utterance

BLOCK = 480
"""Samples: a sound waits 10 ms at most to be asked for."""
LATENCY_S = 0.03
"""Leaves the callback time to win the interpreter from vision, within the 0.1 s that a call may take."""
STALLED_S = 2.0
"""An unplugged device may leave its stream active but never ask for more."""

Fill = Callable[[int], Samples]
"""Gives that many samples, which are the next to be heard."""

CHECK_S = 0.5
RETRY_S = 3.0
"""Each try restarts PortAudio, which probes every device."""
MENDED_S = 60.0
"""A speaker that has played for this long earns a new warning when it fails. A loose plug gets only one."""
EXIT_S = 1.0
"""How long the program's exit waits for the stream to close."""


class SpeakerError(Exception):
    """The speaker cannot be used. The message names the cause, in words that a player can act on."""


class Output(Protocol):
    """Somewhere to play samples. Only the speaker's own thread calls these, so they may block."""

    def open(self, fill: Fill) -> None:
        """Start calling `fill`, from one thread at a time, or raise `SpeakerError`."""

    def is_playing(self) -> bool:
        """False once the speaker has gone. It is then closed, and opened again."""

    def close(self) -> None: ...


class SoundCard:
    """The `Output` of a real sound device."""

    def __init__(self, device: str | None = None) -> None:
        """`device` is any part of its name: numbers change from one boot to the next."""
        self._device = device
        self._stream: Any = None
        self._asked_s = 0.0
        self._has_looked = False

    def open(self, fill: Fill) -> None:
        try:
            import sounddevice
        except (ImportError, OSError) as error:
            raise SpeakerError("PortAudio is not installed (sudo apt install libportaudio2)") from error

        def callback(out: Samples, count: int, *_: object) -> None:
            self._asked_s = time.monotonic()
            block = fill(count)
            # numpy gives up the interpreter to copy more than 500 values, and would have to win it back.
            for channel in out.T:
                channel[:] = block

        if self._has_looked:
            # PortAudio lists devices only as it starts, and sounddevice has no public way to restart it.
            with contextlib.suppress(sounddevice.PortAudioError):
                sounddevice._terminate()
            sounddevice._initialize()
        self._has_looked = True
        devices, refusal = list(sounddevice.query_devices()), ""
        for index in self._choices(devices, sounddevice.default.device[1]):
            try:
                self._stream = sounddevice.OutputStream(
                    device=index,
                    samplerate=RATE_HZ,
                    channels=min(devices[index]["max_output_channels"], 2),
                    dtype="float32",
                    blocksize=BLOCK,
                    latency=LATENCY_S,
                    callback=callback,
                )
                self._asked_s = time.monotonic()
                self._stream.start()
                return
            except sounddevice.PortAudioError as error:
                self.close()
                refusal = refusal or f"the speaker '{devices[index]['name']}' will not play ({error})"
        raise SpeakerError(refusal)

    def is_playing(self) -> bool:
        return bool(self._stream and self._stream.active) and time.monotonic() - self._asked_s < STALLED_S

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close(ignore_errors=True)

    def _choices(self, devices: Sequence[Mapping[str, Any]], default: int) -> list[int]:
        """The best first. A Pi's default is often an HDMI socket with nothing in it, so USB comes before."""
        names = {index: each["name"] for index, each in enumerate(devices) if each["max_output_channels"]}
        if not names:
            raise SpeakerError("no speaker was found")
        wanted = (self._device or "usb").casefold()
        found = [index for index, name in names.items() if wanted in name.casefold()]
        if not self._device:
            return list(dict.fromkeys([*found, default if default in names else min(names)]))
        if not found:
            others = ", ".join(f"'{name}'" for name in names.values())
            raise SpeakerError(f"no speaker is called '{self._device}' (there is {others})")
        return sorted(found, key=lambda index: names[index].casefold() != wanted)


class Speaker:
    """Keeps an `Output` open and fed from the mixer, and tries again whenever it fails."""

    def __init__(self, output: Output, mixer: Mixer, warn: Callable[[str], None]) -> None:
        self.is_working = False
        self.was_tried = threading.Event()
        self.closing = threading.Event()
        self._output, self._mixer, self._warn = output, mixer, warn
        self._has_warned = False
        self._thread = threading.Thread(target=self._keep_open, name="speaker", daemon=True)
        self._thread.start()

    def give(self, utterance: Utterance) -> None:
        """Queue an utterance. With no speaker it is dropped: it would be stale by the time there was one."""
        if not self.was_tried.is_set() or self.is_working:
            self._mixer.give(utterance)

    def _keep_open(self) -> None:
        while not self.closing.is_set():
            try:
                self._play()
            except Exception as error:  # Whatever a driver raises, play goes on.
                self.is_working = False
                if not self._has_warned:
                    self._has_warned = True
                    self._warn(f"There is no sound: {error}. Play goes on without it.")
            self.is_working = False
            with contextlib.suppress(Exception):
                self._output.close()
            self.was_tried.set()
            self._mixer.forget()
            self.closing.wait(RETRY_S)
        atexit.unregister(self._finish)

    def _play(self) -> None:
        try:
            self._output.open(self._mixer.fill)
        finally:
            # Registered after sounddevice's own handler, so that it runs before PortAudio is shut down.
            atexit.unregister(self._finish)
            atexit.register(self._finish)
        self.is_working, opened_s = True, time.monotonic()
        self.was_tried.set()
        while not self.closing.wait(CHECK_S):
            if not self._output.is_playing():
                raise SpeakerError("the speaker has stopped, or was unplugged")
            if time.monotonic() - opened_s > MENDED_S:
                self._has_warned = False

    def _finish(self) -> None:
        self.closing.set()
        self._thread.join(EXIT_S)

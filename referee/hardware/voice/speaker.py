"""Keeping the speaker open, on a thread of its own, since a sound driver may block for seconds."""

import atexit
import contextlib
import threading
import time
from collections.abc import Callable

from referee.hardware.voice.lines import Line
from referee.hardware.voice.mixer import Mixer
from referee.hardware.voice.output import Output, SpeakerError

CHECK_S = 0.5
RETRY_S = 3.0
"""Each try restarts PortAudio, which probes every device."""
MENDED_S = 60.0
"""A speaker that has played for this long earns a new warning when it fails. A loose plug gets only one."""
EXIT_S = 1.0
"""How long the program's exit waits for the stream to close."""


class Speaker:
    def __init__(self, output: Output, mixer: Mixer, warn: Callable[[str], None]) -> None:
        self.is_working = False
        self.was_tried = threading.Event()
        self.closing = threading.Event()
        self._output, self._mixer, self._warn = output, mixer, warn
        self._has_warned = False
        self._thread = threading.Thread(target=self._keep_open, name="speaker", daemon=True)
        self._thread.start()

    def give(self, line: Line) -> None:
        """With no speaker it is dropped: it would be stale by the time that there was one."""
        if not self.was_tried.is_set() or self.is_working:
            self._mixer.give(line)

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

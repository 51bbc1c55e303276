"""The microphone as the live referee has it: words come out, and never sound."""

import json
import math
import subprocess
import sys
import threading
from collections.abc import Callable

from referee.hardware.microphone.words import Spoken, Word

RETRY_S = 10.0
"""Each try starts a process, which probes every device."""
ECHO_S = 0.4
"""How long the referee's voice may still be in the room, by way of a Bluetooth speaker and the walls."""


class Microphone:
    """Keeps the listening process going, and starts it again whenever it fails.

    `hear` and `warn` are called from another thread. A word's time is by `time.monotonic`, as is `spoke_s`,
    which says when the referee was last speaking.
    """

    def __init__(
        self,
        name: str,
        hear: Callable[[Spoken], object],
        warn: Callable[[str], None],
        spoke_s: Callable[[], float] = lambda: -math.inf,
    ) -> None:
        self.peak: int | None = None
        """The loudest sample so far. None until a second of sound has come."""
        self._name, self._hear, self._warn, self._spoke_s = name, hear, warn, spoke_s
        self._closing, self._starting = threading.Event(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_listening, name="microphone", daemon=True)
        self._thread.start()

    def close(self) -> None:
        with self._starting:
            self._closing.set()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _keep_listening(self) -> None:
        while not self._closing.is_set():
            trouble = self._listen()
            if not self._closing.is_set():
                self._warn(f"{trouble} Play goes on without listening.")
            self._closing.wait(RETRY_S)

    def _listen(self) -> str:
        """Passes on each word until the process ends, and says why it did."""
        command, trouble = [sys.executable, "-P", "-m", __package__, self._name], "Listening has stopped."
        with self._starting:
            if self._closing.is_set():
                return trouble
            # ALSA prints a screenful as it probes, and the terminal's keys, Ctrl-C too, are the referee's.
            quiet = subprocess.DEVNULL
            self._process = subprocess.Popen(
                command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet, start_new_session=True
            )
        with self._process as process:
            for news in map(json.loads, process.stdout or ()):
                trouble = news.get("trouble", trouble)
                if "peak" in news:
                    self.peak = max(self.peak or 0, news["peak"])
                if "word" in news and news["t"] > self._spoke_s() + ECHO_S:
                    self._hear(Spoken(news["t"], Word(news["word"])))
        return trouble

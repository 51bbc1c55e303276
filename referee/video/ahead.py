"""Decoding on a thread of its own, a few frames before they are wanted."""

import threading
from collections.abc import Generator
from contextlib import closing, suppress
from queue import Empty, Queue

from referee.video.frame import Frame

DEPTH = 8
"""Frames. They ride out a key frame on one side and a flick on the other, and take 25 MB at 1080p."""


def ahead(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    """The same frames, and any error after them. Closing this stops the thread and closes `frames`."""
    ready: Queue[Frame | None] = Queue(DEPTH)
    unwanted = threading.Event()
    errors: list[BaseException] = []

    def decode() -> None:
        try:
            with closing(frames):
                for frame in frames:
                    ready.put(frame)
                    if unwanted.is_set():
                        return
        except BaseException as error:  # It is raised again on the reader's thread.
            errors.append(error)
        ready.put(None)

    thread = threading.Thread(target=decode, name="decoder", daemon=True)
    thread.start()
    try:
        yield from iter(ready.get, None)
        if errors:
            raise errors[0]
    finally:
        unwanted.set()
        # The thread may be waiting for room.
        with suppress(Empty):
            while True:
                ready.get_nowait()
        thread.join()

"""Work done in order on another thread, a little behind the referee."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

MOST_WAITING = 4
"""Each job holds a frame, which at 1080p is 3 MB."""


class Worker:
    """`with Worker() as worker`. It drops nothing, and a job's error is raised on the caller's thread."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "reel")
        self._waiting: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            while kind is None and self._waiting:
                self._waiting.popleft().result()
        finally:
            self._thread.shutdown(cancel_futures=True)

    def do(self, job: Callable[[], None]) -> None:
        """Waits if the thread has fallen behind."""
        self._waiting.append(self._thread.submit(job))
        if len(self._waiting) > MOST_WAITING:
            self._waiting.popleft().result()

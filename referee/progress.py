"""How long work tells its caller of its progress, and of anything amiss."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], None]
"""Is given the share of a job that is done, from 0 to 1."""
Warn = Callable[[str], None]


def unwatched(_: object) -> None:
    """Progress, or a warning, that nobody is waiting to hear."""


class Listener:
    """Hears how long work is going. This one ignores everything: override what is wanted."""

    def note(self, words: str) -> None:
        """Something is worth knowing, and no fault."""

    def warn(self, words: str) -> None:
        """Something is amiss, and the work goes on."""

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        """A long part of the work begins. If its length is not known, no progress is given."""
        yield unwatched


_process_listener = Listener()


def process_listener() -> Listener:
    """Hears of work that nobody asked for by name, such as the compiling that any picture may set off."""
    return _process_listener


def set_process_listener(listener: Listener) -> None:
    global _process_listener
    _process_listener = listener

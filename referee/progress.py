"""How long work tells its caller of its progress, and of anything amiss."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Is given the share of a job that is done, from 0 to 1."""

Warn = Callable[[str], None]


def unwatched(_: float) -> None:
    """The progress of a job that nobody is watching."""

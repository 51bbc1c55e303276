"""Lock files, which keep other processes out. A lock dies with its process, and leaves no file if let go."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from referee.errors import InputError


@contextmanager
def locked(lock_file: Path, refusal: InputError, patience_s: float = 0.0) -> Iterator[None]:
    """Holds the lock. Raises `refusal` if another has it, and `OSError` if it cannot be made."""
    lock = FileLock(lock_file, timeout=patience_s, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise refusal from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


@contextmanager
def locked_if_possible(lock_file: Path, refusal: InputError) -> Iterator[None]:
    """As `locked`, but goes on without where no lock can be made, as on some network shares."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(locked(lock_file, refusal))
        yield

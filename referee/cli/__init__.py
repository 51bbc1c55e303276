"""The `referee` command."""

import os
import signal
import sys

from referee.errors import InputError
from referee.progress import set_process_listener

UNUSABLE_INPUT = 2
"""The exit status, which is also Typer's for a mistyped command."""

_THREAD_SETTINGS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


def keep_to_one_thread() -> None:
    """Limits numpy and OpenCV, before they are imported: the arrays are small, so more threads only spin."""
    for setting in _THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")


def main() -> None:
    keep_to_one_thread()
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # Unwinding, as for Ctrl-C, clears away unfinished output.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from referee.cli.app import app
    from referee.cli.terminal import Asides, complain

    set_process_listener(Asides())
    try:
        app(prog_name="referee")
    except InputError as error:
        complain(str(error))
        sys.exit(UNUSABLE_INPUT)

"""Single keys from a Windows console, as `terminal` gives them elsewhere."""

import msvcrt
import os
import sys
import time

assert sys.platform == "win32"

GLANCE_S = 0.01
"""How often to look for a key, since a console cannot be waited on."""
_PREFIXES = "\x00\xe0"
"""An arrow or a function key comes as one of these, and then an ordinary letter."""


def is_ours(fd: int) -> bool:
    return os.isatty(fd)


class ConsoleKeys:
    """The console's keys. It gives each as it is struck, with no setting to change or to put back."""

    def __init__(self, fd: int) -> None:
        """A program has only one console."""

    def typed(self, within_s: float) -> str:
        """What has been typed, after a wait of no more than that."""
        time.sleep(min(within_s, GLANCE_S))
        typed = ""
        while msvcrt.kbhit():
            key = msvcrt.getwch()
            if key in _PREFIXES:
                msvcrt.getwch()
            else:
                typed += key
        return typed

    def restore(self) -> None:
        """Nothing was changed."""

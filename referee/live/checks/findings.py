"""What a check found, and running one so that it can neither hang nor crash the rest."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    UNCHECKED = "unchecked"
    """It is not fitted, or only a person can tell."""
    WARNING = "warning"
    """Play can go on."""
    FAULT = "fault"
    """No match can be refereed, or none can be promised."""


@dataclass(frozen=True, slots=True)
class Finding:
    topic: str
    verdict: Verdict
    words: str


def within(
    limit_s: float, topic: str, failing: Verdict, check: Callable[[], Iterable[Finding]]
) -> list[Finding]:
    """A driver or a disk can block for ever, so the check has a thread that can be left behind."""
    found: list[Finding] = []

    def run() -> None:
        try:
            for finding in check():
                found.append(finding)
        except Exception as error:  # Drivers raise all sorts.
            found.append(
                Finding(topic, failing, f"The check failed: {str(error).rstrip('.') or repr(error)}.")
            )

    thread = threading.Thread(target=run, name=f"checking {topic}", daemon=True)
    thread.start()
    thread.join(limit_s)
    if thread.is_alive():
        words = f"There was no answer in {limit_s:g} s. Check its connection, and restart the computer."
        return [*found, Finding(topic, failing, words)]
    return found

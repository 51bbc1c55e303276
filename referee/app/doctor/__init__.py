"""What `referee doctor` looks at. Each check gives findings, and can neither hang nor crash the rest."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    """How a check came out."""

    OK = "ok"
    UNCHECKED = "unchecked"
    """It is not fitted, or only a person can tell."""
    WARNING = "warning"
    """Play can go on."""
    FAULT = "fault"
    """No match can be refereed, or none can be promised."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """One line of the doctor's report."""

    topic: str
    health: Health
    words: str


def within(
    limit_s: float, topic: str, failing: Health, check: Callable[[], Iterable[Diagnosis]]
) -> list[Diagnosis]:
    """Runs a check on a thread that can be left behind, since a driver or a disk can block for ever."""
    found: list[Diagnosis] = []

    def run() -> None:
        try:
            for finding in check():
                found.append(finding)
        except Exception as error:  # Drivers raise all sorts.
            found.append(
                Diagnosis(topic, failing, f"The check failed: {str(error).rstrip('.') or repr(error)}.")
            )

    thread = threading.Thread(target=run, name=f"checking {topic}", daemon=True)
    thread.start()
    thread.join(limit_s)
    if thread.is_alive():
        words = f"There was no answer in {limit_s:g} s. Check its connection, and restart the computer."
        return [*found, Diagnosis(topic, failing, words)]
    return found

"""When each of a file's frames was taken."""

from __future__ import annotations

from dataclasses import dataclass

from referee.errors import InputError

RATES_HZ = (1.0, 2000.0)
"""From a time lapse to twice a phone's fastest slow motion."""
SLOWINGS = (0.1, 100.0)
"""A phone's slowest motion is 32 times slower than life."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What the user knows of a file's timing, where the file does not say or is wrong."""

    fps: float | None = None
    """Frames a second of real time. It overrides the file's timestamps."""
    slowed: float | None = None
    """How many times slower than life the file plays."""

    def __post_init__(self) -> None:
        if self.fps is not None and self.slowed is not None:
            raise InputError("Give either --fps or --slowed, not both: --fps is the rate in real time.")
        for flag, value, (least, most) in (
            ("--fps", self.fps, RATES_HZ),
            ("--slowed", self.slowed, SLOWINGS),
        ):
            if value is not None and not least <= value <= most:
                raise InputError(f"{flag} must be between {least:g} and {most:g}, not {value:g}.")


AS_STAMPED = Reading()


class Clock:
    """Seconds since the first frame, always advancing, even over stamps that are missing or start again."""

    def __init__(self, interval_s: float) -> None:
        self.t: float | None = None
        self._interval_s = interval_s
        self._origin_s: float | None = None

    def read(self, stamp_s: float | None) -> float:
        due = 0.0 if self.t is None else self.t + self._interval_s
        if stamp_s is None:
            self.t = due
        elif self._origin_s is None or self.t is None or stamp_s - self._origin_s <= self.t:
            self._origin_s, self.t = stamp_s - due, due
        else:
            self.t = stamp_s - self._origin_s
        return self.t

"""The short code that the referee says aloud. There is none to guess until somebody has asked for it."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from http import HTTPStatus

from referee.web.allowance import Allowance, Rate
from referee.web.refusals import RefusedError

DIGITS = 6
"""As many as can be heard once and typed."""
LIFE_S = 600.0
"""Long enough to find a phone and join the Wi-Fi."""
LEAST_LEFT_S = 60.0
"""A code with less time left than this is replaced rather than given out again."""
FROM_EACH = Rate(5, 900.0)
"""Enough for mishearing. It comes to half of `FROM_ALL`, so one address cannot shut the others out."""
FROM_ALL = Rate(40, 3600.0)
"""A guesser with any number of addresses has one chance in 25,000 an hour."""
SAYING = Rate(1, 5.0)
"""It takes about this long to say a code."""


class Codes:
    """Any thread may use it, and none waits for long."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._code, self._expires_s = "", -math.inf
        self._guesses = Allowance(FROM_EACH, FROM_ALL)
        self._requests = Allowance(FROM_EACH, FROM_ALL, SAYING)

    def current(self) -> tuple[str, float]:
        """With the seconds that it has left."""
        with self._lock:
            now_s = self._clock()
            if self._expires_s - now_s < LEAST_LEFT_S:
                self._code, self._expires_s = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}", now_s + LIFE_S
            return self._code, self._expires_s - now_s

    def asked_for_by(self, address: str) -> str:
        with self._lock:
            self._check(self._requests, address, "The code has just been said.")
            self._requests.spend(address, self._clock())
        return self.current()[0]

    def check(self, guess: str, address: str) -> None:
        with self._lock:
            self._check(self._guesses, address, "There have been too many wrong codes.")
            if self._clock() >= self._expires_s:
                raise RefusedError(HTTPStatus.FORBIDDEN, "That code has expired. Ask for a new one.")
            if not secrets.compare_digest(guess.encode(), self._code.encode()):
                self._guesses.spend(address, self._clock())
                raise RefusedError(HTTPStatus.FORBIDDEN, "That is not the code.")

    def forgive(self) -> None:
        """Somebody at the table wants a code, so a stranger's guesses must not stand in their way."""
        with self._lock:
            self._guesses.clear()

    def withdraw(self) -> None:
        with self._lock:
            self._expires_s = -math.inf

    def _check(self, allowance: Allowance, address: str, why: str) -> None:
        if wait_s := allowance.wait_s(address, self._clock()):
            wait = f"{math.ceil(wait_s)} s" if wait_s < 60 else f"{math.ceil(wait_s / 60)} min"
            words = f"{why} Try again in {wait}, or scan the QR code."
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, words, wait_s)

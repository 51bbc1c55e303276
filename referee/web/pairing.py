"""The ways in: a spoken code that strangers may try only so often, or a link with a long key in a QR code."""

import hmac
import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple, Protocol

from referee.errors import InputError
from referee.web.guard import door_to
from referee.web.phones import Phones, write_private
from referee.web.responses import RefusedError

DIGITS = 6
"""As many as can be heard once and typed."""
LIFE_S = 600.0
"""Long enough to find a phone and join the Wi-Fi."""
LEAST_LEFT_S = 60.0
"""A code with less time left than this is replaced rather than given out again."""

KEY_BYTES = 16
"""Too many to guess, so tries need no limit, and few enough for a QR code that fits a terminal."""
LINK = "link.txt"


class Rate(NamedTuple):
    times: int
    within_s: float


class Allowance:
    """A rate limit. Only tries that were allowed count, so knocking on lengthens nobody's wait."""

    def __init__(self, each: Rate, *overall: Rate) -> None:
        self._each, self._overall = each, overall
        self._tries: deque[tuple[float, str]] = deque(maxlen=max(rate.times for rate in overall))

    def wait_s(self, address: str, now_s: float) -> float:
        """How long until that address may try, or 0."""
        everyones = [at_s for at_s, _ in self._tries]
        own = [at_s for at_s, who in self._tries if who == address]
        counts = [(self._each, own), *((rate, everyones) for rate in self._overall)]
        free_s = [tries[-rate.times] + rate.within_s for rate, tries in counts if len(tries) >= rate.times]
        return max([now_s, *free_s]) - now_s

    def spend(self, address: str, now_s: float) -> None:
        self._tries.append((now_s, address))

    def clear(self) -> None:
        self._tries.clear()


FROM_EACH = Rate(5, 900.0)
"""Enough for mishearing. It comes to half of `FROM_ALL`, so one address cannot shut the others out."""
FROM_ALL = Rate(40, 3600.0)
"""A guesser with any number of addresses has one chance in 25,000 an hour."""
SAYING = Rate(1, 5.0)
"""It takes about this long to say a code."""


class Codes:
    """The spoken code, and the limits on asking for it and guessing it. Any thread may use it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._code, self._expires_s = "", -math.inf
        self._guesses = Allowance(FROM_EACH, FROM_ALL)
        self._requests = Allowance(FROM_EACH, FROM_ALL, SAYING)

    def current(self) -> tuple[str, float]:
        """The code, and the seconds that it has left."""
        with self._lock:
            now_s = self._clock()
            if self._expires_s - now_s < LEAST_LEFT_S:
                self._code, self._expires_s = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}", now_s + LIFE_S
            return self._code, self._expires_s - now_s

    def in_force(self) -> str | None:
        """The code, unless it has expired. No new one is made."""
        with self._lock:
            return self._code if self._clock() < self._expires_s else None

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
        """Forgets wrong guesses, so that a stranger's do not stand in the way of somebody at the table."""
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


@dataclass(frozen=True, slots=True)
class Invitation:
    """The link and the code that let another phone in."""

    site: str
    key: str = field(repr=False)
    code: str = field(repr=False)
    expires_s: float
    """How long the code has left."""

    @property
    def url(self) -> str:
        return link(self.site, self.key)

    @property
    def tv(self) -> str:
        return f"{self.site}/tv"


class Noticeboard(Protocol):
    """Somewhere that only the owners can see."""

    def code(self, code: str) -> None:
        """The referee is saying this aloud."""

    def unpaired(self, pairing: "Pairing") -> None:
        """Every earlier link and code is now useless."""


class Pairing:
    """One server's keys and code, and the phones that they have let in."""

    def __init__(
        self,
        home: Path,
        site: Callable[[], str],
        warn: Callable[[str], None],
        board: Noticeboard | None,
        link_name: str = LINK,
        page: str | None = None,
    ) -> None:
        """`site` is asked afresh each time, since a referee may start before the network does.

        The owner's link goes on to `page`, if there is one.
        """
        self.codes, self.phones = Codes(), Phones(home / "pairing" / "phones.json", warn, self._start_afresh)
        self.site, self.link_file = site, home / "pairing" / link_name
        self._warn, self._board, self._door = warn, board, door_to(page) if page else "/"
        self._new_key()

    def invitation(self) -> Invitation:
        """What the terminal shows. Its link makes an owner."""
        return Invitation(self.site(), self._key, *self.codes.current())

    def guests_invitation(self, site: str | None = None) -> Invitation:
        """What an owner shows a friend. Its link makes a guest, and expires with the code."""
        code, expires_s = self.codes.current()
        return Invitation(site or self.site(), self._guests_key(code), code, expires_s)

    def owners_link(self) -> str:
        return link(self.site(), self._key, self._door)

    def code_for_the_table(self) -> str:
        """The code, for a press of the referee's own button."""
        self.codes.forgive()
        return self._shown(self.codes.current()[0])

    def code_for(self, address: str) -> str:
        """The code, to be said aloud and never sent back to whoever asked."""
        return self._shown(self.codes.asked_for_by(address))

    def is_owners_key(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(), self._key.encode())

    def check_key(self, key: str) -> None:
        """Refuses any key but the owner's, and that of the invitation which is in force."""
        code = self.codes.in_force()
        is_guests = code is not None and secrets.compare_digest(key.encode(), self._guests_key(code).encode())
        if not (is_guests or self.is_owners_key(key)):
            raise RefusedError(HTTPStatus.FORBIDDEN, "That link is out of date. Ask for a new one.")

    def unpair_all(self) -> str:
        """Unpairs every phone, and gives the owner who asked a new secret, lest a stranger be first."""
        self._start_afresh()
        self.phones.forget_all()
        return self.phones.add(as_owner=True)

    def close(self) -> None:
        with suppress(OSError):
            self.link_file.unlink()

    def _start_afresh(self) -> None:
        """Replaces the key and the code, since any phone that has been unpaired may have seen them."""
        self._new_key()
        self.codes.withdraw()
        if self._board:
            self._board.unpaired(self)

    def _guests_key(self, code: str) -> str:
        """A key that changes with the code, and from which the owner's cannot be worked out."""
        return hmac.digest(self._key.encode(), code.encode(), "sha256")[:KEY_BYTES].hex()

    def _shown(self, code: str) -> str:
        if self._board:
            self._board.code(code)
        return code

    def _new_key(self) -> None:
        """Makes a key, and leaves its link in a file for an owner who has neither screen nor speaker."""
        self._key = secrets.token_urlsafe(KEY_BYTES)
        try:
            write_private(self.link_file, f"{self.owners_link()}\n".encode())
        except InputError as error:
            self._warn(str(error))


def link(site: str, key: str, page: str = "/") -> str:
    """A link with the key in its fragment, which a browser never sends, so that it is in no log."""
    return f"{site}{page}#key={key}"

"""The ways in: a spoken code, or a link with a long key, which is what a QR code holds."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Protocol

from referee.errors import InputError
from referee.web.codes import Codes
from referee.web.guard import door_to
from referee.web.phones import Phones, write_private
from referee.web.refusals import RefusedError

KEY_BYTES = 16
"""Too many to guess, so tries need no limit, and few enough for a QR code that fits a terminal."""
LINK = "link.txt"


@dataclass(frozen=True, slots=True)
class Invitation:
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

    def invitation(self, site: str | None = None) -> Invitation:
        return Invitation(site or self.site(), self._key, *self.codes.current())

    def owners_link(self) -> str:
        return link(self.site(), self._key, self._door)

    def code_for_the_table(self) -> str:
        """For a press of the referee's own button."""
        self.codes.forgive()
        return self._shown(self.codes.current()[0])

    def code_for(self, address: str) -> str:
        """To be said aloud, and never sent back to whoever asked."""
        return self._shown(self.codes.asked_for_by(address))

    def check_key(self, key: str) -> None:
        if not secrets.compare_digest(key.encode(), self._key.encode()):
            raise RefusedError(HTTPStatus.FORBIDDEN, "That link is out of date. Ask for the code instead.")

    def unpair_all(self) -> None:
        self._start_afresh()
        self.phones.forget_all()

    def close(self) -> None:
        with suppress(OSError):
            self.link_file.unlink()

    def _start_afresh(self) -> None:
        """Any phone may have seen the key and the code, so they go when the phones do."""
        self._new_key()
        self.codes.withdraw()
        if self._board:
            self._board.unpaired(self)

    def _shown(self, code: str) -> str:
        if self._board:
            self._board.code(code)
        return code

    def _new_key(self) -> None:
        """The file is the way in for an owner who has a shell, but neither screen nor speaker."""
        self._key = secrets.token_urlsafe(KEY_BYTES)
        try:
            write_private(self.link_file, self.owners_link() + "\n")
        except InputError as error:
            self._warn(str(error))


def link(site: str, key: str, page: str = "/") -> str:
    """A browser never sends the fragment, so the key is in no request line or log."""
    return f"{site}{page}#key={key}"

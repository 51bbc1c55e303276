"""The phones that have been paired. Each holds a secret, of which only a hash is kept here."""

import hashlib
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from referee.errors import InputError
from referee.files import stamp_of, write_whole
from referee.progress import Warn
from referee.store.json_file import JsonFile

MOST_PHONES = 64
"""More than a club has. Beyond it, the guest paired longest ago has to pair again."""
MOST_OWNERS = 16
"""More browsers than one person has. It leaves room for guests."""
SECRET_BYTES = 32
"""Too many to guess, which is why a plain hash will do."""


class _PhonesFile(JsonFile):
    """Format 1 of `phones.json`."""

    KIND = "subbuteo-referee phones"

    sha256: tuple[Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")], ...]
    owners: Annotated[int, Field(ge=1)] = 1
    """How many at the start of the list are the owner's. The rest are guests'."""

    @property
    def of_owners(self) -> tuple[str, ...]:
        return self.sha256[: self.owners]


class Phones:
    """The paired phones. A browser sends one cookie to every port, so all of a home's servers share them."""

    def __init__(self, path: Path, warn: Warn, put_out: Callable[[], None] = lambda: None) -> None:
        """`put_out` is called on finding that another server has unpaired them all."""
        self._path, self._warn, self._put_out, self._writing = path, warn, put_out, threading.RLock()
        self._stamp = stamp_of(path)
        self._listed = self._load()

    def knows(self, secret: str | None) -> bool:
        self.catch_up()
        return _is_among(secret, self._listed.sha256)

    def is_owners(self, secret: str | None) -> bool:
        self.catch_up()
        return _is_among(secret, self._listed.of_owners)

    def has_owner(self) -> bool:
        self.catch_up()
        return bool(self._listed.sha256)

    def add(self, as_owner: bool = False, replacing: str | None = None) -> str:
        """Pairs a phone, and gives its secret. The first is the owner's in any case.

        `replacing` is the secret that it held as a guest.
        """
        secret = secrets.token_urlsafe(SECRET_BYTES)
        with self._writing:
            self.catch_up()
            owners = self._listed.of_owners
            guests = [each for each in self._listed.sha256[len(owners) :] if each != _hash(replacing or "")]
            if as_owner or not owners:
                owners = (*owners[:1], *owners[1:][2 - MOST_OWNERS :], _hash(secret))
            else:
                guests.append(_hash(secret))
            kept = (*owners, *guests[len(owners) - MOST_PHONES :])
            self._listed = _PhonesFile(sha256=kept, owners=len(owners))
            try:
                write_private(self._path, self._listed.content())
            except InputError as error:
                self._warn(f"{error} Phones will have to pair again after a restart.")
        return secret

    def forget_all(self) -> None:
        """Unpairs every phone, by deleting the list, which works even on a full disk."""
        with self._writing:
            self._listed = _PhonesFile(sha256=())
            try:
                self._path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(
                    f"They are unpaired only until a restart. Cannot delete {self._path}: {error.strerror}."
                ) from error

    def catch_up(self) -> None:
        """Takes in what other servers have changed. It never waits for a write, which does so itself."""
        if not self._writing.acquire(blocking=False):
            return
        try:
            if (stamp := stamp_of(self._path)) != self._stamp:
                self._stamp, before = stamp, self._listed.sha256
                self._listed = self._load()
                if before and set(before).isdisjoint(self._listed.sha256):
                    self._put_out()
        except InputError as error:
            self._warn(str(error))
        finally:
            self._writing.release()

    def _load(self) -> _PhonesFile:
        listed = _PhonesFile.load(self._path)
        if listed is None and self._stamp:
            self._warn(f"The list of phones in {self._path} cannot be read, so each will have to pair again.")
        return listed or _PhonesFile(sha256=())


def write_private(path: Path, content: bytes) -> None:
    """Writes a file that only this user can read. Its folder is closed first, so it is never open."""
    with suppress(OSError):  # FAT has no permissions, and any other failure is reported by the write.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.parent.chmod(0o700)
    write_whole(path, content)
    with suppress(OSError):
        path.chmod(0o600)


def _is_among(secret: str | None, hashes: tuple[str, ...]) -> bool:
    digest = _hash(secret or "")
    return any(secrets.compare_digest(digest, known) for known in hashes)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()

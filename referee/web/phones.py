"""The phones that have been paired. Each holds a secret, of which only a hash is kept here."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.errors import InputError
from referee.files import read_start, stamp_of, write_whole

KIND = "subbuteo-referee phones"
FORMAT = 1
LARGEST_BYTES = 1 << 16
MOST_PHONES = 64
"""More than a club has. Beyond it, the one paired longest ago has to pair again."""
SECRET_BYTES = 32
"""Too many to guess, which is why a plain hash will do."""


class Phones:
    """A browser sends one cookie to every port, so all the servers of a home keep to the one list."""

    def __init__(
        self, path: Path, warn: Callable[[str], None], put_out: Callable[[], None] = lambda: None
    ) -> None:
        """`put_out` is called on finding that another server has unpaired them all."""
        self._path, self._warn, self._put_out, self._writing = path, warn, put_out, threading.RLock()
        self._stamp = stamp_of(path)
        self._hashes = self._load()

    def knows(self, secret: str | None) -> bool:
        self.catch_up()
        digest = _hash(secret or "")
        return any(secrets.compare_digest(digest, known) for known in self._hashes)

    def add(self) -> str:
        """The new phone's secret."""
        secret = secrets.token_urlsafe(SECRET_BYTES)
        with self._writing:
            self.catch_up()
            self._hashes = (*self._hashes, _hash(secret))[-MOST_PHONES:]
            document = {"kind": KIND, "format": FORMAT, "sha256": [each.hex() for each in self._hashes]}
            try:
                write_private(self._path, json.dumps(document, indent=1) + "\n")
            except InputError as error:
                self._warn(f"{error} Phones will have to pair again after a restart.")
        return secret

    def forget_all(self) -> None:
        """Deleting works even on a full disk."""
        with self._writing:
            self._hashes = ()
            try:
                self._path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(
                    f"They are unpaired only until a restart. Cannot delete {self._path}: {error.strerror}."
                ) from error

    def catch_up(self) -> None:
        """It never waits for a write, which catches up itself."""
        if not self._writing.acquire(blocking=False):
            return
        try:
            if (stamp := stamp_of(self._path)) != self._stamp:
                self._stamp, before = stamp, self._hashes
                self._hashes = self._load()
                if before and set(before).isdisjoint(self._hashes):
                    self._put_out()
        except InputError as error:
            self._warn(str(error))
        finally:
            self._writing.release()

    def _load(self) -> tuple[bytes, ...]:
        try:
            if not self._path.exists():
                return ()
            document = json.loads(read_start(self._path, LARGEST_BYTES))
            if (version := document["format"]) <= FORMAT:
                return tuple(bytes.fromhex(each) for each in document["sha256"])
        except (InputError, OSError, ValueError, LookupError, TypeError, RecursionError):
            self._warn(f"The list of phones in {self._path} cannot be read, so each will have to pair again.")
            return ()
        raise InputError(
            f"{self._path} was made by a newer referee (phones format {version}; this one reads {FORMAT}). "
            "Upgrade, or delete it and pair again."
        )


def write_private(path: Path, text: str) -> None:
    """The folder is closed to other users first, so that the file is never open to them."""
    with suppress(OSError):  # FAT has no permissions, and any other failure is reported by the write.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.parent.chmod(0o700)
    write_whole(path, text.encode())
    with suppress(OSError):
        path.chmod(0o600)


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()

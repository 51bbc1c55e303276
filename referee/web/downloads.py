"""Files that a browser is to save, under names that say which match they are of."""

import re
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from starlette.responses import Response

from referee.match.account import Account
from referee.table.pieces import Team

LONGEST_STEM = 50
"""Letters, each of up to four bytes, where a file system allows 255."""


def attachment(account: Account, file_name: str) -> dict[str, str]:
    """The header. Only letters, digits and hyphens of the teams' names get into it."""
    teams = " v ".join(account.names[team] for team in Team)
    stem = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", teams)))[:LONGEST_STEM]
    name = f"{stem}-{file_name}"
    plain = re.sub(r"[^A-Za-z0-9.-]", "", unicodedata.normalize("NFD", name)).lstrip("-")
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"}


def download(account: Account, file_name: str, media_type: str, write: Callable[[Path], object]) -> Response:
    """For a file that is small, and quick to make."""
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        write(path := Path(folder) / file_name)
        return Response(path.read_bytes(), media_type=media_type, headers=attachment(account, file_name))

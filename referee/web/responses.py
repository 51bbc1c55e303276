"""Responses that several routes give: a refusal in one plain sentence, and a file to save."""

import html
import math
import re
import tempfile
import unicodedata
from collections.abc import Callable, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from referee.calibration.failures import CalibrationError
from referee.errors import InputError
from referee.match.corrections import OutOfDateError
from referee.match.history import History
from referee.store.database import InPlayError
from referee.store.uploads import OutOfStepError
from referee.table import Team
from referee.web.wording import for_a_page

T = TypeVar("T")

_UNROUTED = {
    404: "There is nothing at this address.",
    405: "This address does not take that kind of request.",
}
_PAGE = """<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Referee</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/base.css">
<main class="door"><p>{}</p><a class="button" href="/matches">Library</a></main>
"""

LONGEST_STEM = 50
"""Letters, each of up to four bytes, where a file system allows 255."""


class RefusedError(InputError):
    """A refusal with a status of its own. Any other `InputError` is given 400."""

    def __init__(self, status: HTTPStatus, words: str, wait_s: float | None = None) -> None:
        super().__init__(words)
        self.status, self.wait_s = status, wait_s


def or_not_found(find: Callable[[str], T], name: str) -> T:
    try:
        return find(name)
    except InputError as error:
        raise RefusedError(HTTPStatus.NOT_FOUND, str(error)) from error


def is_visit(connection: HTTPConnection) -> bool:
    """Whether it is a person opening a match's address, rather than a page or a program."""
    is_get, path = connection.scope.get("method") == "GET", connection.scope["path"]
    return is_get and path.startswith("/matches") and "text/html" in connection.headers.get("accept", "")


def refusal(error: Exception) -> Response:
    words, status, headers = _explained(error)
    return JSONResponse({"error": for_a_page(words)}, status, headers)


async def refuse(request: Request, error: Exception) -> Response:
    if not is_visit(request):
        return refusal(error)
    words, status, headers = _explained(error)
    return HTMLResponse(_PAGE.format(html.escape(for_a_page(words))), status, headers)


def _explained(error: Exception) -> tuple[str, int, Mapping[str, str] | None]:
    match error:
        case RefusedError():
            headers = None if error.wait_s is None else {"Retry-After": str(math.ceil(error.wait_s))}
            return str(error), error.status, headers
        case HTTPException():
            words = _UNROUTED.get(error.status_code, "That request cannot be answered.")
            return words, error.status_code, error.headers
        case TimeoutError():
            return (
                "The referee is not answering. Try again in a moment.",
                HTTPStatus.SERVICE_UNAVAILABLE,
                None,
            )
        case CalibrationError() if error.findings:
            return str(error), HTTPStatus.BAD_REQUEST, {"Link": '</api/refused.jpg>; rel="describedby"'}
        case OutOfDateError() | InPlayError() | OutOfStepError():
            return str(error), HTTPStatus.CONFLICT, None
        case _:
            return str(error), HTTPStatus.BAD_REQUEST, None


def attachment(history: History, file_name: str) -> dict[str, str]:
    """The header that names a download. Only letters, digits and hyphens of the teams' names get in."""
    teams = " v ".join(history.names[team] for team in Team)
    stem = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", teams)))[:LONGEST_STEM]
    name = f"{stem}-{file_name}"
    plain = re.sub(r"[^A-Za-z0-9.-]", "", unicodedata.normalize("NFD", name)).lstrip("-")
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"}


def download(history: History, file_name: str, media_type: str, write: Callable[[Path], object]) -> Response:
    """A response with a file that is small, and quick to make."""
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        write(path := Path(folder) / file_name)
        return Response(path.read_bytes(), media_type=media_type, headers=attachment(history, file_name))

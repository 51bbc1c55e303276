"""What every request must pass before any route sees it."""

import asyncio
import re
from http import HTTPStatus
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.web.addresses import is_own_host
from referee.web.phones import Phones
from referee.web.responses import RefusedError, is_visit, refusal

COOKIE = "referee_phone"
OPEN = frozenset({"/api/pair", "/api/say-code", "/api/scoreboard"})
CLOSED = ("/api", "/matches")
"""All else under these is for paired phones, so a new route is closed without anybody's remembering."""
LARGEST_BODY_BYTES = 8 << 10
"""Ten times the longest message, which is a match with every house rule."""
BODY_WITHIN_S = 10.0
"""Even poor Wi-Fi carries that much in this time."""
_UPLOAD = re.compile(r"/api/uploads/\w+/videos")
"""The one route that reads its own body, and has its own limits."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; manifest-src 'self'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "connect-src 'self'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # With "no-referrer", some browsers give the page's own requests an Origin of "null".
    "Referrer-Policy": "same-origin",
    # Cookies ignore ports, so another server on this machine could otherwise show the camera in an <img>.
    "Cross-Origin-Resource-Policy": "same-origin",
}


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def door_to(page: str) -> str:
    """The page that pairs a phone and then goes on to `page`."""
    return f"/pair?{urlencode({'to': page})}"


def is_owner(connection: HTTPConnection) -> bool:
    """Whether a request comes from one of the owner's phones or browsers."""
    phones: Phones = connection.app.state.phones
    return phones.is_owners(connection.cookies.get(COOKIE))


def owner_only(connection: HTTPConnection) -> None:
    """Refuses a guest. A route takes it as `dependencies=[Depends(owner_only)]`."""
    if not is_owner(connection):
        raise RefusedError(HTTPStatus.FORBIDDEN, "Only the owner's phone may do that. This one is a guest's.")


class Guard:
    """Middleware that refuses other sites, unpaired phones and large bodies, and adds the headers."""

    def __init__(self, app: ASGIApp, phones: Phones) -> None:
        self._app, self._phones = app, phones

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        send = _with_headers(send, connection)
        try:
            self._admit(connection)
            if scope["type"] == "http" and not _is_upload(scope):
                receive = _replaying(await _small_body(Request(scope, receive)), receive)
        except ClientDisconnect:
            pass
        except RefusedError as error:
            if scope["type"] == "http":
                await _turned_away(error, connection)(scope, receive, send)
            else:
                await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _admit(self, connection: HTTPConnection) -> None:
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        if not is_own_host(host):
            words = "Open the referee by its IP address, or by its own name followed by .local."
            raise RefusedError(HTTPStatus.FORBIDDEN, words)
        # Browsers give an origin with every POST and WebSocket. Other programs hold nobody else's cookie.
        if origin is not None and origin.lower() != f"http://{host.lower()}":
            raise RefusedError(HTTPStatus.FORBIDDEN, "Only the referee's own page may ask that.")
        if "\0" in connection.scope["path"]:
            # Older releases of Starlette fail on trying it as a file's name.
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is nothing at that address.")
        is_closed = connection.scope["path"].startswith(CLOSED) and connection.scope["path"] not in OPEN
        if is_closed and not self._phones.knows(connection.cookies.get(COOKIE)):
            raise RefusedError(HTTPStatus.UNAUTHORIZED, "This phone is not paired with the referee.")


def _is_api(connection: HTTPConnection) -> bool:
    return bool(connection.scope["path"].startswith("/api"))


def _is_upload(scope: Scope) -> bool:
    return scope["method"] == "POST" and _UPLOAD.fullmatch(scope["path"]) is not None


def _turned_away(error: RefusedError, connection: HTTPConnection) -> Response:
    """The refusal. Somebody who has followed a link to a match is led to pair instead."""
    if error.status is HTTPStatus.UNAUTHORIZED and is_visit(connection):
        return RedirectResponse(door_to(quote(connection.scope["path"])), HTTPStatus.SEE_OTHER)
    return refusal(error)


async def _small_body(request: Request) -> bytes:
    """Reads a body up to the limit, counting as it comes, since a chunked one gives no length."""
    body = b""
    try:
        async with asyncio.timeout(BODY_WITHIN_S):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY_BYTES:
                    raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That request is too large.")
    except TimeoutError:
        raise RefusedError(HTTPStatus.REQUEST_TIMEOUT, "That request took too long to arrive.") from None
    return body


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _with_headers(send: Send, connection: HTTPConnection) -> Send:
    host = connection.headers.get("host", "")
    # Before version 15.4, Safari does not count the page's own WebSockets as 'self'.
    policy = f"{_POLICY} ws://{host}" if is_own_host(host) and "[" not in host else _POLICY
    caching = "no-store" if _is_api(connection) else "no-cache"

    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update({**_HEADERS, "Cache-Control": caching})
            headers.setdefault("Content-Security-Policy", policy)
        await send(message)

    return send_with_headers

"""The web server: the routes and the pages' files. It has its own thread, so that refereeing never waits."""

import asyncio
import errno
import logging
import mimetypes
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from referee.app.library import Library
from referee.errors import InputError
from referee.web.addresses import site_for
from referee.web.guard import Guard
from referee.web.pairing import LINK, Invitation, Noticeboard, Pairing
from referee.web.responses import refusal, refuse
from referee.web.routes.jobs import job_routes, upload_routes
from referee.web.routes.live import board_routes, detail_routes, playing_routes, rule_routes
from referee.web.routes.matches import correcting_routes, keeping_routes, list_routes, report_routes
from referee.web.routes.pairing import pairing_routes
from referee.web.routes.setting_up import length_routes, setting_up_routes

STATIC = Path(__file__).parents[1] / "static"
_PAGES = {"/": "pair.html", "/pair": "pair.html", "/matches": "library.html"}
_LIVE_PAGES = {"/": "index.html", "/tv": "tv.html", "/bar": "bar.html"}
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".mp4": "video/mp4",
    ".svg": "image/svg+xml",
}
"""Of the files that are served. Windows takes types from its registry, where scripts are often plain text."""

MOST_CONNECTIONS = 200
"""A browser opens about six. This is well short of the files that a process may hold open."""
LARGEST_MESSAGE_BYTES = 256
"""Pages send nothing down a WebSocket but its own pings and farewells, of at most 125 bytes."""
PING_S = 10.0
"""A phone that has gone to sleep gives up its socket within twice this."""
GRACE_S = 1
"""What a request is given to finish as the server stops."""


def make_app(library: Library, pairing: Pairing) -> FastAPI:
    """The library's routes behind the guard, and the live ones too if a referee is at the table."""
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    session = library.session
    routers = [
        _page_routes(_PAGES | _LIVE_PAGES if session else _PAGES),
        pairing_routes(pairing, session),
        rule_routes(),
        length_routes(),
        report_routes(library),
        list_routes(library),
        keeping_routes(library),
        correcting_routes(library),
        upload_routes(library),
        job_routes(library),
    ]
    if session:
        routers += [
            board_routes(session, pairing.phones),
            detail_routes(session),
            playing_routes(session),
            setting_up_routes(session),
        ]
    # Without a schema there are no documentation pages either.
    app = FastAPI(openapi_url=None, routes=[route for router in routers for route in router.routes])
    app.state.phones = pairing.phones
    app.add_middleware(Guard, phones=pairing.phones)
    for error in (InputError, HTTPException, TimeoutError):
        app.add_exception_handler(error, refuse)
    app.add_exception_handler(RequestValidationError, _refuse_address)
    return app


def _page_routes(pages: Mapping[str, str]) -> APIRouter:
    routes, files = APIRouter(), StaticFiles(directory=STATIC, check_dir=False)
    names = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*")}

    async def page(request: Request) -> Response:
        return await files.get_response(pages[request.scope["path"]], request.scope)

    for path in pages:
        routes.get(path)(page)

    @routes.get("/static/{name:path}")
    async def file(name: str, request: Request) -> Response:
        # On Windows, any other might name a drive, a device or another computer.
        if name not in names:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return await files.get_response(name, request.scope)

    return routes


async def _refuse_address(request: Request, error: Exception) -> Response:
    """Refuses a request that FastAPI finds fault with. `messages.body` reads bodies, so it is the address."""
    return refusal(InputError("Part of this address is not what it should be."))


@dataclass(frozen=True, slots=True)
class RunningServer:
    """A server that is listening, and the way to invite a phone to it."""

    port: int
    pairing: Pairing
    app: FastAPI

    def invitation(self) -> Invitation:
        return self.pairing.invitation()


@contextmanager
def serving(
    library: Library, host: str, port: int, noticeboard: Noticeboard | None = None, page: str | None = None
) -> Iterator[RunningServer]:
    """Serves the pages. Browsers may connect as soon as this is entered, and port 0 is any that is free.

    The link that is left in the home folder leads to `page`, if there is one.
    """
    with ExitStack() as held:
        listener = held.enter_context(_listen(host, port))
        port, session = listener.getsockname()[1], library.session
        # A home has one live referee, but any number of servers without one.
        link_name = LINK if session else f"link-{port}.txt"
        site = partial(site_for, host, port)
        pairing = Pairing(library.home.path, site, library.warn, noticeboard, link_name, page)
        held.callback(pairing.close)
        if session:
            session.pairing_code = pairing.code_for_the_table
            held.callback(setattr, session, "pairing_code", None)
        app = make_app(library, pairing)
        held.enter_context(_running(app, listener))
        yield RunningServer(port, pairing, app)


def _listen(host: str, port: int) -> socket.socket:
    """Opens the port on the caller's thread, since uvicorn would log a failure and exit."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OverflowError:
        raise InputError(f"There is no port {port}. Choose one from 1024 to 65535 with --port.") from None
    except (OSError, TypeError) as error:
        words = {
            errno.EADDRINUSE: f"Port {port} is taken, perhaps by another referee. Change it with --port.",
            errno.EACCES: f"This user may not serve on port {port}. Choose one from 1024 up with --port.",
        }
        otherwise = f"Cannot serve the page on '{host}'. Give --host one of this machine's own addresses."
        raise InputError(words.get(getattr(error, "errno", 0), otherwise)) from error


@contextmanager
def _running(app: FastAPI, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        http="h11",  # It limits the size of headers, which httptools does not.
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,  # Or a guesser could name a new address for each guess.
        limit_concurrency=MOST_CONNECTIONS,
        ws_max_size=LARGEST_MESSAGE_BYTES,
        ws_ping_interval=PING_S,
        ws_ping_timeout=PING_S,
        ws_per_message_deflate=False,  # It would compress each board again for each phone.
        timeout_graceful_shutdown=GRACE_S,
    )
    config.load()
    server = uvicorn.Server(config)

    def run() -> None:
        # Windows's usual loop stops listening for good if a phone drops out as it is connecting.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))

    thread = threading.Thread(target=run, name="page", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # A request that is cut short now is no fault, and should not end a match with a traceback.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        server.should_exit = True
        thread.join(2 * GRACE_S)

"""Runs the app on a thread of its own, so that refereeing never waits on a browser."""

import errno
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

import uvicorn
from fastapi import FastAPI

from referee.errors import InputError
from referee.live.shelf import Shelf
from referee.web.addresses import site_for
from referee.web.app import make_app
from referee.web.pairing import LINK, Invitation, Noticeboard, Pairing

MOST_CONNECTIONS = 200
"""A browser opens about six. This is well short of the files that a process may hold open."""
LARGEST_MESSAGE_BYTES = 256
"""Pages send nothing down a WebSocket but its own pings and farewells, of at most 125 bytes."""
PING_S = 10.0
"""A phone that has gone to sleep gives up its socket within twice this."""
GRACE_S = 1
"""What a request is given to finish as the server stops."""


@dataclass(frozen=True, slots=True)
class Served:
    port: int
    pairing: Pairing
    app: FastAPI

    def invitation(self) -> Invitation:
        return self.pairing.invitation()


@contextmanager
def serving(
    shelf: Shelf, host: str, port: int, noticeboard: Noticeboard | None = None, page: str | None = None
) -> Iterator[Served]:
    """Port 0 is any that is free. Browsers may connect as soon as this is entered.

    The link that is left in the home folder leads to `page`, if there is one.
    """
    with ExitStack() as held:
        listener = held.enter_context(_listen(host, port))
        port, session = listener.getsockname()[1], shelf.session
        # A home has one live referee, but any number of servers without one.
        link_name = LINK if session else f"link-{port}.txt"
        site = partial(site_for, host, port)
        pairing = Pairing(shelf.home.path, site, shelf.warn, noticeboard, link_name, page)
        held.callback(pairing.close)
        if session:
            session.pairing_code = pairing.code_for_the_table
            held.callback(setattr, session, "pairing_code", None)
        app = make_app(shelf, pairing)
        held.enter_context(_running(app, listener))
        yield Served(port, pairing, app)


def _listen(host: str, port: int) -> socket.socket:
    """Done here, on the caller's thread, since uvicorn would log a failure and exit."""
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
        loop="asyncio",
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
    thread = threading.Thread(target=server.run, args=([listener],), name="page", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # A request that is cut short now is no fault, and should not end a match with a traceback.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        server.should_exit = True
        thread.join(2 * GRACE_S)

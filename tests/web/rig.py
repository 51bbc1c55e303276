"""A real session and a real server on loopback, looking at a drawn line-up."""

import json
import math
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from unittest.mock import create_autospec, patch

import httpx
from websockets.sync.client import connect

from referee.app.library import Library
from referee.app.live.session import Session
from referee.app.live.signals import Signals, Terminal, Warnings
from referee.hardware.lights import Lights
from referee.hardware.voice import Voice
from referee.store.settings import Home
from referee.video.feed import Feed
from referee.web.guard import COOKIE
from referee.web.pairing import Noticeboard
from referee.web.server import RunningServer, serving
from tests.staging.studio import FOOTBALL_STUDIO

PATIENCE_S = 60.0
"""Only a failing test waits this long."""
FRAME_EVERY_S = 0.2

line_up = cache(FOOTBALL_STUDIO.photo)


class StillCamera:
    def read(self, timeout_s):
        time.sleep(FRAME_EVERY_S)
        return replace(line_up(), t=time.monotonic())

    def close(self):
        pass


def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline_s
        time.sleep(0.01)
    return found


def hear(socket, wanted=lambda board: True):
    """The next board that is as wanted."""
    return until(lambda: wanted(board := json.loads(socket.recv(PATIENCE_S))) and board)


@dataclass
class Rig:
    library: Library
    served: RunningServer
    voice: Voice
    noticeboard: Noticeboard
    warnings: list
    held: ExitStack = field(repr=False)

    @property
    def session(self):
        return self.library.session

    @property
    def site(self):
        return f"http://127.0.0.1:{self.served.port}"

    def stranger(self):
        client = httpx.Client(base_url=self.site, timeout=PATIENCE_S, trust_env=False, verify=False)
        return self.held.enter_context(client)

    def phone(self):
        """One of the owner's."""
        client = self.stranger()
        client.post("/api/pair", json={"key": self.served.invitation().key}).raise_for_status()
        return client

    def guest(self):
        client, key = self.stranger(), self.served.pairing.guests_invitation().key
        if not self.served.pairing.phones.has_owner():
            self.phone()
        client.post("/api/pair", json={"key": key}).raise_for_status()
        return client

    def socket(self, path, phone=None, **options):
        headers = {"Cookie": f"{COOKIE}={phone.cookies[COOKIE]}"} if phone else {}
        url = f"ws://127.0.0.1:{self.served.port}{path}"
        return connect(url, additional_headers=headers, open_timeout=PATIENCE_S, max_queue=None, **options)


def new_session(folder, warnings, voice):
    lights = create_autospec(Lights, instance=True)
    signals = Signals(voice, lights, Warnings(warnings.append), create_autospec(Terminal, instance=True))
    # A busy machine must not be warned that it fell behind.
    with patch.multiple("referee.video.feed", BACKLOG_S=math.inf, BACKLOG_BYTES=sys.maxsize):
        feed = Feed(StillCamera)
    return Session(Home(folder), feed, signals)


@contextmanager
def rigged(folder, table=None, refereeing=True):
    with ExitStack() as held:
        warnings, voice = [], create_autospec(Voice, instance=True)
        noticeboard = create_autospec(Noticeboard, instance=True)
        session = new_session(folder, warnings, voice)
        library = held.enter_context(closing(Library(session.home, session.signals.warn, session)))
        held.callback(session.close)
        if table:
            session.wait_for(session.use_table(table))
        if refereeing:
            line_up()
            thread = threading.Thread(target=session.run, daemon=True)
            thread.start()
            held.callback(thread.join, PATIENCE_S)
            held.callback(session.stop)
            until(session.stills)
        served = held.enter_context(serving(library, "127.0.0.1", 0, noticeboard))
        yield Rig(library, served, voice, noticeboard, warnings, held)


@contextmanager
def without_a_camera(folder, outside=None):
    """As `referee serve` has it."""
    with ExitStack() as held:
        warnings, noticeboard = [], create_autospec(Noticeboard, instance=True)
        library = held.enter_context(closing(Library(Home(folder), warnings.append, outside=outside)))
        served = held.enter_context(serving(library, "127.0.0.1", 0, noticeboard))
        yield Rig(library, served, None, noticeboard, warnings, held)


def match_of(phone):
    return phone.get("/api/board").json()["match"]


def tell(phone, word, showing=None, **fields):
    """`showing` is the match as the phone last saw it."""
    match = showing or match_of(phone)
    said = {"input": word, "match": match["name"], "seen": match["seen"], **fields}
    return phone.post("/api/input", json=said)


def is_refusal(response, status):
    [words] = response.json().values()
    return response.status_code == status and "\n" not in words and words.endswith(".")

"""Keeps open pages up to date. Each is sent the whole of the latest board, so none can fall out of step."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from referee.app.live.board import Board
from referee.app.live.session import Session
from referee.web.guard import address_of

LEAST_GAP_S = 0.08
"""Just under the time between a session's boards, so that pieces glide and a burst is sent as one."""
HEARTBEAT_S = 2.0
"""A page that hears nothing for much longer knows that it is cut off."""
MOST_SOCKETS = 16
"""For each broadcast, so that televisions cannot crowd out the players."""
MOST_FROM_EACH = 6
"""A few tabs, and a few sockets that died in a phone's sleep and have not been noticed yet."""
UNPAIRED, TOO_MANY, NOT_LISTENING = 4401, 1013, 1008
"""Close codes."""


class Broadcast:
    """Sends one view of the board to many WebSockets. All but `_nudge` runs on the event loop."""

    def __init__(self, session: Session, view: Callable[[Board], Any]) -> None:
        self._session, self._view = session, view
        self._written: tuple[Board, str] | None = None
        self._watchers: dict[asyncio.Event, str] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        session.subscribe(self._nudge)

    def text(self) -> str:
        """The view as JSON, written once for all who ask."""
        board = self._session.board
        if self._written is None or self._written[0] is not board:
            self._written = board, json.dumps(self._view(board), separators=(",", ":"), allow_nan=False)
        return self._written[1]

    async def serve(self, socket: WebSocket, is_welcome: Callable[[], bool] = lambda: True) -> None:
        await socket.accept()
        address, others = address_of(socket), list(self._watchers.values())
        if len(others) >= MOST_SOCKETS or others.count(address) >= MOST_FROM_EACH:
            await socket.close(TOO_MANY)
            return
        news, self._loop = asyncio.Event(), asyncio.get_running_loop()
        self._watchers[news] = address
        talking = asyncio.create_task(self._talk(socket, news, is_welcome))
        hearing = asyncio.create_task(socket.receive())
        try:
            await asyncio.wait((talking, hearing), return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._watchers[news]
            talking.cancel()
            hearing.cancel()
        # A socket that has just gone raises one or the other, depending on how far its closing had got.
        with suppress(WebSocketDisconnect, RuntimeError):
            if talking.done():
                talking.result()
                await socket.close(UNPAIRED)
            elif hearing.result()["type"] == "websocket.receive":
                await socket.close(NOT_LISTENING)

    async def _talk(self, socket: WebSocket, news: asyncio.Event, is_welcome: Callable[[], bool]) -> None:
        """Sends each new board. None is queued: a slow phone holds up only itself, and gets the latest."""
        sent, due_s = "", 0.0
        while is_welcome():
            news.clear()
            if (text := self.text()) != sent or time.monotonic() >= due_s:
                await socket.send_text(text)
                sent, due_s = text, time.monotonic() + HEARTBEAT_S
                await asyncio.sleep(LEAST_GAP_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(due_s - time.monotonic()):
                    await news.wait()

    def _nudge(self) -> None:
        """Wakes the senders, from the refereeing thread."""
        if self._watchers and self._loop:
            with suppress(RuntimeError):  # The server has just stopped.
                self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        for news in self._watchers:
            news.set()

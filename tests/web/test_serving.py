import mimetypes
import socket
import threading
from contextlib import ExitStack, closing

import pytest
from websockets.exceptions import ConnectionClosed

from referee.app.library import Library
from referee.app.live import inbox
from referee.errors import InputError
from referee.store.settings import Home
from referee.web import broadcast
from referee.web.routes.setting_up import Shared
from referee.web.server import STATIC, serving
from referee.web.views import board as board_view
from tests.web.rig import PATIENCE_S, hear, is_refusal, rigged, until


def test_a_port_that_is_taken_is_one_clear_error_and_leaves_the_first_server_alone(tmp_path):
    with rigged(tmp_path, refereeing=False) as rig, closing(Library(Home(tmp_path), pytest.fail)) as second:
        taken = pytest.raises(InputError, match=f"Port {rig.served.port} is taken")
        with taken, serving(second, "127.0.0.1", rig.served.port):
            pass
        assert rig.served.pairing.link_file.read_text().strip() == rig.served.invitation().url


def test_it_stops_with_a_page_open_and_gives_up_its_port(tmp_path):
    with ExitStack() as outlasting:
        with rigged(tmp_path, refereeing=False) as rig:
            television = outlasting.enter_context(rig.socket("/api/scoreboard"))
            hear(television)
        with pytest.raises(ConnectionClosed):
            hear(television, lambda board: False)
    until(lambda: all(thread.name != "page" for thread in threading.enumerate()))
    assert rig.session.pairing_code is None
    socket.create_server(("127.0.0.1", rig.served.port)).close()


def test_the_pages_files_have_their_types_whatever_the_computer_says(tmp_path):
    files = {path.suffix: path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.*")}
    for suffix in files:
        mimetypes.add_type("text/plain", suffix)
    with rigged(tmp_path, refereeing=False) as rig:
        served = {suffix: rig.stranger().get(f"/static/{name}").headers for suffix, name in files.items()}
    assert {suffix: headers["Content-Type"].partition(";")[0] for suffix, headers in served.items()} == {
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
    }


def test_a_referee_that_has_no_picture_or_does_not_answer_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "ANSWER_WITHIN_S", 0.01)
    with rigged(tmp_path, refereeing=False) as rig:
        phone = rig.phone()
        assert is_refusal(phone.get("/api/picture.jpg"), 503)
        assert is_refusal(phone.post("/api/manner", json={"volume": 0.1}), 503)
        assert is_refusal(phone.get("/api/pitch"), 404)
        assert is_refusal(phone.get("/api/measure"), 409)


def test_a_board_is_written_once_for_all_and_sent_only_if_it_is_news(tmp_path, monkeypatch):
    written, write = [], board_view.BoardView.__call__
    monkeypatch.setattr(broadcast, "HEARTBEAT_S", PATIENCE_S)
    monkeypatch.setattr(
        board_view.BoardView,
        "__call__",
        lambda view, board: written.append(board.version) or write(view, board),
    )
    with rigged(tmp_path, refereeing=False) as rig:
        session, manner, phone = rig.session, rig.session.board.settings.manner, rig.phone()
        session.wait_for(session.set_manner(manner))
        assert written == []
        sockets = [rig.held.enter_context(rig.socket("/api/board", phone)) for _ in range(3)]
        assert hear(sockets[0]) == hear(sockets[1]) == hear(sockets[2])
        session.wait_for(session.set_manner(manner))
        until(lambda: session.board.version in written)
        session.wait_for(session.set_manner(manner.model_copy(update={"volume": 0.25})))
        assert [hear(each)["settings"]["manner"]["volume"] for each in sockets] == [0.25] * 3
    assert written == [1, 2, 3]


def test_a_quiet_socket_has_a_heartbeat(tmp_path, monkeypatch):
    monkeypatch.setattr(broadcast, "HEARTBEAT_S", 0.01)
    with rigged(tmp_path, refereeing=False) as rig, rig.socket("/api/scoreboard") as television:
        assert hear(television) == hear(television) == {"match": None}


def test_a_picture_is_shared_until_it_has_aged_or_the_table_is_another():
    now_s, numbers = [0.0], iter(range(9))
    shared = Shared(lambda: next(numbers), 1.0, lambda: now_s[0])
    assert [shared.get(), shared.get()] == [0, 0]
    now_s[0] = 1.0
    assert [shared.get(), shared.get(), shared.get("another table")] == [1, 1, 2]

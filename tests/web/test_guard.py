import re
import socket

import pytest
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus

from referee.web.broadcast import MOST_FROM_EACH, NOT_LISTENING, TOO_MANY
from referee.web.guard import COOKIE, LARGEST_BODY_BYTES
from tests.web.rig import hear, is_refusal, rigged

OPEN_TO_ALL = {
    "/",
    "/pair",
    "/tv",
    "/bar",
    "/static/{name:path}",
    "/api/pair",
    "/api/say-code",
    "/api/scoreboard",
}
MESSAGE_TOO_BIG = 1009


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rigged(tmp_path_factory.mktemp("home"), refereeing=False) as rig:
        yield rig


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        hear(socket, lambda board: False)
    return closed.value.rcvd.code


@pytest.mark.parametrize("cookie", [None, "", "made-up"])
def test_every_route_but_the_open_ones_refuses_the_unpaired(rig, cookie):
    rig.phone()
    stranger, routes = rig.stranger(), rig.served.app.routes
    if cookie is not None:
        stranger.cookies[COOKIE] = cookie
    closed = [route for route in routes if route.path not in OPEN_TO_ALL]
    assert {route.path for route in routes} > OPEN_TO_ALL | {"/api/picture.jpg", "/api/input"}
    for route in closed:
        path = re.sub(r"{\w+}", "1", route.path)
        if isinstance(route, WebSocketRoute):
            with pytest.raises(InvalidStatus, match="403"):
                rig.held.enter_context(rig.socket(path, stranger if cookie else None))
        else:
            assert all(is_refusal(stranger.request(method, path), 401) for method in route.methods), path


@pytest.mark.parametrize(
    "path",
    [
        "/docs",
        "/redoc",
        "/openapi.json",
        "/%61pi/board",
        "/api/pair/%2e%2e/board",
        "/static/%2e%2e/guard.py",
        "/static/%00",
        "/static/C:%5CWindows%5Cwin.ini",
    ],
)
def test_there_is_no_other_way_in(rig, path):
    assert rig.stranger().get(path).status_code in (401, 404)


@pytest.mark.parametrize(
    ("host", "is_own"),
    [
        *(
            (host, True)
            for host in ("192.168.1.9:8300", "[::1]:8300", "localhost", "Pitch.local.:80", "pitch")
        ),
        *((host, False) for host in ("", "rebound.example", "pitch.local.example", "127.0.0.1.example")),
        *((host, False) for host in ("other.local", "localhost:80@rebound.example", "localhost; img-src *")),
    ],
)
def test_only_addresses_and_the_machines_own_names_are_hosts(rig, monkeypatch, host, is_own):
    monkeypatch.setattr(socket, "gethostname", lambda: "Pitch")
    assert rig.stranger().get("/api/scoreboard", headers={"Host": host}).status_code == (
        200 if is_own else 403
    )


def test_a_socket_checks_the_host_too(rig):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "dGhlIHNhbXBsZSBub25jZQ=="
    for host, status in (("localhost", 101), ("rebound.example", 403)):
        with rig.stranger().stream("GET", "/api/scoreboard", headers={**upgrade, "Host": host}) as response:
            assert response.status_code == status


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_use_a_paired_phone(rig, origin):
    phone = rig.phone()
    assert is_refusal(phone.post("/api/unpair-all", headers={"Origin": origin}), 403)
    with pytest.raises(InvalidStatus, match="403"):
        rig.held.enter_context(rig.socket("/api/board", phone, origin=origin))
    with rig.socket("/api/board", phone, origin=rig.site) as socket:
        assert hear(socket)["match"] is None


def test_a_large_body_is_refused_whether_or_not_it_gives_its_length(rig):
    padding = b" " * LARGEST_BODY_BYTES
    assert is_refusal(rig.stranger().post("/api/pair", content=padding + b"{}"), 413)
    assert is_refusal(rig.stranger().post("/api/pair", content=iter([padding, b"{}"])), 413)
    key = rig.served.invitation().key.encode()
    assert rig.stranger().post("/api/pair", content=iter([b'{"key": "', key, b'"}'])).status_code == 200


@pytest.mark.parametrize(("message", "code"), [("hello", NOT_LISTENING), ("x" * 300, MESSAGE_TOO_BIG)])
def test_a_socket_takes_no_messages(rig, message, code):
    with rig.socket("/api/scoreboard") as socket:
        hear(socket)
        socket.send(message)
        assert closing_code(socket) == code


def test_televisions_are_limited_and_cannot_crowd_out_a_phone(tmp_path):
    with rigged(tmp_path, refereeing=False) as rig:
        for _ in range(MOST_FROM_EACH):
            hear(rig.held.enter_context(rig.socket("/api/scoreboard")))
        with rig.socket("/api/scoreboard") as socket:
            assert closing_code(socket) == TOO_MANY
        with rig.socket("/api/board", rig.phone()) as socket:
            assert "camera" in hear(socket)


@pytest.mark.parametrize("path", ["/", "/api/scoreboard", "/api/board", "/nothing"])
def test_every_answer_has_the_security_headers(rig, path):
    headers = rig.stranger().get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Cache-Control"] == ("no-store" if path.startswith("/api") else "no-cache")

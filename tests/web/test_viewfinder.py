"""The live picture shows the table, and not the room."""

import asyncio
import io
from dataclasses import replace
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from fastapi import FastAPI
from PIL import Image

from referee.web.guard import COOKIE
from referee.web.routes import setting_up
from tests.staging.studio import FOOTBALL_STUDIO
from tests.web.rig import line_up

CORNER_PX = 8


def in_a_room(frame):
    """With something white in the corner of the picture, well away from the table."""
    y = frame.y.copy()
    y[:24, :24] = 235
    return replace(frame, y=y)


def shown(frame, table, who, query=""):
    """Whether the picture shows the room, and whether it shows anything in its middle."""
    session = SimpleNamespace(board=SimpleNamespace(table=table), feed=SimpleNamespace(latest=frame))
    app = FastAPI(routes=setting_up.setting_up_routes(session).routes)
    app.state.phones = SimpleNamespace(is_owners=lambda secret: secret == "owner")
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), cookies={COOKIE: who})
    jpeg = asyncio.run(client.get(f"http://localhost/api/picture.jpg{query}")).content
    picture = np.asarray(Image.open(io.BytesIO(jpeg)), float)
    rows, columns, _ = picture.shape
    parts = picture[:CORNER_PX, :CORNER_PX], picture[rows // 3 : rows // 2, columns // 3 : columns // 2]
    return tuple(bool(np.abs(part - setting_up.GREY).mean() > 10) for part in parts)


@pytest.mark.parametrize("query", ["", "?overlay=1"])
@pytest.mark.parametrize("who", ["owner", "guest"])
def test_a_table_that_has_been_found_is_shown_alone(who, query):
    assert shown(in_a_room(line_up()), FOOTBALL_STUDIO.table, who, query) == (False, True)


def test_the_room_shows_before_there_is_a_table_and_to_an_owner_who_asks():
    frame, table = in_a_room(line_up()), FOOTBALL_STUDIO.table
    assert shown(frame, None, "guest") == shown(frame, table, "owner", "?whole=1") == (True, True)
    assert shown(frame, table, "guest", "?whole=1") == (False, True)


def test_only_the_owner_sees_what_a_camera_that_was_turned_away_sees():
    wall, table = replace(line_up(), y=np.full_like(line_up().y, 220)), FOOTBALL_STUDIO.table
    assert [shown(wall, table, who) for who in ("owner", "guest")] == [(True, True), (False, False)]

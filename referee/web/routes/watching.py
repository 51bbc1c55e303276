"""Following the match, and looking things up."""

from http import HTTPStatus

from fastapi import APIRouter, Response, WebSocket

from referee.app.live.board import measure
from referee.app.live.session import Session
from referee.rulebook import all_clauses
from referee.web.broadcast import Broadcast
from referee.web.guard import COOKIE
from referee.web.phones import Phones
from referee.web.responses import RefusedError
from referee.web.views import View
from referee.web.views.board import BoardView, measurements_view
from referee.web.views.rules import clause_view, rules_view
from referee.web.views.scoreboard import scoreboard_view
from referee.web.views.table import pitch_view


def board_routes(session: Session, phones: Phones) -> APIRouter:
    routes = APIRouter()
    boards, scoreboards = Broadcast(session, BoardView(session)), Broadcast(session, scoreboard_view)

    @routes.get("/api/board")
    async def board() -> Response:
        return Response(boards.text(), media_type="application/json")

    @routes.websocket("/api/board")
    async def follow_board(socket: WebSocket) -> None:
        await boards.serve(socket, lambda: phones.knows(socket.cookies.get(COOKIE)))

    @routes.get("/api/scoreboard")
    async def scoreboard() -> Response:
        return Response(scoreboards.text(), media_type="application/json")

    @routes.websocket("/api/scoreboard")
    async def follow_scoreboard(socket: WebSocket) -> None:
        await scoreboards.serve(socket)

    return routes


def detail_routes(session: Session) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/pitch")
    def pitch() -> View:
        board = session.board
        if (table := board.match.table if board.match else board.table) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "The table has not been calibrated yet.")
        return pitch_view(table)

    @routes.get("/api/measure")
    def measurements() -> View:
        if (match := session.board.match) is None:
            raise RefusedError(HTTPStatus.CONFLICT, "There is no match under way.")
        return measurements_view(measure(match))

    @routes.get("/api/calls/{number}.jpg")
    def call_picture(number: int) -> Response:
        match = session.board.match
        if match is None or (jpeg := session.pictures.jpeg(match.name, number)) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is no picture of that call.")
        return Response(jpeg, media_type="image/jpeg")

    return routes


def rule_routes() -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/rules")
    def rules() -> View:
        return rules_view()

    @routes.get("/api/clause/{name}")
    def clause(name: str) -> View:
        if (found := all_clauses().get(name.upper())) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such clause.")
        return clause_view(found)

    return routes

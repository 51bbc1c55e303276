"""The live match: following it, starting it, speaking in it, and looking things up."""

import threading
from dataclasses import asdict
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Request, Response, WebSocket
from fastapi.responses import HTMLResponse

from referee.app.crib.page import POLICY, crib_page
from referee.app.live.board import Board, MatchBoard, measure
from referee.app.live.inbox import answer
from referee.app.live.pictures import has_picture
from referee.app.live.replay import InstantReplay
from referee.app.live.session import Session
from referee.errors import InputError
from referee.hardware.controls import Command
from referee.rulebook import all_clauses
from referee.rules import InputKind, Level, Reason, rule_set
from referee.rules.inputs import OVERRULES
from referee.store.settings import Manner
from referee.web.broadcast import Broadcast
from referee.web.guard import COOKIE
from referee.web.messages import Hold, NewMatch, NewReplay, Said, body
from referee.web.phones import Phones
from referee.web.responses import RefusedError
from referee.web.views import View
from referee.web.views.board import (
    CARDS,
    BoardView,
    appeals_view,
    call_view,
    measurements_view,
    scoreboard_view,
    seen,
)
from referee.web.views.rules import clause_view, rules_view
from referee.web.views.table import pitch_view

_ONCE_ONLY = {
    *OVERRULES,
    *CARDS,
    InputKind.AWARD,
    InputKind.MISSED_SCORE,
    InputKind.APPEAL,
    InputKind.RETAKE,
    InputKind.END_PERIOD,
    InputKind.END_MATCH,
    InputKind.SPARE_KEEPER,
}
"""Said twice or late, these would do something that nobody meant."""
_REFUSALS = (Reason.NOT_ALLOWED, Reason.NOTHING_TO_CHANGE)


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
        return measurements_view(measure(_under_way(session.board)))

    @routes.get("/api/time")
    def time_of_play() -> View:
        """What a missed score is timed back from. The board leaves it out, since it is always changing."""
        return {"t": _under_way(session.board).played_until_t}

    @routes.get("/api/appeals")
    def appeals() -> View:
        match = _under_way(session.board)
        return appeals_view(match.state, match.t)

    _add_call_routes(routes, session)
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

    @routes.get("/api/card")
    def card(request: Request, rules: str, level: Level = Level.STANDARD) -> Response:
        asked = request.query_params
        try:
            numbers = {name: float(asked[name]) for name in asked if name not in ("rules", "level", "with")}
        except ValueError:
            raise InputError(
                "Besides rules, level and with, a card takes only settings, as numbers."
            ) from None
        page = crib_page(rule_set(rules, asked.getlist("with"), level, numbers))
        return HTMLResponse(page, headers={"Content-Security-Policy": POLICY})

    return routes


def playing_routes(session: Session) -> APIRouter:
    routes, starting, setting = APIRouter(), threading.Lock(), threading.Lock()

    @routes.post("/api/input")
    def tell(said: Annotated[Said, body(Said)]) -> View:
        if said.input in _ONCE_ONLY and said.seen is None:
            raise InputError(f'"seen" is missing, and "{said.input}" needs it.')
        calls = answer(session.tell(said.as_input(), partial(_check_up_to_date, said)))
        heard = [worded for worded in calls if not worded.decision.silent]
        refused = any(worded.decision.call.reason in _REFUSALS for worded in heard)
        return {"accepted": not refused, "words": [worded.words for worded in heard]}

    @routes.post("/api/ref")
    def ask_ref() -> View:
        answer(session.ask(Command.ASK_REF))
        return {"words": _under_way(session.board).opinion}

    @routes.post("/api/match")
    def start_match(wanted: Annotated[NewMatch, body(NewMatch)]) -> View:
        with starting:
            if "replaces" in wanted.model_fields_set and wanted.replaces != _name(session.board):
                raise RefusedError(HTTPStatus.CONFLICT, "Another match has just been started.")
            answer(session.start_match(wanted.fixture, wanted.start))
            return {"name": _name(session.board)}

    @routes.post("/api/manner")
    def set_manner(wanted: Annotated[Manner, body(Manner)]) -> View:
        with setting:
            manner = session.board.settings.manner.model_copy(update=wanted.model_dump(exclude_unset=True))
            answer(session.set_manner(manner))
        return manner.model_dump(mode="json")

    _add_replay_routes(routes, session)
    return routes


def _add_call_routes(routes: APIRouter, session: Session) -> None:
    @routes.get("/api/calls")
    def calls() -> View:
        match = _under_way(session.board)
        return {"calls": [call_view(match, decision) for decision in answer(session.calls())]}

    @routes.get("/api/calls/{number}.jpg")
    def call_picture(number: int) -> Response:
        if match := session.board.match:
            latest = [decision for decision, _ in match.calls if decision.number == number]
            for decision in latest or answer(session.calls()):
                if decision.number == number and has_picture(decision.call):
                    return Response(match.pictures.of_call(decision), media_type="image/jpeg")
        raise RefusedError(HTTPStatus.NOT_FOUND, "There is no picture of that call.")


def _add_replay_routes(routes: APIRouter, session: Session) -> None:
    def showing(replay_id: str) -> tuple[MatchBoard, InstantReplay]:
        match = session.board.match
        if match is None or match.replay is None or match.replay.id != replay_id:
            raise RefusedError(HTTPStatus.CONFLICT, "That replay is over.")
        return match, match.replay

    @routes.post("/api/replay")
    def begin(wanted: Annotated[NewReplay, body(NewReplay)]) -> View:
        _under_way(session.board)
        is_chosen = wanted.call is not None or wanted.recent
        answer(session.replay(wanted.call) if is_chosen else session.ask(Command.REPLAY))
        replay = _under_way(session.board).replay
        return {"id": replay and replay.id}

    @routes.delete("/api/replay")
    def end() -> View:
        answer(session.end_replay())
        return {}

    @routes.get("/api/replay/{replay_id}")
    def cut(replay_id: str) -> View:
        match, replay = showing(replay_id)
        return asdict(match.pictures.cut(replay))

    @routes.post("/api/replay/{replay_id}")
    def hold(replay_id: str, wanted: Annotated[Hold, body(Hold)]) -> View:
        showing(replay_id)
        answer(session.hold_replay(replay_id, wanted.picture))
        return {}

    @routes.get("/api/replay/{replay_id}/{index}.jpg")
    def picture(replay_id: str, index: int) -> Response:
        match, replay = showing(replay_id)
        if (jpeg := match.pictures.of_replay(replay, index)) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "The replay has no such picture.")
        return Response(jpeg, media_type="image/jpeg")


def _under_way(board: Board) -> MatchBoard:
    if board.match is None:
        raise RefusedError(HTTPStatus.CONFLICT, "There is no match under way.")
    return board.match


def _name(board: Board) -> str | None:
    return board.match.name if board.match else None


def _check_up_to_date(said: Said, board: Board) -> None:
    """This runs on the refereeing thread, so that no call can come between the check and the input."""
    if board.match is None or board.match.name != said.match:
        raise RefusedError(HTTPStatus.CONFLICT, "That match is no longer being played.")
    if said.input in _ONCE_ONLY and said.seen != seen(board.match):
        raise RefusedError(HTTPStatus.CONFLICT, "Something else has just happened. Look, and tap again.")

"""The players' word: starting a match, speaking in it, and how the referee should answer."""

import threading
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter

from referee.app.live.board import Board
from referee.app.live.inbox import answer
from referee.app.live.session import Session
from referee.errors import InputError
from referee.rules import InputKind, Reason
from referee.rules.inputs import OVERRULES
from referee.store.settings import Manner
from referee.web.messages import NewMatch, Said, body
from referee.web.responses import RefusedError
from referee.web.views import View
from referee.web.views.board import CARDS, seen

_ONCE_ONLY = {
    *OVERRULES,
    *CARDS,
    InputKind.AWARD,
    InputKind.APPEAL,
    InputKind.RETAKE,
    InputKind.END_PERIOD,
    InputKind.SPARE_KEEPER,
}
"""Said twice or late, these would do something that nobody meant."""
_REFUSALS = (Reason.NOT_ALLOWED, Reason.NOTHING_TO_CHANGE)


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

    return routes


def _name(board: Board) -> str | None:
    return board.match.name if board.match else None


def _check_up_to_date(said: Said, board: Board) -> None:
    """This runs on the refereeing thread, so that no call can come between the check and the input."""
    if board.match is None or board.match.name != said.match:
        raise RefusedError(HTTPStatus.CONFLICT, "That match is no longer being played.")
    if said.input in _ONCE_ONLY and said.seen != seen(board.match):
        raise RefusedError(HTTPStatus.CONFLICT, "Something else has just happened. Look, and tap again.")

"""The routes and the page's files, behind the guard."""

from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from referee.errors import InputError
from referee.live.session import Session
from referee.web.guard import Guard
from referee.web.pairing import Pairing
from referee.web.refusals import refusal, refuse
from referee.web.routes.pairing import pairing_routes
from referee.web.routes.playing import playing_routes
from referee.web.routes.setting_up import setting_up_routes
from referee.web.routes.watching import board_routes, detail_routes, rule_routes

STATIC = Path(__file__).with_name("static")


def make_app(session: Session, pairing: Pairing) -> FastAPI:
    routers = (
        _page_routes(),
        pairing_routes(session, pairing),
        board_routes(session, pairing.phones),
        detail_routes(session),
        rule_routes(),
        playing_routes(session),
        setting_up_routes(session),
    )
    # Without a schema there are no documentation pages either.
    app = FastAPI(openapi_url=None, routes=[route for router in routers for route in router.routes])
    app.add_middleware(Guard, phones=pairing.phones)
    for error in (InputError, HTTPException, TimeoutError):
        app.add_exception_handler(error, refuse)
    app.add_exception_handler(RequestValidationError, _refuse_address)
    return app


def _page_routes() -> APIRouter:
    routes, files = APIRouter(), StaticFiles(directory=STATIC, check_dir=False)

    @routes.get("/")
    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    @routes.get("/tv")
    async def television(request: Request) -> Response:
        return await files.get_response("tv.html", request.scope)

    @routes.get("/static/{name:path}")
    async def file(name: str, request: Request) -> Response:
        return await files.get_response(name, request.scope)

    return routes


async def _refuse_address(request: Request, error: Exception) -> Response:
    """Bodies are read by `messages.body`, so what FastAPI finds fault with is in the address."""
    return refusal(InputError("Part of this address is not what it should be."))

"""The routes and the page's files, behind the guard."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from referee.errors import InputError
from referee.live.shelf import Shelf
from referee.web.guard import Guard
from referee.web.pairing import Pairing
from referee.web.refusals import refusal, refuse
from referee.web.routes.jobs import job_routes
from referee.web.routes.matches import correcting_routes, keeping_routes, list_routes, report_routes
from referee.web.routes.pairing import pairing_routes
from referee.web.routes.playing import playing_routes
from referee.web.routes.setting_up import setting_up_routes
from referee.web.routes.uploads import upload_routes
from referee.web.routes.watching import board_routes, detail_routes, rule_routes

STATIC = Path(__file__).with_name("static")
_PAGES = {"/": "pair.html", "/pair": "pair.html", "/matches": "library.html"}
_LIVE_PAGES = {"/": "index.html", "/tv": "tv.html"}


def make_app(shelf: Shelf, pairing: Pairing) -> FastAPI:
    session = shelf.session
    routers = [
        _page_routes(_PAGES | _LIVE_PAGES if session else _PAGES),
        pairing_routes(pairing, session),
        rule_routes(),
        report_routes(shelf),
        list_routes(shelf),
        keeping_routes(shelf),
        correcting_routes(shelf),
        upload_routes(shelf),
        job_routes(shelf),
    ]
    if session:
        routers += [
            board_routes(session, pairing.phones),
            detail_routes(session),
            playing_routes(session),
            setting_up_routes(session),
        ]
    # Without a schema there are no documentation pages either.
    app = FastAPI(openapi_url=None, routes=[route for router in routers for route in router.routes])
    app.add_middleware(Guard, phones=pairing.phones)
    for error in (InputError, HTTPException, TimeoutError):
        app.add_exception_handler(error, refuse)
    app.add_exception_handler(RequestValidationError, _refuse_address)
    return app


def _page_routes(pages: Mapping[str, str]) -> APIRouter:
    routes, files = APIRouter(), StaticFiles(directory=STATIC, check_dir=False)

    async def page(request: Request) -> Response:
        return await files.get_response(pages[request.scope["path"]], request.scope)

    for path in pages:
        routes.get(path)(page)

    @routes.get("/static/{name:path}")
    async def file(name: str, request: Request) -> Response:
        return await files.get_response(name, request.scope)

    return routes


async def _refuse_address(request: Request, error: Exception) -> Response:
    """Bodies are read by `messages.body`, so what FastAPI finds fault with is in the address."""
    return refusal(InputError("Part of this address is not what it should be."))

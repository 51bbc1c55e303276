"""The stored matches: listing, reading, correcting, exporting and deleting them."""

from functools import partial
from http import HTTPStatus
from pathlib import Path, PurePath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles

from referee.live.shelf import Shelf
from referee.review.disputes import save_dispute
from referee.review.exports import EXPORTS, Export, export
from referee.review.reel import MEDIA, read_reel
from referee.review.report import POLICY, Served, report_page
from referee.web.downloads import download
from referee.web.messages import Correction, Dispute, Judging, body
from referee.web.refusals import RefusedError, or_not_found
from referee.web.views.library import job_view, library_view
from referee.web.views.plain import View

SHOWN = (".mp4", ".jpg")
"""A folder from somebody else might name a page or a script as one of its pictures."""


def report_routes(shelf: Shelf) -> APIRouter:
    routes = _of_one_match(shelf, "/matches/{name}")

    @routes.get("")
    async def nearly(name: str) -> Response:
        """A report names its media relatively, so its address must end with a slash."""
        return RedirectResponse(f"/matches/{quote(name)}/")

    @routes.get("/")
    def report(name: str) -> Response:
        reel = read_reel(shelf.folder(name))
        page = report_page(shelf.account(name), reel, Served(name))
        shelf.offer_film(name)
        return HTMLResponse(page, headers={"Content-Security-Policy": POLICY})

    @routes.get(f"/{MEDIA}/{{file}}")
    async def media(name: str, file: str, request: Request) -> Response:
        folder = await run_in_threadpool(_holding, shelf, name, f"{MEDIA}/{file}")
        # It follows no link out of the folder, and answers requests for a range, which Safari needs.
        return await StaticFiles(directory=folder, check_dir=False).get_response(
            f"{MEDIA}/{file}", request.scope
        )

    return routes


def list_routes(shelf: Shelf) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/matches")
    def matches() -> View:
        return library_view(shelf.summaries(), shelf.library.path, is_live=shelf.session is not None)

    return routes


def keeping_routes(shelf: Shelf) -> APIRouter:
    routes = _of_one_match(shelf, "/api/matches/{name}")

    @routes.delete("")
    def delete(name: str) -> View:
        shelf.delete(name)
        return {}

    @routes.post("/film")
    def make_film(name: str) -> View:
        return job_view(shelf.make_film(name), shelf.library.path)

    @routes.get("/exports/{kind}")
    def export_now(name: str, kind: str) -> Response:
        folder, wanted, account = shelf.folder(name), _export(kind, is_slow=False), shelf.account(name)
        return download(account, wanted.file_name, wanted.media_type, partial(export, kind, folder, account))

    @routes.post("/exports/{kind}")
    def export_slowly(name: str, kind: str) -> View:
        return job_view(shelf.export_slowly(name, _export(kind, is_slow=True).name), shelf.library.path)

    return routes


def correcting_routes(shelf: Shelf) -> APIRouter:
    routes = _of_one_match(shelf, "/api/matches/{name}")

    @routes.post("/corrections")
    def correct(name: str, said: Annotated[Correction, body(Correction)]) -> View:
        return {"revision": shelf.correct(name, said.as_input(), said.revision).revision}

    @routes.post("/judge")
    def judge(name: str, wanted: Annotated[Judging, body(Judging)]) -> View:
        return {"name": shelf.judge_again(name, wanted.choices(shelf.account(name).rules.choices))}

    @routes.post("/disputes")
    def dispute(name: str, given: Annotated[Dispute, body(Dispute)]) -> Response:
        folder, account = shelf.folder(name), shelf.account(name)
        shelf.finish_video(name)
        write = partial(save_dispute, folder, account, given.number, given.verdict)
        return download(account, f"dispute-{given.number}.zip", "application/zip", write)

    return routes


def _of_one_match(shelf: Shelf, prefix: str) -> APIRouter:
    def check_exists(name: str) -> None:
        or_not_found(shelf.folder, name)

    return APIRouter(prefix=prefix, dependencies=[Depends(check_exists)])


def _holding(shelf: Shelf, name: str, file: str) -> Path:
    folder = shelf.folder(name)
    if PurePath(file).suffix not in SHOWN or file not in read_reel(folder).files:
        raise RefusedError(HTTPStatus.NOT_FOUND, "This match has no such picture or video.")
    return folder


def _export(kind: str, is_slow: bool) -> Export:
    if kind not in EXPORTS:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"The exports are {', '.join(EXPORTS)}.")
    if EXPORTS[kind].is_slow is not is_slow:
        how = "GET, since it is made at once" if is_slow else "POST, since it is made by a job"
        raise RefusedError(HTTPStatus.METHOD_NOT_ALLOWED, f"Ask for that export with {how}.")
    return EXPORTS[kind]

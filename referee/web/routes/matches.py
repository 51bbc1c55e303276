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

from referee.app.library import Library
from referee.disputes.saving import save_dispute
from referee.output.exports import EXPORTS, Export, export
from referee.output.report import POLICY, ServedAt, report_page
from referee.store.reel import MEDIA, read_reel
from referee.web.messages import Correction, Judging, NewDispute, Renaming, body
from referee.web.responses import RefusedError, download, or_not_found
from referee.web.views import View
from referee.web.views.library import job_view, library_view

SHOWN = (".mp4", ".jpg")
"""A folder from somebody else might name a page or a script as one of its pictures."""


def report_routes(library: Library) -> APIRouter:
    routes = _of_one_match(library, "/matches/{name}")

    @routes.get("")
    async def nearly(name: str) -> Response:
        """A report names its media relatively, so its address must end with a slash."""
        return RedirectResponse(f"/matches/{quote(name)}/")

    @routes.get("/")
    def report(name: str) -> Response:
        reel = read_reel(library.folder(name))
        page = report_page(library.history(name), reel, ServedAt(name))
        library.offer_film(name)
        return HTMLResponse(page, headers={"Content-Security-Policy": POLICY})

    @routes.get(f"/{MEDIA}/{{file}}")
    async def media(name: str, file: str, request: Request) -> Response:
        folder = await run_in_threadpool(_holding, library, name, f"{MEDIA}/{file}")
        # It follows no link out of the folder, and answers requests for a range, which Safari needs.
        return await StaticFiles(directory=folder, check_dir=False).get_response(
            f"{MEDIA}/{file}", request.scope
        )

    return routes


def list_routes(library: Library) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/matches")
    def matches() -> View:
        return library_view(library.summaries(), library.repository.path, is_live=library.session is not None)

    return routes


def keeping_routes(library: Library) -> APIRouter:
    routes = _of_one_match(library, "/api/matches/{name}")

    @routes.delete("")
    def delete(name: str) -> View:
        library.delete(name)
        return {}

    @routes.post("/film")
    def make_film(name: str) -> View:
        return job_view(library.make_film(name), library.repository.path)

    @routes.get("/exports/{kind}")
    def export_now(name: str, kind: str) -> Response:
        folder, wanted, history = library.folder(name), _export(kind, is_slow=False), library.history(name)
        return download(history, wanted.file_name, wanted.media_type, partial(export, kind, folder, history))

    @routes.post("/exports/{kind}")
    def export_slowly(name: str, kind: str) -> View:
        return job_view(
            library.export_slowly(name, _export(kind, is_slow=True).name), library.repository.path
        )

    return routes


def correcting_routes(library: Library) -> APIRouter:
    routes = _of_one_match(library, "/api/matches/{name}")

    @routes.post("/corrections")
    def correct(name: str, said: Annotated[Correction, body(Correction)]) -> View:
        return {"revision": library.correct(name, said.as_input(), said.revision).revision}

    @routes.post("/names")
    def rename(name: str, wanted: Annotated[Renaming, body(Renaming)]) -> View:
        library.rename(name, wanted.team, wanted.name)
        return {}

    @routes.post("/choose")
    def choose(name: str) -> View:
        library.choose(name)
        return {}

    @routes.post("/judge")
    def judge(name: str, wanted: Annotated[Judging, body(Judging)]) -> View:
        return {"name": library.judge_again(name, wanted.flags())}

    @routes.post("/disputes")
    def dispute(name: str, given: Annotated[NewDispute, body(NewDispute)]) -> Response:
        folder, history = library.folder(name), library.history(name)
        library.finish_video(name)
        write = partial(save_dispute, folder, history, given.number, given.verdict)
        return download(history, f"dispute-{given.number}.zip", "application/zip", write)

    return routes


def _of_one_match(library: Library, prefix: str) -> APIRouter:
    def check_exists(name: str) -> None:
        or_not_found(library.folder, name)

    return APIRouter(prefix=prefix, dependencies=[Depends(check_exists)])


def _holding(library: Library, name: str, file: str) -> Path:
    folder = library.folder(name)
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

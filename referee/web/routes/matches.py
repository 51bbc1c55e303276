"""The stored matches: listing, reading, correcting, exporting and deleting them, and the bin."""

from functools import partial
from http import HTTPStatus
from pathlib import Path, PurePath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles

from referee.app.library import Library
from referee.output.exports import EXPORTS, Export, export
from referee.output.report import POLICY, ServedAt, report_page
from referee.rules import Input, InputKind
from referee.store.bin import Binned
from referee.store.league import Season
from referee.store.reel import MEDIA, read_reel
from referee.web.guard import is_owner, owner_only
from referee.web.messages import Correction, Judging, NewDispute, Renaming, body
from referee.web.responses import RefusedError, download, or_not_found
from referee.web.views import View
from referee.web.views.library import job_view, league_view, library_view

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

    @routes.get("/api/league")
    def league(
        since: Annotated[str | None, Query(alias="from")] = None,
        to: str | None = None,
        night: str | None = None,
    ) -> View:
        return league_view(library.repository.summaries(), Season.typed(since, to, night))

    @routes.get("/api/bin")
    def in_the_bin(request: Request) -> View:
        is_short = library.repository.is_short_of_room()
        return {
            "binned": [_binned_view(each) for each in library.repository.bin()],
            "is_short_of_room": is_short,
            "could_go": library.repository.names_with_video() if is_short else [],
            "is_owner": is_owner(request),
        }

    @routes.post("/api/bin/{binned_id}/restore")
    def restore(binned_id: str) -> View:
        return {"name": library.repository.restore(binned_id)}

    @routes.delete("/api/bin", dependencies=[Depends(owner_only)])
    def empty_the_bin() -> View:
        library.repository.empty_bin()
        return {}

    return routes


def keeping_routes(library: Library) -> APIRouter:
    routes = _of_one_match(library, "/api/matches/{name}")

    @routes.delete("", dependencies=[Depends(owner_only)])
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

    def tell(name: str, kind: InputKind) -> View:
        """For the list of matches, which has no revision to send."""
        return {"revision": library.correct(name, Input(0.0, kind), library.history(name).revision).revision}

    @routes.post("/end")
    def end(name: str) -> View:
        return tell(name, InputKind.END_MATCH)

    @routes.delete("/end")
    def undo_end(name: str) -> View:
        return tell(name, InputKind.UNDO)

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
        write = partial(library.save_dispute, name, given.number, given.verdict)
        return download(library.history(name), f"dispute-{given.number}.zip", "application/zip", write)

    return routes


def _of_one_match(library: Library, prefix: str) -> APIRouter:
    def check_exists(name: str) -> None:
        or_not_found(library.folder, name)

    return APIRouter(prefix=prefix, dependencies=[Depends(check_exists)])


def _binned_view(binned: Binned) -> View:
    result = binned.result
    teams = result and {
        team: {"name": each.name, "points": result.score[team]} for team, each in result.teams.items()
    }
    return {
        "id": binned.id,
        # A folder's name can hold bytes that are no character, which JSON cannot carry.
        "name": binned.name.encode(errors="replace").decode(),
        "is_upload": binned.is_upload,
        "size_bytes": binned.size_bytes,
        "result": teams and {"teams": teams},
    }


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

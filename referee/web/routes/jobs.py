"""Slow work: taking in videos for review, following a job, stopping it, and fetching what it made."""

import asyncio
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse

from referee.app.library import Library
from referee.errors import InputError
from referee.output.exports import EXPORTS
from referee.store.jobs import JobState
from referee.store.settings import SettingsStore
from referee.store.uploads import Upload
from referee.web.guard import is_owner, owner_only
from referee.web.messages import NewUpload, Reviewing, body
from referee.web.responses import RefusedError, attachment, or_not_found
from referee.web.views import View
from referee.web.views.library import job_view, upload_view
from referee.web.views.table import table_view

STALLED_S = 30.0
"""Wi-Fi that has carried nothing for this long has gone, or the phone has fallen asleep."""


def job_routes(library: Library) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/jobs")
    def work(request: Request) -> View:
        uploads = library.repository.uploads()
        return {
            "jobs": [job_view(library.checked(job), library.repository.path) for job in library.jobs.all()],
            "uploads": [upload_view(upload) for upload in uploads if upload.videos or upload.arrived_bytes],
            "is_owner": is_owner(request),
        }

    @routes.delete("/api/jobs/{job_id}")
    def cancel(job_id: str) -> View:
        return job_view(or_not_found(library.jobs.cancel, job_id), library.repository.path)

    @routes.get("/api/jobs/{job_id}/file")
    def file(job_id: str) -> Response:
        job = library.checked(or_not_found(library.jobs.get, job_id))
        if job.state is JobState.OUTDATED:
            or_not_found(library.folder, job.subject)
            raise RefusedError(HTTPStatus.CONFLICT, str(job.failure))
        if job.file is None or not job.file.is_file():
            raise RefusedError(HTTPStatus.NOT_FOUND, "That job has no file.")
        headers = attachment(or_not_found(library.history, job.subject), job.file.name)
        return FileResponse(job.file, media_type=EXPORTS[job.kind].media_type, headers=headers)

    @routes.get("/api/uploads/{upload_id}/refused.jpg")
    def refused(upload_id: str) -> Response:
        picture = or_not_found(library.repository.upload, upload_id).refused_picture
        if not picture.is_file():
            raise RefusedError(HTTPStatus.NOT_FOUND, "Its last review left no picture.")
        return FileResponse(picture, media_type="image/jpeg")

    return routes


def upload_routes(library: Library) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/uploads")
    def usual() -> View:
        """Read afresh, since a live referee in another process may have changed them."""
        kept = SettingsStore(library.home, library.warn)
        table = table_view(kept.calibrated.table) if kept.calibrated else None
        return {"table": table, **kept.settings.model_dump(mode="json", include={"tape", "fixture"})}

    @routes.post("/api/uploads")
    def begin(wanted: Annotated[NewUpload, body(NewUpload)]) -> View:
        if wanted.details:
            wanted.details.check(library.home.table)
        upload = _begun(library, wanted) or _new(library, wanted)
        if wanted.details:
            upload.note(details=wanted.details.model_dump(mode="json"))
        return upload_view(upload)

    @routes.post("/api/uploads/{upload_id}/videos")
    async def add_video(
        upload_id: str, request: Request, name: str = "", offset_bytes: int | None = None
    ) -> View:
        """The guard leaves this body unread."""
        if "content-length" not in request.headers or "transfer-encoding" in request.headers:
            raise RefusedError(HTTPStatus.LENGTH_REQUIRED, "Give the video's size, as Content-Length.")
        size_bytes, loop = int(request.headers["content-length"]), asyncio.get_running_loop()
        return await run_in_threadpool(
            _take_in, library, upload_id, name, size_bytes, offset_bytes, request.stream(), loop
        )

    @routes.post("/api/uploads/{upload_id}/review")
    def review(upload_id: str, wanted: Annotated[Reviewing, body(Reviewing)]) -> View:
        upload = _at_rest(library, upload_id)
        _check_ready(upload)
        wanted.check(library.home.table)
        upload.note(details=wanted.model_dump(mode="json"), failure=None)
        request = wanted.request(upload, library.home.table)
        return job_view(library.review(upload, request), library.repository.path)

    @routes.delete("/api/uploads/{upload_id}", dependencies=[Depends(owner_only)])
    def discard(upload_id: str) -> View:
        upload = or_not_found(library.repository.upload, upload_id)
        library.jobs.cancel_all(upload_id)
        library.repository.discard(upload)
        return {}

    return routes


def _begun(library: Library, wanted: NewUpload) -> Upload | None:
    """The upload of the same videos, if there is one."""
    for upload in library.repository.uploads() if wanted.mark else ():
        notes = upload.notes
        if (notes.mark, notes.size_bytes) == (wanted.mark, wanted.size_bytes):
            if not upload.is_whole:
                _check_room(upload, wanted.size_bytes - upload.arrived_bytes)
            return _at_rest(library, upload.id)
    return None


def _new(library: Library, wanted: NewUpload) -> Upload:
    upload = library.repository.new_upload()
    try:
        _check_room(upload, wanted.size_bytes)
        if wanted.mark:
            upload.note(mark=wanted.mark, size_bytes=wanted.size_bytes)
    except InputError:
        upload.discard()
        raise
    return upload


def _at_rest(library: Library, upload_id: str) -> Upload:
    if any(job.subject == upload_id and not job.is_over for job in library.jobs.all()):
        raise RefusedError(HTTPStatus.CONFLICT, "That video is being reviewed already.")
    return or_not_found(library.repository.upload, upload_id)


def _check_ready(upload: Upload) -> None:
    if upload.is_arriving:
        raise RefusedError(HTTPStatus.CONFLICT, "A video is still arriving. Wait for it, or start again.")
    if not upload.is_whole:
        raise InputError("Not all of the video has arrived. Send the rest first.")
    if not upload.videos:
        raise InputError("Send the video first.")


def _check_room(upload: Upload, size_bytes: int) -> None:
    try:
        upload.check_room(size_bytes)
    except InputError as error:
        raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from error


def _take_in(
    library: Library,
    upload_id: str,
    name: str,
    size_bytes: int,
    offset_bytes: int | None,
    pieces: AsyncIterator[bytes],
    loop: asyncio.AbstractEventLoop,
) -> View:
    """Each piece is asked for only when the last is written, so a slow disk slows the sender."""
    upload = _at_rest(library, upload_id)
    _check_room(upload, size_bytes)
    with upload.receiving(name, size_bytes, offset_bytes) as write:
        while piece := asyncio.run_coroutine_threadsafe(_next_of(pieces), loop).result():
            write(piece)
    return upload_view(upload)


async def _next_of(pieces: AsyncIterator[bytes]) -> bytes:
    """Empty when there is no more, whether or not it has all come."""
    try:
        async with asyncio.timeout(STALLED_S):
            return await anext(pieces, b"")
    except ClientDisconnect:
        return b""
    except TimeoutError:
        raise RefusedError(HTTPStatus.REQUEST_TIMEOUT, "The video stopped arriving. Send it again.") from None

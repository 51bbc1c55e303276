"""Following slow work, stopping it, and fetching what it made."""

from http import HTTPStatus

from fastapi import APIRouter, Response
from starlette.responses import FileResponse

from referee.live.shelf import Shelf
from referee.review.exports import EXPORTS
from referee.web.downloads import attachment
from referee.web.refusals import RefusedError, or_not_found
from referee.web.views.library import job_view, upload_view
from referee.web.views.plain import View


def job_routes(shelf: Shelf) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/jobs")
    def work() -> View:
        return {
            "jobs": [job_view(job, shelf.library.path) for job in shelf.jobs.all()],
            "uploads": [upload_view(upload) for upload in shelf.library.uploads() if upload.videos],
        }

    @routes.delete("/api/jobs/{job_id}")
    def cancel(job_id: str) -> View:
        return job_view(or_not_found(shelf.jobs.cancel, job_id), shelf.library.path)

    @routes.get("/api/jobs/{job_id}/file")
    def file(job_id: str) -> Response:
        job = or_not_found(shelf.jobs.get, job_id)
        if job.file is None or not job.file.is_file():
            raise RefusedError(HTTPStatus.NOT_FOUND, "That job has no file.")
        headers = attachment(or_not_found(shelf.account, job.subject), job.file.name)
        return FileResponse(job.file, media_type=EXPORTS[job.kind].media_type, headers=headers)

    return routes

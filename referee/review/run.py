"""Reviewing a recording, from the request to the finished folder."""

from contextlib import ExitStack, suppress
from pathlib import Path

from referee.errors import InputError
from referee.match.account import Account
from referee.match.database import check_replaceable
from referee.match.record import read_record, save_record
from referee.review.folder import RECORD, is_replaced
from referee.review.reel import read_reel
from referee.review.request import Listener, Request
from referee.review.sitting import Sitting, open_sitting
from referee.review.sources import Source, save_sources, sources_of
from referee.review.stored import publish_draft, replacing, share


def review(request: Request, listener: Listener | None = None) -> Account:
    """Nothing in the request's folder changes unless the review ends well."""
    listener, out = listener or Listener(), request.out
    _check_folder(request)
    with replacing(out) as draft:
        account, sources = _judge(request, draft, listener)
        if request.report:
            save_sources(sources, draft, out)
            with listener.stage("Cutting clips") as progress:
                publish_draft(draft, out, account, listener.warn, progress)
    return account


def _judge(request: Request, draft: Path, listener: Listener) -> tuple[Account, list[Source]]:
    # The record is closed before the folder is published, since it may be the folder's own.
    with ExitStack() as held:
        sitting = open_sitting(request, listener, held)
        carries_on = request.report and _is_the_folders_match(request, sitting)
        if carries_on:
            share(request.out, draft, read_reel(request.out).files)
        sitting.referee(request, draft, pictures_in=request.out if carries_on else None)
    record, transcript = sitting.record, sitting.transcript
    if record and not record.is_whole and not is_replaced(record.path, request.out):
        listener.note(f"{record.path} stops short. The whole match is in {request.out / RECORD}")
    save_record(transcript, draft / RECORD)
    earlier = sources_of(request.out) if carries_on else []
    sources = [*earlier, Source(request.videos, request.reading, sitting.offset_s)]
    return Account(transcript, transcript.entries(), request.out / RECORD), sources


def _check_folder(request: Request) -> None:
    record, folder = request.record or request.resume, request.out
    if record is None or not is_replaced(record, folder):
        check_replaceable(folder / RECORD)
    elif record.name != RECORD:
        raise InputError(f"The review would replace {record}. Choose another name for the record.")
    media = {(folder / name).resolve() for name in read_reel(folder).files}
    if clash := next((video for video in request.videos if video.resolve() in media), None):
        raise InputError(f"The review would replace {clash}. Choose another folder for --out.")


def _is_the_folders_match(request: Request, sitting: Sitting) -> bool:
    """Whether the folder's film and pictures are of the match that is being resumed."""
    if request.resume is None:
        return False
    if is_replaced(request.resume, request.out):
        return True
    with suppress(InputError):
        return read_record(request.out / RECORD, lambda _: None)[0].rows == sitting.transcript.rows
    return False

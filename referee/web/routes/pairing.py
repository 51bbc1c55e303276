"""Letting phones in, and putting them all out."""

import io
from http import HTTPStatus
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Request, Response

from referee.app.live.session import Session
from referee.errors import InputError
from referee.web.addresses import is_loopback
from referee.web.guard import COOKIE, address_of, is_owner, owner_only
from referee.web.messages import Credential, body
from referee.web.pairing import Invitation, Pairing
from referee.web.responses import RefusedError
from referee.web.views import View

COOKIE_LIFE_S = 400 * 24 * 3600
"""The longest that browsers allow."""


def pairing_routes(pairing: Pairing, session: Session | None) -> APIRouter:
    routes, for_owners = APIRouter(), [Depends(owner_only)]

    @routes.post("/api/pair")
    def pair(given: Annotated[Credential, body(Credential)], request: Request, response: Response) -> View:
        secret = request.cookies.get(COOKIE)
        pairing.phones.catch_up()  # Unpairing on another server ends this one's key and code too.
        if pairing.is_owners_key(given.key or "") and not is_owner(request):
            secret = pairing.phones.add(as_owner=True, replacing=secret)
        # A paired phone that opens an old link has lost nothing, and need not fill the list.
        elif not (secret and pairing.phones.knows(secret)):
            _check(given, pairing, address_of(request))
            secret = pairing.phones.add()
        _give(secret, response)
        return {}

    @routes.post("/api/say-code")
    def say_code(request: Request) -> View:
        link_file = f"{pairing.link_file.parent.name}/{pairing.link_file.name}"
        if pairing.phones.has_owner() and not is_owner(request):
            button = ", or press the referee's Flick and Kick buttons together" if session else ""
            raise RefusedError(
                HTTPStatus.FORBIDDEN,
                f"Only the owner lets others in. Ask them to tap “Invite”{button}. If you are the owner, "
                f"open the link on the referee's terminal, or in {link_file} in its home folder.",
            )
        code = pairing.code_for(address_of(request))
        if session:
            session.signals.spell_code(code)
        return {"is_spoken": session is not None, "link_file": link_file}

    @routes.get("/api/invite", dependencies=for_owners)
    def invite(request: Request) -> View:
        made = _invitation(pairing, request)
        tv = made.tv if session else None
        return {"code": made.code, "expires_s": int(made.expires_s), "url": made.url, "tv": tv}

    @routes.get("/api/invite.svg", dependencies=for_owners)
    def invite_picture(request: Request) -> Response:
        file = io.BytesIO()
        segno.make_qr(_invitation(pairing, request).url).save(file, kind="svg", light="white", omitsize=True)
        return Response(file.getvalue(), media_type="image/svg+xml")

    @routes.post("/api/unpair-all", dependencies=for_owners)
    def unpair_all(response: Response) -> View:
        _give(pairing.unpair_all(), response)
        return {}

    return routes


def _give(secret: str, response: Response) -> None:
    response.set_cookie(COOKIE, secret, COOKIE_LIFE_S, httponly=True, samesite="strict")


def _check(given: Credential, pairing: Pairing, address: str) -> None:
    if given.key:
        pairing.check_key(given.key)
    elif given.code:
        pairing.codes.check("".join(given.code.split()), address)
    else:
        raise InputError("Give the code that the referee says.")


def _invitation(pairing: Pairing, request: Request) -> Invitation:
    """An invitation at the address that worked for this phone, unless that is loopback."""
    host = request.headers["host"]
    return pairing.guests_invitation(None if is_loopback(host) else f"http://{host}")

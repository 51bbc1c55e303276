"""Every refusal is a status and one plain sentence."""

import math
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from referee.errors import InputError

_UNROUTED = {
    404: "There is nothing at this address.",
    405: "This address does not take that kind of request.",
}


class RefusedError(InputError):
    """For where 400, which any other `InputError` is given, would tell the page too little."""

    def __init__(self, status: HTTPStatus, words: str, wait_s: float | None = None) -> None:
        super().__init__(words)
        self.status, self.wait_s = status, wait_s


def refusal(error: Exception) -> JSONResponse:
    match error:
        case RefusedError():
            headers = None if error.wait_s is None else {"Retry-After": str(math.ceil(error.wait_s))}
            return JSONResponse({"error": str(error)}, error.status, headers)
        case HTTPException():
            words = _UNROUTED.get(error.status_code, "That request cannot be answered.")
            return JSONResponse({"error": words}, error.status_code, error.headers)
        case TimeoutError():
            words = "The referee is not answering. Try again in a moment."
            return JSONResponse({"error": words}, HTTPStatus.SERVICE_UNAVAILABLE)
        case _:
            return JSONResponse({"error": str(error)}, HTTPStatus.BAD_REQUEST)


async def refuse(request: Request, error: Exception) -> JSONResponse:
    return refusal(error)

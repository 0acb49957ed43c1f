"""One shape for every error: RFC 9457 problem details in the API, and a page elsewhere."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy.exc import DBAPIError, IntegrityError
from starlette.exceptions import HTTPException

from cuelag.errors import ConflictError, CuelagError, LimitError, NotFoundError, describe
from cuelag.web.rendering import render

_STATUS = {NotFoundError: 404, ConflictError: 409, LimitError: 413}


class Problem(BaseModel):
    """What went wrong. `detail` names the cause."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def status_of(error: CuelagError) -> int:
    """The HTTP status of one of our errors."""
    return _STATUS.get(type(error), 422)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    """An error as JSON."""
    detail = detail.encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, "application/problem+json")


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case CuelagError():
            return status_of(error), str(error)
        case RequestValidationError() if isinstance(error.body, bytes):
            return 415, "Send JSON, with the header Content-Type: application/json."
        case RequestValidationError():
            return 422, describe(error.errors())
        case HTTPException(status_code=413):
            limit = request.app.state.site.config.max_import_bytes
            return 413, f"The request is past the limit (max_import_bytes) of {limit:,} bytes."
        case HTTPException():
            return error.status_code, error.detail
        case IntegrityError():
            return 409, "Something else changed the same data just now. Try again."
        case DBAPIError():
            return 503, "The database cannot be reached just now. Try again shortly."
    return 500, "A fault in cuelag. The server's log has the details."


def _respond(request: Request, error: Exception) -> Response:
    status, detail = _explain(request, error)
    if request.url.path.startswith(("/api/", "/healthz")):
        return problem(status, detail, getattr(error, "headers", None))
    return render(request, "error.html", status, title=HTTPStatus(status).phrase, detail=detail)


def install(app: FastAPI) -> None:
    """Answer every error in this shape."""
    for kind in (CuelagError, RequestValidationError, HTTPException, DBAPIError, Exception):
        app.add_exception_handler(kind, _respond)

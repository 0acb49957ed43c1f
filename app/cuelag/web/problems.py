"""One shape for every error: RFC 9457 problem details in the API, and a page elsewhere."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from starlette.exceptions import HTTPException

from cuelag.errors import ConflictError, CuelagError, LimitError, NotFoundError, describe
from cuelag.services.accounts.accounts import WrongPasswordError
from cuelag.services.accounts.throttle import ThrottledError
from cuelag.services.site import cause_of, is_full
from cuelag.web.access.audience import audience_of
from cuelag.web.rendering import go_to, render

_STATUS = {
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    WrongPasswordError: 403,
    ThrottledError: 429,
}
_TITLES = {404: "Not found", 409: "Nothing was changed", 422: "That cannot be done"}
_UNSTORABLE = "The request holds something that cannot be stored: {}."

log = logging.getLogger(__name__)


class Problem(BaseModel):
    """What went wrong. `detail` names the cause."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def status_of(error: CuelagError) -> int:
    """The HTTP status of one of our errors."""
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)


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
        case UnicodeEncodeError():
            return 422, _UNSTORABLE.format("half of a Unicode surrogate pair")
        case OverflowError():
            return 422, _UNSTORABLE.format("a number that is too large")
        case DBAPIError() if _is_about_data(error):
            return 422, _UNSTORABLE.format("a NUL character, or a value that is too large")
        case DBAPIError() | OSError() if is_full(error):
            log.error("A request failed: %s", cause_of(error))
            return 507, "The server's disk is full, so nothing was saved."
        case DBAPIError():
            log.warning("The database failed a request: %s", cause_of(error))
            return 503, "The database cannot be reached just now. Try again shortly."
    return 500, "A fault in cuelag. The server's log has the details."


def _is_about_data(error: DBAPIError) -> bool:
    """Whether a value is at fault, and not the server. PostgreSQL's class 54 is for its limits."""
    return isinstance(error, DataError) or str(getattr(error.orig, "sqlstate", "")).startswith("54")


def respond(request: Request, error: Exception) -> Response:
    """An error as JSON or as a page. A browser that needs a login is redirected to it."""
    status, detail = _explain(request, error)
    path, headers = request.scope["path"], getattr(error, "headers", None)
    if isinstance(error, ThrottledError):
        headers = {"Retry-After": str(error.seconds)}
    # Only a browser that follows a link, such as a download's, asks for XHTML.
    followed = "application/xhtml+xml" in request.headers.get("accept", "")
    if path.startswith(("/healthz", "/readyz", "/openapi.json")) or (
        path.startswith("/api/") and not followed
    ):
        return problem(status, detail, headers)
    if status == 401 or (
        status == 403 and request.method == "GET" and audience_of(request).only_run
    ):
        query = request.scope["query_string"].decode("latin-1")
        here = quote(path) + (f"?{query}" if query else "")
        is_page = request.method == "GET" and not path.startswith("/api/")
        wanted = here if is_page else _referrer(request)
        return go_to("login", next=wanted if wanted != "/" else None)
    detail = detail.encode(errors="replace").decode()
    title = _TITLES.get(status) or HTTPStatus(status).phrase
    return render(
        request, "error.html", status, title=title, detail=detail, back=_referrer(request)
    )


def _referrer(request: Request) -> str:
    """The path and query of the page of this site that a request came from, or ""."""
    address, site = request.headers.get("referer", ""), str(request.base_url)
    return "/" + address.removeprefix(site).lstrip("/\\") if address.startswith(site) else ""


def install(app: FastAPI) -> None:
    """Answer every error in this shape."""
    refusals = (CuelagError, RequestValidationError, HTTPException)
    unstorable = (UnicodeEncodeError, OverflowError)
    for kind in (*refusals, *unstorable, DBAPIError, Exception):
        app.add_exception_handler(kind, respond)

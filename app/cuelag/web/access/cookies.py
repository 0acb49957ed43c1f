"""The two cookies: a login, and the share links that a browser has followed."""

from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import Response

LOGIN, LINKS = "cuelag_login", "cuelag_links"
_MOST_LINKS = 20


def link_secrets(request: Request) -> list[str]:
    """The links that this browser has followed, latest first."""
    return list(filter(None, request.cookies.get(LINKS, "").split(".")))[:_MOST_LINKS]


def keep_links(request: Request, response: Response, secrets: Sequence[str]) -> None:
    """Remember links until the browser closes."""
    _keep(request, response, LINKS, ".".join(secrets[:_MOST_LINKS]), None)


def keep_login(request: Request, response: Response, secret: str) -> None:
    """Remember a login until it expires."""
    _keep(request, response, LOGIN, secret, request.app.state.site.config.login_seconds)


def _keep(request: Request, response: Response, name: str, value: str, age: int | None) -> None:
    # The Origin header shows TLS even if the proxy in front does not report it.
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "")[:6] == "https:"
    response.set_cookie(name, value, age, secure=secure, httponly=True, samesite="lax")

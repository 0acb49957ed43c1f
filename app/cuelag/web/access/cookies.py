"""The cookies: a login, the share links that a browser has followed, and a new secret."""

from collections.abc import Callable, Sequence
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

LOGIN, LINKS = "cuelag_login", "cuelag_links"
_MOST_LINKS = 20
_NEW_SECRET, _NEW_SECRET_SECONDS = "cuelag_new", 60


def link_secrets(request: Request) -> list[str]:
    """The links that this browser has followed, latest first."""
    return list(filter(None, request.cookies.get(LINKS, "").split(".")))[:_MOST_LINKS]


def keep_links(request: Request, response: Response, secrets: Sequence[str]) -> None:
    """Remember links until the browser closes."""
    _keep(request, response, LINKS, ".".join(secrets[:_MOST_LINKS]), None)


def keep_login(request: Request, response: Response, secret: str) -> None:
    """Remember a login until it expires."""
    _keep(request, response, LOGIN, secret, request.app.state.site.config.login_seconds)


def hand_over(request: Request, redirect: Response, secret: str) -> Response:
    """Carry a new secret to the page that shows it, so that reloading makes no second one."""
    page = redirect.headers["location"]
    _keep(request, redirect, _NEW_SECRET, secret, _NEW_SECRET_SECONDS, page)
    return redirect


def shown_once(request: Request, page: Callable[[str], Response]) -> Response:
    """A page, with the secret that was handed over to it or "". The browser then forgets that."""
    response = page(secret := request.cookies.get(_NEW_SECRET, ""))
    if secret:
        response.delete_cookie(_NEW_SECRET, quote(request.scope["path"]))
    return response


def _keep(
    request: Request, response: Response, name: str, value: str, age: int | None, path: str = "/"
) -> None:
    # The Origin header shows TLS even if the proxy in front does not report it.
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "")[:6] == "https:"
    response.set_cookie(name, value, age, path=path, secure=secure, httponly=True, samesite="lax")

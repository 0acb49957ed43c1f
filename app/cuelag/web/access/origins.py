"""What keeps other sites from reading or driving the server through someone's browser."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request

LOOPBACK = ("127.0.0.1", "localhost", "::1")

_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def check_local(request: Request) -> None:
    """With no login, answer only this computer, and only under its own name."""
    if _host_name(request) not in LOOPBACK:
        raise HTTPException(400, "With no accounts, this server answers only to localhost.")
    remote = any(name in request.headers for name in _FORWARDED)
    with suppress(ValueError):
        remote = remote or not ip_address(address_of(request)).is_loopback
    if remote:
        raise HTTPException(
            403, "With no accounts, this server answers only its own computer, and no proxy."
        )


def adopt_public_url(request: Request, public_url: str) -> None:
    """Restore the scheme and the host that the browser used, which a proxy may have changed."""
    public = urlsplit(public_url)
    if _host_name(request) not in (public.hostname, *LOOPBACK):
        raise HTTPException(400, f"This server answers only at {public_url}.")
    request.scope["scheme"] = public.scheme
    MutableHeaders(scope=request.scope)["host"] = public.netloc


def check_origin(request: Request) -> None:
    """Refuse a change that another site's page asked for. Scripts send no Origin, and pass."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "Another site may not make changes here.")
    host = request.headers.get("host", "").lower()
    own = (f"https://{host}", f"{request.scope['scheme']}://{host}")
    if request.headers.get("origin", own[0]).lower() not in own:
        raise HTTPException(
            403,
            "Another site may not make changes here. Behind a proxy, CUELAG_PUBLIC_URL must be "
            "the address in the browser.",
        )


def address_of(request: Request) -> str:
    """Where a request came from. Uvicorn has already looked behind the trusted proxies."""
    return request.client.host if request.client else ""


def _host_name(request: Request) -> str:
    host = request.headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]

"""What keeps other sites from reading or driving a server that runs on someone's own computer."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cuelag.web.audience import Audience
from cuelag.web.problems import problem

LOOPBACK = ("127.0.0.1", "localhost", "::1")

# Plotly sets inline styles. Inline scripts are never allowed.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def _refusal(request: Request) -> tuple[int, str] | None:
    host = request.headers.get("host", "").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if name not in LOOPBACK:
        return 400, "This server answers only to localhost."
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return None
    # Browsers always say where a change comes from. Scripts say nothing, and need no token.
    origin = request.headers.get("origin")
    foreign = origin is not None and origin.lower().partition("://")[2] != host
    if foreign or request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return 403, "Another site may not make changes here."
    return None


class Guard:
    """Checks Host and Origin, and adds the security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        scope.setdefault("state", {})["audience"] = Audience()
        refusal = _refusal(Request(scope)) if scope["type"] == "http" else None
        await (problem(*refusal) if refusal else self.app)(scope, receive, send_with_headers)

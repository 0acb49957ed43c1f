"""The middleware that every request passes before its body is read."""

from anyio import move_on_after, to_thread
from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cuelag.errors import CuelagError
from cuelag.services.accounts.accounts import has_accounts
from cuelag.services.site import OUTAGES, Site
from cuelag.web.access import origins
from cuelag.web.access.admission import admit
from cuelag.web.access.audience import OWNER
from cuelag.web.access.ranks import Routes
from cuelag.web.problems import respond

# Plotly sets inline styles. Inline scripts are never allowed.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# These hold nothing of a study, and must answer while the database is down or frozen.
_WITHOUT_LOGIN = ("/healthz", "/readyz", "/static/")
_PATIENCE_SECONDS = 2


class Guard:
    """Checks Host, Origin and rank, and adds the security headers.

    Login is on for a `public` server, and from the first account on. It never goes off again
    while the server runs, so removing the last account opens nothing.
    """

    def __init__(self, app: ASGIApp, owner: FastAPI, public: bool) -> None:
        self.app, self._routes = app, Routes(owner)
        self._site: Site = owner.state.site
        self._login = public or bool(self._site.config.public_url)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store" if self._login else "no-cache"
                if scope["scheme"] == "https":
                    headers["Strict-Transport-Security"] = "max-age=31536000"
            await send(message)

        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        answer = self.app
        if scope["type"] == "http":
            try:
                await self._check(scope)
            except (HTTPException, CuelagError, *OUTAGES) as error:
                answer = respond(Request(scope), error)
        return await answer(scope, receive, send_with_headers)

    async def _check(self, scope: Scope) -> None:
        need = self._routes.need(scope["method"], scope["path"])
        needs_no_login = not need.rank and scope["path"].startswith(_WITHOUT_LOGIN)
        if public_url := self._site.config.public_url:
            origins.adopt_public_url(Request(scope), public_url)
        origins.check_origin(request := Request(scope))
        if not self._login:
            try:
                with move_on_after(_PATIENCE_SECONDS if needs_no_login else None):
                    if await to_thread.run_sync(has_accounts, self._site, abandon_on_cancel=True):
                        self._login = True
            except OUTAGES:
                if not needs_no_login:
                    raise
        if not self._login:
            origins.check_local(request)
            request.state.audience = OWNER
        elif not needs_no_login:
            await run_in_threadpool(admit, self._site, request, need)

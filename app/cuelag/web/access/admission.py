"""Finding who makes a request, and whether they may."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from cuelag.errors import LimitError
from cuelag.services.accounts import credentials, links
from cuelag.services.site import Site
from cuelag.web.access import cookies
from cuelag.web.access.audience import NOBODY, Audience
from cuelag.web.access.ranks import Need, Rank

_BODY_BYTES = {Rank.STRANGER: 16 << 10, Rank.LINK: 1 << 20}


def admit(site: Site, request: Request, need: Need) -> None:
    """Set a request's audience, and refuse it if that ranks too low. No body is read."""
    rank, request.state.audience = _identify(site, request, need)
    if rank < need.rank:
        if rank is Rank.VIEWER:
            raise HTTPException(403, "Your account may only read. An editor can do this.")
        if rank is Rank.LINK:
            raise HTTPException(403, "Your link opens one run, to read. Log in to do more.")
        detail = "Log in, or send an API token as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    if need.rank is Rank.LINK and request.state.audience.only_run not in (None, need.run):
        raise HTTPException(403, "Your link opens another run. Log in to see this one.")
    if rank is not Rank.EDITOR:
        _check_size(request, _BODY_BYTES.get(rank, site.config.max_document_bytes))


def _identify(site: Site, request: Request, need: Need) -> tuple[Rank, Audience]:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    secret = token or request.cookies.get(cookies.LOGIN)
    if secret and (account := credentials.account_of(site, secret)):
        editor = account.role == "editor"
        audience = Audience(editor, full_texts=True, user=account.name)
        return Rank.EDITOR if editor else Rank.VIEWER, audience
    secrets = [token] if token else cookies.link_secrets(request)
    if secrets and (held := links.valid_links(site, secrets)):
        link = next((link for link in held if link.run == need.run), held[0])
        return Rank.LINK, Audience(False, link.run, link.full_texts)
    return Rank.STRANGER, NOBODY


def _check_size(request: Request, limit: int) -> None:
    """Only an editor may send a body as large as an import."""
    length = request.headers.get("content-length", "0")
    if "transfer-encoding" in request.headers or not length.isdecimal():
        raise HTTPException(411, "Send this request with a Content-Length.")
    if int(length) > limit:
        raise LimitError(f"This request may hold at most {limit:,} bytes.")

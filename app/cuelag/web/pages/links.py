"""Making, closing and following read-only links."""

from fastapi import APIRouter, Request, Response

from cuelag.errors import NotFoundError
from cuelag.services.accounts import links
from cuelag.services.accounts.links import ShareRequest
from cuelag.services.site import Site
from cuelag.web.access import cookies
from cuelag.web.access.audience import audience_of
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Submitted, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _links_page(
    request: Request, site: Site, name: str, status: int = 200, error: str = "", secret: str = ""
) -> Response:
    made = secret and f"{request.base_url}shared/{secret}"
    values = {"name": name, "links": links.list_links(site, name), "made": made}
    return render(request, "accounts/links.html", status, error=error, **values)


@router.get("/runs/{name}/shares")
def list_shares(request: Request, site: TheSite, name: str) -> Response:
    return cookies.shown_once(request, lambda new: _links_page(request, site, name, secret=new))


@router.post("/runs/{name}/shares")
def share_run(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        full_texts = typed_text(form, "full_texts") == "true"
        wanted = ShareRequest(label=typed_text(form, "label"), full_texts=full_texts)
        _, secret = links.create_link(site, name, wanted, audience_of(request).user)
        return cookies.hand_over(request, go_to("runs", name, "shares"), secret)

    return attempt(submit, lambda *why: _links_page(request, site, name, *why))


@router.post("/runs/{name}/shares/{share_id}/delete")
def revoke_share(site: TheSite, name: str, share_id: int) -> Response:
    links.revoke_link(site, name, share_id)
    return go_to("runs", name, "shares")


@router.get("/shared/{secret}")
def follow(request: Request, site: TheSite, secret: str) -> Response:
    """The secret moves into a cookie, so that the run's own addresses need not carry it."""
    held = links.valid_links(site, [secret, *cookies.link_secrets(request)])
    if not held or held[0].secret != secret:
        raise NotFoundError("This link has been closed, or is cut short. Ask for a new one.")
    response = go_to("runs", held[0].run)
    cookies.keep_links(request, response, [link.secret for link in held])
    return response

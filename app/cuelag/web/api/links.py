"""Read-only links to a run."""

from typing import Any

from fastapi import APIRouter, Request

from cuelag.services.accounts import links
from cuelag.services.accounts.links import ShareLink, ShareRequest
from cuelag.web.access.audience import audience_of
from cuelag.web.api.paging import Page
from cuelag.web.common import TheSite

router = APIRouter(prefix="/runs/{name}/shares", tags=["share links"])


class NewShareLink(ShareLink):
    """`url` is shown only this once. Its last part also serves as a bearer token for the run."""

    url: str


@router.post("", status_code=201)
def share_run(request: Request, site: TheSite, name: str, body: ShareRequest) -> NewShareLink:
    """Make a link that opens this run, and nothing else, with no account."""
    link, secret = links.create_link(site, name, body, audience_of(request).user)
    return NewShareLink(**dict(link), url=f"{request.base_url}shared/{secret}")


@router.get("", response_model=Page[ShareLink])
def list_shares(site: TheSite, name: str) -> Any:
    """A run's links."""
    return {"items": links.list_links(site, name), "next_url": None}


@router.delete("/{id}", status_code=204)
def revoke_share(site: TheSite, name: str, id: int) -> None:
    """Close a link."""
    links.revoke_link(site, name, id)

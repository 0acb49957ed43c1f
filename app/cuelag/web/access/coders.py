"""Coders' links. The secret stays in the address and sets no cookie, so it gives no rank.

To every other route, its holder is a stranger.
"""

from typing import Annotated

from fastapi import Depends, Request

from cuelag.services.coding.labelling import coder_with_link
from cuelag.services.site import Site
from cuelag.web.access.audience import NOBODY


def _coder(request: Request, secret: str) -> tuple[Site, int]:
    """The site, and the id of the link's coder. The page is the same for someone logged in."""
    request.state.audience = NOBODY
    site: Site = request.app.state.site
    return site, coder_with_link(site, secret)


TheCoder = Annotated[tuple[Site, int], Depends(_coder)]


def link_address(request: Request, secret: str) -> str:
    """The link to give to a coder."""
    return f"{request.base_url}code/{secret}"

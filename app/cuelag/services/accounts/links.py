"""Read-only links, each of which opens one run."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, Field

from cuelag.errors import NotFoundError
from cuelag.services.accounts.digests import digest_of, new_secret
from cuelag.services.names import check_label
from cuelag.services.site import Site
from cuelag.store import Session, accounts, named
from cuelag.store.tables import LinkRow, RunRow


class ShareRequest(BaseModel, extra="forbid"):
    """What a link is for, and what it shows."""

    label: str = Field("", description="A note on who the link is for.")
    full_texts: bool = Field(
        False, description="Show whole texts and all columns, and not only short contexts."
    )


class ShareLink(ShareRequest, from_attributes=True):
    """A link, without its secret."""

    id: int
    created_by: str | None
    created_at: datetime


class ValidLink(NamedTuple):
    """A link's secret, with the run that it opens."""

    secret: str
    run: str
    full_texts: bool


def create_link(
    site: Site, run: str, wanted: ShareRequest, by: str | None
) -> tuple[ShareLink, str]:
    """A new link and its secret, which is not stored."""
    secret = new_secret()
    with site.database.writing() as session:
        row = LinkRow(
            run_id=named.get(session, RunRow, run).id,
            digest=digest_of(secret),
            label=check_label(wanted.label),
            full_texts=wanted.full_texts,
            created_by=by,
        )
        session.add(row)
        session.flush()
        return ShareLink.model_validate(row), secret


def list_links(site: Site, run: str) -> list[ShareLink]:
    """A run's links, oldest first."""
    with site.database.reading() as session:
        return [ShareLink.model_validate(row) for row in _links(session, run)]


def revoke_link(site: Site, run: str, link_id: int) -> None:
    """Close a link, even to those who have already followed it."""
    with site.database.writing() as session:
        if not (row := next((r for r in _links(session, run) if r.id == link_id), None)):
            raise NotFoundError(f"The run {run!r} has no link {link_id}.")
        session.delete(row)


def valid_links(site: Site, secrets: Sequence[str]) -> list[ValidLink]:
    """The links that these secrets belong to, in the order given. Revoked ones are left out."""
    asked = {digest_of(secret): secret for secret in secrets}
    with site.database.reading() as session:
        found = accounts.find_links(session, asked)
    return [ValidLink(asked[digest], *found[digest]) for digest in asked if digest in found]


def _links(session: Session, run: str) -> Sequence[LinkRow]:
    return accounts.links(session, named.get(session, RunRow, run))

"""A coding's coders, and their links."""

from pydantic import BaseModel, Field

from cuelag.analysis.coding.agreement import CUELAG
from cuelag.analysis.coding.model import Coder, CoderKind
from cuelag.documents import normalise_column
from cuelag.errors import ConflictError, InputError, LimitError, NotFoundError
from cuelag.services.accounts.digests import digest_of, new_secret
from cuelag.services.coding.codings import check_may_lose
from cuelag.services.names import check_name
from cuelag.services.site import Site
from cuelag.store import Session, named
from cuelag.store.coding import coders
from cuelag.store.database import take_turns
from cuelag.store.tables import CoderRow, CodingRow

MAX_CODERS = 200


class CoderRequest(BaseModel, extra="forbid"):
    """Who a coder is."""

    name: str
    kind: CoderKind = Field("person", description="A model's labels are called model-labelled.")


class CoderEntry(CoderRequest):
    """A coder, with the number of its labels. The secret of its link is not stored."""

    labels: int
    has_link: bool

    @property
    def title(self) -> str:
        """Its name, which says so if the labels are a model's."""
        return Coder(self.name, self.kind).title


def list_coders(site: Site, coding: str) -> list[CoderEntry]:
    """A coding's coders, oldest first."""
    with site.database.reading() as session:
        row = named.get(session, CodingRow, coding)
        found, counts = coders.rows(session, row), coders.label_counts(session, row)
    return [_entry(coder, counts.get(coder.id, 0)) for coder in found]


def _entry(row: CoderRow, labels: int) -> CoderEntry:
    shown = {"name": row.name, "kind": row.kind, "labels": labels, "has_link": bool(row.digest)}
    return CoderEntry.model_validate(shown)


def find_coder(session: Session, coding: CodingRow, name: str) -> CoderRow | None:
    """The coder of that name, whatever its case and spacing, which a sheet may change."""
    wanted = normalise_column(name)
    return next(
        (r for r in coders.rows(session, coding) if normalise_column(r.name) == wanted), None
    )


def coder_row(session: Session, coding: str, name: str) -> CoderRow:
    """The same, which must exist."""
    if not (row := find_coder(session, named.get(session, CodingRow, coding), name)):
        raise NotFoundError(f"The coding {coding!r} has no coder called {name!r}.")
    return row


def new_coder(session: Session, coding: CodingRow, name: str, kind: CoderKind) -> CoderRow:
    """Add a coder who has no link."""
    take_turns(session, f"coders of {coding.id}")
    if normalise_column(check_name(name)) == CUELAG:
        raise InputError(f"A coder cannot be called {CUELAG}, which names the run's own answers.")
    if find_coder(session, coding, name):
        raise ConflictError(f"There is already a coder called {name!r}. Choose another name.")
    if len(coders.rows(session, coding)) >= MAX_CODERS:
        raise LimitError(f"A coding may have {MAX_CODERS} coders.")
    session.add(row := CoderRow(coding_id=coding.id, name=name, kind=kind))
    session.flush()
    return row


def add_coder(site: Site, coding: str, wanted: CoderRequest) -> tuple[CoderEntry, str]:
    """A new coder, and the secret of its link."""
    with site.database.writing() as session:
        row = new_coder(session, named.get(session, CodingRow, coding), wanted.name, wanted.kind)
        return _linked(session, row)


def replace_link(site: Site, coding: str, name: str) -> tuple[CoderEntry, str]:
    """A new secret for a coder. Any earlier link closes, and the labels stay."""
    with site.database.writing() as session:
        return _linked(session, coder_row(session, coding, name))


def _linked(session: Session, row: CoderRow) -> tuple[CoderEntry, str]:
    row.digest = digest_of(secret := new_secret())
    return _entry(row, len(coders.labels_of(session, row))), secret


def revoke_link(site: Site, coding: str, name: str) -> None:
    """Close a coder's link. The labels stay."""
    with site.database.writing() as session:
        coder_row(session, coding, name).digest = None


def remove_coder(site: Site, coding: str, name: str, with_labels: bool = False) -> None:
    """Delete a coder and its link."""
    with site.database.writing() as session:
        row = coder_row(session, coding, name)
        check_may_lose(f"The coder {name!r}", len(coders.labels_of(session, row)), with_labels)
        session.delete(row)

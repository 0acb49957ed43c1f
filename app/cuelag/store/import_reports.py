"""What became of each file and row of an import."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from cuelag.readers import Entry
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import ImportEntryRow, JobRow


def clear(session: Session, job_id: int) -> None:
    """Remove the lines of an earlier attempt."""
    session.execute(delete(ImportEntryRow).filter_by(job_id=job_id))


def add(session: Session, job_id: int, entries: Iterable[tuple[int, Entry]]) -> None:
    """Write a line for each entry, at its position."""
    session.connection().execute(insert(ImportEntryRow), [_line(job_id, *each) for each in entries])


def lines(
    session: Session, job: JobRow, statuses: Sequence[str], window: Window, noted: bool = False
) -> Listing[ImportEntryRow]:
    """A job's lines, or those with these statuses. With `noted`, only those that give a reason."""
    query = select(ImportEntryRow).filter_by(job_id=job.id).order_by(ImportEntryRow.position)
    if job.state != "succeeded":  # Until then, nothing has really been imported.
        query = query.where(ImportEntryRow.status != "imported")
    if statuses:
        query = query.where(ImportEntryRow.status.in_(statuses))
    if noted:
        query = query.where(ImportEntryRow.reason != "")
    return listing(session, query, window, lambda found: found[0])


def _line(job_id: int, position: int, entry: Entry) -> dict[str, Any]:
    shown = {name: getattr(entry, name) for name in ("file", "row", "status", "reason")}
    return {"job_id": job_id, "position": position, "key": entry.id, **shown}

"""Coders and their labels."""

from collections.abc import Mapping, Sequence
from typing import cast

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from cuelag.analysis.coding.model import Coder, CoderKind
from cuelag.store.tables import CoderRow, CodingRow, LabelRow


def rows(session: Session, coding: CodingRow) -> Sequence[CoderRow]:
    """A coding's coders, oldest first."""
    query = select(CoderRow).filter_by(coding_id=coding.id).order_by(CoderRow.id)
    return session.scalars(query).all()


def with_labels(session: Session, coding: CodingRow) -> list[Coder]:
    """The same coders, with their labels."""
    return [
        Coder(row.name, cast(CoderKind, row.kind), labels_of(session, row))
        for row in rows(session, coding)
    ]


def labels_of(session: Session, coder: CoderRow) -> dict[str, str]:
    """A coder's labels by their items' keys, in the order in which they were given."""
    query = select(LabelRow.key, LabelRow.label).filter_by(coder_id=coder.id)
    return dict(session.execute(query.order_by(LabelRow.id)).all())


def label_counts(session: Session, coding: CodingRow) -> dict[int, int]:
    """How many labels each coder has given, by the coder's id."""
    query = select(CoderRow.id, func.count(LabelRow.id)).outerjoin(LabelRow).group_by(CoderRow.id)
    return dict(session.execute(query.where(CoderRow.coding_id == coding.id)).all())


def with_digest(session: Session, digest: str) -> CoderRow | None:
    """The coder whose link has this digest."""
    return session.scalar(select(CoderRow).filter_by(digest=digest))


def put_labels(session: Session, coder: CoderRow, labels: Mapping[str, str]) -> None:
    """Store labels, in place of any that the coder gave to the same items."""
    if labels:
        remove_labels(session, coder, list(labels))
        values = [{"coder_id": coder.id, "key": key, "label": x} for key, x in labels.items()]
        session.connection().execute(insert(LabelRow), values)


def remove_labels(session: Session, coder: CoderRow, keys: Sequence[str]) -> None:
    """Remove a coder's labels for some items."""
    session.execute(delete(LabelRow).filter_by(coder_id=coder.id).where(LabelRow.key.in_(keys)))

"""Samples, to and from their rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, cast

from pydantic import TypeAdapter
from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from cuelag.analysis.coding.model import Item, Origin, Sample, Task
from cuelag.store.tables import CodingItemRow, CodingRow, CodingTextRow, LexiconRow, RunRow
from cuelag.tree import Tree

_TREE = TypeAdapter(Tree)


def add(session: Session, sample: Sample, **columns: Any) -> CodingRow:
    """Store a sample as a coding."""
    tree = _TREE.dump_python(sample.tree, mode="json")
    session.add(row := CodingRow(task=sample.task, tree=tree, notes=list(sample.notes), **columns))
    session.flush()
    items, texts = [], []
    for position, item in enumerate(sample.items):
        place = {"coding_id": row.id, "position": position}
        items.append(place | {"key": item.id, "answer": item.answer, "weight": item.weight})
        texts.append(place | {"body": item.text, "origin": item.origin and asdict(item.origin)})
    session.connection().execute(insert(CodingItemRow), items)
    session.connection().execute(insert(CodingTextRow), texts)
    return row


def without_texts(session: Session, row: CodingRow) -> Sample:
    """A sample whose items have no words and no origin, which is all that its figures need."""
    query = select(CodingItemRow.key, CodingItemRow.answer, CodingItemRow.weight)
    found = session.execute(query.filter_by(coding_id=row.id).order_by(CodingItemRow.position))
    items = tuple(Item(key, "", answer, weight) for key, answer, weight in found)
    return Sample(cast(Task, row.task), _TREE.validate_python(row.tree), items, tuple(row.notes))


def load(session: Session, row: CodingRow) -> Sample:
    """The whole sample. A session that withholds refuses this."""
    sample = without_texts(session, row)
    query = select(CodingTextRow.body, CodingTextRow.origin).filter_by(coding_id=row.id)
    texts = session.execute(query.order_by(CodingTextRow.position))
    items = tuple(
        replace(item, text=body, origin=Origin(**origin) if origin else None)
        for item, (body, origin) in zip(sample.items, texts, strict=True)
    )
    return replace(sample, items=items)


def blind_texts(session: Session, row: CodingRow, keys: Sequence[str]) -> dict[str, str]:
    """What coders are shown of some items. A session that withholds refuses this."""
    same = (CodingTextRow.coding_id == row.id) & (CodingTextRow.position == CodingItemRow.position)
    query = select(CodingItemRow.key, CodingTextRow.body).join(CodingTextRow, same)
    query = query.where(CodingItemRow.coding_id == row.id, CodingItemRow.key.in_(keys))
    return dict(session.execute(query).all())


def size(session: Session, row: CodingRow) -> int:
    """The number of a coding's items."""
    return session.scalar(select(func.count()).where(CodingItemRow.coding_id == row.id)) or 0


def made_from(session: Session, source: RunRow | LexiconRow) -> Sequence[CodingRow]:
    """The codings of a run or of a lexicon, oldest first."""
    column = CodingRow.run_id if isinstance(source, RunRow) else CodingRow.lexicon_id
    return session.scalars(
        select(CodingRow).where(column == source.id).order_by(CodingRow.id)
    ).all()


def source_name(session: Session, row: CodingRow) -> str | None:
    """The present name of a coding's run or lexicon, unless that has been deleted."""
    if row.run_id:
        return session.scalar(select(RunRow.name).filter_by(id=row.run_id))
    return session.scalar(select(LexiconRow.name).filter_by(id=row.lexicon_id))

"""The documents of a stored corpus that meet some conditions. No text is read to choose them."""

from collections.abc import Sequence

from pydantic import BaseModel

from cuelag.services.corpora.corpora import check_columns
from cuelag.services.site import Site
from cuelag.store import Session, documents, named
from cuelag.store.tables import CorpusRow
from cuelag.subsets import choose, outline


class Subset(BaseModel):
    """How much of a corpus meets some conditions. `columns` outlines the values that are left."""

    document_count: int
    word_count: int
    corpus_document_count: int
    summary: str
    notes: list[str]
    columns: dict[str, str]


def count_subset(site: Site, corpus: str, where: Sequence[str]) -> Subset:
    """What `learn` or `infer` would read. Conditions that they would refuse are refused."""
    with site.database.reading() as session:
        check_columns(row := named.get(session, CorpusRow, corpus))
        _, listed, lengths = documents.catalogue(session, row.id)
    choice = choose(listed, where)
    chosen = [listed[at] for at in choice.positions]
    words = sum(lengths[at] for at in choice.positions)
    part = f"{len(chosen):,} of the " if where else ""
    return Subset(
        document_count=len(chosen),
        word_count=words,
        corpus_document_count=len(listed),
        summary=f"{part}{len(listed):,} document{'s' * (len(listed) != 1)}, with {words:,} words.",
        notes=choice.notes,
        columns={
            column: outline(column, {d.metadata.get(column, "") for d in chosen})
            for column in row.columns
        },
    )


def check_conditions(site: Site, corpus: str, where: Sequence[str]) -> None:
    """Refuse bad conditions before any job starts."""
    if where:
        count_subset(site, corpus, where)


def chosen_ids(session: Session, corpus_id: int, where: Sequence[str]) -> list[int]:
    """The ids of the current revisions that meet the conditions, in order."""
    if not where:
        return documents.current_ids(session, corpus_id)
    ids, listed, _ = documents.catalogue(session, corpus_id)
    return [ids[at] for at in choose(listed, where).positions]

"""A run's checks, as far as the session's reader may see them, and what their jobs read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, aliased

from cuelag.analysis.checks.results import Checks, Robustness, Validation
from cuelag.documents import Document
from cuelag.store.paging import EVERYTHING, Listing, Window, listing
from cuelag.store.tables import CheckRow, DocumentRow, LexiconRow, RunRow, SpeechRow
from cuelag.store.withholding import disclosure_of as disclosure_of

Kind = Literal["validation", "robustness"]
Stored = tuple[int, float, Any]
"""A check's id, the time when it was stored, and its result."""

_FORMS: dict[str, TypeAdapter[Any]] = {
    "validation": TypeAdapter(Validation),
    "robustness": TypeAdapter(Robustness),
}


def add(session: Session, run_id: int, question: str, result: Validation | Robustness) -> int:
    """Store a check in the place of any earlier answer to the same question. Returns its id."""
    kind = "validation" if isinstance(result, Validation) else "robustness"
    about = {"run_id": run_id, "kind": kind, "question": question}
    session.execute(delete(CheckRow).filter_by(**about))
    session.add(row := CheckRow(**about, content=_FORMS[kind].dump_python(result, mode="json")))
    session.flush()
    return row.id


def add_all(session: Session, run_id: int, checks: Checks) -> None:
    """Store an archive's checks. No later one replaces them."""
    results: list[Validation | Robustness] = [*checks.validations, *checks.robustness]
    for number, result in enumerate(results):
        add(session, run_id, f"archived {number}", result)


def newest(
    session: Session, run: RunRow, kind: Kind, window: Window, only: int | None = None
) -> Listing[Stored]:
    """A run's checks of one kind, newest first, or `only` the one with an id."""
    disclosure = disclosure_of(session)

    def shown(row: CheckRow) -> Stored:
        result = _FORMS[kind].validate_python(row.content)
        if isinstance(result, Validation):
            return row.id, row.created_at, disclosure.validation(result, run.settings["by"])
        return row.id, row.created_at, disclosure.robustness(result)

    query = select(CheckRow).filter_by(run_id=run.id, kind=kind).order_by(CheckRow.id.desc())
    query = query if only is None else query.filter_by(id=only)
    return listing(session, query, window, lambda found: shown(found[0]))


def all_of(session: Session, run: RunRow) -> Checks:
    """All of a run's checks."""

    def results(kind: Kind) -> tuple[Any, ...]:
        return tuple(found[2] for found in reversed(newest(session, run, kind, EVERYTHING).items))

    return Checks(results("validation"), results("robustness"))


def remove(session: Session, check_id: int) -> None:
    """Delete a check."""
    session.execute(delete(CheckRow).filter_by(id=check_id))


def with_present_metadata(
    session: Session, run: RunRow, documents: Sequence[Document]
) -> list[Document]:
    """A run's documents with the metadata that they now have, where their texts are unchanged."""
    now = aliased(DocumentRow)
    same = (now.corpus_id == DocumentRow.corpus_id) & (now.key == DocumentRow.key)
    query = select(SpeechRow.position, now.fields).where(SpeechRow.run_id == run.id)
    query = query.join_from(SpeechRow, DocumentRow).join(now, same)
    query = query.where(now.is_current == True, now.digest == DocumentRow.digest)  # noqa: E712
    present = dict(session.execute(query).all())
    return [replace(d, metadata=present.get(at, d.metadata)) for at, d in enumerate(documents)]


def other_lexicons(session: Session, run: RunRow, limit: int) -> list[LexiconRow]:
    """The lexicons of the latest other runs on a run's corpus."""
    others = (RunRow.corpus_id == run.corpus_id, RunRow.lexicon_id != run.lexicon_id)
    query = select(RunRow.lexicon_id).where(*others, RunRow.name.is_not(None))
    query = query.group_by(RunRow.lexicon_id).order_by(func.max(RunRow.id).desc()).limit(limit)
    return [session.get_one(LexiconRow, each) for each in session.scalars(query).all()]

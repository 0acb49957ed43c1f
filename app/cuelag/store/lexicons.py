"""Lexicons, to and from their rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.lexicon.report import ReportCard
from cuelag.settings import LearnSettings, TextSettings
from cuelag.store.database import Writing, batches
from cuelag.store.tables import CueRow, LexiconRow, ReferenceRow
from cuelag.tree import Tree


@dataclass(frozen=True)
class LexiconOutline:
    """A stored lexicon without its cues. Fields are as in `Lexicon`."""

    tree: Tree
    text: TextSettings
    folded: Mapping[str, str]
    learned_with: LearnSettings | None
    report: ReportCard | None


# A row's `header` is the lexicon as JSON, with only its first cue.
_LEXICON, _OUTLINE = TypeAdapter(Lexicon), TypeAdapter(LexiconOutline)
_CUE = (CueRow.term, CueRow.phrase, CueRow.weights, CueRow.frequency, CueRow.ideology)
_POSITIONS_PER_QUERY = 20_000  # SQLite takes 32,766 parameters in a statement.


def stage(
    writing: Writing,
    lexicon: Lexicon,
    references: Sequence[int] = (),
    **columns: Any,
) -> int:
    """Write a lexicon, and return its id. A job leaves it unnamed until its last commit."""
    header = _LEXICON.dump_python(replace(lexicon, cues=lexicon.cues[:1]), mode="json")
    with writing() as session:
        session.add(row := LexiconRow(header=header, cue_count=len(lexicon.cues), **columns))
    leanings = Leanings(lexicon.tree, lexicon.folded)
    for batch in batches(enumerate(lexicon.cues)):
        rows = [_cue_row(row.id, at, cue, leanings) for at, cue in batch]
        with writing() as session:
            session.connection().execute(insert(CueRow), rows)
    for ids in batches(references):
        with writing() as session:
            links = [{"lexicon_id": row.id, "document_id": document_id} for document_id in ids]
            session.connection().execute(insert(ReferenceRow), links)
    return row.id


def _cue_row(lexicon_id: int, position: int, cue: Cue, leanings: Leanings) -> dict[str, Any]:
    ideology, weight = leanings.of(cue.weights)
    folded = ideology in leanings.folded
    salience = weight * cue.frequency**0.5
    return {
        "lexicon_id": lexicon_id,
        "position": position,
        "term": cue.term,
        "phrase": cue.phrase,
        "ideology": ideology,
        "weight": weight,
        "frequency": cue.frequency,
        # A folded ideology failed its test, so its cues, often accidents, rank below the rest.
        "salience": -1 / (1 + max(salience, 0)) if folded else salience,
        "weights": dict(cue.weights),
    }


def outline(row: LexiconRow) -> LexiconOutline:
    """A lexicon's tree, settings and report card."""
    return _OUTLINE.validate_python(row.header)


def load(session: Session, row: LexiconRow) -> Lexicon:
    """The whole lexicon."""
    found = session.connection().execute(
        select(*_CUE).where(CueRow.lexicon_id == row.id).order_by(CueRow.position)
    )
    return replace(
        _LEXICON.validate_python(row.header), cues=tuple(Cue(*values) for values in found)
    )


def cues_at(session: Session, lexicon_id: int, positions: Sequence[int]) -> dict[int, Cue]:
    """Some cues, by their positions."""
    found: dict[int, Cue] = {}
    distinct = sorted(set(positions))
    for start in range(0, len(distinct), _POSITIONS_PER_QUERY):
        wanted = distinct[start : start + _POSITIONS_PER_QUERY]
        query = select(CueRow.position, *_CUE).where(CueRow.position.in_(wanted))
        rows = session.connection().execute(query.where(CueRow.lexicon_id == lexicon_id))
        found |= {row.position: Cue(*row[1:]) for row in rows}
    return found

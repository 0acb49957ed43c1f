"""Lexicons, to and from their rows."""

import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import compress
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Double,
    SQLColumnExpression,
    String,
    cast,
    exists,
    func,
    insert,
    or_,
    select,
)
from sqlalchemy.orm import Session

from cuelag.issues import Issues
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.lexicon.report import Calibration, ReportCard
from cuelag.lexicon.searching import CueSearch
from cuelag.lexicon.seeds import Seeds
from cuelag.settings import LearnSettings, TextSettings
from cuelag.store.database import Writing, batches
from cuelag.store.documents import can_exist
from cuelag.store.matching import ByCodePoint, Member, holds
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import (
    ComparisonRow,
    CorpusRow,
    CueRow,
    DocumentRow,
    LexiconRow,
    ReferenceRow,
)
from cuelag.tree import Tree


@dataclass(frozen=True)
class LexiconOutline:
    """A stored lexicon without its cues. Fields are as in `Lexicon`."""

    tree: Tree
    text: TextSettings
    folded: Mapping[str, str]
    learned_with: LearnSettings | None
    report: ReportCard | None
    calibration: Calibration | None = None
    seeds: Seeds | None = None
    issues: Issues | None = None

    @property
    def additive(self) -> bool:
        """Whether its ideologies add their cues to the background's, as no labels compared them."""
        return self.calibration.additive if self.calibration else not self.learned_with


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
    columns["held_out"] = header.pop("held_out")  # It is large, and only a run needs it.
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
    ideology, weight = cue.ideology, leanings.total(cue.weights, cue.ideology)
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
    return _parsed(row.header_text)


@lru_cache(maxsize=16)
def _parsed(header: str) -> LexiconOutline:
    return _OUTLINE.validate_python(json.loads(header))


def load(session: Session, row: LexiconRow) -> Lexicon:
    """The whole lexicon."""
    found = session.connection().execute(
        select(*_CUE).where(CueRow.lexicon_id == row.id).order_by(CueRow.position)
    )
    header = json.loads(row.header_text) | {"held_out": row.held_out}
    return replace(_LEXICON.validate_python(header), cues=tuple(Cue(*values) for values in found))


def cues_at(session: Session, lexicon_id: int, positions: Sequence[int]) -> dict[int, Cue]:
    """Some cues, by their positions."""
    found: dict[int, Cue] = {}
    distinct = sorted(set(positions))
    for start in range(0, len(distinct), _POSITIONS_PER_QUERY):
        wanted = distinct[start : start + _POSITIONS_PER_QUERY]
        query = select(CueRow.position, *_CUE).where(CueRow.position.in_(wanted))
        rows = session.connection().execute(query.where(CueRow.lexicon_id == lexicon_id))
        found |= {row[0]: Cue(*row[1:]) for row in rows.all()}
    return found


def find_cue(session: Session, row: LexiconRow, term: str) -> CueRow | None:
    """The cue with this term."""
    query = select(CueRow).filter_by(lexicon_id=row.id, term=term)
    return session.scalar(query) if can_exist(term) else None


def list_cues(
    session: Session,
    row: LexiconRow,
    search: CueSearch | None,
    ideology: str,
    order: str,
    window: Window,
) -> Listing[CueRow]:
    """The cues that fit `search` and `ideology`, where given. `order` names a column."""
    query = select(CueRow).filter_by(lexicon_id=row.id)
    if search:
        parts = "_" + func.rtrim(func.ltrim(CueRow.term, "["), "]", type_=String) + "_"
        query = query.where(
            or_(
                holds(CueRow.phrase, search.letters),
                holds(CueRow.term, search.folded),
                parts.contains(f"_{search.stems}_", autoescape=True),
                CueRow.term.in_(search.terms),
            )
        )
    first = ByCodePoint(CueRow.phrase) if order == "phrase" else getattr(CueRow, order).desc()
    if ideology:
        listed, salience = _listed_under(outline(row), ideology)
        query = query.where(listed)
        first = salience.desc() if order == "salience" else first
    query = query.order_by(first, CueRow.position.desc())
    return listing(session, query, window, lambda found: found[0])


def _listed_under(
    lexicon: LexiconOutline, ideology: str
) -> tuple[ColumnElement[bool], SQLColumnExpression[Any]]:
    """Which cues are an ideology's, and what ranks them there.

    A branch has those of the ideologies below it that favour it too. With no labels, a branch is
    only the sum of those below it, so it has all of theirs that do not count against it.
    """
    tree, own = lexicon.tree, CueRow.ideology == ideology
    if not tree.children(node := tree.index(ideology)) or not node:
        return own, CueRow.salience
    below = CueRow.ideology.in_(list(compress(tree.names, tree.subtrees[node])))
    weights = (cast(Member(CueRow.weights, tree.names[up]), Double) for up in tree.path(node))
    total = reduce(operator.add, (func.coalesce(weight, 0.0) for weight in weights))
    if lexicon.additive:
        return own | (below & (total >= 0)), CueRow.salience
    # This orders as the stored salience does, and SQLite may lack a square root.
    return own | (below & (total > 0)), total * func.abs(total) * CueRow.frequency


def cue_counts(session: Session, row: LexiconRow) -> dict[str, int]:
    """How many cues `list_cues` gives for each ideology."""
    lexicon = outline(row)
    names = lexicon.tree.names[1:]
    counts = (func.count().filter(_listed_under(lexicon, name)[0]) for name in names)
    found = session.execute(select(*counts).where(CueRow.lexicon_id == row.id)).one()
    return dict(zip(names, found, strict=True))


def parent_name(session: Session, row: LexiconRow) -> str | None:
    """The name of the lexicon that this one was edited from, if it is still stored."""
    return session.scalar(select(LexiconRow.name).filter_by(id=row.parent_id))


def comparison(session: Session, row: LexiconRow) -> list[Any] | None:
    """The points of the paper's Figure 2, once they are computed."""
    return session.scalar(select(ComparisonRow.points).filter_by(lexicon_id=row.id))


def reference_ids(session: Session, row: LexiconRow) -> Sequence[int]:
    """The ids of the stored revisions that a lexicon was learned from."""
    return session.scalars(select(ReferenceRow.document_id).filter_by(lexicon_id=row.id)).all()


def reference_corpus(session: Session, row: LexiconRow) -> CorpusRow | None:
    """The corpus that a lexicon was learned from, if it is still stored."""
    used = select(CorpusRow).join(DocumentRow).join(ReferenceRow).filter_by(lexicon_id=row.id)
    return session.scalar(used.limit(1))


def has_references(session: Session, row: LexiconRow) -> bool:
    """Whether any revision that a lexicon was learned from is stored."""
    return bool(session.scalar(select(exists().where(ReferenceRow.lexicon_id == row.id))))

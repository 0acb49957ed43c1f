"""A cue in context: where stored texts use it."""

import re

from pydantic import BaseModel
from sqlalchemy import exists, select

from cuelag.errors import NotFoundError
from cuelag.exports.excerpts import Excerpt, excerpt
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.services.lexicons.lexicons import CueEntry
from cuelag.services.lexicons.shipped import provide
from cuelag.services.site import Site
from cuelag.store import documents, lexicons, named
from cuelag.store.tables import CorpusRow, CueRow, DocumentRow, LexiconRow, ReferenceRow, TextRow

_DOCUMENTS = 12


class Use(Excerpt):
    """A use of a cue, in the document of a corpus that has this id and position."""

    corpus: str
    id: str
    position: int
    metadata: dict[str, str]


class CueInContext(BaseModel):
    """A cue, and its first use in each of a few documents."""

    cue: CueEntry
    from_references: bool
    items: list[Use]


def cue_in_context(site: Site, name: str, term: str, corpus: str = "") -> CueInContext:
    """Look in `corpus`; else in the lexicon's references; else in any corpus of its language."""
    from cuelag.inference.infer import find_cues

    provide(site, name)
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        wanted = select(CueRow).filter_by(lexicon_id=row.id, term=term)
        if "\0" in term or not (cue := session.scalar(wanted)):
            raise NotFoundError(f"The lexicon {name!r} has no cue with the stems {term!r}.")
        lexicon, learned = lexicons.outline(row), ReferenceRow.lexicon_id == row.id
        from_references = not corpus and bool(session.scalar(select(exists().where(learned))))
        query = select(DocumentRow).join(CorpusRow).filter_by(language=lexicon.text.language)
        if from_references:
            query = query.where(DocumentRow.id.in_(select(ReferenceRow.document_id).where(learned)))
        else:
            query = query.where(DocumentRow.is_current)
        if corpus:
            query = query.where(CorpusRow.id == named.get(session, CorpusRow, corpus).id)
        # SQL only narrows the search, by the usual wording. The lexicon's own matcher decides.
        query = query.where(TextRow.body.ilike(_pattern(cue))).order_by(DocumentRow.id)
        found = list(documents.with_texts(session, query.limit(_DOCUMENTS)))
        names = session.execute(select(CorpusRow.id, CorpusRow.name))
        corpora: dict[int | None, str] = {row.id: row.name for row in names}
    alone = Lexicon(lexicon.tree, (Cue(cue.term, cue.phrase, cue.weights),), lexicon.text)
    sequences = find_cues([document for _, document in found], alone) if found else []
    items = [
        Use(
            **dict(excerpt(document.text, [(int(s.start[0]), int(s.end[0]))], document.left_out)),
            corpus=corpora[stored.corpus_id],
            id=stored.key,
            position=stored.position,
            metadata=stored.fields,
        )
        for (stored, document), s in zip(found, sequences, strict=True)
        if len(s.cue)
    ]
    entry = CueEntry.model_validate(cue, from_attributes=True)
    return CueInContext(cue=entry, from_references=from_references, items=items)


def _pattern(cue: CueRow) -> str:
    """A LIKE pattern: any one character between words, and anything for a wildcard or number."""
    loose = re.sub(r"<\w+>|\*|\S*\d\S*", "\0", cue.phrase)
    # SQLite folds the case of ASCII alone, so other letters are left open too.
    return "%" + re.sub(r"[^A-Za-z\0]", "_", loose).replace("\0", "%") + "%"

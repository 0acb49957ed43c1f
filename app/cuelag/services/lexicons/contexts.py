"""A cue in context: where stored texts use it."""

from pydantic import BaseModel

from cuelag.errors import NotFoundError
from cuelag.exports.excerpts import Excerpt, excerpt
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.services.lexicons.lexicons import CueEntry
from cuelag.services.lexicons.shipped import store_if_shipped
from cuelag.services.site import Site
from cuelag.store import documents, lexicons, named
from cuelag.store.tables import CorpusRow, LexiconRow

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

    store_if_shipped(site, name)
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        if not (cue := lexicons.find_cue(session, row, term)):
            raise NotFoundError(f"The lexicon {name!r} has no cue with the stems {term!r}.")
        lexicon = lexicons.outline(row)
        from_references = not corpus and lexicons.has_references(session, row)
        found = documents.likely_to_hold(
            session,
            cue.phrase,
            lexicon.text.language,
            _DOCUMENTS,
            corpus_id=named.get(session, CorpusRow, corpus).id if corpus else None,
            references_of=row.id if from_references else None,
        )
        owners = {stored.corpus_id for stored, _ in found}
        corpora = {owner: session.get_one(CorpusRow, owner).name for owner in owners}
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

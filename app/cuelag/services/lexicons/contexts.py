"""A cue in context: where stored texts use it."""

from contextlib import closing
from itertools import islice

from pydantic import BaseModel

from cuelag.errors import NotFoundError
from cuelag.exports.excerpts import Excerpt, excerpt
from cuelag.lexicon.searching import first_uses
from cuelag.services.lexicons.lexicons import CueEntry, entries, load_lexicon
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
    lexicon = load_lexicon(site, name)
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        if not (cue := lexicons.find_cue(session, row, term)):
            raise NotFoundError(f"The lexicon {name!r} has no cue with the term {term!r}.")
        from_references = not corpus and lexicons.has_references(session, row)
        query = documents.in_language(
            lexicon.text.language,
            corpus_id=named.get(session, CorpusRow, corpus).id if corpus else None,
            references_of=row.id if from_references else None,
        )
        with closing(documents.with_texts(session, query)) as texts:
            found = list(islice(first_uses(texts, lexicon, cue.position), _DOCUMENTS))
        items = [
            Use(
                **dict(excerpt(document.text, [span], document.left_out)),
                corpus=session.get_one(CorpusRow, stored.corpus_id).name,
                id=stored.key,
                position=stored.position,
                metadata=stored.fields,
            )
            for stored, document, span in found
        ]
    return CueInContext(cue=entries(row)(cue), from_references=from_references, items=items)

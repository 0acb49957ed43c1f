"""The jobs that learn a lexicon, and that compare ways of choosing its cues."""

from dataclasses import asdict
from typing import Any

from cuelag.errors import InputError, NotFoundError
from cuelag.progress import portion
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.names import check_free
from cuelag.services.requests import LearnRequest, choose_tree, parse, settings_in
from cuelag.services.site import Site
from cuelag.settings import LearnSettings
from cuelag.store import Session, documents, lexicons, named
from cuelag.store.tables import ComparisonRow, CorpusRow, LexiconRow


def start_learning(site: Site, request: LearnRequest) -> Job:
    """Check what can be checked at once, and queue the job."""
    tree = choose_tree(request.tree)

    def prepare(session: Session) -> dict[str, Any]:
        check_free(session, LexiconRow, request.name, "learn")
        corpus = named.get(session, CorpusRow, request.corpus)
        columns = (request.author_column, request.topic_column, request.source_column)
        check_columns(corpus, request.label_column or "?", *columns)
        return {
            "corpus_id": corpus.id,
            "tree": tree and tree.to_yaml(),
            "settings": settings_in(request, LearnSettings),
            "language": corpus.language,
        }

    return submit(site, "learn", request.name, prepare)


def learn_job(lease: Lease) -> None:
    """Learn a lexicon from a corpus's current revisions."""
    from cuelag.learning.learn import learn  # Only a job should pay for importing Numba.

    asked = lease.parameters
    with lease.site.database.reading() as session:
        check_free(session, LexiconRow, lease.target)
        if not (corpus := session.get(CorpusRow, asked["corpus_id"])):
            raise NotFoundError("The corpus has been deleted.")
        ids, texts = documents.load(session, documents.current(corpus.id))
    lexicon = learn(
        texts,
        choose_tree(asked["tree"] or "flat"),
        parse(LearnSettings, asked["settings"]),
        asked["language"],
        portion(lease.progress, 0, 0.97),
    )
    lease.progress(0.97, "Saving")
    provenance = f"Learned from {len(texts):,} documents of the corpus “{corpus.name}”."
    staged = lexicons.stage(lease.writing, lexicon, ids, job_id=lease.id, provenance=provenance)
    with lease.finishing({"cues": len(lexicon.cues)}) as session:
        named.reveal(session, LexiconRow, staged, lease.target)


def start_comparison(site: Site, name: str) -> Job:
    """Queue the cross-validation of the paper's Figure 2, on a lexicon's references."""

    def prepare(session: Session) -> dict[str, Any]:
        row = named.get(session, LexiconRow, name)
        if not lexicons.has_references(session, row):
            raise InputError(f"The documents that {name!r} was learned from are not stored here.")
        return {"lexicon_id": row.id}

    return submit(site, "compare", name, prepare)


def compare_job(lease: Lease) -> None:
    """Compare SAGE, PMI and WAPMI."""
    from cuelag.learning.comparison import compare_selectors

    with lease.site.database.reading() as session:
        if not (row := session.get(LexiconRow, lease.parameters["lexicon_id"])):
            raise NotFoundError("The lexicon has been deleted.")
        _, texts = documents.load(session, documents.references(row.id))
    lexicon = lexicons.outline(row)
    points = compare_selectors(
        texts, lexicon.tree, lexicon.learned_with, lexicon.text.language, lease.progress
    )
    with lease.finishing() as session:
        session.merge(ComparisonRow(lexicon_id=row.id, points=[asdict(point) for point in points]))

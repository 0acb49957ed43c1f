"""A stored run to an archive, and back."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import exists, select, update

from cuelag.archive import Archive, read_archive, write_archive
from cuelag.archive.contents import members_of
from cuelag.errors import InputError
from cuelag.readers import Source
from cuelag.results import Run
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.runs.exports import StoredRun
from cuelag.services.runs.runs import RunDetail, get_run
from cuelag.services.site import Site
from cuelag.store import documents, lexicons, runs
from cuelag.store.database import within
from cuelag.store.tables import CorpusRow, DocumentRow, LexiconRow, RunRow, SpeechRow

# Jobs count from 1, so no job's unfinished documents can be taken for an archive's.
_NO_JOB = 0
_NO_TEXT = ""


def archive_run(site: Site, name: str, texts: bool = False) -> Iterator[bytes]:
    """A run as an archive. Its texts, which may be under copyright, go in only if asked for."""
    from cuelag.inference.infer import speakers_of  # It brings Numba with it.

    stored = StoredRun.open(site, name)
    with site.database.reading() as session:
        provenance = session.get_one(LexiconRow, stored.row.lexicon_id).provenance
        outlines = (
            select(DocumentRow)
            .filter_by(digest=_NO_TEXT)
            .join(SpeechRow)
            .filter_by(run_id=stored.row.id)
        )
        if texts and session.scalar(select(exists(outlines))):
            raise InputError(f"The run {name!r} came from an archive that did not hold its texts.")
    speeches, results = zip(*stored.speeches(texts=True), strict=True)
    run = Run(**stored.run.parts(), groups=tuple(stored.groups()), documents=results)
    lexicon = whole_lexicon(site, stored.row.lexicon_id)
    speakers = speakers_of(speeches, members_of(run))
    return write_archive(Archive(name, run, lexicon, provenance, speeches, speakers, True), texts)


def import_archive(site: Site, source: Source, name: str | None = None) -> RunDetail:
    """Store an archive's run, with a corpus and a lexicon of the same name, all or nothing."""
    archive = read_archive(source, site.config.limits)
    name = name or archive.name
    with site.database.writing() as session:
        check_free(session, RunRow, name, "infer")
        check_free(session, LexiconRow, name, "learn")
        check_free(session, CorpusRow, name, "import")
        session.add(corpus := CorpusRow(name=name, language=archive.lexicon.text.language))
        session.flush()
        documents.stage(session, _NO_JOB, [(d, at, 1) for at, d in enumerate(archive.documents)])
        staged = select(DocumentRow.id).filter_by(job_id=_NO_JOB).order_by(DocumentRow.position)
        ids = session.scalars(staged).all()
        if not archive.has_texts:
            # Outlines serve the run's pages. Nobody should be able to measure them as texts.
            hiding = update(DocumentRow).filter_by(job_id=_NO_JOB)
            session.execute(hiding.values(is_current=False, digest=_NO_TEXT))
        documents.reveal(session, _NO_JOB, corpus)
        about: dict[str, Any] = {"name": name, "provenance": archive.provenance}
        lexicon_id = lexicons.stage(within(session), archive.lexicon, **about)
        uses = {"name": name, "corpus_id": corpus.id, "lexicon_id": lexicon_id}
        runs.stage(within(session), archive.run, ids, **uses)
    return get_run(site, name)

"""A stored run to an archive, and back."""

from collections.abc import Iterator
from typing import Any

from cuelag.archive import Archive, read_archive, write_archive
from cuelag.errors import InputError
from cuelag.inference.plan import speakers_of
from cuelag.readers import Source
from cuelag.results import Run, members_of
from cuelag.services.coding.summaries import coding_summaries
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.runs.exports import StoredRun
from cuelag.services.runs.runs import RunDetail, get_run
from cuelag.services.site import Site
from cuelag.store import checks, documents, edits, jobs, lexicons, named, runs, speeches
from cuelag.store.database import within
from cuelag.store.tables import CorpusRow, LexiconRow, RunRow

# Jobs count from 1, so no job's unfinished documents can be taken for an archive's.
_NO_JOB = 0


def has_texts(site: Site, name: str) -> bool:
    """Whether a run has its texts. One that came from an archive may not."""
    with site.database.reading() as session:
        return not speeches.lack_texts(session, named.get(session, RunRow, name))


def archive_run(site: Site, name: str, texts: bool = False) -> Iterator[bytes]:
    """A run as an archive. Its texts, which may be under copyright, go in only if asked for."""

    stored = StoredRun.open(site, name)
    with site.database.reading() as session:
        used = session.get_one(LexiconRow, stored.row.lexicon_id)
        made = checks.all_of(session, stored.row)
    if texts and not has_texts(site, name):
        raise InputError(f"The run {name!r} came from an archive that did not hold its texts.")
    sources, results = zip(*stored.speeches(texts=True), strict=True)
    run = Run(**stored.run.parts(), groups=tuple(stored.groups()), documents=results)
    lexicon = whole_lexicon(site, stored.row.lexicon_id)
    speakers = stored.row.speakers or speakers_of(sources, members_of(run))
    made_at = get_run(site, name).made_at
    archive = Archive(
        name, run, lexicon, used.provenance, sources, speakers, True, made_at, used.name, made
    )
    return write_archive(archive, texts, coding_summaries(site, name))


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
        ids = documents.staged_ids(session, _NO_JOB)
        if not archive.has_texts:
            documents.mark_without_texts(session, _NO_JOB)
        edits.reveal(session, _NO_JOB, corpus, "Import an archive")
        about: dict[str, Any] = {"name": name, "provenance": archive.provenance}
        lexicon_id = lexicons.stage(within(session), archive.lexicon, **about)
        uses = {"name": name, "corpus_id": corpus.id, "lexicon_id": lexicon_id}
        made_at = archive.made_at.timestamp() if archive.made_at else 0
        kept = {
            "made_at": made_at if 0 < made_at <= jobs.now(session) else None,
            "speakers": list(archive.speakers),
        }
        runs.stage(session, archive.run, ids, **uses, **kept)
        checks.add_all(session, named.get(session, RunRow, name).id, archive.checks)
    return get_run(site, name)

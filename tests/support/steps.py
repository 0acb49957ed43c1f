"""A user's steps, through the services."""

from sqlalchemy import select

from cuelag.readers import ImportSettings, Source
from cuelag.services.corpora import corpora, imports
from cuelag.services.jobs.execution import execute
from cuelag.services.jobs.jobs import get_job, sweep
from cuelag.services.lexicons import lexicons
from cuelag.services.requests import RunRequest
from cuelag.services.runs import runs
from cuelag.store.tables import JobRow
from support import texts


def finish(site, job):
    """Carry out a job, and then any batches that it leaves, and their assembly."""
    execute(site, job.id)
    with site.database.reading() as session:
        batches = sorted(session.scalars(select(JobRow.id).filter_by(parent_id=job.id)))
    if batches:
        for batch in batches:
            execute(site, batch)
        sweep(site)
        execute(site, job.id)
    return get_job(site, job.id)


def start_import(site, corpus, files, **settings):
    sources = [Source.of(name, content) for name, content in files.items()]
    return imports.import_files(site, corpus, sources, None, ImportSettings(**settings))


def import_documents(site, corpus, documents):
    job = finish(site, start_import(site, corpus, {"texts.jsonl": texts.as_jsonl(documents)}))
    assert job.state == "succeeded", job.error


def stock(site):
    """A corpus called `talks` and a lexicon called `words`."""
    import_documents(site, "talks", texts.campaign())
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="Invented.")


def start_run(site, name="first", **settings):
    settings = {"corpus": "talks", "lexicon": "words", "by": ("speaker", "epoch")} | settings
    return runs.start_run(site, RunRequest(name=name, **settings))


def make_run(site, name="first", **settings):
    job = finish(site, start_run(site, name, **settings))
    assert job.state == "succeeded", job.error


def column(site, name, corpus="talks"):
    """Each document's value, or None where it has no such column."""
    return [d.metadata.get(name) for d in corpora.list_documents(site, corpus).items]

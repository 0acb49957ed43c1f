"""The job that makes a run."""

from sqlalchemy import update

from cuelag.errors import NotFoundError
from cuelag.progress import portion
from cuelag.services.lease import Lease
from cuelag.services.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.requests import parse
from cuelag.settings import RunSettings
from cuelag.store import documents, runs
from cuelag.store.tables import CorpusRow, LexiconRow, RunRow


def infer_job(lease: Lease) -> None:
    """Sample a corpus's current revisions, and store the run."""
    from cuelag.inference import infer  # Only a job should pay for importing Numba.

    site, uses = lease.site, {key: lease.parameters[key] for key in ("corpus_id", "lexicon_id")}
    with site.database.reading() as session:
        check_free(session, RunRow, lease.target)
        if not (
            session.get(CorpusRow, uses["corpus_id"])
            and session.get(LexiconRow, uses["lexicon_id"])
        ):
            raise NotFoundError("The corpus or the lexicon has been deleted.")
        ids, texts = documents.load(session, documents.current(uses["corpus_id"]))
    run = infer(
        texts,
        whole_lexicon(site, uses["lexicon_id"]),
        parse(RunSettings, lease.parameters["settings"]),
        portion(lease.progress, 0, 0.97),
        max_draw_bytes=site.config.max_draw_bytes,
    )
    lease.progress(0.97, "Saving")
    staged = runs.stage(lease.writing, run, ids, job_id=lease.id, **uses)
    with lease.finishing({"groups": len(run.groups)}) as session:
        session.execute(update(RunRow).filter_by(id=staged).values(name=lease.target, job_id=None))

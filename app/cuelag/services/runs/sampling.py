"""The job that makes a run."""

from dataclasses import replace

from cuelag.documents import Document
from cuelag.errors import NotFoundError
from cuelag.progress import portion
from cuelag.services.corpora.subsets import chosen_ids
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.requests import parse
from cuelag.settings import RunSettings
from cuelag.store import bundles, codec, documents, named, runs
from cuelag.store.tables import CorpusRow, LexiconRow, RunRow

_REVISIONS = "revisions"


def infer_job(lease: Lease) -> None:
    """Sample a corpus's current revisions, and store the run."""
    from cuelag.inference.infer import infer  # Only a job should pay for importing Numba.

    site, uses = lease.site, {key: lease.parameters[key] for key in ("corpus_id", "lexicon_id")}
    with site.database.reading() as session:
        check_free(session, RunRow, lease.target)
        if not (
            session.get(CorpusRow, uses["corpus_id"])
            and session.get(LexiconRow, uses["lexicon_id"])
        ):
            raise NotFoundError("The corpus or the lexicon has been deleted.")
    settings = parse(RunSettings, lease.parameters["settings"])
    ids, texts = _revisions(lease, settings.where)
    run = infer(
        texts,
        whole_lexicon(site, uses["lexicon_id"]),
        replace(settings, where=()),  # Only the chosen texts were fetched.
        portion(lease.progress, 0, 0.97),
        max_draw_bytes=site.config.max_draw_bytes,
    )
    run = replace(run, settings=replace(run.settings, where=settings.where))
    lease.progress(0.97, "Saving")
    staged = runs.stage(lease.writing, run, ids, job_id=lease.id, **uses)
    with lease.finishing({"groups": len(run.groups)}) as session:
        named.reveal(session, RunRow, staged, lease.target)


def _revisions(lease: Lease, where: tuple[str, ...]) -> tuple[list[int], list[Document]]:
    """The revisions that were current at the first attempt, which its checkpoints are about."""
    with lease.writing() as session:
        if pinned := bundles.get_inputs(session, lease.id, [_REVISIONS]):
            ids: list[int] = codec.decode(pinned[_REVISIONS])
        else:
            ids = chosen_ids(session, lease.parameters["corpus_id"], where)
            bundles.put_inputs(session, lease.id, {_REVISIONS: codec.encode(ids)})
    with lease.site.database.reading() as session:
        found = documents.by_id(session, ids)
    if len(found) < len(ids):
        raise NotFoundError("A document was deleted while the run was starting. Start it again.")
    return ids, [found[revision] for revision in ids]

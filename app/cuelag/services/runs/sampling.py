"""The job that makes a run."""

from sqlalchemy import select, update

from cuelag.documents import Document
from cuelag.errors import NotFoundError
from cuelag.progress import portion
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.names import check_free
from cuelag.services.requests import parse
from cuelag.settings import RunSettings
from cuelag.store import bundles, codec, documents, runs
from cuelag.store.tables import CorpusRow, DocumentRow, LexiconRow, RunRow

_REVISIONS = "revisions"
_IDS_A_QUERY = 5000


def infer_job(lease: Lease) -> None:
    """Sample a corpus's current revisions, and store the run."""
    from cuelag.inference.infer import infer  # Only a job should pay for importing Numba.
    from cuelag.services.jobs.spreading import Spreader

    site, uses = lease.site, {key: lease.parameters[key] for key in ("corpus_id", "lexicon_id")}
    with site.database.reading() as session:
        check_free(session, RunRow, lease.target)
        if not (
            session.get(CorpusRow, uses["corpus_id"])
            and session.get(LexiconRow, uses["lexicon_id"])
        ):
            raise NotFoundError("The corpus or the lexicon has been deleted.")
    ids, texts = _revisions(lease)
    run = infer(
        texts,
        whole_lexicon(site, uses["lexicon_id"]),
        parse(RunSettings, lease.parameters["settings"]),
        portion(lease.progress, 0, 0.97),
        execute=Spreader(lease),
        max_draw_bytes=site.config.max_draw_bytes,
    )
    lease.progress(0.97, "Saving")
    staged = runs.stage(lease.writing, run, ids, job_id=lease.id, **uses)
    with lease.finishing({"groups": len(run.groups)}) as session:
        session.execute(update(RunRow).filter_by(id=staged).values(name=lease.target, job_id=None))


def _revisions(lease: Lease) -> tuple[list[int], list[Document]]:
    """The revisions that were current at the first attempt, which its checkpoints are about."""
    with lease.writing() as session:
        if pinned := bundles.get_inputs(session, lease.id, [_REVISIONS]):
            ids: list[int] = codec.decode(pinned[_REVISIONS])
        else:
            current = documents.current(lease.parameters["corpus_id"], DocumentRow.id)
            ids = list(session.scalars(current))
            bundles.put_inputs(session, lease.id, {_REVISIONS: codec.encode(ids)})
    found: dict[int, Document] = {}
    with lease.site.database.reading() as session:
        for start in range(0, len(ids), _IDS_A_QUERY):
            some = select(DocumentRow).where(DocumentRow.id.in_(ids[start : start + _IDS_A_QUERY]))
            found.update(zip(*documents.load(session, some), strict=True))
    if len(found) < len(ids):
        raise NotFoundError("A document was deleted while the run was starting. Start it again.")
    return ids, [found[revision] for revision in ids]

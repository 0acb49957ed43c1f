"""Making a coding: drawing a run's passages, or listing a lexicon's cues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from cuelag.analysis.coding import codebook
from cuelag.analysis.coding.matching import cue_lists
from cuelag.analysis.coding.model import Task
from cuelag.analysis.coding.settings import ListSettings, SampleSettings
from cuelag.documents import Document
from cuelag.errors import InputError, NotFoundError
from cuelag.readers.sources import clean_text
from cuelag.results import DocumentResult
from cuelag.services.coding.codings import CodingDetail, get_coding
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.lexicons import load_lexicon
from cuelag.services.names import check_free
from cuelag.services.requests import parse, settings_in
from cuelag.services.runs.exports import StoredRun
from cuelag.services.site import Site
from cuelag.store import Session, named, runs, speeches
from cuelag.store.coding import samples
from cuelag.store.tables import CodingRow, CorpusRow, LexiconRow, RunRow
from cuelag.tree import Tree


@dataclass(frozen=True, kw_only=True)
class SampleRequest(SampleSettings):
    """Draw a run's passages. `instructions` and `descriptions`, by ideology, replace our own."""

    name: str
    run: str
    instructions: str = ""
    descriptions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ListsRequest(ListSettings):
    """List a lexicon's cues. `instructions` and `descriptions`, by ideology, replace our own."""

    name: str
    lexicon: str
    instructions: str = ""
    descriptions: dict[str, str] = field(default_factory=dict)


def _codebook(task: Task, states: Tree, request: SampleRequest | ListsRequest) -> dict[str, Any]:
    if len(request.instructions) > codebook.MAX_INSTRUCTIONS:
        raise InputError(f"The instructions are over {codebook.MAX_INSTRUCTIONS:,} characters.")
    given = {name: clean_text(text) for name, text in request.descriptions.items()}
    return {
        "instructions": clean_text(request.instructions).strip() or codebook.INSTRUCTIONS[task],
        "descriptions": codebook.described(states.names, given),
    }


def start_sample(site: Site, request: SampleRequest) -> Job:
    """Check what can be checked at once, and queue the job, which reads all of the run's texts."""

    def prepare(session: Session) -> dict[str, Any]:
        check_free(session, CodingRow, request.name, "sample")
        run = named.get(session, RunRow, request.run)
        if speeches.lack_texts(session, run):
            raise InputError(f"The run {run.name!r} came from an archive that held no texts.")
        told = _codebook("passages", runs.outline(session, run).states, request)
        return {
            "run_id": run.id,
            "settings": settings_in(request, SampleSettings),
            "codebook": told,
        }

    return submit(site, "sample", request.name, prepare)


def sample_job(lease: Lease) -> None:
    """Draw a run's passages, and store them as a coding."""
    from cuelag.analysis.coding.sampling import draw, frame_of  # It brings Numba with it.

    site, asked = lease.site, lease.parameters
    with site.database.reading() as session:
        run = _run(session, asked["run_id"])
        language = session.get_one(CorpusRow, run.corpus_id).language
    stored, settings = (
        StoredRun.open(site, run.name or ""),
        parse(SampleSettings, asked["settings"]),
    )

    def watched() -> Iterator[tuple[Document, DocumentResult]]:
        for done, speech in enumerate(stored.speeches(texts=True)):
            lease.progress(0.95 * done / run.document_count, "Cutting the texts into passages")
            yield speech

    def fetch(positions: Sequence[int]) -> dict[int, Document]:
        with site.database.reading() as session:
            row, states = _run(session, run.id), stored.run.states
            return {
                at: speeches.with_results(session, row, states, range(at, at + 1), True)[0][0]
                for at in positions
            }

    sample = draw(stored.run, frame_of(stored.run, watched(), settings), settings, fetch)
    with lease.finishing({"passages": len(sample.items)}) as session:
        check_free(session, CodingRow, lease.target)
        source = {"run_id": _run(session, run.id).id, "source": run.name, "language": language}
        kept = {"name": lease.target, "settings": asked["settings"], **asked["codebook"]}
        samples.add(session, sample, **source, **kept)


def _run(session: Session, run_id: int) -> RunRow:
    if not (row := session.get(RunRow, run_id)):
        raise NotFoundError("The run has been deleted.")
    return row


def make_lists(site: Site, request: ListsRequest) -> CodingDetail:
    """Store a lexicon's lists of cues as a coding."""
    lexicon = load_lexicon(site, request.lexicon)
    sample, told = cue_lists(lexicon, request), _codebook("cues", lexicon.states, request)
    with site.database.writing() as session:
        check_free(session, CodingRow, request.name, "sample")
        row = named.get(session, LexiconRow, request.lexicon)
        source = {"lexicon_id": row.id, "source": row.name, "language": lexicon.text.language}
        settings = settings_in(request, ListSettings)
        samples.add(session, sample, name=request.name, settings=settings, **source, **told)
    return get_coding(site, request.name)

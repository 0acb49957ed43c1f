"""The job that compares a run with an outside score."""

from dataclasses import asdict, dataclass
from typing import Any

from cuelag.analysis.checks.units import measure_of
from cuelag.errors import InputError
from cuelag.progress import portion
from cuelag.services.checks.stored import keep, open_run
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.settings import ValidationSettings
from cuelag.store import Session, checks, documents, named, runs, speeches
from cuelag.store.tables import CorpusRow, RunRow


@dataclass(frozen=True, kw_only=True)
class ValidationRequest(ValidationSettings):
    """Compare a run with the numbers in the column `against`, which may be newer than the run."""

    against: str


def start_validation(site: Site, run: str, request: ValidationRequest) -> Job:
    """Check what can be checked at once, and queue the job."""

    def prepare(session: Session) -> dict[str, Any]:
        row = named.get(session, RunRow, run)
        if not request.against.strip():
            raise InputError("Choose the column that holds the outside score.")
        check_columns(session.get_one(CorpusRow, row.corpus_id), request.against, request.within)
        measure_of(runs.with_groups(session, row), request.share)
        return {"run_id": row.id, "request": asdict(request)}

    return submit(site, "validate", run, prepare)


def score_columns(site: Site, run: str) -> list[str]:
    """The columns that the run's corpus now has."""
    with site.database.reading() as session:
        return list(session.get_one(CorpusRow, named.get(session, RunRow, run).corpus_id).columns)


def validate_job(lease: Lease) -> None:
    """Fit the baselines to the lexicon's stored references, correlate, and store the result."""
    from cuelag.analysis.checks.validation import validate  # Only a job should import Numba.

    request = parse(ValidationRequest, lease.parameters["request"])
    stored, run, texts = open_run(lease, texts=True)
    with lease.site.database.reading() as session:
        texts = checks.with_present_metadata(session, stored.row, texts)
        _, references = documents.load(session, documents.references(stored.row.lexicon_id))
        # Such a run's texts are its cues among dots, which no baseline could read fairly.
        references *= not speeches.lack_texts(session, stored.row)
    found = validate(
        run,
        texts,
        whole_lexicon(lease.site, stored.row.lexicon_id),
        request.against,
        request.within,
        references,
        request.share,
        None if request.unit == "auto" else request.unit,
        portion(lease.progress, 0.05, 0.97),
        stored=True,
    )
    keep(lease, [found.against, found.within, found.share, found.unit], found)

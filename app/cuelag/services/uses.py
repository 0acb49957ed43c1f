"""What keeps a corpus or a lexicon from being deleted."""

from dataclasses import dataclass

from cuelag.errors import ConflictError
from cuelag.store import Session, jobs, runs
from cuelag.store.named import NOUNS
from cuelag.store.tables import CorpusRow, LexiconRow


@dataclass(frozen=True)
class Uses:
    """The names of a few runs that use something, and the ids of the jobs that are using it."""

    runs: list[str]
    jobs: list[int]


def uses_of(session: Session, row: CorpusRow | LexiconRow) -> Uses:
    """What uses a corpus or a lexicon."""
    key = f"{NOUNS[type(row)]}_id"
    using = [job.id for job in jobs.active(session) if job.parameters.get(key) == row.id]
    return Uses(list(filter(None, runs.names_using(session, row))), using)


def check_unused(session: Session, row: CorpusRow | LexiconRow, by_runs: bool = True) -> None:
    """Refuse to delete what a job is using or, unless told otherwise, what a run has used."""
    uses, what = uses_of(session, row), f"The {NOUNS[type(row)]} {row.name!r}"
    if uses.jobs:
        raise ConflictError(f"{what} is in use by job {uses.jobs[0]}. Cancel that first.")
    if uses.runs and by_runs:
        listed = ", ".join(map(repr, uses.runs))
        raise ConflictError(f"{what} is used by the run {listed}. Delete that first.")

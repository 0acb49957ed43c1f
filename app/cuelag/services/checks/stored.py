"""Reading and deleting a run's checks, and what the jobs that make them share."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cuelag.analysis.checks.results import Robustness, Validation
from cuelag.documents import Document
from cuelag.errors import NotFoundError
from cuelag.results import Run
from cuelag.services.jobs.lease import Lease
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.runs.exports import StoredRun
from cuelag.services.site import Site
from cuelag.store import checks, named
from cuelag.store.checks import Kind as Kind
from cuelag.store.tables import RunRow


@dataclass(frozen=True, kw_only=True)
class StoredValidation(Validation):
    """A run against an outside score. `items` has r for each method, and cuelag's is first."""

    id: int
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class StoredRobustness(Robustness):
    """A contrast as the run has it, in each variant and in each placebo split, with a verdict."""

    id: int
    created_at: datetime


def _view(found: checks.Stored) -> Any:
    number, stored_at, result = found
    view = StoredValidation if isinstance(result, Validation) else StoredRobustness
    return view(**vars(result), id=number, created_at=moment(stored_at))


def list_checks(site: Site, run: str, kind: Kind, window: Window = EVERYTHING) -> Listing[Any]:
    """A run's validations, or its tests of robustness, newest first."""
    with site.database.reading() as session:
        return checks.newest(session, named.get(session, RunRow, run), kind, window).map(_view)


def get_check(site: Site, run: str, kind: Kind, number: int) -> Any:
    """The check with this id."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        if 0 < number < 2**31 and (
            found := checks.newest(session, row, kind, EVERYTHING, number).items
        ):
            return _view(found[0])
    raise NotFoundError(
        f"The run {run!r} has no {kind} check {number}. One that is made again gets a new number."
    )


def delete_check(site: Site, run: str, kind: Kind, number: int) -> None:
    """Delete a check, which takes it out of the appendix."""
    get_check(site, run, kind, number)
    with site.database.writing() as session:
        checks.remove(session, number)


def open_run(lease: Lease, texts: bool) -> tuple[StoredRun, Run, list[Document]]:
    """The run that a job checks, without its groups' draws, and its documents."""
    lease.progress(0, "Reading the run")
    with lease.site.database.reading() as session:
        if not session.get(RunRow, lease.parameters["run_id"]):
            raise NotFoundError("The run has been deleted.")
    stored = StoredRun.open(lease.site, lease.target)
    documents, results = zip(*stored.speeches(texts), strict=True)
    run = Run(**stored.run.parts(), groups=stored.run.groups, documents=results)
    return stored, run, list(documents)


def keep(lease: Lease, question: object, result: Validation | Robustness) -> None:
    """Store a job's check. The job's outcome has its id."""
    outcome: dict[str, int] = {}
    with lease.finishing(outcome) as session:
        asked = json.dumps(question, sort_keys=True)
        outcome["check"] = checks.add(session, lease.parameters["run_id"], asked, result)

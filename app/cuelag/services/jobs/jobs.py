"""Starting, watching and cancelling jobs."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from cuelag.errors import ConflictError, NotFoundError
from cuelag.services.jobs.lease import name_in_logs
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.site import Site
from cuelag.store import Session, jobs, uploads
from cuelag.store.database import take_turns
from cuelag.store.tables import JobRow

Kind = Literal["import", "learn", "grow", "compare", "infer", "validate", "robustness", "sample"]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]

log = logging.getLogger(__name__)


class Job(BaseModel):
    """Work in the background. `target` names the corpus, lexicon or run that it makes."""

    id: int
    kind: Kind
    target: str
    state: State
    progress: float
    stage: str
    error: str | None
    outcome: dict[str, int]
    seconds_left: float | None
    created_at: datetime

    @property
    def active(self) -> bool:
        """Whether the job has yet to end."""
        return self.state in jobs.ACTIVE


def _view(session: Session, row: JobRow, now: float) -> Job:
    shown = {name: getattr(row, name) for name in Job.model_fields if hasattr(row, name)}
    if row.state in jobs.ACTIVE and (batches := jobs.batches_of(session, row.id)):
        states = [batch.state for batch in batches]
        done = states.count("succeeded")
        doing = "Sampling" if "running" in states else "Waiting for a worker"
        shown["stage"] = f"{doing}: {done:,} of {len(states):,} batches done"
        shown["progress"] = round(min(sum(b.progress * b.weight for b in batches), 0.999), 4)
        if done == len(states):
            shown["stage"] = "Saving"
    left = None
    if row.state == "running" and row.started_at and (progress := shown["progress"]) > 0.05:
        left = round((now - row.started_at) * (1 - progress) / progress)
    return Job.model_validate(shown | {"seconds_left": left, "created_at": moment(row.created_at)})


def job_row(session: Session, job_id: int) -> JobRow:
    """A job's row."""
    if not (0 < job_id < 2**31 and (row := session.get(JobRow, job_id)) and not row.parent_id):
        raise NotFoundError(f"There is no job {job_id}.")
    return row


def submit(
    site: Site, kind: Kind, target: str, prepare: Callable[[Session], dict[str, Any]]
) -> Job:
    """Commit a job, then tell the workers. `prepare` checks it, and returns its parameters."""
    with site.database.writing() as session:
        take_turns(session, f"{kind} {target}")
        row = JobRow(kind=kind, target=target, parameters=prepare(session))
        lease = site.config.lease_seconds if site.foreground else None
        jobs.add(session, row, lease, published=bool(site.config.broker_url))
    log.info("job=%s queued: %s %r", row.id, kind, target)
    if site.config.broker_url and not site.foreground:
        site.publish(row.id)
    return get_job(site, row.id)


def get_job(site: Site, job_id: int) -> Job:
    """A job as it stands."""
    with site.database.reading() as session:
        return _view(session, job_row(session, job_id), jobs.now(session))


def list_jobs(site: Site, window: Window = EVERYTHING) -> Listing[Job]:
    """The jobs, newest first."""
    with site.database.reading() as session:
        now = jobs.now(session)
        return jobs.newest(session, window).map(lambda row: _view(session, row, now))


def cancel_job(site: Site, job_id: int) -> Job:
    """Stop a job. Its worker can write nothing more, and stops at its next heartbeat."""
    with site.database.writing() as session:
        row = job_row(session, job_id)
        if jobs.cancel(session, job_id):
            log.info("job=%s cancelled", job_id)
        elif row.state != "cancelled":
            raise ConflictError(f"Job {job_id} has already ended.")
    return get_job(site, job_id)


def retry_job(site: Site, job_id: int) -> Job:
    """Start a failed or cancelled job again, as a new one. Asking twice gives the same new job."""
    old = get_job(site, job_id)
    if old.state not in ("failed", "cancelled"):
        raise ConflictError(f"Job {job_id} has neither failed nor been cancelled.")

    def prepare(session: Session) -> dict[str, Any]:
        row = job_row(session, job_id)
        if retry := jobs.retry_of(session, row):
            raise _AlreadyRetriedError(retry.id)
        if row.kind != "import" and (other := jobs.making(session, row.kind, row.target)):
            raise ConflictError(f"Job {other} is already making {row.target!r}.")
        return {jobs.RETRIES: row.id, **row.parameters}

    try:
        return submit(site, old.kind, old.target, prepare)
    except _AlreadyRetriedError as found:
        return get_job(site, *found.args)


class _AlreadyRetriedError(Exception):
    """Carries the id of the retry."""


def delete_job(site: Site, job_id: int) -> None:
    """Forget a job that has ended, with its import report and any files that it kept."""
    with site.database.writing() as session:
        row = job_row(session, job_id)
        if row.state in jobs.ACTIVE:
            raise ConflictError(f"Job {job_id} is {row.state}. Cancel it first.")
        jobs.discard_staged(session, job_id)
        session.delete(row)
        if (upload := row.parameters.get("upload")) and upload not in uploads.awaited(session):
            uploads.remove(session, upload)


def sweep(site: Site, has_backlog: Callable[[], bool] = bool) -> list[int]:
    """Recover the jobs of dead workers. Returns the ids of the queued jobs to publish."""
    with site.database.reading() as session:
        if not jobs.needs_sweeping(session):
            return []
    backlog = has_backlog()
    with site.working() as session:
        lapsed, unpublished = jobs.sweep(session, backlog)
    for row in lapsed:
        log.warning(
            "%s lost its worker on attempt %s: %s", name_in_logs(row), row.attempts, row.state
        )
    return unpublished


def announce(site: Site) -> None:
    """Sweep, and tell the workers of the jobs that they should take next."""
    for job_id in sweep(site, site.has_backlog):
        if not site.publish(job_id):
            break


def tidy(site: Site) -> None:
    """Forget files that were uploaded and never imported, and the writes of killed imports."""
    with site.working() as session:
        jobs.discard_suspended(session)
        uploads.expire(session)

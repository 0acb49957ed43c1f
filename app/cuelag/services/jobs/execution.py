"""Carrying out a job, in a worker or in a command."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cuelag.errors import CuelagError
from cuelag.progress import Progress, silent
from cuelag.services.checks.robustness import robustness_job
from cuelag.services.checks.validation import validate_job
from cuelag.services.coding.drawing import sample_job
from cuelag.services.corpora.imports import import_job
from cuelag.services.jobs.jobs import Job, announce, get_job, sweep, tidy
from cuelag.services.jobs.lease import Lease, LeaseLostError
from cuelag.services.lexicons.growing import grow_job
from cuelag.services.lexicons.learning import compare_job, learn_job
from cuelag.services.runs.sampling import batch_job, infer_job
from cuelag.services.site import Site
from cuelag.store import IntegrityError, jobs
from cuelag.store.database import OUTAGES, cause_of, is_full
from cuelag.store.tables import JobRow

HANDLERS: dict[str, Callable[[Lease], None]] = {
    "import": import_job,
    "learn": learn_job,
    "grow": grow_job,
    "compare": compare_job,
    "infer": infer_job,
    jobs.BATCH: batch_job,
    "validate": validate_job,
    "robustness": robustness_job,
    "sample": sample_job,
}

log = logging.getLogger(__name__)

_held: set[Lease] = set()
_claiming = threading.Lock()


def claim(
    site: Site, job_id: int, *conditions: jobs.Condition, watcher: Progress = silent
) -> Lease | None:
    """Take a job, if it is queued and meets the conditions."""
    with site.working() as session:
        row = jobs.claim(session, job_id, site.config.lease_seconds, *conditions)
    if row is None:
        return None
    _held.add(lease := Lease(site, row, watcher))
    log.info("%s started: %s %r, attempt %s", lease.name, row.kind, row.target, row.attempts)
    return lease


def carry_out(lease: Lease) -> None:
    """Do a job's work, and leave its row saying how that went."""
    try:
        with lease.writing() as session:
            jobs.discard_staged(session, lease.id)
        HANDLERS[lease.kind](lease)
    except LeaseLostError:
        log.info("%s stopped: it was cancelled or handed on", lease.name)
    except BaseException as error:
        # If even this cannot be written, the lease lapses and the sweeper takes over.
        try:
            with suppress(LeaseLostError):
                lease.abandon(**_state_after(lease, error))
        except OUTAGES:
            if lease.foreground:  # The job's row cannot tell the command what went wrong.
                raise error from None
        if not isinstance(error, Exception):
            raise
    finally:
        lease.close()
        _held.discard(lease)
        with suppress(*OUTAGES), lease.site.working() as session:
            jobs.wake_next(session, lease.kind, lease.target)


def take(site: Site, job_id: int) -> None:
    """A worker's task: claim a job and carry it out. If it cannot, the job is published again."""
    conditions: list[jobs.Condition] = [JobRow.foreground.is_(False)]
    try:
        with _claiming:
            # Last attempts are kept apart, so a job that kills its worker takes no other with it.
            if any(held.attempt >= jobs.MAX_ATTEMPTS for held in list(_held)):
                conditions.append(JobRow.attempts < jobs.MAX_ATTEMPTS - 1)
            lease = claim(site, job_id, *conditions)
    except OUTAGES as error:
        log.warning("job=%s could not be claimed: %s", job_id, cause_of(error))
        return
    if lease:
        with suppress(*OUTAGES):
            announce(site)  # A run's next batch.
        carry_out(lease)
        with suppress(*OUTAGES):
            announce(site)  # A run's first batch, or its assembly.


def execute(site: Site, job_id: int, watcher: Progress = silent) -> bool:
    """Claim a job and carry it out. Returns False if it was not there to be claimed."""
    if lease := claim(site, job_id, watcher=watcher):
        carry_out(lease)
    return lease is not None


def execute_in_turn(site: Site, job_id: int, watcher: Progress) -> Job:
    """Execute a command's job, after any other that is at work on the same target.

    A sweeper cannot tell a suspended command from a killed one. If it took the job's writes
    away, this starts the job again.
    """
    lease_seconds = site.config.lease_seconds
    while True:
        sweep(site)
        executed = execute(site, job_id, watcher)
        with site.database.writing() as session:
            jobs.revive(session, job_id, lease_seconds)
            jobs.keep_waiting(session, job_id, lease_seconds)
        if get_job(site, job_id).state != "queued":
            break
        if not executed:
            watcher(0, "Waiting for another job")
            time.sleep(min(0.5, lease_seconds / 5))
    tidy(site)
    return get_job(site, job_id)


def hand_back() -> None:
    """Return this process's jobs to the queue, without counting it against them."""
    for lease in list(_held):
        lease.hand_back()


def _state_after(lease: Lease, error: BaseException) -> dict[str, object]:
    """The values for a job's row after an error: cancelled, failed or queued again."""
    if not isinstance(error, Exception):
        return jobs.ending("cancelled")
    if isinstance(error, CuelagError):
        log.info("%s failed: %s", lease.name, error)
        return jobs.ending("failed", str(error))
    if is_full(error):
        log.info("%s failed: %s", lease.name, cause_of(error))
    else:
        log.error("%s failed", lease.name, exc_info=error)
    if isinstance(error, IntegrityError):
        return jobs.ending("failed", "Its name was taken, or its input deleted, while the job ran.")
    if isinstance(error, OUTAGES):
        if not lease.foreground and lease.attempt < jobs.MAX_ATTEMPTS:
            return dict(jobs.REQUEUED)
        return jobs.ending("failed", f"A read or a write failed: {cause_of(error)}")
    if isinstance(error, MemoryError):
        return jobs.ending("failed", "The worker ran out of memory.")
    return jobs.ending("failed", f"A fault in cuelag ({type(error).__name__}); the log has more.")

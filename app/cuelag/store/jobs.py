"""Queueing, claiming and ending jobs. A job's state is in its row; a message has only its id.

A worker claims a job by a guarded update that raises its token and takes a lease. Every later
write is made under that token, so a worker that was cancelled, or whose lease lapsed, writes
nothing.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, exists, func, or_, select, update
from sqlalchemy.orm import Session, aliased

from cuelag.store.clock import Now
from cuelag.store.database import take_turns
from cuelag.store.documents import discard_unused_texts
from cuelag.store.paging import Listing, Window, listing
from cuelag.store.tables import DocumentRow, JobRow, LexiconRow, RunRow

ACTIVE = ("queued", "running")
MAX_ATTEMPTS = 5
TRY = "grow"
"""The kind of job that tries seeds. A lexicon may take many."""
BATCH = "batch"
"""The kind of job that is a part of a run's job. Users never see one."""
RETRIES = "retries"
"""The parameter of a retry that holds the id of the first job that failed."""
Condition = ColumnElement[bool]
_REPUBLISH_SECONDS = 5
_REPUBLISH_SECONDS_IN_BACKLOG = 60
"""While the broker holds messages, a queued job's is more likely waiting than lost."""
# Well within the day for which an import's files are kept.
_SUSPENSION_SECONDS = 6 * 3600
_COMMAND_LOST = (
    "The command that ran this job was killed or suspended. If it is continued, so is the job."
)


def change(session: Session, *conditions: ColumnElement[bool], **values: Any) -> list[JobRow]:
    """Update the jobs that meet `conditions`, and return them."""
    statement = update(JobRow).where(*conditions).values(**values).returning(JobRow)
    return list(session.scalars(statement, execution_options={"synchronize_session": False}))


def add(session: Session, row: JobRow, foreground_lease: float | None, published: bool) -> None:
    """Queue a job. With a `foreground_lease`, in seconds, its own command executes it."""
    if foreground_lease is not None:
        row.foreground, row.lease_until = True, Now() + foreground_lease
    elif published:
        row.published_at = Now()
    session.add(row)


def add_batch(
    session: Session, parent_id: int, label: str, parameters: dict[str, Any], weight: float
) -> None:
    """Queue a part of a job."""
    about = {"target": f"{label} of job {parent_id}", "parameters": parameters, "weight": weight}
    session.add(JobRow(kind=BATCH, parent_id=parent_id, **about))


def batches_of(session: Session, job_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """How each of a job's batches stands."""
    columns = JobRow.state, JobRow.progress, JobRow.weight, JobRow.error, JobRow.outcome
    return session.execute(select(*columns).filter_by(parent_id=job_id)).all()


def now(session: Session) -> float:
    """The time on the database's clock."""
    return session.scalars(select(Now())).one()


def newest(session: Session, window: Window) -> Listing[JobRow]:
    """The jobs, newest first. Of the tries at one lexicon that have ended, only the last shows."""
    later = aliased(JobRow)
    repeated = exists().where(
        later.kind == TRY, later.target == JobRow.target, later.id > JobRow.id
    )
    query = select(JobRow).where((JobRow.kind != TRY) | JobRow.state.in_(ACTIVE) | ~repeated)
    query = query.filter_by(parent_id=None)
    return listing(session, query.order_by(JobRow.id.desc()), window, lambda row: row[0])


def active(session: Session) -> Sequence[JobRow]:
    """The jobs that have yet to end."""
    return session.scalars(
        select(JobRow).filter_by(parent_id=None).where(JobRow.state.in_(ACTIVE))
    ).all()


def making(session: Session, kind: str, target: str) -> int | None:
    """The id of a job that is about to make `target`. One whose command was killed is not."""
    alive = JobRow.state.in_(ACTIVE) & (~JobRow.foreground | (JobRow.lease_until > Now()))
    return session.scalar(select(JobRow.id).filter_by(kind=kind, target=target).where(alive))


def ever_queued(session: Session, kind: str, target: str) -> bool:
    """Whether there is such a job, in any state."""
    return bool(session.scalar(select(JobRow.id).filter_by(kind=kind, target=target)))


def retry_of(session: Session, old: JobRow) -> JobRow | None:
    """A later job that is doing the same work as this one, or has done it."""
    later = select(JobRow).filter_by(kind=old.kind, target=old.target).where(JobRow.id > old.id)
    found = session.scalars(later.where(JobRow.state.in_([*ACTIVE, "succeeded"])))
    first = old.parameters.get(RETRIES, old.id)
    return next((row for row in found if row.parameters.get(RETRIES) == first), None)


def cancel(session: Session, job_id: int) -> bool:
    """End a job, and remove what it wrote. False means that it had already ended."""
    take_turns(session, "sweep")  # A sweep locks a job and its batches in the other order.
    if not change(session, JobRow.id == job_id, JobRow.state.in_(ACTIVE), **ending("cancelled")):
        return False
    discard_staged(session, job_id)
    return True


def keep_waiting(session: Session, job_id: int, lease: float) -> None:
    """Extend the lease of a command's job that is still queued."""
    change(session, JobRow.id == job_id, lease_until=Now() + lease)


def revive(session: Session, job_id: int, lease: float) -> bool:
    """Queue a command's job again, if it failed only because the command fell silent."""
    again = REQUEUED | {"error": None, "finished_at": None, "lease_until": Now() + lease}
    return bool(change(session, JobRow.id == job_id, JobRow.error == _COMMAND_LOST, **again))


def claim(
    session: Session, job_id: int, lease: float, *conditions: ColumnElement[bool]
) -> JobRow | None:
    """Take a queued job. One job of a kind runs on a target at once."""
    other = aliased(JobRow)
    busy = exists().where(
        other.kind == JobRow.kind, other.target == JobRow.target, other.state == "running"
    )
    free = (JobRow.state == "queued", ~busy, *conditions)
    take_turns(session, "jobs")  # Two claims must not both find a target free.
    claimed = change(
        session,
        JobRow.id == job_id,
        *free,
        state="running",
        stage="Starting",
        token=JobRow.token + 1,
        attempts=JobRow.attempts + 1,
        lease_until=Now() + lease,
        started_at=Now(),
    )
    return claimed[0] if claimed else None


def wake_next(session: Session, kind: str, target: str) -> None:
    """Have the jobs that waited for a target published again."""
    same = JobRow.kind == kind, JobRow.target == target
    change(session, *same, JobRow.state == "queued", published_at=None)


def renew(session: Session, job_id: int, token: int, lease: float, /, **values: Any) -> bool:
    """Extend a lease, and set `values`. False means that the job is no longer this worker's.

    A command that was suspended, and so given up for dead, gets its job back.
    """
    alive = (JobRow.state == "running") | (JobRow.error == _COMMAND_LOST)
    running = {"state": "running", "error": None, "finished_at": None, "lease_until": Now() + lease}
    held = (JobRow.id == job_id, JobRow.token == token, alive)
    return bool(change(session, *held, **running | values))


def ending(state: str, error: str | None = None) -> dict[str, Any]:
    """The values of a job that has ended."""
    done = {"progress": 1.0} if state == "succeeded" else {}
    return {"state": state, "stage": state.title(), "error": error, "finished_at": Now(), **done}


REQUEUED = {"state": "queued", "stage": "Waiting for a worker", "progress": 0, "published_at": None}
WAITING = {"token": JobRow.token + 1, "lease_until": None, "attempts": 0}
HANDED_BACK = REQUEUED | {"attempts": JobRow.attempts - 1}


def needs_sweeping(session: Session) -> bool:
    """Whether `sweep` would find anything. This takes no lock."""
    found = (exists().where(wanted()) for wanted in (_lapsed, _ready_to_assemble, _unpublished))
    return bool(session.scalar(select(or_(*found))))


def sweep(session: Session, backlog: bool = False) -> tuple[list[JobRow], list[int]]:
    """Requeue, or fail, the jobs whose lease lapsed. Returns those, and the ids to publish."""
    take_turns(session, "sweep")
    failed = []
    for condition, reason in (
        (JobRow.foreground.is_(True), _COMMAND_LOST),
        (
            JobRow.attempts >= MAX_ATTEMPTS,
            f"The job's worker died {MAX_ATTEMPTS} times. It may be running out of memory.",
        ),
    ):
        failed += change(session, _lapsed(), condition, **ending("failed", reason))
    for job in failed:
        # An import writes all along, so its writes wait for a command that is only suspended.
        if job.kind != "import" and discard_staged(session, job.id):
            _start_afresh(session, job.id)
    lapsed = [*failed, *change(session, _lapsed(), **REQUEUED)]
    change(session, _ready_to_assemble(), **REQUEUED)
    due = _unpublished(_REPUBLISH_SECONDS_IN_BACKLOG if backlog else _REPUBLISH_SECONDS)
    return lapsed, sorted(job.id for job in change(session, due, published_at=Now()))


def discard_suspended(session: Session) -> None:
    """Remove the writes of the imports whose commands have not been continued for hours."""
    silent = (JobRow.error == _COMMAND_LOST, JobRow.finished_at < Now() - _SUSPENSION_SECONDS)
    staged = exists().where(DocumentRow.job_id == JobRow.id)
    for job_id in session.scalars(select(JobRow.id).where(*silent, staged)).all():
        _start_afresh(session, job_id)
        discard_staged(session, job_id)


def _start_afresh(session: Session, job_id: int) -> None:
    """A command that wakes must not carry on without its writes."""
    change(session, JobRow.id == job_id, token=JobRow.token + 1)


def discard_staged(session: Session, job_id: int) -> bool:
    """Remove what a job wrote but did not finish. Returns whether there was any.

    What its batches wrote stays until the job has ended.
    """
    state = session.scalar(select(JobRow.state).filter_by(id=job_id))
    if state in ACTIVE and session.scalar(select(exists().where(JobRow.parent_id == job_id))):
        return False
    discard_batches(session, job_id)
    removed = {
        table: session.connection().execute(delete(table).filter_by(job_id=job_id)).rowcount
        for table in (RunRow, LexiconRow, DocumentRow)
    }
    if removed[DocumentRow]:
        discard_unused_texts(session)
    return any(removed.values())


def discard_batches(session: Session, job_id: int) -> None:
    """Remove a job's batches. A worker that has one can write nothing more."""
    session.connection().execute(delete(JobRow).filter_by(parent_id=job_id))


def _lapsed() -> ColumnElement[bool]:
    """A command's job has a lease from the start, since no worker will ever take it."""
    leased = (JobRow.state == "running") | ((JobRow.state == "queued") & JobRow.foreground)
    return leased & (JobRow.lease_until < Now())


def _ready_to_assemble() -> ColumnElement[bool]:
    """A job waits until all its batches have ended, or one has failed."""
    batch = aliased(JobRow)
    its = exists().where(batch.parent_id == JobRow.id)
    over = ~its.where(batch.state.in_(ACTIVE)) | its.where(batch.state == "failed")
    return (JobRow.state == "running") & JobRow.lease_until.is_(None) & over


def _unpublished(patience: float = _REPUBLISH_SECONDS) -> ColumnElement[bool]:
    """Only the next batch of each run is published, so that other jobs get their turn."""
    queued = aliased(JobRow)
    firsts = select(func.min(queued.id)).where(queued.state == "queued")
    is_next = JobRow.id.in_(firsts.group_by(func.coalesce(queued.parent_id, queued.id)))
    stale = or_(JobRow.published_at.is_(None), JobRow.published_at < Now() - patience)
    return is_next & JobRow.foreground.is_(False) & stale

"""A run's tasks on offer to other workers, and their outcomes as checkpoints.

An outcome depends only on its task, so it is good whoever wrote it, and a helper needs no lease.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Row, Select, delete, func, insert, select, update
from sqlalchemy.orm import Session

from cuelag.store.tables import BundleRow, JobInputRow, JobRow


def put_inputs(session: Session, job_id: int, inputs: Mapping[str, bytes]) -> None:
    """Keep what a job's tasks read."""
    if rows := [{"job_id": job_id, "key": key, "data": data} for key, data in inputs.items()]:
        session.execute(insert(JobInputRow).values(rows))


def get_inputs(session: Session, job_id: int, keys: Collection[str]) -> dict[str, bytes]:
    """Those of these inputs that are stored."""
    query = select(JobInputRow.key, JobInputRow.data).filter_by(job_id=job_id)
    return {row.key: row.data for row in session.execute(query.where(JobInputRow.key.in_(keys)))}


def resume(session: Session, job_id: int, release: str) -> tuple[dict[str, int], set[str]]:
    """Drop what earlier attempts left undone. Returns the checkpoints' sizes, and input keys."""
    useless = BundleRow.outcomes.is_(None) | (BundleRow.release != release)
    session.execute(delete(BundleRow).filter_by(job_id=job_id).where(useless))
    sizes = select(BundleRow.key, func.length(BundleRow.outcomes)).filter_by(job_id=job_id)
    inputs = session.scalars(select(JobInputRow.key).filter_by(job_id=job_id))
    return {row[0]: row[1] for row in session.execute(sizes)}, set(inputs)


def offer(session: Session, job_id: int, release: str, tasks: Mapping[str, bytes]) -> None:
    """Put bundles on offer, to be taken in this order."""
    common = {"job_id": job_id, "release": release, "is_open": True}
    rows = [common | {"key": key, "tasks": data} for key, data in tasks.items()]
    session.execute(insert(BundleRow).values(rows))


def take_back(session: Session, job_id: int, key: str) -> bool:
    """Withdraw an offer. False means that a helper has taken it."""
    offered = delete(BundleRow).filter_by(job_id=job_id, key=key, is_open=True)
    return session.connection().execute(offered).rowcount > 0


def on_offer(release: str) -> Select[*tuple[Any, ...]]:
    """A query for the id of the next bundle that a worker of this release may take."""
    running = BundleRow.job_id.in_(select(JobRow.id).filter_by(state="running"))
    wanted = select(BundleRow.id).filter_by(is_open=True, release=release).where(running)
    return wanted.order_by(BundleRow.id).limit(1)


def take(session: Session, release: str) -> Row[*tuple[Any, ...]] | None:
    """Take the next bundle on offer: its `id`, `job_id` and `tasks`."""
    first = on_offer(release).with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    taking = update(BundleRow).where(BundleRow.id == first).values(is_open=False)
    shown = taking.returning(BundleRow.id, BundleRow.job_id, BundleRow.tasks)
    return session.connection().execute(shown).first()


def deliver(session: Session, bundle_id: int, outcomes: bytes) -> None:
    """Store what a helper found, unless nobody wants it any longer."""
    done = update(BundleRow).filter_by(id=bundle_id).values(tasks=None, outcomes=outcomes)
    session.connection().execute(done)


def outcomes_of(session: Session, job_id: int, key: str) -> bytes | None:
    """A bundle's outcomes, once they are there."""
    return session.scalar(select(BundleRow.outcomes).filter_by(job_id=job_id, key=key))


def keep(session: Session, job_id: int, release: str, done: Sequence[tuple[str, bytes]]) -> None:
    """Store the outcomes that a job's own worker found."""
    common = {"job_id": job_id, "release": release, "is_open": False}
    rows = [common | {"key": key, "outcomes": data} for key, data in done]
    session.connection().execute(insert(BundleRow), rows)


def drop(session: Session, job_id: int, key: str) -> None:
    """Remove a bundle, whatever its state."""
    session.connection().execute(delete(BundleRow).filter_by(job_id=job_id, key=key))

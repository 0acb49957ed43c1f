"""Tries at growing a lexicon. Each is a job, which leaves findings and no lexicon."""

from typing import Any

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from cuelag.store.jobs import ACTIVE, TRY
from cuelag.store.tables import FindingsRow, JobRow, LexiconRow


def findings(session: Session, job_id: int) -> dict[str, Any] | None:
    """What a try found, if it has succeeded."""
    return session.scalar(select(FindingsRow.content).filter_by(job_id=job_id))


def unsaved(session: Session) -> list[tuple[str, int]]:
    """The name and the latest try of each lexicon that is being grown, newest first."""
    latest = func.max(JobRow.id)
    saved = exists().where(LexiconRow.name == JobRow.target)
    query = select(JobRow.target, latest).filter_by(kind=TRY).where(~saved)
    found = session.execute(query.group_by(JobRow.target).order_by(latest.desc()))
    return [(name, job_id) for name, job_id in found]


def forget(session: Session, name: str, keep: int = 0) -> None:
    """Remove the ended tries of this name, but for the last few."""
    same = (JobRow.kind == TRY, JobRow.target == name)
    last = session.scalars(select(JobRow.id).where(*same).order_by(JobRow.id.desc()).limit(keep))
    old = (JobRow.id.not_in(last.all()), JobRow.state.not_in(ACTIVE))
    session.execute(delete(JobRow).where(*same, *old))

"""Jobs."""

from typing import Any

from fastapi import APIRouter

from cuelag.services.jobs import jobs
from cuelag.services.jobs.jobs import Job
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("", response_model=Page[Job])
def list_jobs(site: TheSite, paging: Paging) -> Any:
    """The jobs, newest first."""
    return paging.page(jobs.list_jobs(site, paging.window))


@router.get("/{id}")
def get_job(site: TheSite, id: int) -> Job:
    """A job's state and progress."""
    return jobs.get_job(site, id)


@router.post("/{id}/cancel")
def cancel_job(site: TheSite, id: int) -> Job:
    """Stop a job. Nothing of it is kept."""
    return jobs.cancel_job(site, id)


@router.post("/{id}/retry", status_code=202)
def retry_job(site: TheSite, id: int) -> Job:
    """Start a failed or cancelled job again, as a new job."""
    return jobs.retry_job(site, id)


@router.delete("/{id}", status_code=204)
def delete_job(site: TheSite, id: int) -> None:
    """Forget a job that has ended."""
    jobs.delete_job(site, id)

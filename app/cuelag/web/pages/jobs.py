"""Jobs, and an import's report."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from cuelag.readers import REFUSED, Status
from cuelag.services.corpora import imports
from cuelag.services.jobs import jobs
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged
from cuelag.web.pages.imports import form_address
from cuelag.web.rendering import go_to, render, url

router = APIRouter(prefix="/jobs")


@router.get("")
def list_jobs(request: Request, site: TheSite, window: Paged) -> Response:
    return render(request, "jobs/list.html", jobs=jobs.list_jobs(site, window), window=window)


@router.get("/{job_id}")
def show(
    request: Request,
    site: TheSite,
    job_id: int,
    window: Paged,
    status: Annotated[tuple[Status, ...], Query()] = (),
) -> Response:
    job = jobs.get_job(site, job_id)
    refused = sum(job.outcome.get(kind, 0) for kind in REFUSED)
    report = imports.import_report(site, job_id, status, window)
    values: dict[str, Any] = {"refused": refused, "refusals": sorted(REFUSED), "chosen": status}
    learning = job.kind in ("learn", "grow") and job.state != "succeeded"
    values["form_address"] = url("grow", job_id) if learning else form_address(site, job_id)
    return render(request, "jobs/job.html", job=job, report=report, window=window, **values)


@router.post("/{job_id}/cancel")
def cancel(site: TheSite, job_id: int) -> Response:
    return go_to("jobs", jobs.cancel_job(site, job_id).id)


@router.post("/{job_id}/retry")
def retry(site: TheSite, job_id: int) -> Response:
    return go_to("jobs", jobs.retry_job(site, job_id).id)


@router.post("/{job_id}/delete")
def delete(site: TheSite, job_id: int) -> Response:
    jobs.delete_job(site, job_id)
    return go_to("jobs")

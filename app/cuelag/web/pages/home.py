"""The first page."""

from fastapi import APIRouter, Request, Response

from cuelag.services import corpora, jobs, lexicons, runs
from cuelag.services.listing import Window
from cuelag.web.common import TheSite
from cuelag.web.rendering import render

router = APIRouter()


@router.get("/")
def home(request: Request, site: TheSite) -> Response:
    latest = Window(0, 5)
    return render(
        request,
        "home.html",
        runs=runs.list_runs(site, latest).items,
        lexicons=lexicons.list_lexicons(site, latest).items,
        corpora=corpora.list_corpora(site, latest).items,
        jobs=[job for job in jobs.list_jobs(site, latest).items if job.active],
    )

"""The first page."""

from fastapi import APIRouter, Request, Response

from cuelag.analysis.wording import headline
from cuelag.services.corpora import corpora
from cuelag.services.example import EXAMPLE
from cuelag.services.jobs import jobs
from cuelag.services.lexicons import lexicons
from cuelag.services.paging import Window
from cuelag.services.runs import runs
from cuelag.web.charts.rows import Row
from cuelag.web.charts.shares import ShareCharts
from cuelag.web.common import TheSite
from cuelag.web.rendering import render, url

router = APIRouter()

_GROUPS_SHOWN = 12


@router.get("/")
def home(request: Request, site: TheSite) -> Response:
    latest = Window(0, 5)
    found, lead = runs.list_runs(site, latest).items, None
    if found:
        run = runs.get_run(site, found[0].name)
        groups = runs.list_groups(site, run.name, Window(0, _GROUPS_SHOWN)).items
        rows = [
            Row.of(group, run.states, url("runs", run.name, "groups", at))
            for at, group in enumerate(groups)
        ]
        charts = ShareCharts(run, rows, fine=False)
        lead = {"run": run, "headline": headline(groups, run.states), "charts": charts}
    return render(
        request,
        "home.html",
        runs=found,
        lead=lead,
        example=EXAMPLE,
        lexicons=lexicons.lexicon_names(site, latest),
        corpora=corpora.list_corpora(site, latest).items,
        jobs=[job for job in jobs.list_jobs(site, latest).items if job.active],
    )

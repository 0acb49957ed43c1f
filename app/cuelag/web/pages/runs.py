"""Runs: starting one, and its shares."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from cuelag.analysis.wording import headline, worst_mixing
from cuelag.errors import NotFoundError
from cuelag.services.corpora import columns, corpora
from cuelag.services.fields import options_of
from cuelag.services.lexicons import lexicons
from cuelag.services.requests import RunRequest
from cuelag.services.runs import archives, runs, series
from cuelag.services.runs.runs import RunDetail
from cuelag.services.site import Site
from cuelag.web.access.audience import audience_of
from cuelag.web.charts.figure import Chart
from cuelag.web.charts.measures.ranking import MOST_NAMED, RankingCharts
from cuelag.web.charts.positions import by_position, position_chart
from cuelag.web.charts.rows import Row
from cuelag.web.charts.shares import ShareCharts
from cuelag.web.common import OfTime, TheSite
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, read_settings, typed_text
from cuelag.web.rendering import go_to, render, time_query, url

router = APIRouter()

_MOST_BY_SPEAKER = 30


def _run_form(
    request: Request, site: Site, form: Typed, status: int = 200, error: str = ""
) -> Response:
    return render(
        request,
        "runs/start.html",
        status,
        error=error,
        form=form,
        corpora=corpora.list_corpora(site).items,
        lexicons=lexicons.lexicon_names(site),
        options={option.name: option for option in options_of(RunRequest)},
    )


@router.get("/infer")
def run_form(request: Request, site: TheSite) -> Response:
    return _run_form(request, site, request.query_params)


@router.post("/infer")
def start(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        names = {key: typed_text(form, key).strip() for key in ("name", "corpus", "lexicon")}
        issues = typed_text(form, "issues") or None
        wanted = read_settings(RunRequest, form, by=form.getlist("by"), issues=issues, **names)
        return go_to("jobs", runs.start_run(site, wanted).id)

    return attempt(submit, lambda *why: _run_form(request, site, form, *why))


@router.get("/runs")
def list_runs(request: Request, site: TheSite, window: Paged) -> Response:
    return render(request, "runs/list.html", runs=runs.list_runs(site, window), window=window)


def _positions(site: Site, run: RunDetail, rows: Sequence[Row]) -> Chart | None:
    """A few groups go under their speakers. More are ranked, all of them, whatever the page."""
    if run.group_count <= _MOST_BY_SPEAKER:
        return position_chart(run, by_position(rows))
    measure, ranked = series.ranking(site, run)
    if measure.ideology is not None or not ranked[0].estimate:
        return None
    charts = RankingCharts(run, measure, ranked, url("runs", run.name))
    return charts.named(ranked) if len(ranked) <= MOST_NAMED else charts.overview()


@router.get("/runs/{name}")
def show(
    request: Request,
    site: TheSite,
    name: str,
    window: Paged,
    fine: bool = True,
    time: OfTime = "all",
) -> Response:
    run, found = runs.get_run(site, name), runs.list_groups(site, name, window)
    if not (groups := found.items):
        raise NotFoundError(f"The run {name!r} has only {run.group_count:,} groups.")
    fine, time = fine and run.has_fine, run.time_shown(time)
    rows = [
        Row.of(group, run.states, url("runs", name, "groups", at, **time_query(time)))
        for at, group in enumerate(groups, window.offset)
    ]
    return render(
        request,
        "runs/run.html",
        run=run,
        groups=found,
        window=window,
        fine=fine,
        has_texts=audience_of(request).full_texts and archives.has_texts(site, name),
        spellings=columns.spellings_in(group.key for group in groups),
        time=time,
        headline=headline(groups, run.states, time),
        charts=ShareCharts(run, rows, fine, time),
        broad=ShareCharts(run, rows, False, time),
        positions=_positions(site, run, rows),
        worst=window.offset + worst_mixing(groups),
    )


@router.post("/runs/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    runs.delete_run(site, name)
    return go_to("runs")

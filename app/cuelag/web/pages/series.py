"""A run's lines over time, and its groups in order."""

from typing import Any

from fastapi import APIRouter, Request, Response

from cuelag.analysis.contrasts import POSITION, UntestableError
from cuelag.analysis.series import wording
from cuelag.analysis.series.lines import Series
from cuelag.errors import CuelagError, NotFoundError
from cuelag.inference.groups import group_label, natural_order
from cuelag.services.fields import options_of
from cuelag.services.paging import Listing, Window
from cuelag.services.runs import runs, series
from cuelag.services.runs.runs import RunDetail
from cuelag.services.site import Site
from cuelag.settings import OverTimeSettings
from cuelag.web.charts.colours import PALETTE
from cuelag.web.charts.measures.lines import MOST_LINES, LineChart, line_colours, line_names
from cuelag.web.charts.measures.ranking import MOST_NAMED, RankingCharts
from cuelag.web.common import Offset, OfTime, TheSite
from cuelag.web.pages.forms import Typed, read_settings, typed_settings
from cuelag.web.problems import status_of
from cuelag.web.rendering import render, url

router = APIRouter(prefix="/runs/{name}")

_LEADING_LINES = 5
"""Where there are more lines than colours, only so many are drawn until others are ticked."""
_MOST_OFFERED = 200
"""Lines past these have no tick box. A condition finds them."""


def _shares(site: Site, run: RunDetail) -> dict[str, list[str]]:
    """What can be drawn: `broad` has a switch each, and `every` is for a list."""
    placed = [POSITION] * (series.default_measure(site, run).ideology is None)
    names, silent = run.states.names, [run.states.names[0]] * run.has_background
    return {
        "broad": [*placed, *(names[top] for top in run.states.branches), *silent],
        "every": [*placed, *(names[node] for node in run.states.order[1:]), *silent],
    }


def _lines(site: Site, run: RunDetail, found: Series, form: Typed) -> dict[str, Any]:
    """The chart of the lines that are ticked, or else of the longest."""
    names, ticked = line_names(found), set(form.getlist("line"))
    usual = names if len(names) <= len(PALETTE) else names[:_LEADING_LINES]
    drawn = [name for name in names if name in ticked][:MOST_LINES] or usual
    own = {key.removeprefix("colour:"): form[key] for key in form if key.startswith("colour:")}
    colours = line_colours(names, drawn, own)
    titles, home = series.titles(site, run), url("runs", run.name)
    dots, faint = form.get("dots") != "false", form.get("faint") == "true"
    lines = LineChart(run, found, colours, titles, home, dots, faint)
    changes = [change for change in found.changes if group_label(change.line) in colours]
    others = [name for name in names if name not in colours][:_MOST_OFFERED]
    return {
        "lines": lines,
        "drawn": lines.draw(),
        "finding": wording.finding(changes, found.measure, run.states),
        "changes": changes,
        "points": [point for point in found.points if group_label(point.line) in colours],
        "line_count": len(names),
        "others": sorted(others, key=natural_order),
        "most_lines": MOST_LINES,
    }


@router.get("/over-time")
def over_time(request: Request, site: TheSite, name: str) -> Response:
    run, form = runs.get_run(site, name), request.query_params
    values: dict[str, Any] = {"found": None, "error": "", "lacking": ""}
    status = 200
    try:
        settings = read_settings(OverTimeSettings, form)
        found = series.over_time(site, name, settings)
        query = typed_settings(settings) | {"where": settings.where}
        values |= {"found": found, "query": query, **_lines(site, run, found, form)}
    except CuelagError as refusal:
        # A run that has no dates is not a mistake in the address.
        asked = any(form.get(key) for key in form) or not isinstance(refusal, UntestableError)
        status, values["error" if asked else "lacking"] = (
            status_of(refusal) if asked else 200,
            str(refusal),
        )
    return render(
        request,
        "runs/lines.html",
        status,
        run=run,
        form=form,
        shares=_shares(site, run),
        columns=series.columns(site, run),
        options={option.name: option for option in options_of(OverTimeSettings)},
        wording=wording,
        **values,
    )


@router.get("/ranking")
def ranking(
    request: Request,
    site: TheSite,
    name: str,
    share: str = "",
    time: OfTime = "all",
    search: str = "",
    offset: Offset = 0,
) -> Response:
    run, window = runs.get_run(site, name), Window(offset, MOST_NAMED)
    measure, ranked = series.ranking(site, run, share or None, time)
    words = search.casefold().split()
    matching = [g for g in ranked if all(word in group_label(g.key).casefold() for word in words)]
    if offset and offset >= len(matching):
        raise NotFoundError(f"There are only {len(matching):,} such groups.")
    end, charts = offset + MOST_NAMED, RankingCharts(run, measure, ranked, url("runs", name))
    shown, told = matching[offset:end], [group for group in ranked if group.estimate]
    return render(
        request,
        "runs/ranking.html",
        run=run,
        form=request.query_params,
        measure=measure,
        shares=_shares(site, run),
        wording=wording,
        told=told,
        matching=len(matching),
        overview=charts.overview()
        if len(ranked) > MOST_NAMED and told and not (offset or words)
        else None,
        named=charts.named(shown) if shown else None,
        groups=Listing(shown, end if end < len(matching) else None),
        window=window,
    )

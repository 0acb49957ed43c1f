"""A run's map of groups by issues, and the quotations behind each cell."""

from fastapi import APIRouter, Request, Response

from cuelag.analysis.issue_wording import cell_finding, map_finding
from cuelag.analysis.wording import pole_names
from cuelag.errors import NotFoundError
from cuelag.services.paging import Listing, Window
from cuelag.services.runs import issues, runs
from cuelag.services.runs.issues import Pull
from cuelag.web.access.audience import audience_of
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.issues import issue_chart
from cuelag.web.common import Offset, PooledBy, Position, TheSite
from cuelag.web.rendering import render, url

router = APIRouter(prefix="/runs/{name}/issues")

_GROUPS_A_PAGE = 12
_QUOTATIONS = 6


@router.get("")
def show_map(
    request: Request, site: TheSite, name: str, offset: Offset = 0, by: PooledBy = None
) -> Response:
    run, window = runs.get_run(site, name), Window(offset, _GROUPS_A_PAGE)
    if not run.issues:
        return render(request, "runs/issues.html", run=run, rows=None)
    by = by or run.by[:1]
    found, width = issues.issue_map(site, name, window, by), len(run.issues) + 1
    if not found.items:
        raise NotFoundError(f"The run {name!r} has no groups past {offset:,}.")
    audience = audience_of(request)
    # A static site has a page for each link, and most cells of a large run are thin.
    thin_too = not audience.only_run or run.group_count <= _GROUPS_A_PAGE
    links = [
        url("runs", name, "issues", offset + at // width, at % width, by=by)
        if audience.full_texts and cell.words and (thin_too or not cell.thin)
        else ""
        for at, cell in enumerate(found.items)
    ]
    linked = list(zip(found.items, links, strict=True))
    return render(
        request,
        "runs/issues.html",
        run=run,
        by=by,
        rows=[linked[issue::width] for issue in range(width)],
        found=Listing(found.items[::width], found.next_offset),
        window=window,
        finding=map_finding(found.items),
        origin=issues.issues_origin(site, name),
        drawn=issue_chart(run, found.items, links),
    )


@router.get("/{group}/{issue}")
def show_cell(
    request: Request,
    site: TheSite,
    name: str,
    group: Position,
    issue: Position,
    offset: Offset = 0,
    by: PooledBy = None,
) -> Response:
    run, window = runs.get_run(site, name), Window(offset, _QUOTATIONS)
    pulls: list[Pull] = ["first", "last"] if run.states.poles else ["last"]
    cell, found = issues.get_cell(site, name, group, issue, by, [(pull, window) for pull in pulls])
    colours = [colours_of(run.tree)[pole] for pole in pole_names(run.states)]

    def looks_of(scores: list[float]) -> list[str]:
        return [
            f'style="--colour: {colours[score > 0]}; --strength: {min(abs(score), 1):.2f}"'
            for score in scores
        ]

    longest = max(found, key=lambda listing: (listing.next_offset or 0, len(listing.items)))
    return render(
        request,
        "runs/issue.html",
        run=run,
        by=by,
        cell=cell,
        finding=cell_finding(cell),
        columns=found,
        longest=longest,
        looks_of=looks_of,
        window=window,
    )

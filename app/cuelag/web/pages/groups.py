"""A run's groups: the evidence for one, its chains, two compared, and the cues that moved."""

from itertools import pairwise
from typing import Any

from fastapi import APIRouter, Request, Response

from cuelag.analysis.issue_wording import move_finding
from cuelag.analysis.wording import finding, finer_shifts, move, shift
from cuelag.errors import CuelagError
from cuelag.inference.evidence import MIN_PASSAGE_CHANCE
from cuelag.inference.groups import group_label
from cuelag.services.paging import Window
from cuelag.services.runs import groups, runs, shifts, speeches
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.shifts import Shifts
from cuelag.services.site import Site
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.issues import move_chart
from cuelag.web.charts.positions import position_chart
from cuelag.web.charts.rows import Row
from cuelag.web.charts.series import trace_plots
from cuelag.web.charts.shares import ShareCharts
from cuelag.web.charts.shifts import shift_chart
from cuelag.web.charts.trees import walk_chart
from cuelag.web.common import Offset, OfTime, Position, TheSite
from cuelag.web.pages.forms import Paged
from cuelag.web.problems import status_of
from cuelag.web.rendering import render, time_query, url

router = APIRouter(prefix="/runs/{name}")

_CHOICES = 1000
_PAIRS_SHOWN = 30
_MOVES_PER_PAGE = 12
_LEAST_SHOWCASED = 0.03
"""Below this share of the time, the leading cues and passages are accidents."""


def _neighbours(keys: list[dict[str, str]], first: int = 0) -> list[tuple[int, int]]:
    """The positions of each group and the next, where only their last column differs."""
    return [
        (first + at, first + at + 1)
        for at, (one, other) in enumerate(pairwise(keys))
        if len(one) > 1 and list(one.values())[:-1] == list(other.values())[:-1]
    ]


def _around(site: Site, name: str, position: int) -> dict[int, dict[str, str]]:
    """The keys of a group and of those on either side, by their positions."""
    first = max(position - 1, 0)
    keys = runs.group_keys(site, name, Window(first, position + 2 - first)).items
    return dict(enumerate(keys, first))


@router.get("/groups/{position}")
def show_group(
    request: Request,
    site: TheSite,
    name: str,
    position: Position,
    window: Paged,
    order: str = "",
    time: OfTime = "all",
) -> Response:
    run, (group, reading) = runs.get_run(site, name), groups.get_group(site, name, position)
    keys, time = _around(site, name, position), run.time_shown(time)
    page = url("runs", name, "groups", position, **time_query(time))
    row = Row({"group": group_label(group.key)}, reading, group.cue_count, group.converged, page)
    # Where the background takes time, a state lasts until a restart, and there is no walk.
    walks = reading.estimated and not run.has_background
    steps = run.settings.transitions != "mix"
    return render(
        request,
        "runs/group.html",
        run=run,
        group=group,
        reading=reading,
        time=time,
        finding=finding(reading, time),
        bars=ShareCharts(run, [row], run.has_fine, time).bars(),
        least_share=_LEAST_SHOWCASED,
        least_chance=MIN_PASSAGE_CHANCE,
        keys=keys,
        pairs=_neighbours(list(keys.values()), min(keys)),
        walk=walk_chart(group, run.tree, run.states, steps) if walks else None,
        speeches=speeches.list_speeches(site, name, position, window, order or "date"),
        order=order,
        window=window,
    )


@router.get("/groups/{position}/traces")
def show_traces(request: Request, site: TheSite, name: str, position: Position) -> Response:
    run, found = runs.get_run(site, name), groups.get_traces(site, name, position)
    return render(
        request,
        "runs/traces.html",
        run=run,
        found=found,
        position=position,
        keys=_around(site, name, position),
        plots=trace_plots(found, run.states) if found.items else None,
    )


def _comparison(site: Site, run: RunDetail, found: Shifts) -> dict[str, Any]:
    """The findings and charts of two groups. With too little signal, only all the time is told."""
    sides, time = (found.before, found.after), time_query(found.time)
    rows = [
        Row.of(group, run.states, url("runs", run.name, "groups", side.position, **time))
        for side in sides
        for group in runs.list_groups(site, run.name, Window(side.position, 1)).items
    ]
    faint = [row.label for row in rows if row.reading.cannot_tell]
    branches = {s.ideology for s in found.items if s.scope == "subtree"}
    labels = [group_label(side.key) for side in sides]
    moved = None if faint else found.ideological_position
    return {
        "faint": faint,
        "why": found.move and move_finding(found.move, run.states),
        "by_issue": found.move and move_chart(run, found.move, f"From {' to '.join(labels)}"),
        "move": moved and move(moved, run.states),
        "headline": shift({s.ideology: s.contrast for s in found.items if s.scope == "subtree"}),
        "finer": finer_shifts(
            {s.ideology: s.contrast for s in found.items if s.ideology not in branches}
        ),
        "positions": position_chart(run, rows),
        "bars": ShareCharts(run, rows, run.has_fine, found.time).bars(),
        "shown": [
            item
            for item in found.items
            if any(
                (row.reading.share(item.ideology, item.scope).mean or 0) >= _LEAST_SHOWCASED
                for row in rows
            )
        ],
        "drawn": shift_chart(found, run.states, colours_of(run.tree)),
    }


@router.get("/compare")
def compare(
    request: Request,
    site: TheSite,
    name: str,
    before: int | None = None,
    after: int | None = None,
    time: OfTime = "all",
) -> Response:
    run, keys = (
        runs.get_run(site, name),
        list(runs.group_keys(site, name, Window(0, _CHOICES)).items),
    )
    pairs = _neighbours(keys)[:_PAIRS_SHOWN]
    found, error, status, time = None, "", 200, run.time_shown(time)
    if before is not None and after is not None:
        try:
            found = shifts.compare_groups(site, name, before, after, time)
        except CuelagError as refusal:
            # A link between neighbours may lead to a group without cues, and is no broken link.
            error, status = (
                str(refusal),
                200 if after == before + 1 < run.group_count else status_of(refusal),
            )
    return render(
        request,
        "runs/compare.html",
        status,
        error=error,
        run=run,
        keys=keys,
        pairs=pairs,
        chosen=(before, after) if before is not None else next(iter(pairs), (0, 1)),
        found=found,
        time=time,
        **(_comparison(site, run, found) if found else {}),
    )


@router.get("/moved-cues")
def moved_cues(request: Request, site: TheSite, name: str, offset: Offset = 0) -> Response:
    run, window = runs.get_run(site, name), Window(offset, _MOVES_PER_PAGE)
    found = groups.moved_cues(site, name, window)
    return render(request, "runs/moved.html", run=run, found=found, window=window)

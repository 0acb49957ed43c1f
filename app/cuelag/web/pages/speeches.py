"""A run's speeches: all of them over time, one of them, and one more that is pasted in."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, BackgroundTasks, Request, Response

from cuelag.analysis.wording import finding
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult
from cuelag.services.paging import Window
from cuelag.services.runs import runs, scoring, speeches
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.speeches import Path
from cuelag.services.site import Site
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.series import day_of, over_time
from cuelag.web.charts.shares import ShareCharts
from cuelag.web.charts.timeline import timeline
from cuelag.web.common import Offset, Position, TheSite
from cuelag.web.marking import cues_alone, pieces
from cuelag.web.pages.forms import Submitted, attempt, typed_text
from cuelag.web.rendering import render, url

router = APIRouter(prefix="/runs/{name}")

_SPEECHES_PER_CHART = 1000
_GROUPS_BESIDE_SCORE = 20


def _reader(
    run: RunDetail, path: Path, text: str | None, left_out: Sequence[tuple[int, int]]
) -> dict[str, Any]:
    """What parts/reader.html shows. With no `text`, the cues have the lexicon's wording."""
    if text is None:
        phrases = [step.phrase for step in path.items]
        marked = cues_alone(phrases, [step.lag for step in path.items])
    else:
        phrases = [" ".join(text[step.start : step.end].split()) for step in path.items]
        marked = pieces(text, left_out, [(step.start, step.end) for step in path.items])
    drawn = timeline(path, phrases, run.tree, run.states) if path.items else None
    return {"run": run, "path": path, "pieces": marked, "timeline": drawn}


@lru_cache(maxsize=16)
def _over_time(site: Site, name: str, _made: datetime, window: Window) -> dict[str, Any]:
    """The chart, cached since a run never changes. `_made` tells apart two runs of one name."""
    run = runs.get_run(site, name)
    found = speeches.list_speeches(site, name, None, window, "date")
    spoken = [speech for speech in found.items if speech.shares]
    dated = list(filter(day_of, spoken))
    shown = dated if 2 * len(dated) > len(spoken) else spoken
    start = url("runs", name, "speeches")
    pages = [f"{start}/{speech.position}" for speech in shown]
    colours = colours_of(run.tree)
    drawn = over_time(shown, run.states, colours, pages, run.converged) if shown else None
    return {"found": found, "undrawn": len(found.items) - len(shown), "drawn": drawn}


@router.get("/speeches")
def show_over_time(request: Request, site: TheSite, name: str, offset: Offset = 0) -> Response:
    run, window = runs.get_run(site, name), Window(offset, _SPEECHES_PER_CHART)
    values = _over_time(site, name, run.created_at, window)
    return render(request, "runs/over-time.html", run=run, window=window, **values)


@router.get("/speeches/{position}")
def show_speech(request: Request, site: TheSite, name: str, position: Position) -> Response:
    run = runs.get_run(site, name)
    speech, path, document = speeches.get_speech(site, name, position)
    text, left_out = (document.text, document.left_out) if document else (None, [])
    return render(request, "runs/speech.html", speech=speech, **_reader(run, path, text, left_out))


def _beside(scored: GroupResult, groups: Sequence[GroupResult]) -> list[GroupResult]:
    """The pasted text and the run's groups, with the same columns, as one chart needs."""
    others = [replace(group, key=group.key or {"group": group_label({})}) for group in groups]
    first, *rest = others[0].key
    return [replace(scored, key={first: "Your text"} | dict.fromkeys(rest, "")), *others]


@router.get("/score")
def score_form(request: Request, site: TheSite, name: str, later: BackgroundTasks) -> Response:
    run = runs.get_run(site, name)
    later.add_task(scoring.warm_up, site, name)
    return render(request, "runs/score.html", run=run, text="", error="", score=None)


@router.post("/score")
def score(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    run, text = runs.get_run(site, name), typed_text(form, "text")

    def show(status: int, error: str, **values: Any) -> Response:
        values = {"run": run, "score": None} | values
        return render(request, "runs/score.html", status, text=text, error=error, **values)

    def submit() -> Response:
        found, group = scoring.score_text(site, name, text)
        beside = _beside(group, runs.list_groups(site, name, Window(0, _GROUPS_BESIDE_SCORE)).items)
        charts = ShareCharts.of(beside, run.tree, run.states, False, run.settings.weighting)
        reader = _reader(run, found.path, found.text, found.left_out)
        return show(
            200, "", score=found, finding=finding(group, run.tree), bars=charts.bars(), **reader
        )

    return attempt(submit, show)

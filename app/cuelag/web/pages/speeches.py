"""A run's speeches: all of them over time, one of them, and one more that is pasted in."""

import html
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import compress
from typing import Any, Literal

from fastapi import APIRouter, BackgroundTasks, Request, Response

from cuelag.analysis.contrasts import Time
from cuelag.analysis.stretches import Stretch
from cuelag.analysis.wording import finding
from cuelag.exports.excerpts import Span, excerpt
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult
from cuelag.services.paging import Window
from cuelag.services.runs import runs, scoring, speeches
from cuelag.services.runs.runs import RunDetail
from cuelag.services.runs.speeches import Path
from cuelag.services.site import Site
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.positions import by_position, position_chart
from cuelag.web.charts.rows import Row
from cuelag.web.charts.series import days_of, positions_over_time, shares_over_time
from cuelag.web.charts.shares import ShareCharts
from cuelag.web.charts.timeline import cue_look, timeline
from cuelag.web.common import Offset, OfTime, Position, TheSite
from cuelag.web.marking import Piece, by_stretch, cues_alone, pieces
from cuelag.web.pages.forms import Submitted, attempt, typed_text
from cuelag.web.rendering import render, url

router = APIRouter(prefix="/runs/{name}")

_SPEECHES_PER_CHART = 1000
_GROUPS_BESIDE_SCORE = 20
_SCORED = "Your text"

View = Time | Literal["position"]


def _passage(
    passage: Stretch, path: Path, text: str | None, left_out: Sequence[Span]
) -> list[Piece]:
    """Its sentences, unless the text is withheld. Its cues keep their numbers in the speech."""
    if text is None:
        return []
    steps = path.items[passage.first_cue : passage.last_cue + 1]
    found = excerpt(text, [(step.start, step.end) for step in steps], left_out)
    cut = pieces(found.text, found.left_out, found.cues)
    return [p if p.cue is None else p._replace(cue=p.cue + passage.first_cue) for p in cut]


def _mark(cue: int, colour: str, strength: float) -> str:
    return f'data-cue="{cue}" style="--colour: {html.escape(colour)}; --strength: {strength}"'


def _reader(
    run: RunDetail, path: Path, title: str, text: str | None, left_out: Sequence[Span]
) -> dict[str, Any]:
    """What parts/reader.html shows. With no `text`, the cues have the lexicon's wording."""
    if text is None:
        phrases = [step.phrase for step in path.items]
        marked = cues_alone(phrases, [step.lag for step in path.items])
    else:
        phrases = [" ".join(text[step.start : step.end].split()) for step in path.items]
        marked = pieces(text, left_out, [(step.start, step.end) for step in path.items])
    colours, reading = colours_of(run.tree), path.reading
    passages = sorted(path.passages, key=lambda p: -(reading.share(p.ideology).mean or 0))
    return {
        "run": run,
        "path": path,
        "looks": [_mark(at, *cue_look(step, colours)) for at, step in enumerate(path.items)],
        "stretches": by_stretch(marked, path.stretches),
        "passages": [(passage, _passage(passage, path, text, left_out)) for passage in passages],
        "timeline": timeline(run, path, phrases, title) if path.items else None,
    }


@lru_cache(maxsize=16)
def _over_time(
    site: Site, name: str, _made: datetime, window: Window, view: View
) -> dict[str, Any]:
    """The chart, cached since a run never changes. `_made` tells apart two runs of one name."""
    run = runs.get_run(site, name)
    found = speeches.list_speeches(site, name, None, window, "date")
    placed = any(speech.ideological_position for speech in found.items)
    view = run.time_shown(view) if view != "position" else view if placed else "all"
    estimated = [speech for speech in found.items if speech.shares]
    dated = list(compress(estimated, days_of(run, estimated)))
    shown = dated if 2 * len(dated) > len(estimated) else estimated
    faint = 0 if view == "all" else sum(speech.cannot_tell for speech in shown)
    start = url("runs", name, "speeches")
    pages, drawn = [f"{start}/{speech.position}" for speech in shown], None
    if len(shown) > faint and view == "position":
        drawn = positions_over_time(run, shown, pages)
    elif len(shown) > faint and view != "position":
        drawn = shares_over_time(run, shown, pages, view)
    counts = {"undrawn": len(found.items) - len(shown), "faint": faint}
    return {**counts, "found": found, "drawn": drawn, "view": view, "placed": placed}


@router.get("/speeches")
def show_over_time(
    request: Request,
    site: TheSite,
    name: str,
    offset: Offset = 0,
    time: OfTime = "all",
    position: bool = False,
) -> Response:
    run, window = runs.get_run(site, name), Window(offset, _SPEECHES_PER_CHART)
    values = _over_time(site, name, run.created_at, window, "position" if position else time)
    return render(request, "runs/over-time.html", run=run, window=window, **values)


@router.get("/speeches/{position}")
def show_speech(request: Request, site: TheSite, name: str, position: Position) -> Response:
    run = runs.get_run(site, name)
    speech, path, document = speeches.get_speech(site, name, position)
    text, left_out = (document.text, document.left_out) if document else (None, [])
    reader = _reader(run, path, speech.title, text, left_out)
    return render(
        request, "runs/speech.html", speech=speech, finding=finding(path.reading), **reader
    )


def _beside(run: RunDetail, scored: GroupResult, groups: Sequence[GroupResult]) -> list[Row]:
    """The pasted text and the run's groups, with the same columns, as one chart needs."""
    others = [replace(group, key=group.key or {"group": group_label({})}) for group in groups]
    first, *rest = others[0].key
    scored = replace(scored, key={first: _SCORED} | dict.fromkeys(rest, ""))
    return [Row.of(group, run.states) for group in (scored, *others)]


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
        others = runs.list_groups(site, name, Window(0, _GROUPS_BESIDE_SCORE)).items
        own, *rows = _beside(run, group, others)
        return show(
            200,
            "",
            score=found,
            finding=finding(own.reading),
            bars=ShareCharts(run, [own, *rows], run.has_fine).bars(),
            positions=position_chart(run, [own, *by_position(rows)]),
            **_reader(run, found.path, _SCORED, found.text, found.left_out),
        )

    return attempt(submit, show)

"""Runs: starting one, its bars, a group's speeches, and one speech."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from cuelag.analysis.wording import finding, headline
from cuelag.errors import NotFoundError
from cuelag.services import corpora, lexicons, runs, speeches
from cuelag.services.fields import options_of
from cuelag.services.listing import Window
from cuelag.services.requests import RunRequest
from cuelag.services.site import Site
from cuelag.web.charts import shares
from cuelag.web.charts.timeline import timeline
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, read_settings, typed_text
from cuelag.web.pages.marking import pieces
from cuelag.web.rendering import go_to, render

router = APIRouter()

Position = Annotated[int, Path(ge=0, lt=2**31)]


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
        lexicons=lexicons.list_lexicons(site).items,
        options={option.name: option for option in options_of(RunRequest)},
    )


@router.get("/infer")
def run_form(request: Request, site: TheSite) -> Response:
    return _run_form(request, site, request.query_params)


@router.post("/infer")
def start(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        names = {key: typed_text(form, key).strip() for key in ("name", "corpus", "lexicon")}
        wanted = read_settings(RunRequest, form, by=form.getlist("by"), **names)
        return go_to("jobs", runs.start_run(site, wanted).id)

    return attempt(submit, lambda *why: _run_form(request, site, form, *why))


@router.get("/runs")
def list_runs(request: Request, site: TheSite, window: Paged) -> Response:
    return render(request, "runs/list.html", runs=runs.list_runs(site, window), window=window)


@router.get("/runs/{name}")
def show(request: Request, site: TheSite, name: str, window: Paged, fine: bool = False) -> Response:
    run, groups = runs.get_run(site, name), runs.list_groups(site, name, window)
    if not groups.items:
        raise NotFoundError(f"The run {name!r} has only {run.group_count:,} groups.")
    axis = "Share of speaking time" if run.settings.weighting == "time" else "Share of cues"
    return render(
        request,
        "runs/run.html",
        run=run,
        groups=groups,
        window=window,
        fine=fine,
        headline=headline(groups.items, run.tree),
        table=[shares.shown_shares(group, run.tree, fine) for group in groups.items],
        bars=shares.bars(groups.items, run.tree, fine, axis),
        intervals=shares.intervals(groups.items, run.tree, fine, axis),
    )


@router.post("/runs/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    runs.delete_run(site, name)
    return go_to("runs")


@router.get("/runs/{name}/groups/{position}")
def show_group(
    request: Request, site: TheSite, name: str, position: Position, window: Paged
) -> Response:
    run, groups = runs.get_run(site, name), runs.list_groups(site, name, Window(position, 1)).items
    if not groups:
        raise NotFoundError(f"The run {name!r} has only {run.group_count:,} groups.")
    return render(
        request,
        "runs/group.html",
        run=run,
        group=groups[0],
        finding=finding(groups[0], run.tree),
        speeches=speeches.list_speeches(site, name, position, window),
        window=window,
    )


@router.get("/runs/{name}/speeches/{position}")
def show_speech(request: Request, site: TheSite, name: str, position: Position) -> Response:
    run = runs.get_run(site, name)
    speech, path, document = speeches.get_speech(site, name, position)
    return render(
        request,
        "runs/speech.html",
        run=run,
        speech=speech,
        path=path,
        pieces=pieces(document.text, document.left_out, [(s.start, s.end) for s in path.items]),
        timeline=timeline(path, document.text, run.tree, run.states) if path.items else None,
    )

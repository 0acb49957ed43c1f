"""Lexicons: learning one, importing one, and reading one."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import UploadFile

from cuelag.errors import InputError
from cuelag.exports import cards
from cuelag.readers import Source
from cuelag.services.corpora import corpora
from cuelag.services.fields import options_of
from cuelag.services.jobs.jobs import get_job
from cuelag.services.lexicons import growing, learning, lexicons
from cuelag.services.lexicons.lexicons import CueOrder
from cuelag.services.lexicons.shipped import SHIPPED
from cuelag.services.paging import Window
from cuelag.services.requests import LearnRequest
from cuelag.services.runs import runs
from cuelag.services.site import Site
from cuelag.text.languages import LANGUAGES
from cuelag.tree import PRESETS, Tree
from cuelag.web.charts.lexicons import heatmap, selector_curves
from cuelag.web.charts.trees import tree_chart
from cuelag.web.common import TheSite, small_source
from cuelag.web.pages.forms import (
    Paged,
    Submitted,
    Typed,
    attempt,
    read_settings,
    typed_settings,
    typed_text,
)
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _tree(form: Typed) -> str:
    choice = typed_text(form, "tree")
    return typed_text(form, "tree_yaml") + "\n" if choice == "own" else choice


def _file(form: Typed) -> Source:
    if not (isinstance(file := form.get("file"), UploadFile) and file.filename):
        raise InputError("Choose a file.")
    return small_source(file)


def _learn_form(
    request: Request, site: Site, form: Typed, status: int = 200, error: str = ""
) -> Response:
    return render(
        request,
        "lexicons/learn.html",
        status,
        error=error,
        form=form,
        corpora=corpora.list_corpora(site).items,
        lexicons=lexicons.lexicon_names(site),
        options={option.name: option for option in options_of(LearnRequest)},
    )


@router.get("/learn")
def learn_form(request: Request, site: TheSite, job: int = 0) -> Response:
    """The form as the query fills it in, or as it was when it started a `job`."""
    if not job:
        return _learn_form(request, site, request.query_params)
    asked = growing.asked_of(site, job)
    presets = {Tree.preset(name).to_yaml(): name for name in PRESETS}
    choice = presets.get(asked.plan.tree, "own") if asked.plan.tree else "flat"
    fields = {"name": asked.name, "corpus": asked.corpus, "tree": choice}
    fields["tree_yaml"] = asked.plan.tree or ""
    fields["issues"] = asked.plan.issues_named
    form = Typed(fields | typed_settings(asked.plan.settings))
    return _learn_form(request, site, form, error=get_job(site, job).error or "")


@router.post("/learn")
def learn(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        names = {key: typed_text(form, key).strip() for key in ("name", "corpus")}
        choice = typed_text(form, "seeds")
        file = _file(form) if choice == "file" else None
        seeds = None if file else choice or None
        chosen = {"tree": _tree(form) or None, "issues": typed_text(form, "issues") or None}
        wanted = read_settings(LearnRequest, form, seeds=seeds, **names | chosen)
        return go_to("jobs", learning.start_learning(site, wanted, file).id)

    return attempt(submit, lambda *why: _learn_form(request, site, form, *why))


def _import_form(request: Request, form: Typed, status: int = 200, error: str = "") -> Response:
    return render(
        request, "lexicons/import.html", status, error=error, form=form, languages=LANGUAGES
    )


@router.get("/import-lexicon")
def import_form(request: Request) -> Response:
    return _import_form(request, request.query_params)


@router.post("/import-lexicon")
def import_lexicon(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        name = typed_text(form, "name").strip()
        lexicons.import_lexicon(site, name, _file(form), _tree(form), typed_text(form, "language"))
        return go_to("lexicons", name)

    return attempt(submit, lambda *why: _import_form(request, form, *why))


@router.get("/lexicons")
def list_lexicons(request: Request, site: TheSite, window: Paged) -> Response:
    found = lexicons.list_lexicons(site, window)
    values: dict[str, Any] = {"shipped": SHIPPED, "unsaved": growing.being_grown(site)}
    return render(request, "lexicons/list.html", lexicons=found, window=window, **values)


@router.get("/lexicons/{name}")
def show(
    request: Request,
    site: TheSite,
    name: str,
    window: Paged,
    search: str = "",
    ideology: str = "",
    order: CueOrder = "salience",
    cue: Annotated[tuple[str, ...], Query()] = (),
) -> Response:
    """`cue` has the terms that were ticked before this search."""
    lexicon = lexicons.get_lexicon(site, name)
    return render(
        request,
        "lexicons/lexicon.html",
        uses=lexicons.uses_of_lexicon(site, name),
        lexicon=lexicon,
        grades=cards.grades(lexicon),
        explanation=cards.explanation(lexicon),
        verdict=cards.verdict,
        shortfall=cards.shortfall,
        ticked=lexicons.phrases_of(site, name, cue),
        cues=lexicons.list_cues(site, name, search, ideology, order, window),
        form=request.query_params,
        window=window,
    )


@router.get("/lexicons/{name}/charts")
def charts(request: Request, site: TheSite, name: str) -> Response:
    lexicon = lexicons.get_lexicon(site, name)
    return render(
        request,
        "lexicons/charts.html",
        lexicon=lexicon,
        tree=tree_chart(lexicon.tree),
        heatmap=heatmap(lexicons.similarity(site, name)),
        curves=selector_curves(lexicon.comparison) if lexicon.comparison else None,
        paper_runs=runs.list_runs(site, Window(0, 20), paper_runs_of=name).items,
    )


@router.post("/lexicons/{name}/comparison")
def compare_selectors(site: TheSite, name: str) -> Response:
    return go_to("jobs", learning.start_comparison(site, name).id)


@router.post("/lexicons/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    lexicons.delete_lexicon(site, name)
    return go_to("lexicons")

"""The tabs of a run and of a lexicon, on which a coding is made."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request, Response

from cuelag.analysis.coding import codebook
from cuelag.analysis.coding.model import Task
from cuelag.analysis.coding.settings import ListSettings, SampleSettings
from cuelag.services.coding import drawing
from cuelag.services.coding.codings import codings_of
from cuelag.services.coding.drawing import ListsRequest, SampleRequest
from cuelag.services.fields import options_of
from cuelag.services.lexicons.lexicons import get_lexicon
from cuelag.services.runs.runs import get_run
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Submitted, Typed, attempt, read_settings, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _tab(
    request: Request,
    site: Site,
    task: Task,
    name: str,
    form: Typed,
    status: int = 200,
    error: str = "",
) -> Response:
    source = get_run(site, name) if task == "passages" else get_lexicon(site, name)
    names = source.tree.without(source.folded).names
    settings = SampleSettings if task == "passages" else ListSettings
    values = {
        "options": {option.name: option for option in options_of(settings)},
        "codings": codings_of(site, task, name),
        "instructions": codebook.INSTRUCTIONS[task],
        "descriptions": codebook.descriptions_text(names if task == "passages" else names[1:]),
    }
    about = {"task": task, "source": source, "form": form, "error": error}
    return render(request, "coding/new.html", status, **about, **values)


def _typed(form: Typed) -> dict[str, Any]:
    return {
        "name": typed_text(form, "name").strip(),
        "instructions": typed_text(form, "instructions"),
        "descriptions": codebook.parse_descriptions(typed_text(form, "descriptions")),
    }


@router.get("/runs/{name}/coding")
def sample_form(request: Request, site: TheSite, name: str) -> Response:
    return _tab(request, site, "passages", name, request.query_params)


@router.post("/runs/{name}/coding")
def start_sample(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        wanted = SampleRequest(
            run=name, **asdict(read_settings(SampleSettings, form)), **_typed(form)
        )
        return go_to("jobs", drawing.start_sample(site, wanted).id)

    return attempt(submit, lambda *why: _tab(request, site, "passages", name, form, *why))


@router.get("/lexicons/{name}/matching")
def lists_form(request: Request, site: TheSite, name: str) -> Response:
    return _tab(request, site, "cues", name, request.query_params)


@router.post("/lexicons/{name}/matching")
def make_lists(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        wanted = ListsRequest(
            lexicon=name, **asdict(read_settings(ListSettings, form)), **_typed(form)
        )
        return go_to("codings", drawing.make_lists(site, wanted).name)

    return attempt(submit, lambda *why: _tab(request, site, "cues", name, form, *why))

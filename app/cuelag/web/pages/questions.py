"""Hypotheses: registering them, and their verdicts."""

from typing import Any

import yaml
from fastapi import APIRouter, Request, Response

from cuelag.analysis.hypotheses import Rival, table_3
from cuelag.errors import InputError
from cuelag.services.paging import Window
from cuelag.services.runs import questions, runs
from cuelag.services.site import Site
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/hypotheses")

_RUNS_SHOWN = 4


def _listing(
    request: Request, site: Site, window: Window, form: Typed, status: int = 200, error: str = ""
) -> Response:
    found = questions.list_hypotheses(site, window)
    values = {"error": error, "form": form, "window": window, "example": table_3()}
    return render(request, "hypotheses/list.html", status, sets=found, **values)


@router.get("")
def list_hypotheses(request: Request, site: TheSite, window: Paged) -> Response:
    return _listing(request, site, window, request.query_params)


def _one_statement(form: Typed) -> str:
    """The short form, as the file that says the same."""
    typed = {key: typed_text(form, key).strip() for key in form}
    rival: Any = questions.parse_rival(typed.get("rival_share", ""), typed.get("rival_groups", ""))
    if rival is None:
        raise InputError("Say what to compare with: a percentage, another share or other groups.")
    if isinstance(rival, Rival):
        rival = {key: value for key, value in vars(rival).items() if value}
    groups = questions.parse_groups(typed.get("groups", ""))
    statement = {"share": typed.get("share"), "groups": groups, typed.get("relation"): rival}
    about = {"id": "H1", "claim": typed.get("claim", ""), "strength": typed.get("strength")}
    content = {"hypotheses": [about | {"statements": [statement]}]}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


@router.post("")
def register(request: Request, site: TheSite, window: Paged, form: Submitted) -> Response:
    def submit() -> Response:
        source = typed_text(form, "source") if "source" in form else _one_statement(form)
        made = questions.register_hypotheses(site, typed_text(form, "name").strip(), source)
        return go_to("hypotheses", made.name)

    return attempt(submit, lambda *why: _listing(request, site, window, form, *why))


@router.get("/{name}")
def show(request: Request, site: TheSite, name: str, window: Paged) -> Response:
    stated, window = questions.get_hypotheses(site, name), Window(window.offset, _RUNS_SHOWN)
    found = runs.list_runs(site, window)
    verdicts = [questions.verdicts(site, name, run.name) for run in found.items]
    return render(
        request,
        "hypotheses/verdicts.html",
        stated=stated,
        runs=found,
        verdicts=verdicts,
        window=window,
    )


@router.post("/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    questions.delete_hypotheses(site, name)
    return go_to("hypotheses")

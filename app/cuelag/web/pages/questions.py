"""Hypotheses: registering them, and their verdicts."""

from itertools import zip_longest
from typing import Any

import yaml
from fastapi import APIRouter, Request, Response

from cuelag.analysis.contrasts import POSITION
from cuelag.analysis.hypotheses import Rival, table_3
from cuelag.errors import InputError
from cuelag.services.paging import Window
from cuelag.services.runs import questions, runs
from cuelag.services.site import Site
from cuelag.tree import ROOT
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged, Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/hypotheses")

_RUNS_SHOWN = 4
_RUNS_OFFERED = 50
_FIELDS = ("share", "groups", "rival_share", "rival_groups", "relation", "time")


def _choices(site: Site, wanted: str) -> dict[str, Any]:
    """The shares and the groups to offer: those of the run that is `wanted`, or of the newest."""
    names = [run.name for run in runs.list_runs(site, Window(0, _RUNS_OFFERED)).items]
    chosen = wanted if wanted in names else next(iter(names), None)
    ideologies, groups = questions.known_ideologies(site), []
    if chosen:
        ideologies = list(runs.get_run(site, chosen).states.names[1:])
        groups = questions.group_choices(site, chosen)
    return {
        "run_names": names,
        "chosen_run": chosen,
        "share_choices": [POSITION, *ideologies, ROOT],
        "group_choices": groups,
    }


def _statements(form: Typed) -> list[dict[str, str]]:
    """What was typed for each statement. Each has one of every field."""
    columns = ([v.strip() for v in form.getlist(name) if isinstance(v, str)] for name in _FIELDS)
    return [dict(zip(_FIELDS, row, strict=True)) for row in zip_longest(*columns, fillvalue="")]


def _listing(
    request: Request, site: Site, window: Window, form: Typed, status: int = 200, error: str = ""
) -> Response:
    values: dict[str, Any] = {"error": error, "form": form, "window": window, "example": table_3()}
    values["statements"] = (_statements(form) or [{}]) + [{}] * (form.get("then") == "add")
    values |= _choices(site, typed_text(form, "run"))
    found = questions.list_hypotheses(site, window)
    return render(request, "hypotheses/list.html", status, sets=found, **values)


@router.get("")
def list_hypotheses(request: Request, site: TheSite, window: Paged) -> Response:
    return _listing(request, site, window, request.query_params)


def _statement(typed: dict[str, str]) -> dict[str, Any]:
    if not typed["share"]:
        raise InputError("Say what each statement is about: an ideology, or the position.")
    rival: Any = questions.parse_rival(typed["rival_share"], typed["rival_groups"])
    if rival is None:
        raise InputError("Say what to compare with: a number, another share or other groups.")
    if isinstance(rival, Rival):
        rival = {key: value for key, value in vars(rival).items() if value}
    groups, time = questions.parse_groups(typed["groups"]), typed["time"] or "all"
    return {"share": typed["share"], "groups": groups, typed["relation"]: rival, "time": time}


def _as_file(form: Typed) -> str:
    """The form, as the file that says the same. A statement that was left empty is passed over."""
    typed = _statements(form) or [dict.fromkeys(_FIELDS, "")]
    filled = [each for each in typed if any(each[name] for name in _FIELDS[:4])] or typed[:1]
    about = {"id": "H1"} | {key: typed_text(form, key).strip() for key in ("claim", "strength")}
    content = {"hypotheses": [about | {"statements": list(map(_statement, filled))}]}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


@router.post("")
def register(request: Request, site: TheSite, window: Paged, form: Submitted) -> Response:
    def submit() -> Response:
        source = typed_text(form, "source") if "source" in form else _as_file(form)
        made = questions.register_hypotheses(site, typed_text(form, "name").strip(), source)
        return go_to("hypotheses", made.name)

    if "then" in form:
        return _listing(request, site, window, form)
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

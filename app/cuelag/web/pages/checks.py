"""A run's checks: against an outside score, of robustness, and the appendix."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from cuelag.analysis.checks.questions import describe
from cuelag.analysis.contrasts import POSITION
from cuelag.exports import plots
from cuelag.services.checks import appendix, robustness, stored, validation
from cuelag.services.checks.robustness import RobustnessRequest
from cuelag.services.checks.stored import Kind
from cuelag.services.checks.validation import ValidationRequest
from cuelag.services.fields import options_of
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import questions, runs
from cuelag.services.site import Site
from cuelag.web.access.audience import audience_of
from cuelag.web.charts.checks import dot_chart, scatter_chart
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Submitted, Typed, attempt, read_settings, typed_text
from cuelag.web.rendering import go_to, render, url

router = APIRouter(prefix="/runs/{name}")


def _page(
    request: Request,
    site: Site,
    name: str,
    kind: Kind,
    check: int | None,
    form: Typed,
    status: int = 200,
    error: str = "",
) -> Response:
    """The chosen check, or else the newest. A form that is filled in comes with none."""
    run, made = runs.get_run(site, name), stored.list_checks(site, name, kind).items
    found = made[0] if made and not (error or "share" in form) else None
    found = found if check is None else stored.get_check(site, name, kind, check)
    shares = [*[POSITION] * bool(run.states.poles), *run.states.names[1:]]
    values: dict[str, Any] = {"form": form, "error": error, "shares": shares, "describe": describe}
    if found and kind == "validation":
        values |= _validation_charts(name, found)
    elif found:
        values["plot"] = plot = plots.robustness_plot(found)
        values["dot_chart"] = dot_chart(plot, f"The {describe(found.first, found.second)}")
    if audience_of(request).can_edit and kind == "validation":
        values["columns"] = {column: column for column in validation.score_columns(site, name)}
    elif audience_of(request).can_edit:
        ticked = form.getlist("lexicon") if error else robustness.usual_lexicons(site, name)
        others = (each for each in lexicons.lexicon_names(site) if each != run.lexicon)
        values["lexicons"] = {each: each in ticked for each in others}
        values["groups"] = questions.group_choices(site, name)
        values["options"] = {option.name: option for option in options_of(RobustnessRequest)}
    page = f"checks/{kind}.html"
    return render(request, page, status, run=run, kind=kind, made=made, found=found, **values)


def _validation_charts(name: str, found: stored.StoredValidation) -> dict[str, Any]:
    plot, scatter = plots.correlation_plot(found), plots.scatter_plot(found)
    start = url("runs", name, "groups" if found.unit == "groups" else "speeches")
    pages = [f"{start}/{mark.point.place}" for mark in (scatter.marks if scatter else ())]
    return {
        "plot": plot,
        "dot_chart": dot_chart(plot, f"Each method's r with {found.against}"),
        "scatter": scatter,
        "scatter_chart": scatter and scatter_chart(found, scatter, pages),
    }


@router.get("/validation")
def show_validation(
    request: Request, site: TheSite, name: str, check: int | None = None
) -> Response:
    return _page(request, site, name, "validation", check, request.query_params)


@router.get("/robustness")
def show_robustness(
    request: Request, site: TheSite, name: str, check: int | None = None
) -> Response:
    return _page(request, site, name, "robustness", check, request.query_params)


@router.post("/validation")
def start_validation(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        wanted = read_settings(ValidationRequest, form, against=typed_text(form, "against"))
        return go_to("jobs", validation.start_validation(site, name, wanted).id)

    return attempt(submit, lambda *why: _page(request, site, name, "validation", None, form, *why))


@router.post("/robustness")
def start_robustness(request: Request, site: TheSite, name: str, form: Submitted) -> Response:
    def submit() -> Response:
        typed = (typed_text(form, key) for key in ("share", "groups", "versus", "versus_share"))
        first, second = questions.parse_contrast(*typed, remaining=form.get("time") == "remaining")
        chosen = {"first": first, "second": second, "lexicons": form.getlist("lexicon")}
        wanted = read_settings(RobustnessRequest, form, **chosen)
        return go_to("jobs", robustness.start_robustness(site, name, wanted).id)

    return attempt(submit, lambda *why: _page(request, site, name, "robustness", None, form, *why))


@router.post("/{kind}/{check}/delete")
def delete(site: TheSite, name: str, kind: Kind, check: int) -> Response:
    stored.delete_check(site, name, kind, check)
    return go_to("runs", name, kind)


@router.get("/appendix")
def show_appendix(site: TheSite, name: str) -> Response:
    """It shows what the reader may see."""
    return HTMLResponse(appendix.appendix_of(site, name, metadata=True))

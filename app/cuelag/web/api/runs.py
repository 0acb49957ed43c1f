"""Runs and their results."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from cuelag.services.jobs.jobs import Job
from cuelag.services.requests import RunRequest
from cuelag.services.runs import runs, speeches
from cuelag.services.runs.runs import GroupPosition, Proportion, RunDetail, RunSummary
from cuelag.services.runs.speeches import Path, Speech
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import OfTime, TheSite

router = APIRouter(prefix="/runs", tags=["runs"])


class Proportions(Page[Proportion]):
    """Shares, with what should be read beside them."""

    converged: bool
    notes: list[str]


class Positions(Page[GroupPosition]):
    """Each group's position, and whether the run converged."""

    converged: bool


class Speeches(Page[Speech]):
    """Each document's shares, and whether the run converged."""

    converged: bool


@router.post("", status_code=202)
def start_run(site: TheSite, body: RunRequest) -> Job:
    """Start applying a lexicon to a corpus."""
    return runs.start_run(site, body)


@router.get("", response_model=Page[RunSummary])
def list_runs(site: TheSite, paging: Paging) -> Any:
    """The runs, newest first."""
    return paging.page(runs.list_runs(site, paging.window))


@router.get("/{name}")
def get_run(site: TheSite, name: str) -> RunDetail:
    """A run's settings, versions and notes."""
    return runs.get_run(site, name)


@router.delete("/{name}", status_code=204)
def delete_run(site: TheSite, name: str) -> None:
    """Delete a run and its draws."""
    runs.delete_run(site, name)


@router.get("/{name}/proportions", response_model=Proportions)
def get_proportions(site: TheSite, name: str, paging: Paging, time: OfTime = "all") -> Any:
    """Each group's shares. `offset` and `limit` count groups, so no group is cut in two."""
    run = runs.get_run(site, name)
    found = runs.proportions(site, name, paging.window, time)
    return paging.page(found, converged=run.converged, notes=run.notes)


@router.get("/{name}/positions", response_model=Positions)
def get_positions(site: TheSite, name: str, paging: Paging) -> Any:
    """Each group's place between the two poles, which are at −1 and +1."""
    found = runs.positions(site, name, paging.window)
    return paging.page(found, converged=runs.get_run(site, name).converged)


@router.get("/{name}/documents", response_model=Speeches)
def list_speeches(
    site: TheSite,
    name: str,
    paging: Paging,
    order: Annotated[
        str, Query(description="`date`, `cues`, `position`, `background` or an ideology.")
    ] = "",
    group: Annotated[int | None, Query(ge=0, lt=2**31, description="A group's position.")] = None,
) -> Any:
    """Each document's shares and position, with their intervals."""
    found = speeches.list_speeches(site, name, group, paging.window, order)
    return paging.page(found, converged=runs.get_run(site, name).converged)


@router.get("/{name}/documents/{id:path}/path")
def get_path(site: TheSite, name: str, id: str) -> Path:
    """A document's cues and lags, each with its state probabilities, and paths through them."""
    return speeches.get_speech(site, name, id)[1]

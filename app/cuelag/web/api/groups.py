"""What lies behind a run's shares, and scoring a new text by it."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from cuelag.services.runs import groups, runs, scoring, shifts
from cuelag.services.runs.groups import Group, Moves, Traces
from cuelag.services.runs.scoring import Score
from cuelag.services.runs.shifts import Shifts
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import OfTime, Position, TheSite

router = APIRouter(prefix="/runs/{name}", tags=["runs"])


@router.get("/groups", response_model=Page[dict[str, str]])
def list_groups(site: TheSite, name: str, paging: Paging) -> Any:
    """The keys of a run's groups, in the order of their positions."""
    return paging.page(runs.group_keys(site, name, paging.window))


@router.get("/groups/{position}")
def get_group(site: TheSite, name: str, position: Position) -> Group:
    """The cues and passages that contribute most to each of a group's shares, and its walk."""
    return groups.get_group(site, name, position)[0]


@router.get("/groups/{position}/traces")
def get_traces(site: TheSite, name: str, position: Position) -> Traces:
    """Each chain's draws of each share, thinned."""
    return groups.get_traces(site, name, position)


@router.get("/compare")
def compare_groups(
    site: TheSite, name: str, before: int, after: int, time: OfTime = "all"
) -> Shifts:
    """The shift in each ideology between the groups at two positions, and the cues behind it."""
    return shifts.compare_groups(site, name, before, after, time)


@router.get("/moved-cues", response_model=Page[Moves])
def list_moved_cues(site: TheSite, name: str, paging: Paging) -> Any:
    """For each group, the cues that `paper` emissions took from their ideology."""
    return paging.page(groups.moved_cues(site, name, paging.window))


@router.post("/score")
def score_text(site: TheSite, name: str, text: Annotated[str, Body(embed=True)]) -> Score:
    """A text's shares and path, by the run's lexicon and settings. Nothing is stored."""
    return scoring.score_text(site, name, text)[0]

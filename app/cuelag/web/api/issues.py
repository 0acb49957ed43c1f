"""A run's issues."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cuelag.analysis.contrasts import Where
from cuelag.analysis.issues import IssueCell
from cuelag.analysis.moves import Move
from cuelag.services.runs import issues
from cuelag.services.runs.issues import Pull, Quotation
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import PooledBy, Position, TheSite

router = APIRouter(prefix="/runs/{name}", tags=["issues"])


class Quotations(Page[Quotation]):
    """A cell of the map, with its quotations."""

    cell: IssueCell


class MoveRequest(BaseModel, extra="forbid"):
    """Each side chooses groups, as in a contrast."""

    before: Where
    after: Where


@router.get("/issues", response_model=Page[IssueCell])
def get_issues(site: TheSite, name: str, paging: Paging, by: PooledBy = None) -> Any:
    """Each group's time and position on each issue. `offset` and `limit` count groups."""
    return paging.page(issues.issue_map(site, name, paging.window, by))


@router.get("/issues/{group}/{issue}", response_model=Quotations)
def get_quotations(
    site: TheSite,
    name: str,
    group: Position,
    issue: Position,
    paging: Paging,
    by: PooledBy = None,
    pull: Annotated[Pull, Query(description="The pole that the passages pull towards.")] = "last",
) -> Any:
    """A cell's passages, the strongest first. `group` and `issue` count through the map."""
    cell, (found,) = issues.get_cell(site, name, group, issue, by, [(pull, paging.window)])
    return paging.page(found, cell=cell)


@router.post("/moves")
def explain_move(site: TheSite, name: str, body: MoveRequest) -> Move:
    """Split a move into a change of subjects and a change within them. Nothing is stored."""
    return issues.why_moved(site, name, body.before, body.after)

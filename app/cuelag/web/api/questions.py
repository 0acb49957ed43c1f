"""Contrasts and hypotheses."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, FiniteFloat

from cuelag.analysis.contrasts import Quantity
from cuelag.services.runs import questions
from cuelag.services.runs.questions import Comparison, Hypotheses, Verdicts
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite

router = APIRouter(tags=["contrasts and hypotheses"])


class ContrastRequest(BaseModel, extra="forbid"):
    """`first` less `second`, which is another quantity or a number."""

    first: Quantity
    second: Quantity | FiniteFloat = 0.0


class NewHypotheses(BaseModel, extra="forbid"):
    """Hypotheses to register."""

    name: str
    source: str | None = Field(None, description="The YAML file. By default, the paper's Table 3.")


@router.post("/runs/{name}/contrasts")
def get_contrast(site: TheSite, name: str, body: ContrastRequest) -> Comparison:
    """A difference, its 95% interval and the chance that it is above zero. Nothing is stored."""
    return questions.compare(site, name, body.first, body.second)


@router.post("/hypotheses", status_code=201)
def register_hypotheses(site: TheSite, body: NewHypotheses) -> Hypotheses:
    """Register hypotheses. They are timestamped, and cannot be changed."""
    return questions.register_hypotheses(site, body.name, body.source)


@router.get("/hypotheses", response_model=Page[Hypotheses])
def list_hypotheses(site: TheSite, paging: Paging) -> Any:
    """The registered hypotheses, newest first."""
    return paging.page(questions.list_hypotheses(site, paging.window))


@router.get("/hypotheses/{name}")
def get_hypotheses(site: TheSite, name: str) -> Hypotheses:
    """A set of hypotheses."""
    return questions.get_hypotheses(site, name)


@router.delete("/hypotheses/{name}", status_code=204)
def delete_hypotheses(site: TheSite, name: str) -> None:
    """Delete a set of hypotheses."""
    questions.delete_hypotheses(site, name)


@router.get("/runs/{name}/hypotheses/{hypotheses}")
def get_verdicts(site: TheSite, name: str, hypotheses: str) -> Verdicts:
    """Judge each statement as supported, contradicted, undecided or untestable."""
    return questions.verdicts(site, hypotheses, name)

"""Tries at growing a lexicon from seeds."""

from fastapi import APIRouter
from pydantic import BaseModel

from cuelag.services.jobs.jobs import Job
from cuelag.services.lexicons import growing
from cuelag.services.lexicons.growing import Passage, Try
from cuelag.services.requests import LearnRequest
from cuelag.web.common import TheSite

router = APIRouter(prefix="/tries", tags=["lexicons"])


class Passages(BaseModel):
    """A sample of a phrase's uses."""

    items: list[Passage]


@router.post("", status_code=202)
def start_try(site: TheSite, body: LearnRequest) -> Job:
    """Try seeds, and store no lexicon. To keep one, send the same body to `POST /lexicons`."""
    return growing.start_try(site, body)


@router.get("/{id}")
def get_try(site: TheSite, id: int) -> Try:
    """Where a try's seeds occur, what they recruit, and its report card."""
    return growing.get_try(site, id)


@router.get("/{id}/passages")
def get_passages(site: TheSite, id: int, ideology: str, phrase: str) -> Passages:
    """Some uses of a seed or a recruit."""
    return Passages(items=growing.passages(site, id, ideology, phrase))


@router.delete("/{id}", status_code=204)
def forget_tries(site: TheSite, id: int) -> None:
    """Forget a try, and the others of its name."""
    growing.forget_tries(site, id)

"""A run's checks, and its appendix."""

from typing import Any

from fastapi import APIRouter, Response

from cuelag.services.checks import appendix, robustness, stored, validation
from cuelag.services.checks.robustness import RobustnessRequest
from cuelag.services.checks.stored import StoredRobustness, StoredValidation
from cuelag.services.checks.validation import ValidationRequest
from cuelag.services.jobs.jobs import Job
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite, download

router = APIRouter(prefix="/runs/{name}", tags=["checks"])


@router.post("/validations", status_code=202)
def start_validation(site: TheSite, name: str, body: ValidationRequest) -> Job:
    """Start comparing a run with an outside score. The job's outcome names the `check`."""
    return validation.start_validation(site, name, body)


@router.get("/validations", response_model=Page[StoredValidation])
def list_validations(site: TheSite, name: str, paging: Paging) -> Any:
    """A run's validations, newest first."""
    return paging.page(stored.list_checks(site, name, "validation", paging.window))


@router.get("/validations/{id}")
def get_validation(site: TheSite, name: str, id: int) -> StoredValidation:
    """Each method's r with its interval, overall and within a column, and the scatter's points."""
    return stored.get_check(site, name, "validation", id)


@router.delete("/validations/{id}", status_code=204)
def delete_validation(site: TheSite, name: str, id: int) -> None:
    """Delete a validation."""
    stored.delete_check(site, name, "validation", id)


@router.post("/robustness", status_code=202)
def start_robustness(site: TheSite, name: str, body: RobustnessRequest) -> Job:
    """Start testing whether a contrast holds. The job's outcome names the `check`."""
    return robustness.start_robustness(site, name, body)


@router.get("/robustness", response_model=Page[StoredRobustness])
def list_robustness(site: TheSite, name: str, paging: Paging) -> Any:
    """A run's tests of robustness, newest first."""
    return paging.page(stored.list_checks(site, name, "robustness", paging.window))


@router.get("/robustness/{id}")
def get_robustness(site: TheSite, name: str, id: int) -> StoredRobustness:
    """A contrast in each variant and placebo split, and whether it holds."""
    return stored.get_check(site, name, "robustness", id)


@router.delete("/robustness/{id}", status_code=204)
def delete_robustness(site: TheSite, name: str, id: int) -> None:
    """Delete a test of robustness."""
    stored.delete_check(site, name, "robustness", id)


@router.get("/appendix")
def get_appendix(site: TheSite, name: str, metadata: bool = False) -> Response:
    """One HTML file for a reviewer. It shows ids and columns that do not group only if asked to."""
    page = appendix.appendix_of(site, name, metadata)
    return download([page], f"{name}-appendix.html", "text/html")

"""The JSON API."""

from fastapi import APIRouter

from cuelag.web.api import (
    accounts,
    checks,
    coding,
    corpora,
    edits,
    exports,
    groups,
    imports,
    issues,
    jobs,
    lexicons,
    links,
    questions,
    runs,
    series,
    trees,
    tries,
)
from cuelag.web.problems import Problem

_PROBLEM = {"application/problem+json": {"schema": Problem.model_json_schema()}}

router = APIRouter(
    prefix="/api/v1", responses={"4XX": {"description": "A problem", "content": _PROBLEM}}
)
for part in (
    corpora,
    edits,
    imports,
    exports,
    lexicons,
    runs,
    groups,
    series,
    trees,
    tries,
    questions,
    checks,
    issues,
    jobs,
    accounts,
    links,
    coding,
):
    router.include_router(part.router)

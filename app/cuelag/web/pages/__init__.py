"""The pages."""

from fastapi import APIRouter

from cuelag.web.pages import (
    accounts,
    checks,
    coding,
    corpora,
    cues,
    documents,
    edits,
    exports,
    groups,
    growing,
    home,
    imports,
    issues,
    jobs,
    lexicons,
    links,
    questions,
    runs,
    series,
    speeches,
    trees,
)

router = APIRouter()
for part in (
    home,
    imports,
    exports,
    corpora,
    lexicons,
    runs,
    cues,
    documents,
    edits,
    groups,
    growing,
    series,
    speeches,
    trees,
    questions,
    checks,
    issues,
    jobs,
    accounts,
    links,
    coding,
):
    router.include_router(part.router)

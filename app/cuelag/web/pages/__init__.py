"""The pages."""

from fastapi import APIRouter

from cuelag.web.pages import (
    accounts,
    corpora,
    exports,
    home,
    imports,
    jobs,
    lexicons,
    questions,
    runs,
    shares,
)

router = APIRouter()
for part in (home, imports, exports, corpora, lexicons, runs, questions, jobs, accounts, shares):
    router.include_router(part.router)

"""The pages."""

from fastapi import APIRouter

from cuelag.web.pages import corpora, exports, home, imports, jobs, lexicons, questions, runs

router = APIRouter()
for part in (home, imports, exports, corpora, lexicons, runs, questions, jobs):
    router.include_router(part.router)

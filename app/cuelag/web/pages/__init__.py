"""The pages."""

from fastapi import APIRouter

from cuelag.web.pages import corpora, home, imports, jobs, lexicons, questions, runs

router = APIRouter()
for part in (home, imports, corpora, lexicons, runs, questions, jobs):
    router.include_router(part.router)

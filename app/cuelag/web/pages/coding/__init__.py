"""The pages of blind coding."""

from fastapi import APIRouter

from cuelag.web.pages.coding import codings, drawing, labelling

router = APIRouter()
for part in (codings, drawing, labelling):
    router.include_router(part.router)

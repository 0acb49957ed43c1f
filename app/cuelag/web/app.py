"""The FastAPI application."""

import mimetypes
from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI, HTTPException
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from cuelag.resources import resource
from cuelag.services.health import faults
from cuelag.services.site import Site
from cuelag.web import api, pages, problems
from cuelag.web.access.guard import Guard

PLOTLY_JS = str(files("plotly") / "package_data" / "plotly.min.js")
# Python takes types from the system, and a Windows registry may call any of these plain text.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(site: Site, public: bool = False) -> FastAPI:
    """The pages and the API of one site. A `public` one always asks for a login."""
    config = site.config
    for suffix, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = FastAPI(
        title="cuelag",
        version=version("cuelag"),
        summary="Measure which ideologies a political speech draws on.",
        docs_url=None,
        redoc_url=None,
        # Each part of a form has headers too. The import itself counts files and bytes exactly.
        max_body_size=config.max_import_bytes + 1000 * config.max_import_files,
        form_limits={
            "max_files": config.max_import_files + 2,
            "max_part_size": config.max_document_bytes,
        },
    )
    app.state.site = site
    problems.install(app)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Guard, owner=app, public=public)
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)

    @app.get("/healthz", tags=["operations"])
    async def health() -> dict[str, str]:
        """Answers while the server is alive."""
        return {"status": "ok"}

    @app.get("/readyz", tags=["operations"])
    def readiness() -> dict[str, str]:
        """Answers 503 while the database or the broker cannot be used."""
        if found := faults(site):
            raise HTTPException(503, " ".join(found))
        return {"status": "ok"}

    @app.get("/static/plotly.min.js", include_in_schema=False)
    async def plotly_script() -> FileResponse:
        return FileResponse(PLOTLY_JS, headers={"Cache-Control": "max-age=86400"})

    app.mount("/static", StaticFiles(directory=resource("static")))
    return app

"""Who may reach which route. What is not listed here needs an account, or an editor's."""

import re
from enum import IntEnum
from typing import NamedTuple

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts


class Rank(IntEnum):
    """Each rank may do all that the lower ones may. A link's holder is held to its run."""

    STRANGER = 0
    LINK = 1
    VIEWER = 2
    EDITOR = 3


# In a route of the rank LINK, the first parameter names the run.
_LISTED = {
    Rank.STRANGER: (
        "GET /healthz",
        "GET /readyz",
        "GET /static/plotly.min.js",
        "GET /static/{}",
        "GET /login",
        "POST /login",
        "POST /logout",
        "GET /shared/{}",
        # The secret in a coder's address is checked by the route, and opens nothing else.
        "GET /code/{}",
        "POST /code/{}",
        "GET /api/v1/code/{}",
        "PUT /api/v1/code/{}/labels/{}",
        "DELETE /api/v1/code/{}/labels/{}",
    ),
    Rank.LINK: (
        "GET /runs/{}",
        "GET /runs/{}/groups/{}",
        "GET /runs/{}/groups/{}/traces",
        "GET /runs/{}/compare",
        "GET /runs/{}/moved-cues",
        "GET /runs/{}/issues",
        "GET /runs/{}/issues/{}/{}",
        "GET /runs/{}/over-time",
        "GET /runs/{}/ranking",
        "GET /runs/{}/speeches",
        "GET /runs/{}/speeches/{}",
        "GET /runs/{}/validation",
        "GET /runs/{}/robustness",
        "GET /runs/{}/appendix",
        "GET /api/v1/runs/{}",
        "GET /api/v1/runs/{}/validations",
        "GET /api/v1/runs/{}/robustness",
        "GET /api/v1/runs/{}/proportions",
        "GET /api/v1/runs/{}/positions",
        "GET /api/v1/runs/{}/over-time",
        "GET /api/v1/runs/{}/documents",
        "GET /api/v1/runs/{}/documents/{}/path",
        "GET /api/v1/runs/{}/groups",
        "GET /api/v1/runs/{}/groups/{}",
        "GET /api/v1/runs/{}/groups/{}/traces",
        "GET /api/v1/runs/{}/compare",
        "GET /api/v1/runs/{}/moved-cues",
        "GET /api/v1/runs/{}/issues",
        "GET /api/v1/runs/{}/issues/{}/{}",
        "POST /api/v1/runs/{}/contrasts",
        "POST /api/v1/runs/{}/moves",
    ),
    # These compute, or change only the viewer's own account.
    Rank.VIEWER: (
        "POST /api/v1/lexicons/{}/matches",
        "POST /api/v1/runs/{}/score",
        "POST /runs/{}/score",
        "POST /account/password",
        "POST /account/tokens",
        "POST /account/tokens/{}/delete",
        "POST /api/v1/account/password",
        "POST /api/v1/account/tokens",
        "DELETE /api/v1/account/tokens/{}",
    ),
    # These are the forms that make things, and what only an editor should see.
    Rank.EDITOR: (
        "GET /upload",
        "GET /uploads/{}",
        "GET /corpora/{}/edit",
        "GET /corpora/{}/columns",
        "GET /corpora/{}/epochs",
        "GET /learn",
        "GET /grow",
        "GET /grow/{}",
        "GET /import-lexicon",
        "GET /import-archive",
        "GET /lexicons/{}/edit",
        "GET /infer",
        "GET /runs/{}/shares",
        "GET /api/v1/runs/{}/shares",
    ),
}
RANKS = {route: rank for rank, routes in _LISTED.items() for route in routes}


class Need(NamedTuple):
    """The lowest rank that may make a request and, if that is LINK, the run that it is about."""

    rank: Rank
    run: str | None = None


class Routes:
    """Matches a request to a route as the router will, so a rule applies to that route alone."""

    def __init__(self, app: FastAPI) -> None:
        self._routes = [
            (route.path_regex, route.methods or {"GET"}, re.sub(r"{.*?}", "{}", route.path_format))
            for route in iter_route_contexts(app.routes)
            if route.path_format
        ]

    def need(self, method: str, path: str) -> Need:
        """The rank that a request needs."""
        method = "GET" if method == "HEAD" else method
        default = Rank.VIEWER if method == "GET" else Rank.EDITOR
        for pattern, methods, shape in self._routes:
            if method in methods and (found := pattern.match(path)):
                rank = RANKS.get(f"{method} {shape}", default)
                return Need(rank, found[1] if rank is Rank.LINK else None)
        return Need(default)

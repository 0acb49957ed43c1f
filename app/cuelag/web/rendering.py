"""Jinja, and the few helpers that templates have."""

import math
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from cuelag.analysis.coding.wording import agreement_findings
from cuelag.analysis.contrasts import Time
from cuelag.analysis.wording import (
    amount,
    change_figures,
    change_size,
    is_clear,
    named,
    place,
    pole_names,
)
from cuelag.exports.templating import environment
from cuelag.web.access.audience import audience_of
from cuelag.web.charts.colours import colours_of
from cuelag.web.charts.shares import anchor, share_name
from cuelag.web.marking import pieces


def url(*parts: object, **query: Any) -> str:
    """An address on this site. Each part may hold any text; empty parameters are left out."""
    path = "/" + "/".join(quote(str(part), safe="") for part in parts)
    wanted = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(wanted, doseq=True)}" if wanted else path


def time_query(time: Time) -> dict[str, str | None]:
    """The parameter that keeps a link on the same time. All of the time needs none."""
    return {"time": None if time == "all" else time}


templates = environment()
templates.globals |= {
    helper.__name__: helper
    for helper in (
        url,
        time_query,
        change_figures,
        change_size,
        is_clear,
        colours_of,
        anchor,
        share_name,
        pole_names,
        agreement_findings,
    )
} | {"cut_up": pieces}
templates.filters |= {
    "amount": amount,
    "place": place,
    "named": named,
    "lookup": lambda key, table: table[key],
    "times": lambda weight: f"{math.exp(min(weight, 30)):,.2f}",
    "when": lambda moment: f"{moment.day} {moment:%b %Y, %H:%M} UTC",
}


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """A page. Its `here` is this address with some parameters changed."""

    def here(**changes: Any) -> str:
        query = {name: request.query_params.getlist(name) for name in request.query_params}
        return url(*request.scope["path"].split("/")[1:], **query | changes)

    section = request.scope["path"].split("/")[1]
    page = templates.get_template(template).render(
        here=here, section=section, audience=audience_of(request), **values
    )
    return HTMLResponse(page, status)


def go_to(*parts: object, **query: Any) -> RedirectResponse:
    """Send the browser on, after a form."""
    return RedirectResponse(url(*parts, **query), 303)

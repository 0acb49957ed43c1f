"""Positions and shares over time."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from cuelag.analysis.series.axis import Epoch
from cuelag.analysis.series.lines import Change, Point
from cuelag.services.fields import options_of
from cuelag.services.paging import Listing
from cuelag.services.runs import runs, series
from cuelag.services.runs.exports import MEDIA_TYPES
from cuelag.services.runs.series import TableKind
from cuelag.settings import OverTimeSettings, Step
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import OfTime, TheSite, download

router = APIRouter(prefix="/runs/{name}", tags=["runs"])

_OPTIONS = {option.name: option for option in options_of(OverTimeSettings)}


def _about(name: str) -> Any:
    return Query(description=_OPTIONS[name].description)


async def _settings(
    share: Annotated[str | None, _about("share")] = None,
    time: OfTime = "all",
    lines: Annotated[str | None, _about("lines")] = None,
    along: Annotated[str | None, _about("along")] = None,
    step: Annotated[Step, _about("step")] = "auto",
    min_documents: Annotated[int | None, _about("min_documents")] = None,
    where: Annotated[tuple[str, ...], _about("where")] = (),
) -> OverTimeSettings:
    columns = tuple(_OPTIONS["lines"].parse(lines)) if lines else None
    return OverTimeSettings(share, time, columns, along, step, min_documents, where=where)


Asked = Annotated[OverTimeSettings, Depends(_settings)]


class OverTime(Page[Point]):
    """Points, line by line. `settings` say what was chosen, and `notes` what was left out."""

    converged: bool
    settings: OverTimeSettings
    notes: list[str]
    changes: list[Change]
    epochs: list[Epoch]


@router.get("/over-time", response_model=OverTime)
def over_time(site: TheSite, name: str, paging: Paging, settings: Asked) -> Any:
    """A position or a share over time, with a line for each speaker or party."""
    found, end = series.over_time(site, name, settings), paging.offset + paging.limit
    points = Listing(found.points[paging.offset : end], end if end < len(found.points) else None)
    about = {key: getattr(found, key) for key in ("settings", "notes", "changes", "epochs")}
    return paging.page(points, converged=runs.get_run(site, name).converged, **about)


@router.get("/over-time.{kind}")
def over_time_file(site: TheSite, name: str, kind: TableKind, settings: Asked) -> Response:
    """The same points as a table."""
    content = series.over_time_file(site, name, settings, kind)
    return download(content, f"{name}-over-time.{kind}", MEDIA_TYPES[kind])

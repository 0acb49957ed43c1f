"""A stored run's positions or shares over time, and its groups in order of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Literal

from cuelag.analysis.contrasts import Time
from cuelag.analysis.readings import Reading
from cuelag.analysis.series.estimates import Measure
from cuelag.analysis.series.lines import Series, series_of
from cuelag.exports import files
from cuelag.exports.series import over_time_table
from cuelag.results import Estimate, GroupedRun
from cuelag.services.paging import EVERYTHING
from cuelag.services.runs.runs import RunDetail, get_run
from cuelag.services.site import Site
from cuelag.settings import OverTimeSettings
from cuelag.store import named, runs, speeches
from cuelag.store.speeches import SpeechSummary
from cuelag.store.tables import RunRow

TableKind = Literal["csv", "xlsx"]


@dataclass(frozen=True)
class Ranked:
    """A group by its place in the run. `estimate` is None with no cue, or too little signal."""

    position: int
    key: dict[str, str]
    estimate: Estimate | None
    has_cues: bool
    converged: bool


# A run never changes, so these are kept. `_made` tells apart two runs of one name.
@lru_cache(maxsize=4)
def _groups(site: Site, name: str, _made: datetime) -> GroupedRun:
    with site.database.reading() as session:
        return runs.with_groups(session, named.get(session, RunRow, name))


@lru_cache(maxsize=2)
def _documents(site: Site, name: str, made: datetime) -> list[SpeechSummary]:
    states = _groups(site, name, made).states
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        return list(speeches.summaries(session, row, states, None, "", EVERYTHING).items)


@lru_cache(maxsize=16)
def _series(site: Site, name: str, made: datetime, settings: OverTimeSettings) -> Series:
    run, documents = _groups(site, name, made), _documents(site, name, made)
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        return series_of(run, documents, settings, lambda at: runs.drawn_group(session, row, at))


def over_time(site: Site, name: str, settings: OverTimeSettings) -> Series:
    """The lines of a run. A reader from whom dates are withheld gets them along its columns."""
    return _series(site, name, get_run(site, name).created_at, settings)


def over_time_file(
    site: Site, name: str, settings: OverTimeSettings, kind: TableKind
) -> Iterable[bytes]:
    """The points of the lines, as a table."""
    found = over_time(site, name, settings)
    table, notes = over_time_table(found), [*found.notes, *get_run(site, name).notes]
    return files.csv_file(table) if kind == "csv" else files.xlsx_file(table, notes)


def default_measure(site: Site, run: RunDetail) -> Measure:
    """What a run is drawn by, unless another share is asked for."""
    return Measure.of(_groups(site, run.name, run.created_at), None)


def titles(site: Site, run: RunDetail) -> list[str]:
    """Each document's name for people."""
    return [d.metadata.get("title") or d.id for d in _documents(site, run.name, run.created_at)]


def columns(site: Site, run: RunDetail) -> list[str]:
    """The columns that lines may be split by, or go along."""
    documents = _documents(site, run.name, run.created_at)
    return list(dict.fromkeys([*run.by, *(name for d in documents for name in d.metadata)]))


def ranking(
    site: Site, run: RunDetail, share: str | None = None, time: Time = "all"
) -> tuple[Measure, list[Ranked]]:
    """Every group, from the least of a position or a share to the most, then those with none."""
    return _ranking(site, run.name, run.created_at, share, time)


@lru_cache(maxsize=16)
def _ranking(
    site: Site, name: str, made: datetime, share: str | None, time: Time
) -> tuple[Measure, list[Ranked]]:
    run, found = _groups(site, name, made), []
    measure = Measure.of(run, share, time)
    for at, group in enumerate(run.groups):
        reading = Reading.of_group(group, run.states)
        estimate = None if measure.needs_signal and reading.cannot_tell else measure.read(reading)
        found.append(Ranked(at, dict(group.key), estimate, group.estimated, group.converged))
    return measure, sorted(found, key=lambda r: r.estimate.mean if r.estimate else float("inf"))

"""Stored codings: looking at them, and deleting them."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from cuelag.analysis.coding.model import Coder, Level, Sample, Task
from cuelag.errors import ConflictError
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.site import Site
from cuelag.store import Session, named
from cuelag.store.coding import coders, samples
from cuelag.store.tables import CodingRow, LexiconRow, RunRow
from cuelag.tree import Tree


class CodingEntry(BaseModel):
    """A coding in a list. `source` names its run or lexicon, which may since be `deleted`."""

    name: str
    task: Task
    source: str
    deleted: bool
    items: int
    coders: int
    labels: int
    created_at: datetime


class CodingDetail(CodingEntry):
    """A coding with its settings and its codebook. `notes` belong beside its results."""

    tree: Tree
    levels: list[Level]
    settings: dict[str, Any]
    instructions: str
    descriptions: dict[str, str]
    notes: list[str]


def _entry(session: Session, row: CodingRow) -> dict[str, Any]:
    source, counts = samples.source_name(session, row), coders.label_counts(session, row)
    return {
        "name": row.name,
        "task": row.task,
        "source": source or row.source,
        "deleted": source is None,
        "items": samples.size(session, row),
        "coders": len(counts),
        "labels": sum(counts.values()),
        "created_at": moment(row.created_at),
    }


def list_codings(site: Site, window: Window = EVERYTHING) -> Listing[CodingEntry]:
    """The codings, newest first."""
    with site.database.reading() as session:
        found = named.newest(session, CodingRow, window)
        return found.map(lambda row: CodingEntry(**_entry(session, row)))


def codings_of(site: Site, task: Task, source: str) -> list[CodingEntry]:
    """The codings of a run's passages, or of a lexicon's cues."""
    with site.database.reading() as session:
        row = (
            named.get(session, RunRow, source)
            if task == "passages"
            else named.get(session, LexiconRow, source)
        )
        return [CodingEntry(**_entry(session, each)) for each in samples.made_from(session, row)]


def get_coding(site: Site, name: str) -> CodingDetail:
    """A coding, without its items and labels."""
    with site.database.reading() as session:
        row = named.get(session, CodingRow, name)
        sample = samples.without_texts(session, row)
        kept = {
            key: getattr(row, key) for key in ("settings", "instructions", "descriptions", "notes")
        }
        return CodingDetail(
            **_entry(session, row), **kept, tree=sample.tree, levels=list(sample.levels)
        )


def load_coding(site: Site, name: str) -> tuple[Sample, list[Coder]]:
    """A coding as the library takes it."""
    with site.database.reading() as session:
        row = named.get(session, CodingRow, name)
        return samples.load(session, row), coders.with_labels(session, row)


def check_may_lose(what: str, labels: int, with_labels: bool) -> None:
    """Labels are people's work, and go only when that is asked for."""
    if labels and not with_labels:
        raise ConflictError(
            f"{what} has {labels:,} label{'s' * (labels > 1)}. Export them first, and then ask to "
            "delete it with its labels (--with-labels, or with_labels=true)."
        )


def delete_coding(site: Site, name: str, with_labels: bool = False) -> None:
    """Delete a coding, its copies of the passages, its coders and their links."""
    with site.database.writing() as session:
        row = named.get(session, CodingRow, name)
        labels = sum(coders.label_counts(session, row).values())
        check_may_lose(f"The coding {name!r}", labels, with_labels)
        named.remove(session, row)

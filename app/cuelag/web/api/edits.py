"""Edits of a corpus, and its history."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from cuelag.readers.dates import DateOrder
from cuelag.readers.epochs import EpochRule, Period
from cuelag.services.corpora import columns, editing, epochs, history
from cuelag.services.corpora.columns import Spellings
from cuelag.services.corpora.corpora import Filter
from cuelag.services.corpora.revising import Edited
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite

router = APIRouter(prefix="/corpora/{name}", tags=["corpora"])

Preview = Annotated[bool, Query(description="Only say what would change.")]


class Correction(BaseModel):
    """A document's new text."""

    text: str
    revision_id: int | None = Field(None, description="Refuse if the text has changed since this.")


class Edit(BaseModel, extra="forbid"):
    """New values for the documents that pass the filters, each `column=value`."""

    values: dict[str, str]
    where: tuple[str, ...] = ()
    search: str = ""


class Epochs(BaseModel, extra="forbid"):
    """A period, or CSV text with the columns speaker, epoch, start and end."""

    by: Period | None = None
    ranges: str | None = None


class Renaming(BaseModel, extra="forbid"):
    """A column's new name. With `keep`, the old column stays too."""

    column: str
    name: str
    keep: bool = False
    date_order: DateOrder = "auto"


class Merging(BaseModel, extra="forbid"):
    """Each column with a spelling to merge into. With none, all go to the commonest."""

    keep: list[tuple[str, str]] | None = None


@router.delete("/documents/{id:path}", status_code=204)
def delete_document(site: TheSite, name: str, id: str) -> None:
    """Remove a document. Runs keep their copy, and the removal can be undone."""
    editing.remove_document(site, name, id)


@router.patch("/documents/{id:path}")
def edit_text(site: TheSite, name: str, id: str, body: Correction) -> Edited:
    """Correct a document's text. Finished runs keep the revision that they read."""
    return editing.set_text(site, name, id, body.text, body.revision_id)


@router.patch("/documents")
def edit_documents(site: TheSite, name: str, body: Edit, preview: Preview = False) -> Edited:
    """Set metadata on one document (`"where": ["id=..."]`) or many."""
    return editing.set_metadata(site, name, Filter(body.search, body.where), body.values, preview)


@router.get("/epochs")
def get_epoch_rule(site: TheSite, name: str) -> EpochRule:
    """The period and the ranges that give later documents their epochs."""
    return epochs.get_epoch_rule(site, name)


@router.post("/epochs")
def set_epochs(site: TheSite, name: str, body: Epochs, preview: Preview = False) -> Edited:
    """Fill the `epoch` column from the documents' dates, and remember the rule."""
    return epochs.set_epochs(site, name, body.by, body.ranges, preview)


@router.delete("/epochs", status_code=204)
def forget_epoch_rule(site: TheSite, name: str) -> None:
    """Stop giving epochs to later documents."""
    epochs.forget_epoch_rule(site, name)


@router.post("/rename")
def rename_column(site: TheSite, name: str, body: Renaming, preview: Preview = False) -> Edited:
    """Rename a column. Under the name `date`, its values are read as dates."""
    how = body.column, body.name, body.keep, body.date_order
    return columns.rename_column(site, name, *how, preview)


@router.get("/spellings", response_model=Page[Spellings])
def list_spellings(site: TheSite, name: str) -> Any:
    """The values that differ only in case or spacing."""
    return {"items": columns.list_spellings(site, name), "next_url": None}


@router.post("/merge")
def merge_spellings(site: TheSite, name: str, body: Merging, preview: Preview = False) -> Edited:
    """Merge values that differ only in case or spacing."""
    return columns.merge_spellings(site, name, body.keep, preview)


@router.get("/history", response_model=Page[history.HistoryLine])
def list_edits(site: TheSite, name: str, paging: Paging) -> Any:
    """A corpus's imports, edits and removals, newest first."""
    return paging.page(history.list_edits(site, name, paging.window))


@router.post("/history/{id}/undo")
def undo(site: TheSite, name: str, id: int, preview: Preview = False) -> Edited:
    """Take an edit back. What later edits changed stays."""
    return history.undo(site, name, id, preview)


@router.delete("/removed", status_code=204)
def erase_removed(site: TheSite, name: str) -> None:
    """Delete the removed documents for good, but for what a run has read."""
    history.erase_removed(site, name)

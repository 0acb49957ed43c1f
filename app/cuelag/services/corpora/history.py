"""A corpus's edits, and undoing them."""

from collections.abc import Container
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from cuelag.errors import ConflictError, NotFoundError
from cuelag.readers.epochs import EpochRule
from cuelag.services.corpora.revising import Edited, Editor, differences, editor_of
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.services.uses import check_unused
from cuelag.store import Session, documents, edits, named
from cuelag.store.edits import Revision
from cuelag.store.tables import CorpusRow, DocumentRow, EditRow

_TEXT = ("text_id", "digest", "word_count", "left_out")


class HistoryLine(BaseModel):
    """An import, an edit, a removal or an undoing."""

    id: int
    summary: str
    document_count: int
    undone_by: int | None
    created_at: datetime


def _view(row: EditRow, undone_by: int | None) -> HistoryLine:
    shown = {name: getattr(row, name) for name in ("id", "summary", "document_count")}
    return HistoryLine(**shown, undone_by=undone_by, created_at=moment(row.created_at))


def _edit_row(session: Session, corpus: CorpusRow, edit_id: int) -> EditRow:
    if not (row := edits.find(session, corpus, edit_id)):
        raise NotFoundError(f"The corpus {corpus.name!r} has no edit {edit_id}.")
    return row


def list_edits(
    site: Site, corpus: str, window: Window = EVERYTHING, position: int | None = None
) -> Listing[HistoryLine]:
    """The history of a corpus, or of its document at a position, newest first."""
    with site.database.reading() as session:
        found = edits.newest(session, named.get(session, CorpusRow, corpus), window, position)
        return found.map(lambda pair: _view(*pair))


def get_edit(site: Site, corpus: str, edit_id: int) -> HistoryLine:
    """One edit."""
    with site.database.reading() as session:
        row = _edit_row(session, named.get(session, CorpusRow, corpus), edit_id)
        return _view(row, edits.undone_by(session, row))


def undo(site: Site, corpus: str, edit_id: int, preview: bool = False) -> Edited:
    """Take an edit back, by a new one. A value or a text that has changed again since is left."""
    with editor_of(site, corpus, preview) as editor:
        edit = _edit_row(editor.session, editor.corpus, edit_id)
        if later := edits.undone_by(editor.session, edit):
            raise ConflictError(f"Edit {edit_id} has already been undone, by edit {later}.")
        taken = set(editor.session.scalars(documents.current(editor.corpus.id, DocumentRow.key)))
        undone = [_reversed(editor, taken, *step) for step in edits.steps(editor.session, edit)]
        revisions = [revision for revision, _ in undone if revision]
        rules = [parse(EpochRule, rule) for rule in edit.epoch_rules or ()]
        rule = rules[0] if rules and rules[1] == editor.epoch_rule else None
        if not revisions and rule is None:
            raise ConflictError(f"All that edit {edit_id} did has been changed again since.")
        counts = {
            "Documents that leave the corpus": sum(r.changes is None for r in revisions),
            "Documents that come back": sum(not r.row.is_current for r in revisions),
            "Texts that are put back": sum("text_id" in (r.changes or ()) for r in revisions),
            "Documents in which a later edit stands": sum(not whole for _, whole in undone),
        }
        notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
        if rules and rule is None:
            notes.append("The rule for epochs has changed since, and stays as it is.")
        summary = f"Undo edit {edit_id}: {edit.summary}"
        return editor.finish(summary, revisions, rule, edit_id, chosen=len(undone), notes=notes)


def _reversed(
    editor: Editor,
    taken: Container[str],
    before: DocumentRow | None,
    after: DocumentRow | None,
    latest: DocumentRow,
) -> tuple[Revision | None, bool]:
    """The revision that takes back one document's part of an edit, and whether it takes all.

    `taken` has the ids that the corpus now holds.
    """
    if after is None:
        is_free = latest.key not in taken
        return Revision(latest) if is_free else None, is_free
    if not latest.is_current:
        return None, before is None
    if before is None:
        return Revision(latest, None), True
    changed = differences(before.fields, after.fields)
    back = {name: old for name, old, new in changed if latest.fields.get(name, "") == new}
    # The columns go back to their order, and one that the edit added goes away.
    fields = {**dict.fromkeys(before.fields, ""), **latest.fields, **back}
    fields = {name: value for name, value in fields.items() if value or name in before.fields}
    changes: dict[str, Any] = editor.metadata_changes(latest, fields) if back else {}
    text = {name: old for name in _TEXT if (old := getattr(before, name)) != getattr(after, name)}
    text_is_as_left = all(getattr(latest, name) == getattr(after, name) for name in _TEXT)
    if text and text_is_as_left:
        changes |= {"left_out": before.left_out, **text}
    whole = len(back) == len(changed) and (text_is_as_left or "text_id" not in text)
    return Revision(latest, changes) if changes else None, whole


def count_removed(site: Site, corpus: str) -> int:
    """How many removed documents can be erased."""
    with site.database.reading() as session:
        return edits.count_erasable(session, named.get(session, CorpusRow, corpus))


def erase_removed(site: Site, corpus: str) -> None:
    """Delete the removed documents for good, but for the revisions that a run has read."""
    with editor_of(site, corpus) as editor:
        check_unused(editor.session, editor.corpus, by_runs=False)
        edits.erase_removed(editor.session, editor.corpus)

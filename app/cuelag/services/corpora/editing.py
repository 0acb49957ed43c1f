"""Editing and removing documents. An edit makes a new revision, so runs keep what they read."""

from typing import Any

from cuelag.documents import normalise_column, speaker_of
from cuelag.errors import ConflictError, InputError, LimitError
from cuelag.readers import normalise_value
from cuelag.readers.sources import clean_text, clean_value
from cuelag.services.corpora.corpora import Filter, chosen, document_row
from cuelag.services.corpora.revising import Edited, Editor, Metadata, differences, editor_of
from cuelag.services.site import Site
from cuelag.store import documents
from cuelag.store.edits import Revision
from cuelag.store.tables import DocumentRow
from cuelag.text.transcripts import count_words
from cuelag.text.transcripts.corrections import after_correction


def column_name(typed: str) -> str:
    """A metadata column's name, as it is stored."""
    if (name := normalise_column(clean_value(typed))) in ("", "id", "text"):
        raise InputError(f"A metadata column cannot be called {name!r}.")
    return name


def _tidied(values: Metadata) -> dict[str, str]:
    return {column_name(column): normalise_value(column, value) for column, value in values.items()}


def _described(values: Metadata) -> str:
    parts = (f"set {k} to “{v}”" if v else f"clear {k}" for k, v in values.items())
    sentence = ", ".join(parts)
    return sentence[:1].upper() + sentence[1:]


def set_metadata(
    site: Site, corpus: str, wanted: Filter, values: Metadata, preview: bool = False
) -> Edited:
    """Give the chosen documents these values. An empty value clears a column."""
    if not (tidy := _tidied(values)):
        raise InputError("Give at least one column and its value.")
    with editor_of(site, corpus, preview) as editor:
        if not (rows := editor.session.scalars(chosen(editor.corpus, wanted)).all()):
            raise InputError("No document matches, so nothing was changed.")
        return editor.finish(
            f"{_described(tidy)} in {wanted.description}",
            editor.with_metadata((row, row.fields | tidy) for row in rows),
            chosen=len(rows),
            left_empty=0 if any(tidy.values()) else len(rows),
        )


def edit_document(
    site: Site, corpus: str, key: str | int, values: Metadata, seen: int | None = None
) -> Edited:
    """Set one document's metadata.

    `seen` is the id of the revision that its editor saw. Values that they left as they saw them
    are not set, so newer edits stay.
    """
    with editor_of(site, corpus) as editor:
        row = document_row(editor.session, editor.corpus, key)
        shown = _revision_seen(editor, row, seen).fields
        tidy = _tidied({k: v for k, v in values.items() if v != shown.get(k, "")})
        for column, _, newer in differences(shown, row.fields):
            if tidy.get(column, newer) != newer:
                raise StaleError(f"Its {column} has become “{newer}”", tidy)
        revisions = editor.with_metadata([(row, row.fields | tidy)])
        return editor.finish(f"{_described(tidy)} in “{row.key}”", revisions, chosen=1)


def set_text(site: Site, corpus: str, key: str | int, text: str, seen: int | None = None) -> Edited:
    """Correct a document's text. Other speakers' turns and stage directions are found anew."""
    if not (text := clean_text(text)).strip():
        raise InputError("The text is empty. To take the document out, remove it.")
    if len(text.encode()) > (limit := site.config.max_document_bytes):
        raise LimitError(f"The text is past the limit (max_document_bytes) of {limit:,} bytes.")
    with editor_of(site, corpus) as editor:
        row = document_row(editor.session, editor.corpus, key)
        shown, revisions = _revision_seen(editor, row, seen), []
        if documents.digest_of(text) not in (row.digest, shown.digest):
            if shown.digest != row.digest:
                raise StaleError("Its text has changed", {})
            revisions = [Revision(row, _text_changes(editor, row, text))]
        return editor.finish(f"Correct the text of “{row.key}”", revisions, chosen=1)


def _text_changes(editor: Editor, row: DocumentRow, text: str) -> dict[str, Any]:
    old = documents.text_of(editor.session, row)
    left_out = after_correction(old, row.left_out, text, speaker_of(row.fields))
    counted = {"left_out": left_out, "word_count": count_words(text, left_out)}
    return documents.add_text(editor.session, text) | counted


def remove_document(site: Site, corpus: str, key: str | int, seen: int | None = None) -> Edited:
    """Take a document out of its corpus. Runs keep their copy, and so does the history."""
    with editor_of(site, corpus) as editor:
        row = document_row(editor.session, editor.corpus, key)
        _revision_seen(editor, row, seen)
        return editor.finish(f"Remove “{row.key}”", [Revision(row, None)])


class StaleError(ConflictError):
    """An edit of something that another edit changed after it was shown.

    `values` are the metadata that it would have set.
    """

    def __init__(self, change: str, values: Metadata) -> None:
        self.values = values
        super().__init__(
            f"{change} since you opened this document, so nothing was saved. Look at it as it is "
            "now, and save again to put yours in its place."
        )


def _revision_seen(editor: Editor, row: DocumentRow, seen: int | None) -> DocumentRow:
    if not (found := row if seen is None else documents.revision_of(editor.session, row, seen)):
        raise ConflictError("That form was for another document, so nothing was changed.")
    return found

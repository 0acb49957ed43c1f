"""The settings and the limits of an import."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

from cuelag.documents import normalise_column
from cuelag.errors import InputError, LimitError
from cuelag.readers.patterns import compile_pattern
from cuelag.settings import Settings, setting
from cuelag.text.transcripts import Cast


@dataclass(frozen=True)
class Limits(Settings):
    """How much one import may hold."""

    max_import_bytes: int = setting(10**9, "The most bytes in the files of an import.", ge=1)
    max_import_files: int = setting(
        20_000, "The most files in an import, counting those inside archives.", ge=1
    )
    max_unpacked_bytes: int = setting(
        4 * 10**9, "The most bytes unpacked from an import's archives and compressed files.", ge=1
    )
    max_document_bytes: int = setting(50 * 10**6, "The most bytes of text in a document.", ge=1)

    def check(self, name: str, amount: int, subject: str) -> None:
        """Refuse an amount that is past the limit called `name`. `subject` starts the message."""
        limit = getattr(self, name)
        if amount > limit:
            worded = f"{limit:,} files" if name.endswith("files") else _size(limit)
            raise LimitError(f"{subject} more than the limit of {worded} ({name}).")


def _size(count: int) -> str:
    for unit, size in (("GB", 10**9), ("MB", 10**6)):
        if count >= size:
            return f"{count / size:.4g} {unit}"
    return f"{count:,} bytes"


@dataclass(frozen=True)
class ImportSettings(Settings):
    """How files become documents."""

    text_column: str | None = setting(
        None, "The column of a table that holds the texts. By default it is guessed."
    )
    id_column: str | None = setting(
        None, "The column of ids. By default `id` or `doc_id`, else the file's path and the row."
    )
    join_column: str | None = setting(
        None,
        "The metadata sheet's column of file names, ids or speakers. By default it is guessed.",
    )
    header_row: int | None = setting(
        None, "The number of the row that names a table's columns. By default it is guessed.", ge=1
    )
    rename: tuple[str, ...] = setting((), "Columns to rename, each as `old=new`.")
    pattern: str | None = setting(
        None, "Metadata in folder and file names, such as `{speaker}/{date}_*`."
    )
    date_order: Literal["auto", "day-first", "month-first"] = setting(
        "auto", "How to read 03/06/2008 where the other dates in its column do not settle it."
    )
    turns: Literal["own", "all", "split"] = setting(
        "own",
        "Where turns are labelled, count only the speaker's `own`, count `all`, or `split` the "
        "text into a document per speaker.",
    )
    speaker_labels: tuple[str, ...] = setting(
        (), "Labels that mark the speaker's own turns. By default, those that match their name."
    )
    other_labels: tuple[str, ...] = setting(
        (), "Labels whose turns are left out, such as a moderator's that was not found."
    )
    not_labels: tuple[str, ...] = setting((), "Headings and phrases that were taken for labels.")
    speaker_names: tuple[str, ...] = setting(
        (), "Names for the speakers of a split text, each as `label=name`."
    )
    encoding: Literal[
        "auto",
        "windows-1252",
        "windows-1250",
        "windows-1251",
        "windows-1253",
        "windows-1254",
        "windows-1256",
        "windows-1257",
        "iso-8859-2",
        "iso-8859-5",
        "iso-8859-7",
        "koi8-r",
        "cp850",
        "cp866",
        "mac-cyrillic",
        "mac-greek",
        "mac-latin2",
        "mac-roman",
    ] = setting(
        "auto", "The encoding of files that are not in Unicode. `auto` goes by their language."
    )
    replace: bool = setting(False, "Let a new text replace the stored one that it corrects.")
    # The corpus sets this, so the forms and the commands do not offer it here.
    language: str = "en"

    def __post_init__(self) -> None:
        super().__post_init__()
        for pair in (*self.rename, *self.speaker_names):
            old, _, new = pair.rpartition("=")
            if not (old.strip() and new.strip()):
                raise InputError(f"Write a rename as old=new, not {pair!r}.")
        if self.pattern:
            compile_pattern(self.pattern)

    def in_language(self, language: str) -> "ImportSettings":
        """These settings, for a corpus in that language."""
        return dataclasses.replace(self, language=language)

    def cast(self) -> Cast:
        """What these settings say of a transcript's labels."""
        return Cast(self.speaker_labels, self.other_labels, self.not_labels)

    def renamed(self, column: str) -> str:
        """The name that a column has in the documents."""
        column = normalise_column(column)
        for pair in self.rename:
            old, _, new = pair.rpartition("=")
            if normalise_column(old) == column:
                return normalise_column(new)
        return column

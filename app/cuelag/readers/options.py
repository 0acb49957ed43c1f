"""The settings and the limits of an import."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal, cast

from cuelag.documents import normalise_column
from cuelag.errors import InputError, LimitError
from cuelag.readers.patterns import compile_pattern
from cuelag.settings import Settings, setting

_WINDOWS_PAGES = {
    "windows-1250": "cs hu pl ro",
    "windows-1251": "ru sr",
    "windows-1253": "el",
    "windows-1254": "tr",
    "windows-1256": "ar fa",
    "windows-1257": "et lt",
}


@dataclass(frozen=True)
class Limits(Settings):
    """How much one import may hold."""

    max_import_bytes: int = setting(10**9, "The most bytes in the files of an import.", ge=1)
    max_import_files: int = setting(
        20_000, "The most files in an import, counting those inside archives.", ge=1
    )
    max_unpacked_bytes: int = setting(
        4 * 10**9, "The most bytes unpacked from an import's archives, docx and xlsx files.", ge=1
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
        "koi8-r",
        "mac-roman",
    ] = setting(
        "auto", "The encoding of files that are not in Unicode. `auto` is the language's usual one."
    )
    replace: bool = setting(False, "Let a new text replace the stored one that has its id.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for pair in self.rename:
            old, _, new = pair.rpartition("=")
            if not (old.strip() and new.strip()):
                raise InputError(f"Write a rename as old=new, not {pair!r}.")
        if self.pattern:
            compile_pattern(self.pattern)

    def in_language(self, language: str) -> "ImportSettings":
        """These settings, with the encoding in which Windows saves that language's texts."""
        if self.encoding != "auto":
            return self
        pages = (name for name, codes in _WINDOWS_PAGES.items() if language in codes.split())
        return dataclasses.replace(self, encoding=cast(Any, next(pages, "windows-1252")))

    def renamed(self, column: str) -> str:
        """The name that a column has in the documents."""
        column = normalise_column(column)
        for pair in self.rename:
            old, _, new = pair.rpartition("=")
            if normalise_column(old) == column:
                return normalise_column(new)
        return column

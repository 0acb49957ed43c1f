"""A line of the import report."""

import re
from dataclasses import dataclass
from typing import Literal

from cuelag.documents import Document

Status = Literal["imported", "duplicate", "empty", "unreadable", "unmatched", "skipped"]

REFUSED: frozenset[Status] = frozenset({"empty", "unreadable", "unmatched"})
"""The statuses that leave the user something to put right."""

_ROUTINE = re.compile(r"Its metadata is row \d+ of (?:(?!\. ).)+|It is already in the corpus\.")


def is_routine(reason: str) -> bool:
    """Whether a reason says no more than that a row of the sheet, or a stored copy, was found."""
    return not reason or bool(_ROUTINE.fullmatch(reason))


@dataclass(frozen=True)
class Entry:
    """What became of a file, or of a row of it. An entry with a document is to be stored.

    `row` is as a spreadsheet numbers it; in JSON Lines it is the line, and in JSON the item.
    An `unmatched` text keeps its document, without the metadata that could not be found.
    `own_id` is whether the user gave the id, and `replaces` whether a stored document has it.
    """

    file: str
    row: int | None
    status: Status
    reason: str = ""
    id: str | None = None
    document: Document | None = None
    own_id: bool = False
    replaces: bool = False

    @property
    def place(self) -> str:
        """The file and the row, for a message."""
        return self.file if self.row is None else f"{self.file}, row {self.row}"

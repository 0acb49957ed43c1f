"""What an archive holds. codebook.md, which goes into every archive, describes its files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import AwareDatetime

from cuelag.analysis.checks.results import Checks
from cuelag.documents import Document
from cuelag.issues import Issues
from cuelag.lexicon.model import Lexicon
from cuelag.results import DocumentIntervals, Run
from cuelag.settings import RunSettings

FORMAT = 3
GROUP_ARRAYS = ("draws", "evidence")
RESULT_ARRAYS = {"probabilities": "<f4", "restart": "<f4", "best_path": "u1"}


@dataclass(frozen=True)
class Archive:
    """A run, its lexicon and its documents.

    Without `has_texts`, a document's text is dots but for its cues, and its metadata are the
    grouping columns. `speakers` is as in `inference.plan`. Format 1 did not say when the run was
    made, and neither it nor an archive of version 0.2 has the `lexicon_name`.
    """

    name: str
    run: Run
    lexicon: Lexicon
    provenance: str
    documents: Sequence[Document]
    speakers: Sequence[int]
    has_texts: bool
    made_at: datetime | None = None
    lexicon_name: str | None = None
    checks: Checks = field(default_factory=Checks)


@dataclass(frozen=True)
class Manifest:
    """manifest.json. `checksums` holds the SHA-256 of every other file."""

    format: int
    name: str
    provenance: str
    has_texts: bool
    settings: RunSettings
    versions: dict[str, str]
    notes: tuple[str, ...]
    checksums: dict[str, str]
    made_at: AwareDatetime | None = None
    lexicon_name: str | None = None
    issues: Issues | None = None


@dataclass(frozen=True)
class GroupLine:
    """A line of groups.jsonl. `summary` holds the fields of `GroupResult`, but for its arrays."""

    speaker: int
    summary: dict[str, Any]


@dataclass(frozen=True)
class DocumentLine:
    """A line of documents.jsonl. `phrases` are its cues as they were written."""

    id: str
    group: int
    metadata: dict[str, str]
    word_count: int
    final_lag: int
    paths: int
    shares: list[float] | None
    phrases: list[str]
    text: str | None
    left_out: tuple[tuple[int, int], ...]
    intervals: DocumentIntervals | None = None

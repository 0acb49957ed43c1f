"""The tables. Times are seconds since 1970, on the database's clock.

A job writes its large results in batches. Until its last commit they carry its `job_id`, and have
no name or corpus, so nobody sees them.
"""

from cuelag.store.tables.access import CredentialRow, LinkRow, LoginAttemptRow, UserRow
from cuelag.store.tables.base import Base
from cuelag.store.tables.checks import CheckRow
from cuelag.store.tables.coding import CoderRow, CodingItemRow, CodingRow, CodingTextRow, LabelRow
from cuelag.store.tables.studies import (
    ComparisonRow,
    CorpusRow,
    CueRow,
    DocumentRow,
    EditRow,
    GroupRow,
    HypothesesRow,
    LexiconRow,
    ReferenceRow,
    RunRow,
    SpeechRow,
    TextRow,
)
from cuelag.store.tables.work import (
    FindingsRow,
    ImportEntryRow,
    JobRow,
    UploadChunkRow,
    UploadFileRow,
    UploadRow,
)

__all__ = [
    "Base",
    "CheckRow",
    "CoderRow",
    "CodingItemRow",
    "CodingRow",
    "CodingTextRow",
    "ComparisonRow",
    "CorpusRow",
    "CredentialRow",
    "CueRow",
    "DocumentRow",
    "EditRow",
    "FindingsRow",
    "GroupRow",
    "HypothesesRow",
    "ImportEntryRow",
    "JobRow",
    "LabelRow",
    "LexiconRow",
    "LinkRow",
    "LoginAttemptRow",
    "ReferenceRow",
    "RunRow",
    "SpeechRow",
    "TextRow",
    "UploadChunkRow",
    "UploadFileRow",
    "UploadRow",
    "UserRow",
]

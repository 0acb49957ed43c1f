"""What a share link, a static site or an archive reveals of a run's documents.

Every such rule is here. `Disclosure` withholds, and only `FullDisclosure` lifts a rule, so a rule
that is added withholds from everyone until it is lifted there too.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cuelag.documents import Document
from cuelag.exports.excerpts import CONTEXT, Excerpt, Span
from cuelag.results import DocumentResult, Run
from cuelag.settings import RunSettings

_MOST_QUOTED = 0.1
_ALIAS = re.compile(r"Speech ([0-9]{1,9})")


class Disclosure:
    """The grouping columns, the cues, and short contexts around a few of them."""

    shows_documents = False
    """Whether texts and metadata may be read, or sorted by."""
    context = 40
    """The characters that an excerpt may show on either side of its cues."""

    def settings(self, settings: RunSettings) -> RunSettings:
        """A run's settings. The masked names come from the documents' metadata."""
        return replace(settings, mask_names=None)

    def label(
        self, position: int, id: str, metadata: Mapping[str, str]
    ) -> tuple[str, dict[str, str]]:
        """A document's id and metadata. An id is often a title, so an alias takes its place."""
        return f"Speech {position + 1}", {}

    def resolve(self, key: str | int) -> str | int:
        """The position that an alias stands for. Any other id or position is left as it is."""
        alias = _ALIAS.fullmatch(str(key))
        return int(alias[1]) - 1 if alias else key

    def result(self, position: int, result: DocumentResult) -> DocumentResult:
        """A document's cues and lags, with their states."""
        return replace(result, id=self.label(position, result.id, {})[0])

    def cues_to_quote(self, spans: Sequence[Span]) -> Sequence[Span]:
        """Those of a passage's cues that its excerpt covers."""
        return spans[:1]

    def may_quote(self, excerpt: Excerpt, words_quoted: int, word_count: int) -> bool:
        """Whether to show an excerpt that brings a document's quoted words to `words_quoted`."""
        return not excerpt.left_out and words_quoted <= _MOST_QUOTED * word_count

    def archived(self, run: Run, documents: Sequence[Document]) -> tuple[Run, Sequence[Document]]:
        """A run and its documents for an archive, which needs the ids and the grouping columns."""
        public = {value for group in run.groups for value in group.key.values()}
        names = [name if name in public else "(withheld)" for name in run.settings.mask_names or ()]
        settings = replace(run.settings, mask_names=tuple(dict.fromkeys(names)))
        grouped = [
            replace(d, metadata={k: v for k, v in d.metadata.items() if k in settings.by})
            for d in documents
        ]
        return replace(run, settings=settings), grouped


class FullDisclosure(Disclosure):
    """Everything: for a site's own users, and for those to whom they give the texts."""

    shows_documents = True
    context = CONTEXT

    def settings(self, settings: RunSettings) -> RunSettings:
        return settings

    def label(
        self, position: int, id: str, metadata: Mapping[str, str]
    ) -> tuple[str, dict[str, str]]:
        return id, dict(metadata)

    def resolve(self, key: str | int) -> str | int:
        return key

    def result(self, position: int, result: DocumentResult) -> DocumentResult:
        return result

    def cues_to_quote(self, spans: Sequence[Span]) -> Sequence[Span]:
        return spans

    def may_quote(self, excerpt: Excerpt, words_quoted: int, word_count: int) -> bool:
        return True

    def archived(self, run: Run, documents: Sequence[Document]) -> tuple[Run, Sequence[Document]]:
        return run, documents


WITHHELD, FULL = Disclosure(), FullDisclosure()

"""Documents, made ready for learning (paper 2.1). Nothing here depends on the tree or the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Ints, bounds_of, owners_of
from cuelag.documents import Document, column_values, first_column, year_of
from cuelag.learning.copies import copied_words
from cuelag.lexicon.masking import covered, name_mask, phrase_terms
from cuelag.progress import Progress
from cuelag.settings import LearnSettings, TextSettings
from cuelag.text.fingerprints import fingerprints
from cuelag.text.tokens import Tokens, tokenise

PASSAGE_WORDS = 400
"""About the time that a speaker stays on one subject."""
_MOST_PRINTS, _DENSEST_PRINTS = 200_000, 16
"""A lexicon's fingerprints take about a megabyte at most."""


@dataclass(frozen=True)
class Passages:
    """Documents cut into pieces of about one length.

    `bounds` (passages + 1,) is where each starts among the tokens, and `document` is its own.
    """

    bounds: Ints
    document: Ints

    @classmethod
    def cut(cls, tokens: Tokens, words: int) -> "Passages":
        """A document shorter than `words` is one passage."""
        lengths = np.diff(tokens.bounds)
        pieces = np.maximum(np.round(lengths / words).astype(np.int64), 1)
        document = owners_of(firsts := bounds_of(pieces))
        rank = np.arange(len(document)) - firsts[document]
        starts = tokens.bounds[document] + rank * lengths[document] // pieces[document]
        return cls(np.append(starts, len(tokens.word)), document)

    def __len__(self) -> int:
        return len(self.document)

    @cached_property
    def words(self) -> Ints:
        """Each passage's length."""
        return np.diff(self.bounds)


@dataclass(frozen=True)
class References:
    """`author`, `topic` and `source` have shape (documents,), with -1 for unknown.

    No cue may hold a `masked` token. `settings` have their defaults made explicit.
    """

    documents: Sequence[Document]
    settings: LearnSettings
    text: TextSettings
    tokens: Tokens
    masked: Flags
    author: Ints
    topic: Ints
    source: Ints

    @cached_property
    def passages(self) -> Passages:
        """The pieces in which a term counts once, and which are held out and mixed."""
        return Passages.cut(self.tokens, PASSAGE_WORDS)

    @cached_property
    def copied(self) -> Flags:
        """Shape (tokens,): which words only repeat an earlier text."""
        return copied_words(self.tokens)

    @cached_property
    def original(self) -> Flags:
        """Shape (passages,): those that are mostly their own words, and so can be held out."""
        passages = self.passages
        copies = np.diff(np.searchsorted(np.flatnonzero(self.copied), passages.bounds))
        return 2 * copies < passages.words

    @cached_property
    def fingerprints(self) -> tuple[int, Ints, Ints]:
        """One run of words in how many is kept, and those runs' first tokens and hashes."""
        every = max(1 << (len(self.tokens.word) // _MOST_PRINTS).bit_length(), _DENSEST_PRINTS)
        return every, *fingerprints(self.tokens, every)

    @cached_property
    def year(self) -> Ints:
        """Each document's year, or 0."""
        return np.array([year_of(document.metadata) or 0 for document in self.documents])

    @cached_property
    def owner(self) -> Ints:
        """Each document's author, with a document of no known author as its own."""
        alone = self.author.max() + 1 + np.arange(len(self.author))
        return np.unique(np.where(self.author < 0, alone, self.author), return_inverse=True)[1]

    def written(self, first: Ints, last: Ints) -> list[str]:
        """The text of each run of tokens, from `first` up to, but not including, `last`."""
        tokens = self.tokens
        owner = np.searchsorted(tokens.bounds, first, "right") - 1
        spans = np.column_stack([owner, tokens.start[first], tokens.end[last - 1]]).tolist()
        return [" ".join(self.documents[at].text[a:b].split()) for at, a, b in spans]


def prepare(
    documents: Sequence[Document], settings: LearnSettings, language: str, progress: Progress
) -> References:
    """Read the documents' words, and their authors, topics and sources."""
    text = TextSettings(language, settings.stop_words)
    settings = replace(
        settings,
        author_column=settings.author_column or first_column(documents, "author", "speaker"),
        topic_column=settings.topic_column or first_column(documents, "topic"),
        source_column=settings.source_column or first_column(documents, "source"),
    )
    columns = (settings.author_column, settings.topic_column, settings.source_column)
    values = [column_values(documents, name) if name else [""] * len(documents) for name in columns]
    if settings.mask_names is None:
        settings = replace(settings, mask_names=tuple(sorted(set(values[0]) - {""})))
    tokens = tokenise(documents, text, progress)
    masked = name_mask(tokens, settings.mask_names or (), text)
    masked |= covered(tokens, phrase_terms(settings.exclude, text))
    return References(documents, settings, text, tokens, masked, *map(_codes, values))


def _codes(values: list[str]) -> Ints:
    """A number for each value, in alphabetical order, and -1 for an empty one."""
    folded = [" ".join(value.split()).casefold() for value in values]
    order = {value: code for code, value in enumerate(sorted(set(folded) - {""}))}
    return np.array([order.get(value, -1) for value in folded])

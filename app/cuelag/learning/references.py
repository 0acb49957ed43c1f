"""Labelled documents, made ready for learning (paper 2.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of, owners_of
from cuelag.documents import Document, column_values, first_column
from cuelag.errors import InputError
from cuelag.learning.terms import Counts, Uses, find_terms
from cuelag.lexicon.masking import covered, name_mask, phrase_terms
from cuelag.lexicon.repeats import echoes, freshness
from cuelag.progress import Progress
from cuelag.settings import LearnSettings, TextSettings
from cuelag.text.tokens import Tokens, tokenise
from cuelag.tree import Tree, normalise_label

PASSAGE_WORDS = 400


@dataclass(frozen=True)
class References:
    """`node`, `author`, `topic` and `source` have shape (documents,), with -1 for unknown.

    Documents are cut into *passages*, the pieces that are held out and mixed.
    """

    tree: Tree
    tokens: Tokens
    masked: Flags
    node: Ints
    author: Ints
    topic: Ints
    source: Ints

    @cached_property
    def passage_document(self) -> Ints:
        """The document of each passage."""
        pieces = np.maximum(np.diff(self.tokens.bounds) // PASSAGE_WORDS, 1)
        return owners_of(bounds_of(pieces))

    @cached_property
    def passage_bounds(self) -> Ints:
        """Shape (passages + 1,): where each passage starts among the tokens."""
        document = self.passage_document
        rank = np.arange(len(document)) - np.searchsorted(document, document)
        words = np.diff(self.tokens.bounds)[document]
        starts = self.tokens.bounds[document] + rank * words // np.bincount(document)[document]
        return np.append(starts, len(self.tokens.word))

    @cached_property
    def passage_node(self) -> Ints:
        """The label of each passage."""
        return self.node[self.passage_document]

    @cached_property
    def owner(self) -> Ints:
        """Each document's author, with a document of no known author as its own."""
        alone = self.author.max() + 1 + np.arange(len(self.author))
        return np.unique(np.where(self.author < 0, alone, self.author), return_inverse=True)[1]


@dataclass(frozen=True)
class Candidates:
    """The terms that could become cues. `term`, `passage` and `fresh` have shape (uses,)."""

    references: References
    uses: Uses
    names: list[str]
    term: Ints
    passage: Ints
    fresh: Floats
    min_uses: int
    min_owners: int

    def counts(self, training: Flags, with_repeats: bool) -> Counts:
        """Terms by documents, in the `training` passages. A term below the floor is left empty."""
        owner, documents = self.references.owner, len(self.references.node)
        kept = training[self.passage]
        term, document = self.term[kept], self.references.passage_document[self.passage[kept]]
        cell = term.astype(np.int64) * documents + document
        starts = np.flatnonzero(np.diff(cell, prepend=-1))
        weight = np.ones(len(term)) if with_repeats else self.fresh[kept]
        count = np.bincount(owners_of(np.append(starts, len(cell))), weight).astype(np.float64)
        common = np.bincount(term, minlength=len(self.uses)) >= self.min_uses
        term, document = term[starts].astype(np.int64), document[starts]
        pairs = np.sort(term * documents + owner[document])
        spread = pairs[np.diff(pairs, prepend=-1) > 0] // documents
        common &= np.bincount(spread, minlength=len(self.uses)) >= self.min_owners
        kept = common[term]
        bounds = bounds_of(np.bincount(term[kept], minlength=len(self.uses)))
        return Counts(bounds, document[kept], count[kept])


def prepare(
    documents: Sequence[Document],
    tree: Tree,
    settings: LearnSettings,
    text: TextSettings,
    progress: Progress,
) -> tuple[References, LearnSettings]:
    """Read labelled documents. Also returns the settings with their defaults made explicit."""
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
    node = np.array(
        [tree.index(label) for label in column_values(documents, settings.label_column)]
    )
    tokens = tokenise(documents, text, progress)
    masked = name_mask(tokens, settings.mask_names or (), text)
    masked |= covered(tokens, phrase_terms(settings.exclude, text))
    return References(tree, tokens, masked, node, *map(_codes, values)), settings


def labelled(
    documents: Sequence[Document], tree: Tree | None, column: str
) -> tuple[list[Document], Tree, list[str]]:
    """The documents that have a label, the tree that they cover, and notes on what was left."""
    labels = [normalise_label(label) for label in column_values(documents, column)]
    kept = [document for document, label in zip(documents, labels, strict=True) if label]
    if len(set(labels) - {""}) < 2:
        raise InputError(f"Learning needs at least two different labels in the column {column!r}.")
    tree = tree or Tree.flat(labels)
    for document, label in zip(documents, labels, strict=True):
        if label and label not in tree.names:
            raise InputError(
                f"Document {document.id!r} has the label {label!r}, which is not in the tree. "
                f"Its ideologies are {', '.join(tree.names[1:])}. Correct the label, or choose "
                "the flat tree or one of your own."
            )
    used = tree.subtrees[:, [tree.index(label) for label in set(labels) - {""}]].sum(axis=1)
    empty = [tree.names[top] for top in tree.children(0) if not used[top]]
    if len(tree.children(0)) - len(empty) < 2:
        raise InputError(
            f"No document is labelled {' or '.join(empty)}, so the tree has one branch only. "
            "Add such documents, or choose the flat tree."
        )
    notes = [f"No document is labelled {name}, so it was taken out of the tree." for name in empty]
    if len(kept) < len(documents):
        notes.append(f"{len(documents) - len(kept):,} documents have no label, and were not used.")
    return kept, tree.without(empty), notes


def find_candidates(references: References, lengths: tuple[int, ...], paper: bool) -> Candidates:
    """Terms of these lengths above the vocabulary floor, which scales with the corpus.

    The paper's floor, 20 uses in 5 documents, was for 33 million words.
    """
    tokens = references.tokens
    words, owners = len(tokens.word), references.owner.max() + 1
    min_uses = int(np.clip(words / (500_000 if paper else 2_200_000), 2, 20))
    min_owners = int(np.clip(owners / 20, 1, 5 if paper else 3))
    usable = ~(references.masked | tokens.vocabulary.stop[tokens.word])
    uses = find_terms(tokens, usable, lengths, min_uses)
    stems, names = tokens.vocabulary.stems, []
    first = uses.token[uses.bounds[:-1]]
    for length in lengths:
        parts = tokens.word[first[uses.length == length][:, None] + np.arange(length)]
        names += [
            "_".join([stems[s] for s in row]) for row in tokens.vocabulary.stem[parts].tolist()
        ]
    term = owners_of(uses.bounds).astype(np.int32)
    passage = (np.searchsorted(references.passage_bounds, uses.token, "right") - 1).astype(np.int32)
    order, fresh = np.argsort(uses.token, kind="stable"), np.empty(len(term), np.float32)
    echo = echoes(uses.token[order], term[order], references.passage_document[passage[order]])
    fresh[order] = freshness(echo, term[order])
    return Candidates(references, uses, names, term, passage, fresh, min_uses, min_owners)


def _codes(values: list[str]) -> Ints:
    """A number for each value, in alphabetical order, and -1 for an empty one."""
    folded = [" ".join(value.split()).casefold() for value in values]
    order = {value: code for code, value in enumerate(sorted(set(folded) - {""}))}
    return np.array([order.get(value, -1) for value in folded])

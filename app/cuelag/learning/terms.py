"""The terms that could become cues, and where they are used (paper 2.3)."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from cuelag.arrays import Flags, Ints, ranges
from cuelag.hashing import hash_table, slot_of
from cuelag.kernels import in_threads, kernel
from cuelag.learning import vocabulary
from cuelag.learning.references import Passages, References

_STEM_BITS = 21
_NO_WORD = re.compile(r"^.$|[<.\d]")
"""Initials, placeholders, abbreviations and the likes of "00pm"."""
_SPELLINGS_READ = 11
_MOST_OWNERS = 12
_HOUSE_STYLE_PART, _HOUSE_STYLE_RATIO = 0.4, 5.0
_LONG_TEXT_WORDS, _EDGE_WORDS = 200, 25
_EDGE_EXCESS, _FEWEST_AT_EDGES = 0.3, 10


@dataclass(frozen=True)
class Candidates:
    """`names` are the terms, and `length` (terms,) their words.

    `term` and `token`, a use's first, have shape (uses,). Uses are in the order of the text, and
    the longest first. A cue needs `min_uses` uses, by `min_owners` authors.
    """

    references: References
    names: list[str]
    length: Ints
    term: Ints
    token: Ints
    min_uses: int
    min_owners: int

    def __len__(self) -> int:
        return len(self.names)

    def counts(self, passages: Passages, kept: Flags | slice = slice(None)) -> sparse.csr_array:
        """Shape (passages, terms): how often each has the uses that are `kept`."""
        term = self.term[kept].copy()
        starts = np.searchsorted(self.token[kept], passages.bounds).astype(np.int32)
        shape = (len(passages), len(self))
        found = sparse.csr_array((np.ones(len(term), np.float32), term, starts), shape)
        found.sum_duplicates()
        return found

    @cached_property
    def presence(self) -> sparse.csr_array:
        """Shape (passages, terms): 1 where one of the references' passages has the term."""
        return self.counts(self.references.passages).sign()

    def matched(self, terms: Ints) -> sparse.csr_array:
        """As `presence`, for a lexicon of these terms alone: a match hides those inside it."""
        column = np.full(len(self), -1, np.int32)
        column[terms] = np.arange(len(terms))
        bounds = self.references.passages.bounds
        cue, starts = _unhidden(self.term, self.token, self.length, column, bounds)
        return sparse.csr_array(
            (np.ones(len(cue), np.float32), cue, starts), (len(bounds) - 1, len(terms))
        )

    @cached_property
    def _phrases(self) -> dict[int, str]:
        return {}

    def phrases(self, terms: Ints) -> list[str]:
        """How each term is usually written: the commonest of a few of its uses."""
        if len(new := np.setdiff1d(terms, list(self._phrases)).astype(np.int64)):
            self._phrases.update(zip(new.tolist(), self._spell(new), strict=True))
        return [self._phrases[term] for term in terms.tolist()]

    def _spell(self, terms: Ints) -> list[str]:
        wanted = np.zeros(len(self), np.bool_)
        wanted[terms] = True
        uses = np.flatnonzero(wanted[self.term])
        uses = uses[np.argsort(self.term[uses], kind="stable")]
        bounds = [np.searchsorted(self.term[uses], terms, side) for side in ("left", "right")]
        read = np.linspace(bounds[0], bounds[1] - 1, _SPELLINGS_READ).T.astype(np.int64)
        first = self.token[uses[read.ravel()]]
        written = self.references.written(
            first, first + np.repeat(self.length[terms], _SPELLINGS_READ)
        )
        return [
            _usual(written[at : at + _SPELLINGS_READ])
            for at in range(0, len(written), _SPELLINGS_READ)
        ]

    def only(self, kept: Flags) -> "Candidates":
        """Without the other terms."""
        uses, number = kept[self.term], (np.cumsum(kept) - 1).astype(np.int32)
        names = [self.names[term] for term in np.flatnonzero(kept).tolist()]
        term, token = number[self.term[uses]], self.token[uses]
        return replace(self, names=names, length=self.length[kept], term=term, token=token)


def _usual(spellings: list[str]) -> str:
    """The commonest wording, with as few capitals as it is ever written with."""
    commonest = Counter(map(str.lower, spellings)).most_common(1)[0][0]
    return max(spelling for spelling in spellings if spelling.lower() == commonest)


def indicator(codes: Ints, size: int | None = None) -> sparse.csr_array:
    """Shape (codes, size): a 1 for each code, and an empty row for -1."""
    known = codes >= 0
    parts = np.ones(known.sum(), np.float32), codes[known], np.append(0, np.cumsum(known))
    return sparse.csr_array(
        parts, (len(codes), codes.max(initial=-1) + 1 if size is None else size)
    )


def paper_candidates(references: References, lengths: tuple[int, ...]) -> Candidates:
    """Runs of these lengths with no stop word, above a floor that scales with the corpus.

    The paper's floor, 20 uses in 5 documents, was for 33 million words.
    """
    tokens = references.tokens
    min_uses = int(np.clip(len(tokens.word) / 500_000, 2, 20))
    min_owners = int(np.clip((references.owner.max() + 1) / 20, 1, 5))
    usable = ~(references.masked | tokens.vocabulary.stop[tokens.word])
    ends = dict.fromkeys(lengths, usable)
    return _find(
        references, tokens.vocabulary.stem[tokens.word], ends, usable, min_uses, min_owners
    )


def find_candidates(references: References) -> Candidates:
    """Political words, and phrases of two or three, that many authors use in their own words.

    A phrase may have a stop word in its middle, as "war on terror" does.
    """
    tokens, words = references.tokens, references.tokens.vocabulary
    stem, owners = words.stem[tokens.word], references.owner.max() + 1
    floor = min(owners / 10, len(stem) ** 0.5 / 500)
    min_owners = int(np.clip(round(floor), 1 + (owners >= 10), _MOST_OWNERS))
    no_names = not references.settings.keep_names
    capital = vocabulary.capitals(references) if no_names else np.zeros(len(stem), np.bool_)
    is_name = vocabulary.name_stems(references, stem, capital) & no_names & ~_stop_stems(references)
    inner = ~(references.masked | references.copied | is_name[stem])
    bare = np.array([_NO_WORD.search(word) is not None for word in words.words], np.bool_)
    inner &= ~(bare & ~words.stop)[tokens.word]
    content = inner & ~words.stop[tokens.word]
    political = vocabulary.political_stems(tokens, stem, references.text.language)
    ends = {3: content, 2: content, 1: content & political[stem]}
    found = _find(references, stem, ends, inner, max(min_owners, 2), min_owners)
    kept = ~(_house_style(found) | _page_furniture(found))
    if not vocabulary.capitalises_nouns(references.text.language):
        named = found.term[capital[found.token + found.length[found.term] - 1]]
        uses = np.bincount(found.term, minlength=len(found))
        most = np.where(found.length == 1, vocabulary.WORD_CAPITALS, vocabulary.NAME_CAPITALS)
        kept &= np.bincount(named, minlength=len(found)) <= most * uses
    by_owner = found.presence.T @ indicator(references.owner[references.passages.document])
    return found.only(kept & (np.diff(by_owner.tocsr().indptr) >= min_owners))


def _stop_stems(references: References) -> Flags:
    words = references.tokens.vocabulary
    return np.bincount(words.stem, words.stop, len(words.stems)) > 0


def _house_style(found: Candidates) -> Flags:
    """The terms that come largely from one small source, such as an outlet's footers."""
    passages = found.references.passages
    sources = indicator(found.references.source[passages.document] + 1)
    uses, size = (found.presence.T @ sources).tocoo(), passages.words @ sources
    part = uses.data / found.presence.sum(axis=0)[uses.row]
    style = (part > _HOUSE_STYLE_PART) & (part > _HOUSE_STYLE_RATIO * size[uses.col] / size.sum())
    return np.bincount(uses.row[style], minlength=len(found)) > 0


def _page_furniture(found: Candidates) -> Flags:
    """The terms that mostly open or close a long text, as greetings, credits and links do."""
    bounds = found.references.tokens.bounds
    long = np.diff(bounds) >= _LONG_TEXT_WORDS
    starts, ends = bounds[:-1][long], bounds[1:][long]

    def uses(first: Ints, end: Ints) -> Ints:
        within = ranges(np.searchsorted(found.token, first), np.searchsorted(found.token, end))
        return np.bincount(found.term[within], minlength=len(found))

    at_edges = uses(starts, starts + _EDGE_WORDS) + uses(ends - _EDGE_WORDS, ends)
    everywhere = np.bincount(found.term, minlength=len(found))
    by_chance = 2 * _EDGE_WORDS * len(starts) / max(bounds[-1], 1)
    furniture: Flags = (at_edges > (by_chance + _EDGE_EXCESS) * everywhere) & (
        at_edges >= _FEWEST_AT_EDGES
    )
    return furniture


def _find(
    references: References,
    stem: Ints,
    ends: dict[int, Flags],
    inner: Flags,
    min_uses: int,
    min_owners: int,
) -> Candidates:
    """The common runs of each length that begin and end in its `ends`, with `inner` between."""
    lengths, joined = sorted(ends, reverse=True), references.tokens.joined

    def common(length: int) -> tuple[Ints, Ints, Ints]:
        token, key = _runs(stem, ends[length], inner, joined, length)
        ordered = np.sort(key)
        often = ordered[min_uses - 1 :]
        often = often[often == ordered[: len(often)]]
        keys = often[np.diff(often, prepend=-1) != 0]
        term = _look_up(keys, key)
        return keys, token[term >= 0], term[term >= 0]

    stems, names, found = references.tokens.vocabulary.stems, list[str](), []
    for length, (keys, token, term) in zip(lengths, in_threads(common, lengths), strict=True):
        parts = keys[:, None] >> (_STEM_BITS * np.arange(length)[::-1]) & ((1 << _STEM_BITS) - 1)
        found.append((np.full(len(keys), length, np.int32), term + np.int32(len(names)), token))
        names += ["_".join([stems[part] for part in row]) for row in parts.tolist()]
    length_of, term, token = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(token, kind="stable")
    return Candidates(references, names, length_of, term[order], token[order], min_uses, min_owners)


@kernel
def _runs(stem: Ints, ends: Flags, inner: Flags, joined: Flags, length: int) -> tuple[Ints, Ints]:
    """The first token of each run of `length` words, and its stems packed into one integer."""
    token, key = np.empty(len(stem) + 1, np.int32), np.empty(len(stem) + 1, np.int64)
    count = run = packed = 0
    for at in range(len(stem)):
        run = (run * joined[at] + 1) * inner[at]
        packed = (packed & ((1 << _STEM_BITS * (length - 1)) - 1)) << _STEM_BITS | stem[at]
        token[count], key[count] = at - length + 1, packed
        count += (run >= length) & ends[at] & ends[max(at - length + 1, 0)]
    return token[:count], key[:count]


@kernel
def _look_up(keys: Ints, wanted: Ints) -> Ints:
    """The place of each of `wanted` among the distinct `keys`, or -1."""
    table, places = hash_table(keys), np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        places[at] = table[slot_of(table, keys, wanted[at])]
    return places


@kernel
def _unhidden(
    term: Ints, token: Ints, length: Ints, column: Ints, bounds: Ints
) -> tuple[Ints, Ints]:
    """Each passage's distinct columns, end to end, and where each passage's start."""
    cue, starts = np.empty(len(term), np.int32), np.zeros(len(bounds), np.int32)
    last_seen, count, covered, use = np.full(len(column), -1, np.int32), 0, 0, 0
    for passage in range(len(bounds) - 1):
        while use < len(term) and token[use] < bounds[passage + 1]:
            found = term[use]
            if column[found] >= 0 and token[use] + length[found] > covered:
                covered = token[use] + length[found]
                if last_seen[found] != passage:
                    cue[count], last_seen[found], count = column[found], passage, count + 1
            use += 1
        starts[passage + 1] = count
    return cue[:count].copy(), starts

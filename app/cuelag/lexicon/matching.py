"""From words to cues and lags (paper 3.2)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Ints, bounds_of, owners_of
from cuelag.kernels import kernel
from cuelag.lexicon.repeats import echoes
from cuelag.results import CueSequence
from cuelag.text.tokens import Tokens, Vocabulary


@dataclass(frozen=True)
class Matches:
    """The cues of several documents, end to end. `bounds` has shape (documents + 1,).

    Each match covers the tokens from `first` up to, but not including, `last`.
    """

    bounds: Ints
    cue: Ints
    first: Ints
    last: Ints


class _Trie(NamedTuple):
    """Terms by their parts. A part is a *symbol*: a stem or a wildcard.

    Node n's edges are the sorted symbols `edges[edge_bounds[n] : edge_bounds[n + 1]]`, and edge i
    leads to node i + 1. `top` is the root's edges as a table. `cue` is -1 where no term ends.
    Word w reads as any of `symbols[symbol_bounds[w] : symbol_bounds[w + 1]]`.
    """

    edges: Ints
    edge_bounds: Ints
    top: Ints
    cue: Ints
    vagueness: Ints
    symbols: Ints
    symbol_bounds: Ints


def find_matches(tokens: Tokens, terms: Sequence[str], masked: Flags | None = None) -> Matches:
    """Every use of `terms` that no longer one hides. No match holds a `masked` token.

    Where two terms cover the same words, an exact one beats a wildcard, and a longer wildcard
    beats a shorter.
    """
    masked = np.zeros(len(tokens.word), np.bool_) if masked is None else masked
    cue, first, last = _match(tokens.word, tokens.joined, masked, _trie(terms, tokens.vocabulary))
    return Matches(np.searchsorted(first, tokens.bounds), cue, first, last)


def lags_of(matches: Matches, words: Ints) -> tuple[Ints, Ints]:
    """The words before each cue, and after each document's last. Overlapping cues have lag 0.

    `words` has shape (documents + 1,): where each document starts among the tokens.
    """
    found = np.diff(matches.bounds) > 0
    previous = np.roll(matches.last, 1)
    previous[matches.bounds[:-1][found]] = words[:-1][found]
    final = np.diff(words)
    final[found] = words[1:][found] - matches.last[matches.bounds[1:][found] - 1]
    return np.maximum(matches.first - previous, 0), final


def cue_sequences(matches: Matches, tokens: Tokens) -> list[CueSequence]:
    """Each document's cues and lags, with their character offsets."""
    lag, final = lags_of(matches, tokens.bounds)
    columns = (matches.cue, lag, tokens.start[matches.first], tokens.end[matches.last - 1])
    cue, lag, start, end = (column.astype(np.int32) for column in columns)
    echo = echoes(matches.first, matches.cue, owners_of(matches.bounds))
    bounds, words = matches.bounds.tolist(), np.diff(tokens.bounds).tolist()
    return [
        CueSequence(cue[a:b], lag[a:b], start[a:b], end[a:b], echo[a:b], final_lag, word_count)
        for a, b, final_lag, word_count in zip(
            bounds, bounds[1:], final.tolist(), words, strict=False
        )
    ]


def _trie(terms: Sequence[str], vocabulary: Vocabulary) -> _Trie:
    """The trie is built a level at a time, for all the terms at once."""
    parts = "_".join(terms).split("_") if terms else []
    symbol_ids = {part: index for index, part in enumerate(dict.fromkeys(parts))}
    symbol = np.fromiter(map(symbol_ids.__getitem__, parts), np.int64, len(parts))
    lengths = np.array([term.count("_") + 1 for term in terms], np.int64)
    firsts, width = bounds_of(lengths)[:-1], len(symbol_ids) + 1
    node, keys = np.zeros(len(terms), np.int64), np.zeros(0, np.int64)
    for level in range(lengths.max(initial=0)):
        going = lengths > level
        new, inverse = np.unique(
            node[going] * width + symbol[firsts[going] + level], return_inverse=True
        )
        node[going], keys = len(keys) + 1 + inverse, np.append(keys, new)
    parent, edge = np.divmod(keys, width)
    top = np.zeros(width, np.int64)
    top[edge[parent == 0]] = np.flatnonzero(parent == 0) + 1
    cue, vagueness = np.full((2, len(keys) + 1), -1, np.int64)
    cue[node[::-1]] = np.arange(len(terms))[::-1]
    vagueness[node] = [1000 * term.count("*") - len(term) if "*" in term else 0 for term in terms]
    edge_bounds = bounds_of(np.bincount(parent, minlength=len(keys) + 1))
    return _Trie(edge, edge_bounds, top, cue, vagueness, *_readings(symbol_ids, vocabulary))


def _readings(symbol_ids: dict[str, int], vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """The symbols that each word can stand for: its stem, and the wildcards that it fits."""
    by_stem = np.array([symbol_ids.get(stem, -1) for stem in vocabulary.stems], np.int64)
    pairs = [np.column_stack([np.arange(len(vocabulary.words)), by_stem[vocabulary.stem]])]
    if wildcards := [part for part in symbol_ids if "*" in part]:
        word_ids = {word: index for index, word in enumerate(vocabulary.words)}
        listing = "".join(f"\n{word}" for word in vocabulary.words if not word.startswith("<"))
        for part in wildcards:
            pattern = ".*".join(map(re.escape, re.split(r"\*+", part)))
            words = re.findall(f"\n({pattern})$", listing, re.MULTILINE)
            pairs.append(
                np.array([(word_ids[w], symbol_ids[part]) for w in words], int).reshape(-1, 2)
            )
    found = np.concatenate(pairs)
    word, symbols = found[found[:, 1] >= 0].T
    counts = np.bincount(word, minlength=len(vocabulary.words))
    return symbols[np.argsort(word, kind="stable")], bounds_of(counts)


@kernel
def _match(word: Ints, joined: Flags, masked: Flags, trie: _Trie) -> tuple[Ints, Ints, Ints]:
    edges, edge_bounds, top, ending, vagueness, symbols, symbol_bounds = trie
    cue, first, last = np.empty((3, len(word)), np.int32)
    live, reached = np.empty((2, len(ending)), np.int64)
    count = covered = 0
    for start in range(len(word)):
        live[0], alive, best, best_end, at = 0, 1, 0, 0, start
        while alive and at < len(word) and not masked[at] and (at == start or joined[at]):
            found = 0
            for entry in range(symbol_bounds[word[at]], symbol_bounds[word[at] + 1]):
                symbol = symbols[entry]
                for index in range(alive):
                    node = top[symbol]
                    if at > start:
                        node, end = edge_bounds[live[index]], edge_bounds[live[index] + 1]
                        size = end - node
                        while size > 1:  # A binary search, in a form that needs no branches.
                            node += size // 2 * (edges[node + size // 2] <= symbol)
                            size -= size // 2
                        node = node + 1 if size and edges[node] == symbol else 0
                    if node:
                        reached[found], found = node, found + 1
                        if ending[node] >= 0 and (
                            at >= best_end or vagueness[node] < vagueness[best]
                        ):
                            best, best_end = node, at + 1
            for index in range(found):
                live[index] = reached[index]
            alive, at = found, at + 1
        if best_end > covered:
            cue[count], first[count], last[count] = ending[best], start, best_end
            count, covered = count + 1, best_end
    return cue[:count].copy(), first[:count].copy(), last[:count].copy()

"""From words to cues and lags (paper 3.2)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Ints, bounds_of, owners_of
from cuelag.kernels import inlined, kernel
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
    leads to `child[i]`. `top` is the root's edges as a table. `cue` is -1 where no term ends.
    Word w reads as any of `symbols[symbol_bounds[w] : symbol_bounds[w + 1]]`.
    """

    edges: Ints
    child: Ints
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
    symbol_ids = {stem: index for index, stem in enumerate(vocabulary.stems)}
    readings = [np.column_stack([np.arange(len(vocabulary.words)), vocabulary.stem])]
    word_ids = {word: index for index, word in enumerate(vocabulary.words)}
    listing = "\n".join(vocabulary.words)
    nodes: dict[tuple[int, int], int] = {}
    ends: dict[int, tuple[int, int]] = {}
    for index, term in enumerate(terms):
        node = 0
        for part in term.split("_"):
            if "*" in part and part not in symbol_ids:
                symbol = symbol_ids[part] = len(symbol_ids)
                pattern = ".*".join(map(re.escape, re.split(r"\*+", part)))
                words = re.findall(f"(?m)^(?!<){pattern}$", listing) if listing else []
                readings.append(
                    np.array([(word_ids[w], symbol) for w in words], int).reshape(-1, 2)
                )
            if part not in symbol_ids:
                break
            node = nodes.setdefault((node, symbol_ids[part]), len(nodes) + 1)
        else:
            ends.setdefault(node, (index, term.count("*") and 1000 * term.count("*") - len(term)))
    parent, edge = np.array(list(nodes), np.int64).reshape(-1, 2).T
    order = np.lexsort((edge, parent))
    top = np.zeros(len(symbol_ids), np.int64)
    top[edge[parent == 0]] = np.flatnonzero(parent == 0) + 1
    cue, vagueness = np.full((2, len(nodes) + 1), -1, np.int64)
    cue[list(ends)], vagueness[list(ends)] = np.array(list(ends.values())).reshape(-1, 2).T
    word, symbols = np.concatenate(readings).T
    return _Trie(
        edge[order],
        order + 1,
        bounds_of(np.bincount(parent, minlength=len(nodes) + 1)),
        top,
        cue,
        vagueness,
        symbols[np.argsort(word, kind="stable")],
        bounds_of(np.bincount(word)),
    )


@kernel
def _match(word: Ints, joined: Flags, masked: Flags, trie: _Trie) -> tuple[Ints, Ints, Ints]:
    cue, first, last = np.empty((3, len(word)), np.int32)
    live, reached = np.empty((2, len(trie.cue)), np.int64)
    count = covered = 0
    for start in range(len(word)):
        live[0], alive, best, best_end, at = 0, 1, 0, 0, start
        while alive and at < len(word) and not masked[at] and (at == start or joined[at]):
            found = 0
            for entry in range(trie.symbol_bounds[word[at]], trie.symbol_bounds[word[at] + 1]):
                for index in range(alive):
                    node = _follow(trie, live[index], trie.symbols[entry])
                    if node == 0:
                        continue
                    reached[found], found = node, found + 1
                    longer = at + 1 > best_end
                    if trie.cue[node] >= 0 and (
                        longer or trie.vagueness[node] < trie.vagueness[best]
                    ):
                        best, best_end = node, at + 1
            for index in range(found):
                live[index] = reached[index]
            alive, at = found, at + 1
        if best_end > covered:
            cue[count], first[count], last[count] = trie.cue[best], start, best_end
            count, covered = count + 1, best_end
    return cue[:count].copy(), first[:count].copy(), last[:count].copy()


@inlined
def _follow(trie: _Trie, node: int, symbol: int) -> int:
    """The node that `symbol` leads to, or 0."""
    if node == 0:
        return int(trie.top[symbol])
    low, end = trie.edge_bounds[node], trie.edge_bounds[node + 1]
    high = end
    while low < high:
        middle = (low + high) // 2
        if trie.edges[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return int(trie.child[low]) if low < end and trie.edges[low] == symbol else 0

"""From words to cues and lags (paper 3.2)."""

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Ints, bounds_of, owners_of
from cuelag.documents import Document
from cuelag.hashing import hash_table, slot_of
from cuelag.kernels import in_threads, kernel
from cuelag.lexicon.repeats import echoes
from cuelag.lexicon.terms import AS_WRITTEN, PUNCTUATION, marked_parts
from cuelag.results import CueSequence
from cuelag.settings import TextSettings
from cuelag.text.tokens import Tokens, Vocabulary, tokenise

_WORDS_A_PART = 2_000_000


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
    """Terms by their parts. A part is a *symbol*: a stem, a wildcard or a word as written.

    Edge i is its node times `len(top)` plus its symbol, and leads to node i + 1. `top` is the
    root's edges as a table. `cue` is -1 where no term ends.
    `crosses` is true where punctuation may follow the part that leads to a node.
    Spelling w reads as any of `symbols[symbol_bounds[w] : symbol_bounds[w + 1]]`.

    A symbol has one of 63 bits, which quickly rules most of them out. `follows` has the bits of a
    node's edges. A spelling's `bits` are its symbols', and what can follow it as a first part.
    """

    edges: Ints
    top: Ints
    cue: Ints
    vagueness: Ints
    crosses: Flags
    follows: Ints
    symbols: Ints
    symbol_bounds: Ints
    bits: Ints


def find_matches(tokens: Tokens, terms: Sequence[str], masked: Flags | None = None) -> Matches:
    """Every use of `terms` that no longer one hides. No match holds a `masked` token.

    Where two terms cover the same words, one that is matched as written beats stems. After that,
    an exact one beats a wildcard, and a longer wildcard beats a shorter.
    """
    return matcher(terms, tokens.vocabulary)(tokens, masked)


def matcher(terms: Sequence[str], vocabulary: Vocabulary) -> Callable[..., Matches]:
    """`find_matches` of these terms, made ready for any tokens that have this vocabulary."""
    return partial(_find, _trie(terms, vocabulary))


def _find(trie: _Trie, tokens: Tokens, masked: Flags | None = None) -> Matches:
    masked = np.zeros(len(tokens.word), np.bool_) if masked is None else masked
    # No match crosses into another document, so many of them can be shared out.
    starts = tokens.bounds[np.searchsorted(tokens.bounds, range(0, len(masked), _WORDS_A_PART))]
    ends = np.unique([0, *starts, len(masked)]).tolist()

    def match(part: slice) -> Ints:
        words = tokens.spelling[part], tokens.joined[part], tokens.opens[part]
        cue, first, last = _match(*words, masked[part], trie)
        return np.array([cue, first + part.start, last + part.start])

    parts = list(map(slice, ends, ends[1:])) or [slice(0, 0)]
    found = list(in_threads(match, parts)) if len(parts) > 1 else [match(parts[0])]
    cue, first, last = np.hstack(found)
    return Matches(np.searchsorted(first, tokens.bounds), cue, first, last)


def terms_matching(phrases: Sequence[str], terms: Sequence[str], text: TextSettings) -> list[str]:
    """For each phrase, the term that a run would read the whole of it as, or else ""."""
    tokens = tokenise([Document("", phrase) for phrase in phrases], text)
    found, read = find_matches(tokens, terms), [""] * len(phrases)
    owner = owners_of(found.bounds)
    whole = found.last - found.first == np.diff(tokens.bounds)[owner]
    for phrase, cue in zip(owner[whole].tolist(), found.cue[whole].tolist(), strict=True):
        read[phrase] = terms[cue]
    return read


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
    terms = [marked_parts(term) if AS_WRITTEN in term else term for term in terms]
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
    vagueness[node] = [_vagueness(t) if "*" in t or AS_WRITTEN in t else 0 for t in terms]
    punctuated = np.array([part.endswith(PUNCTUATION) for part in symbol_ids], np.bool_)
    crosses = np.append(False, punctuated[edge])
    symbols, bounds = _readings(symbol_ids, vocabulary)
    bit, follows = 1 << np.arange(width) % 63, np.zeros(len(cue), np.int64)
    np.bitwise_or.at(follows, parent, bit[edge] * (parent > 0))
    # Any word can follow a whole term, so every word has the last bit.
    own = np.column_stack([bit, np.where(cue >= 0, -1, follows)[top]])
    bits = np.tile([-(1 << 63), 0], (len(bounds) - 1, 1))
    np.bitwise_or.at(bits, owners_of(bounds), own[symbols])
    return _Trie(keys, top, cue, vagueness, crosses, follows, symbols, bounds, bits)


def _vagueness(term: str) -> int:
    """Of two terms that cover the same words, the lower wins. Plain stems have 0."""
    written, stars = term.count(AS_WRITTEN), term.count("*")
    if not written:
        return 1000 * stars - len(term)
    loose = term.count("?") + term.count(f"{PUNCTUATION}_")
    return -1_000_000 * written + 1000 * stars + 2 * loose - len(term)


def _readings(symbol_ids: dict[str, int], vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """The symbols that each spelling can stand for: its stem, and the other parts that it fits."""
    by_stem, places = np.full(len(vocabulary.stems) + 1, -1), vocabulary.stem_places
    by_stem[[places.get(part, -1) for part in symbol_ids]] = list(symbol_ids.values())
    stem_symbols = by_stem[vocabulary.stem[vocabulary.spelled]]
    spellings = np.flatnonzero(stem_symbols >= 0).tolist()
    symbols = stem_symbols[spellings].tolist()
    written, wildcards = {}, {}
    for part, symbol in symbol_ids.items():
        if part.startswith(AS_WRITTEN):
            written[symbol] = part[1:].removesuffix(PUNCTUATION)
        elif "*" in part:
            wildcards[symbol] = part
    for patterns in (wildcards, written):
        if patterns:
            forms = vocabulary.typed_forms if patterns is written else vocabulary.word_forms
            for symbol, fitting in _fitting(patterns, forms, patterns is written):
                spellings += fitting
                symbols += [symbol] * len(fitting)
    owner = np.array(spellings, np.int64)
    counts = np.bincount(owner, minlength=len(vocabulary.spellings))
    return np.array(symbols, np.int64)[np.argsort(owner, kind="stable")], bounds_of(counts)


def _fitting(
    patterns: Mapping[int, str], forms: Mapping[str, list[int]], single: bool
) -> list[tuple[int, set[int]]]:
    """The spellings that each pattern fits in sorted `forms`. `?` is wild only with `single`."""
    wildcard = re.compile(r"[*?]" if single else r"\*")
    ordered, found = list(forms), []
    for symbol, pattern in patterns.items():
        fits = [pattern]
        if first := wildcard.search(pattern):
            prefix = pattern[: first.start()]
            low, high = (bisect_left(ordered, prefix + last) for last in ("", "\U0010ffff"))
            escaped = re.sub(r"\[" if single else r"[?\[]", r"[\g<0>]", pattern)
            fits = ordered[low:high]
            if pattern != f"{prefix}*":
                fits = list(filter(re.compile(fnmatch.translate(escaped)).match, fits))
        found.append((symbol, {index for form in fits for index in forms.get(form, ())}))
    return found


@kernel
def _match(
    word: Ints, joined: Flags, opens: Flags, masked: Flags, trie: _Trie
) -> tuple[Ints, Ints, Ints]:
    edges, top, ending, vagueness, crosses, follows, symbols, symbol_bounds, bits = trie
    cue, first, last = np.empty((3, len(word) + 1), np.int32)
    live, reached = np.empty((2, len(ending)), np.int64)
    # Few words can start a term. Sifting them without a branch is far faster than trying each.
    starts, sifted = np.empty(len(word) + 1, np.int32), 0
    for at in range(len(word)):
        starts[sifted] = at
        sifted += (bits[word[at], 1] & bits[word[min(at + 1, len(word) - 1)], 0]) != 0
    table, count, covered = hash_table(edges), 0, 0
    for start in starts[:sifted]:
        live[0], alive, best, best_end, at = 0, 1, 0, 0, start
        while alive and not masked[at]:
            found, after = 0, min(at + 1, len(word) - 1)
            next_bits = bits[word[after], 0] * ((after > at) & (joined[after] | ~opens[after]))
            for entry in range(symbol_bounds[word[at]], symbol_bounds[word[at] + 1]):
                symbol = symbols[entry]
                for index in range(alive):
                    node = top[symbol]
                    if at > start:
                        node = table[slot_of(table, edges, live[index] * len(top) + symbol)] + 1
                    reached[found] = node
                    found += ((follows[node] & next_bits) != 0) & (joined[after] | crosses[node])
                    if ending[node] >= 0 and (at >= best_end or vagueness[node] < vagueness[best]):
                        best, best_end = node, at + 1
            live[0] = reached[0]
            for index in range(1, found):
                live[index] = reached[index]
            alive, at = found, after
        cue[count], first[count], last[count] = ending[best], start, best_end
        count, covered = count + (best_end > covered), max(best_end, covered)
    return cue[:count].copy(), first[:count].copy(), last[:count].copy()

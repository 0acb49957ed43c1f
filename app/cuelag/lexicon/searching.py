"""Finding a lexicon's cues from typed words, and one cue's uses in texts.

The matcher is imported when it is first used, since a list of lexicons should not wait for Numba.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from cuelag.documents import Document
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.terms import AS_WRITTEN, marked_parts, typed_words
from cuelag.text.words import INVISIBLE, Words

Key = TypeVar("Key")

# Small enough that a common cue is found at once, and large enough to repay building the trie.
_BATCH_CHARACTERS = 500_000
_SEARCH_CHARACTERS = 1000
# The most letters at the end of a Porter stem that its word may lack: "sensibl", "sensibility".
_CHANGED_LETTERS = 2


@dataclass(frozen=True)
class CueSearch:
    """A search finds the cues with `letters` in their phrase, with `folded` or the whole parts
    `stems` in their term, and those whose `terms` match in it."""

    letters: str
    folded: str
    stems: str
    terms: tuple[str, ...]


def cue_search(typed: str, lexicon: Lexicon) -> CueSearch:
    """What to look for, so that "death taxes" finds the cue that a run would read there."""
    from cuelag.lexicon.matching import find_matches
    from cuelag.text.tokens import tokenise

    rules, terms = Words(lexicon.text), [cue.term for cue in lexicon.cues]
    words = typed_words(typed[:_SEARCH_CHARACTERS], rules)
    tokens = tokenise([Document("", typed[:_SEARCH_CHARACTERS])], lexicon.text)
    # A number is looked for as it is, or it would find every cue that has one.
    stems = (w.spelling if w.word.startswith("<") else rules.stem(w.word) for w in words)
    return CueSearch(
        typed,
        "_".join(rules.fold(typed).split()) or typed,
        "_".join(stems),
        tuple(terms[cue] for cue in find_matches(tokens, terms).cue),
    )


def first_uses(
    texts: Iterable[tuple[Key, Document]], lexicon: Lexicon, cue: int
) -> Iterator[tuple[Key, Document, tuple[int, int]]]:
    """Each document in which a run would find this cue, with the characters of its first use."""
    from cuelag.lexicon.matching import cue_sequences, find_matches
    from cuelag.text.tokens import tokenise

    term = lexicon.cues[cue].term
    terms = [each.term for each in lexicon.cues if _may_cover(each.term, term)]
    may_hold, place = _quick_test(term, lexicon.text.language), terms.index(term)
    for batch in _batches(pair for pair in texts if may_hold(pair[1].text)):
        tokens = tokenise([document for _, document in batch], lexicon.text)
        sequences = cue_sequences(find_matches(tokens, terms), tokens)
        for (key, document), found in zip(batch, sequences, strict=True):
            for at in (found.cue == place).nonzero()[0][:1]:
                yield key, document, (int(found.start[at]), int(found.end[at]))


def _may_cover(other: str, term: str) -> bool:
    """Whether a use of `other` could hide one of `term`. Plain stems must hold all of it."""
    return term in other or "*" in other + term or AS_WRITTEN in other + term


def _batches(texts: Iterable[tuple[Key, Document]]) -> Iterator[list[tuple[Key, Document]]]:
    batch, size = [], 0
    for pair in texts:
        batch.append(pair)
        size += len(pair[1].text)
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _quick_test(term: str, language: str) -> Callable[[str], bool]:
    """A test that no text that holds `term` fails: it has the starts of two parts in a row.

    Other languages' stemmers change the starts of words too, so all their texts pass.
    """
    starts = []
    for part in marked_parts(term).split("_"):
        letters = re.split(r"[^a-z0-9]", part.removeprefix(AS_WRITTEN))[0]
        starts.append(
            letters[: max(len(letters) - _CHANGED_LETTERS, 1)] if part == letters else letters
        )
    pairs: list[tuple[str, ...]] = [pair for pair in pairwise(starts) if all(pair)]
    pairs = pairs or [(start,) for start in starts]
    pattern = re.compile(
        r"\S{0,200}?[\W_ʼ]*+".join(max(pairs, key=lambda pair: len("".join(pair))))
    )

    def test(text: str) -> bool:
        if language != "en" or any(mark in text for mark in INVISIBLE):
            return True
        return bool(pattern.search(unicodedata.normalize("NFKC", text).casefold()))

    return test

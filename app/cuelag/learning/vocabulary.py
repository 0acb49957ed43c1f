"""Which words make cues that a reader would recognise: no names, and no everyday words alone."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from cuelag.arrays import Flags, Ints
from cuelag.learning.references import References
from cuelag.text.tokens import Tokens

NAME_CAPITALS = 0.7
"""A name has a capital in this part of its uses. That takes in "Labour" and "Democratic"."""
WORD_CAPITALS = 0.4
"""A word that has a capital this often, such as a title or a heading, is no cue on its own."""
POLITICAL_RATIO = 4.0
"""A single word must be this many times commoner in the references than in everyday speech."""
_AMPLE_WORDS, _LEAST_RATIO = 4_000_000, 0.4
"""A smaller corpus has few phrases and needs its words, so its ratio is lower."""

_SHOUTING = 0.6
_CHARACTERS_AT_ONCE = 4_000_000
_IS_CAPITAL = np.array([chr(code).isupper() for code in range(0x2000)] + [False])
# German gives every noun a capital. Most of its names, unlike its nouns, take no article.
_ARTICLES = {"de": "der die das dem den des ein eine einem einen einer eines zur zum"}
_NAME_ARTICLES = 0.05


def capitals(references: References) -> Flags:
    """Shape (tokens,): which words begin with a capital. Texts in capitals have none."""
    tokens, texts = references.tokens, [document.text for document in references.documents]
    found, lengths = np.zeros(len(tokens.word), np.bool_), np.diff(tokens.bounds)
    offsets = np.append(0, np.cumsum([len(text) for text in texts]))
    cuts = np.flatnonzero(np.diff(offsets[:-1] // _CHARACTERS_AT_ONCE, prepend=-1))
    for first, end in zip(cuts, [*cuts[1:], len(texts)], strict=True):
        codes = np.frombuffer("".join(texts[first:end]).encode("utf-32-le", "surrogatepass"), "<u4")
        some, sizes = slice(tokens.bounds[first], tokens.bounds[end]), lengths[first:end]
        starts = tokens.start[some] + np.repeat(offsets[first:end] - offsets[first], sizes)
        capital = _IS_CAPITAL[np.minimum(codes[starts], len(_IS_CAPITAL) - 1)]
        document = np.repeat(np.arange(end - first), sizes)
        shouts = np.bincount(document, capital, end - first) > _SHOUTING * sizes
        found[some] = capital & ~shouts[document]
    return found


def name_stems(references: References, stem: Ints, capital: Flags) -> Flags:
    """Shape (stems,): those of names, such as people's, places' and parties'."""
    vocabulary = references.tokens.vocabulary
    uses = np.bincount(stem, minlength=len(vocabulary.stems))
    names: Flags = np.bincount(stem[capital], minlength=len(uses)) > NAME_CAPITALS * uses
    if articles := _ARTICLES.get(references.text.language, "").split():
        after = np.isin(vocabulary.words, articles)[references.tokens.word[:-1]]
        names &= np.bincount(stem[1:][after], minlength=len(uses)) <= _NAME_ARTICLES * uses
        acronyms = _acronyms(references, stem, capital)
        names[acronyms] = True
    return names


def _acronyms(references: References, stem: Ints, capital: Flags) -> Ints:
    """The stems whose first use with a capital is all in capitals, as a party's name is."""
    stems, at = np.unique(stem[capital], return_index=True)
    first = np.flatnonzero(capital)[at]
    return stems[[word.isupper() for word in references.written(first, first + 1)]]


def capitalises_nouns(language: str) -> bool:
    """Whether a capital on a phrase's last word says nothing about its being a name."""
    return language in _ARTICLES


def political_stems(tokens: Tokens, stem: Ints, language: str) -> Flags:
    """Shape (stems,): those that are far commoner here than in everyday speech.

    Other words would make any text look political. In a language with no list, all pass.
    """
    vocabulary, everyday = tokens.vocabulary, _everyday_words(language)
    expected = [everyday.get(word, 0) for word in vocabulary.words]
    rate = np.bincount(vocabulary.stem, expected, len(vocabulary.stems)) / max(
        sum(everyday.values()), 1
    )
    ratio = POLITICAL_RATIO * np.clip(np.sqrt(len(stem) / _AMPLE_WORDS), _LEAST_RATIO, 1)
    political: Flags = np.bincount(stem, minlength=len(rate)) >= ratio * rate * len(stem)
    return political


@cache
def _everyday_words(language: str) -> Mapping[str, int]:
    """Each word's uses in film subtitles, by pyspellchecker's lists."""
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return {}
    return dict(SpellChecker(language=language).word_frequency.dictionary)

"""Words that no cue may hold: people's names (paper 5), and phrases that the user excludes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cuelag.arrays import Flags, ranges
from cuelag.documents import Document
from cuelag.lexicon.matching import find_matches
from cuelag.lexicon.terms import term_of, typed_words
from cuelag.settings import TextSettings
from cuelag.text.languages import TITLES
from cuelag.text.tokens import Tokens, tokenise
from cuelag.text.words import Words

_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})


def phrase_terms(phrases: Sequence[str], settings: TextSettings) -> list[str]:
    """Each phrase as a term that matches its words in any form, and its numbers as written."""
    rules = Words(settings)
    terms = []
    for words in (typed_words(phrase, rules) for phrase in phrases):
        exact = (word.punctuated or re.search(r"[<*?]", word.word) for word in words)
        stems = [
            None if it else rules.stem(word.word) for word, it in zip(words, exact, strict=True)
        ]
        terms.append(term_of(words, stems))
    return terms


def covered(tokens: Tokens, terms: Sequence[str]) -> Flags:
    """Shape (tokens,): which words belong to a use of one of `terms`."""
    flags = np.zeros(len(tokens.word), np.bool_)
    if terms:
        found = find_matches(tokens, terms)
        flags[ranges(found.first, found.last)] = True
    return flags


def name_mask(tokens: Tokens, names: Iterable[str], settings: TextSettings) -> Flags:
    """Shape (tokens,): which words spell a full name, or a title and a surname.

    Names are matched unstemmed and never by the surname alone, so that a speaker called Price
    keeps "gas prices", and one called White keeps "White House".
    """
    words = tokens.vocabulary.words
    known, terms, titles = set(words), set(), _titles_before(tokens)
    for name in _name_words(names, settings):
        surnames = [name[at:] for at in range(min(len(name) - 1, 1), len(name))]
        forms = [[title, *rest] for rest in surnames for title in titles.get(rest[0], ())]
        if len(name) > 1:
            initials = [word[0] for word in name[1:-1]]
            forms += [[name[0], *rest] for rest in (*surnames, [*initials, name[-1]])]
        terms |= {"_".join(form) for form in forms if known.issuperset(form)}
    abbreviates = np.array([len(w) == 1 or (len(w) < 5 and w in TITLES) for w in words], np.bool_)
    unstemmed = replace(tokens.vocabulary, stems=words, stem=np.arange(len(words), dtype=np.int32))
    joined = tokens.joined | np.roll(abbreviates[tokens.word], 1)
    joined[tokens.bounds[tokens.bounds < len(joined)]] = False
    spans = replace(tokens, vocabulary=unstemmed, joined=joined, opens=~joined)
    return covered(spans, sorted(terms))


def _titles_before(tokens: Tokens) -> dict[str, list[str]]:
    """The titles that each word ever follows. Every title for every name would be far more."""
    words, found = tokens.vocabulary.words, dict[str, list[str]]()
    at = np.flatnonzero(np.array([word in TITLES for word in words], np.bool_)[tokens.word[:-1]])
    pairs = np.unique(tokens.word[at].astype(np.int64) * len(words) + tokens.word[at + 1])
    for title, word in (divmod(pair, len(words)) for pair in pairs.tolist()):
        found.setdefault(words[word], []).append(words[title])
    return found


def _name_words(names: Iterable[str], settings: TextSettings) -> list[list[str]]:
    """The words of "Obama, Barack" or "Senator Barack Obama (IL)", given name first."""
    plain = [re.sub(r"\(.*?\)|\[.*?\]|,\s*[JS]r\b\.?", " ", name) for name in names]
    turned = [" ".join(reversed(name.split(",", 1))).replace("_", " ") for name in plain]
    tokens = tokenise([Document("", name) for name in turned], settings)
    words = [tokens.vocabulary.words[word] for word in tokens.word]
    found = []
    for start, end in zip(tokens.bounds, tokens.bounds[1:], strict=False):
        name = [word for word in words[start:end] if word not in _SUFFIXES and word[0] != "<"]
        while len(name) > 1 and name[0] in TITLES:
            del name[0]
        found.append(name)
    return [name for name in found if name]

"""How a term is spelled, and the terms of phrases that someone typed.

A term is its parts, joined by `_`. A plain part is a stem, a placeholder such as `<number>`, or
a wildcard with `*`. Parts in square brackets are matched as written: `[section_230]`. There `*`
and `?` are wildcards, and a comma after a part lets punctuation follow it: `[roe_v,_wade]`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from cuelag.settings import TextSettings
from cuelag.text.words import PLACEHOLDERS, Words

AS_WRITTEN = "["
PUNCTUATION = ","

_BRACKETED = re.compile(r"\[([^][]*)\]")
# Rare digits stand in for the wildcards, since a digit can be part of any word or number.
_HIDE, _SHOW = str.maketrans("*?", "᱐᱑"), str.maketrans("᱐᱑", "*?")
# What may be dropped from the ends of a phrase without changing its meaning.
_OPENING = regex.compile(r"""[\s\p{Cf}\p{Ps}\p{Pi}\p{Pf}\p{Pd}"'`´¿¡•]*""")
_CLOSING = regex.compile(r"""[\s\p{Cf}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Term}"'`´…]*""")


class TypedWord(NamedTuple):
    """A word of a typed phrase. `punctuated` is true if punctuation parts it from the next."""

    word: str
    spelling: str
    punctuated: bool = False


def typed_terms(phrases: Iterable[str], settings: TextSettings) -> list[str]:
    """For each phrase, the term that matches it as written, or "" if no text could match it."""
    rules = Words(settings)
    return [term_of(typed_words(phrase, rules)) for phrase in phrases]


def typed_words(phrase: str, rules: Words) -> list[TypedWord]:
    """The words of a phrase. It has none if it is all wildcards, or ends in a loose symbol."""
    text = re.sub(r"\*+", "*", phrase).replace("_", " ").translate(_HIDE)
    words: list[TypedWord] = []
    broken, first, last = False, 0, 0
    for chunk in re.finditer(r"\S+", text):
        if (bare := chunk[0].strip("[],")) in PLACEHOLDERS:
            found, ends = [(bare, bare, 0, len(chunk[0]), False)], False
        else:
            found, ends = rules.split(chunk[0])
        for word, spelling, start, end, after_punctuation in found:
            if not words:
                first = chunk.start() + start
            elif broken or after_punctuation:
                words[-1] = words[-1]._replace(punctuated=True)
            words.append(TypedWord(word.translate(_SHOW), spelling.translate(_SHOW)))
            broken, last = False, chunk.start() + end
        broken |= ends
    if not any(word.spelling.strip("*?") for word in words):
        return []
    before = text[:first].removesuffix(words[0].spelling[:1])
    after = text[last:].lstrip(words[-1].spelling[-1:])
    return words if _OPENING.fullmatch(before) and _CLOSING.fullmatch(after) else []


def term_of(words: Sequence[TypedWord], stems: Sequence[str | None] = ()) -> str:
    """The term that matches `words` as written, apart from those for which `stems` has a stem."""
    parts = []
    for word, stem in zip(words, stems or [None] * len(words), strict=True):
        if word.spelling in PLACEHOLDERS:
            parts.append(word.spelling)
        else:
            parts.append(stem or f"[{word.spelling}{PUNCTUATION * word.punctuated}]")
    return "_".join(parts).replace("]_[", "_")


def is_as_written(term: str) -> bool:
    """Whether every part of a term is matched as written."""
    return bool(_BRACKETED.fullmatch(term))


def marked_parts(term: str) -> str:
    """The term with `AS_WRITTEN` before each part that is matched as written, and no closing."""
    return _BRACKETED.sub(lambda run: AS_WRITTEN + run[1].replace("_", f"_{AS_WRITTEN}"), term)

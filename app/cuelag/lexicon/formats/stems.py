"""From a phrase, or from stems, as someone wrote them to the term that matches the text."""

# ruff: noqa: SIM905

import re
from collections.abc import Sequence

from cuelag.lexicon.terms import AS_WRITTEN, TypedWord, term_of, typed_words
from cuelag.settings import TextSettings
from cuelag.text.languages import english_words
from cuelag.text.words import Words

_PARTLY_BRACKETED = re.compile(r"\]_|_\[")
_SAMPLE = 2000
_ENDINGS = """
    e es ed ing s er ers al als ial ion ions ive ives ity ities ence ance ent ents ant ants ment
    ments ement ism ous ate ated ation ations ic ical ize able ible ly ely ness ful
    ist ists ized ally ingly
    """.split()


class TermParser:
    """Turns what people write into terms. Words are matched as written, unless `_` joins them.

    Stemming a stem may change it ("defens" becomes "defen"), so words joined by `_` are stemmed
    only if they are not stems already. Some are both: "environment" is the stem of
    "environmental". Then the rest of the term decides, or else the rest of the file.

    `stemmed` is true where a format holds stems, and false where its `_` usually means a space.
    """

    def __init__(self, text: TextSettings, written: Sequence[str], stemmed: bool | None) -> None:
        self._words, self._stemmed = Words(text), stemmed
        self._english = text.language == "en"
        self._known: dict[str, tuple[int, int]] = {}
        # Only English has a word list, which can tell a lone stem from a word.
        joined = [
            [self._words.fold(part) for part in term.split("_")]
            for term in written
            if not stemmed and " " not in term and ("_" in term or self._english)
        ][:_SAMPLE]
        if self._english:
            self._file_vote = sum(map(self._vote, joined))
        else:
            # Most words change when they are stemmed, and most stems do not.
            self._file_vote = sum(
                1 if self._words.stem(word) == word else -2 for term in joined for word in term
            )
        # Where the phrases are stems, so are the single words.
        # With no phrase to tell, many must be stems: a rare word such as "meth" can look like one.
        needed = 1 if any(len(term) > 1 for term in joined) else max(2, len(joined) / 10)
        self._all_stems = self._file_vote >= needed and not any(" " in term for term in written)

    def of(self, written: str) -> str:
        """The term, or "" if no text could match it."""
        words = typed_words(written, self._words)
        if " " not in written and _PARTLY_BRACKETED.search(written):
            return written if words else ""
        joined = "_" in written or self._all_stems
        if not self._stemmed and (" " in written or AS_WRITTEN in written or not joined):
            return term_of(words)
        vote = self._vote([word.word for word in words]) or self._file_vote
        if self._stemmed is False and vote <= 0:
            return term_of(words)
        return term_of(words, [self._stem(word, vote, len(words)) for word in words])

    def as_written(self, written: str) -> str:
        """As `of`, with every `_` as a space and no part as a stem."""
        return term_of(typed_words(written, self._words))

    def is_only_stem(self, written: str) -> bool:
        """Whether this is no English word, but the stem of one, as "immigr" is."""
        return self._vote([self._words.fold(written)]) > 0

    def _stem(self, typed: TypedWord, vote: int, length: int) -> str | None:
        """None for what has no stem of its own, such as a number, and for a word on its own."""
        word = typed.word
        if word.startswith("<") or typed.punctuated or "?" in word:
            return None
        if "*" in word and length == 1 and not self._stemmed:
            return None
        if self._stemmed or "*" in word or self._is_stem(word, vote):
            return word
        return self._words.stem(word) if length > 1 else None

    def _is_stem(self, word: str, vote: int) -> bool:
        if self._words.stem(word) == word:
            return True
        as_stem, as_word = self._uses(word)
        return (self._vote([word]) or vote or as_stem - as_word) > 0

    def _vote(self, words: Sequence[str]) -> int:
        """How many are only stems, such as "crisi", less how many are only words, as "cuts" is."""
        return sum(bool(as_stem) - bool(as_word) for as_stem, as_word in map(self._uses, words))

    def _uses(self, word: str) -> tuple[int, int]:
        """How often English uses the words that have this stem, and this as a word."""
        if not self._english or not word.isalpha():
            return 0, 0
        if word not in self._known:
            uses = english_words()
            forms = [word, *(word + ending for ending in _ENDINGS)]
            forms += [word[:-1] + ending for ending in ("y", "le", "ility") if word[-1] in "il"]
            as_stem = sum(
                uses[form] for form in forms if uses[form] and self._words.stem(form) == word
            )
            self._known[word] = as_stem, uses[word]
        return self._known[word]

"""From a phrase, or from stems, as someone wrote them to the term that matches the text."""

# ruff: noqa: SIM905

import re
from collections.abc import Sequence

from cuelag.settings import TextSettings
from cuelag.text.languages import english_words
from cuelag.text.words import PLACEHOLDERS, Words

# A letter that stands in for a wildcard, so that the tokeniser sees one word.
_STAR = "ǂ"
_SAMPLE = 2000
_ENDINGS = """
    e es ed ing s er ers al als ial ion ions ive ives ity ities ence ance ent ents ant ants ment
    ments ement ism ous ate ated ation ations ic ical ize able ible ly ely ness ful
    ist ists ized ally ingly
    """.split()


class TermParser:
    """Turns what people write into terms: stems joined by `_`.

    Stemming a stem may change it ("defens" becomes "defen"), so words joined by `_` are stemmed
    only if they are not stems already. Some are both: "environment" is the stem of
    "environmental". Then the rest of the term decides, or else the rest of the file.
    """

    def __init__(self, text: TextSettings, written: Sequence[str], stemmed: bool | None) -> None:
        self._words, self._stemmed = Words(text), stemmed
        self._english = text.language == "en"
        self._known: dict[str, tuple[int, int]] = {}
        joined = [
            [self._words.fold(part) for part in term.split("_")]
            for term in written
            if stemmed is None and "_" in term and " " not in term
        ][:_SAMPLE]
        if self._english:
            self._file_vote = sum(map(self._vote, joined))
        else:
            # Most words change when they are stemmed, and most stems do not.
            self._file_vote = sum(
                1 if self._words.stem(word) == word else -2 for term in joined for word in term
            )
        # Where the phrases are stems, so are the single words.
        self._all_stems = self._file_vote > 0 and not any(" " in term for term in written)

    def of(self, written: str) -> str:
        """The term, or "" if no text could match it."""
        words = self._split(written)
        if not any(word.strip("*") for word in words) or re.search(r"\w\?\w", written):
            return ""
        if self._stemmed:
            return "_".join(words)
        joined = " " not in written and ("_" in written or self._all_stems)
        vote = (self._vote(words) or self._file_vote) if joined else 0
        return "_".join(
            word
            if "*" in word or (joined and self._is_stem(word, vote))
            else self._words.stem(word)
            for word in words
        )

    def _split(self, written: str) -> list[str]:
        """The folded words, or none if punctuation comes between two."""
        words: list[str] = []
        broken = False
        for chunk in written.replace("_", " ").split():
            if chunk in PLACEHOLDERS:
                found, ends = [(chunk, 0, 0, False)], False
            else:
                found, ends = self._words.split(re.sub(r"\*+", _STAR, chunk))
            for word, _, _, after_punctuation in found:
                if words and (broken or after_punctuation):
                    return []
                words.append(word.replace(_STAR, "*"))
                broken = False
            broken |= ends
        return words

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

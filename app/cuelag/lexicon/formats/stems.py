"""From a phrase, or from stems, as someone wrote them to the term that matches the text."""

# ruff: noqa: SIM905

import re
from collections import Counter
from collections.abc import Sequence

from cuelag.settings import TextSettings
from cuelag.text.languages import english_words
from cuelag.text.words import PLACEHOLDERS, Words

# A letter that stands in for a wildcard, so that the tokeniser sees one word.
_STAR = "ǂ"
_ENDINGS = """
    e es ed ing s er ers al als ial ion ions ive ives ity ities ence ance ent ents ant ants ment
    ments ement ism ous ate ated ation ations ic ical ize able ible ly ely ness ful
    """.split()


class Terms:
    """Turns what people write into terms: stems joined by `_`.

    Stemming a stem may change it ("agre" becomes "agr"), so words joined by `_` are stemmed only
    if they are not stems already. The stemmer's own behaviour tells: see `_is_stem`.
    """

    def __init__(self, text: TextSettings, written: Sequence[str], stemmed: bool | None) -> None:
        self._words, self._stemmed = Words(text), stemmed
        self._english = text.language == "en"
        self._known: dict[str, bool] = {}
        # Where the phrases are stems, so are the single words.
        joined = [term for term in written if "_" in term and " " not in term.strip()]
        kinds = Counter(
            all(map(self._is_stem, map(self._words.fold, term.split("_"))))
            for term in joined[:2000]
        )
        phrases = any(" " in term.strip() for term in written)
        self._all_stems = bool(joined) and not phrases and not kinds[False]

    def of(self, written: str) -> str:
        """The term, or "" if no text could match it."""
        chunks = written.replace("_", " ").split()
        words: list[str] = []
        broken = False
        for chunk in chunks:
            if chunk in PLACEHOLDERS:
                found, ends = [(chunk, 0, 0, False)], False
            else:
                found, ends = self._words.split(re.sub(r"\*+", _STAR, chunk))
            for word, _, _, after_punctuation in found:
                if words and (broken or after_punctuation):
                    return ""
                words.append(word.replace(_STAR, "*"))
                broken = False
            broken |= ends
        if not any(word.strip("*") for word in words) or re.search(r"\w\?\w", written):
            return ""
        joined = len(written.split()) == 1 and ("_" in written or self._all_stems)
        return "_".join(self._stem(word, joined) for word in words)

    def _stem(self, word: str, joined: bool) -> str:
        if "*" in word or self._stemmed:
            return word
        if self._stemmed is None and joined and self._is_stem(word):
            return word
        return self._words.stem(word)

    def _is_stem(self, word: str) -> bool:
        """Whether a word is more likely what the stemmer gave than what it should be given."""
        if "*" in word or self._words.stem(word) == word:
            return True
        if word not in self._known:
            self._known[word] = self._english and self._only_a_stem(word)
        return self._known[word]

    def _only_a_stem(self, word: str) -> bool:
        """English words say: "cuts" is a word and the stem of none; "defens" is the reverse."""
        uses = english_words()
        forms = [word + ending for ending in _ENDINGS]
        forms += [word[:-1] + ending for ending in ("y", "le", "ility") if word[-1] in "il"]
        as_stem = sum(uses[form] for form in forms if self._words.stem(form) == word)
        return as_stem > uses[word]

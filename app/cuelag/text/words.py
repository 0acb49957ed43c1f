"""What counts as a word, and what its stem is."""

import unicodedata
from functools import cache

import regex
import Stemmer

from cuelag.settings import TextSettings
from cuelag.text.languages import ELIDING, STEMMERS, STOP_WORDS, check_language

PLACEHOLDERS = ("<url>", "<money>", "<number>")

LEADING_SIGNS, TRAILING_SIGNS = "#@§", "%‰+"
"""Punctuation that belongs to the spelling of a word that it touches: "#metoo", "1%"."""

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_APOSTROPHES = "'’‘ʼ`´"
_FOLD = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(INVISIBLE, ""))
_AROUND = '.,;:?!"“”()[]'
_SIGNS = frozenset(LEADING_SIGNS + TRAILING_SIGNS)
_TRAILING = regex.compile(rf"\G[{TRAILING_SIGNS}]")


@cache
def _pieces(eliding: bool) -> regex.Pattern[str]:
    apostrophe = f"[{_APOSTROPHES}]"
    letters = rf"[\p{{L}}\p{{N}}--{apostrophe}][\p{{L}}\p{{M}}\p{{N}}{INVISIBLE}--{apostrophe}]*+"
    digits = r"\d++(?:[.,:/]\d++)*+"
    # An elided word ends at its apostrophe, but "aujourd'hui" is one word.
    elided = rf"(?:{apostrophe}(?:hui\b|(?=\p{{L}})))?"
    after = elided if eliding else rf"(?:{apostrophe}{letters})*+"
    return regex.compile(
        rf"""
          (?P<url> (?:https?://|www\.)\S*[\w/]
                 | [\w@-]{{1,64}}+(?:\.[\w@-]{{1,64}}+){{0,4}}\.(?:com|org|gov|net|edu)\b
                   (?:/\S*[\w/])? )
        | (?P<money> \p{{Sc}}{digits} | {digits}\p{{Sc}} )
        | (?P<number> {digits}(?!\p{{L}}) )
        | (?P<word> \p{{L}}(?:\.\p{{L}}\b)++\.?(?:{apostrophe}s\b)? | {letters}{after} )
        | (?P<joiner> (?<=\w)[-\u2010\u2011](?=\w|$) | (?<=s){apostrophe}$ | [{INVISIBLE}] )
        | (?P<punctuation> . )
        """,
        regex.VERBOSE | regex.IGNORECASE | regex.VERSION1 | regex.DOTALL,
    )


class Words:
    """The rules of one language."""

    def __init__(self, settings: TextSettings) -> None:
        check_language(settings.language)
        self._language = settings.language
        self._pieces = _pieces(settings.language in ELIDING)
        self._stemmer = Stemmer.Stemmer(STEMMERS[settings.language], 0)
        self._lower = self.fold if settings.language == "tr" else str.lower
        listed = settings.stop_words
        if listed is None:
            listed = tuple(STOP_WORDS.get(settings.language, "").split())
        self._stop_words = frozenset(map(self.fold, listed))

    def is_stop(self, word: str, stem: str) -> bool:
        """A stem that spells a stop word counts too, or "vote one" would match "vote on"."""
        return word in self._stop_words or stem in self._stop_words

    def fold(self, word: str) -> str:
        """The one form of a word, whatever its case, apostrophe or Unicode form."""
        return self._bare(self._spell(word))

    def _spell(self, word: str) -> str:
        if self._language == "tr":
            word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
        return unicodedata.normalize("NFKC", word.translate(_FOLD)).casefold().rstrip(".")

    def _bare(self, spelling: str) -> str:
        return spelling.removesuffix("'s").rstrip(".") if self._language == "en" else spelling

    def stem(self, word: str) -> str:
        """The stem of a folded word."""
        if word in PLACEHOLDERS or "." in word:
            return word
        return str(self._stemmer.stemWord(word)) or word

    def split(self, chunk: str) -> tuple[list[tuple[str, str, int, int, bool]], bool]:
        """Split a run of characters that holds no white space.

        Returns its words as (folded word, spelling, start, end, whether punctuation comes before
        it), and whether punctuation ends the chunk. The spelling keeps what the word drops: which
        number, sum or address it is, a possessive, and any signs.
        """
        if chunk.isascii() and chunk.isalpha():
            word = self._lower(chunk)
            return [(word, word, 0, len(chunk), False)], False
        if (inner := chunk.strip(_AROUND)).isascii() and inner.isalpha():
            word, start = self._lower(inner), chunk.index(inner)
            end = start + len(inner)
            return [(word, word, start, end, start > 0)], end < len(chunk)
        words, broken = [], False
        signed = not _SIGNS.isdisjoint(chunk)
        for piece in self._pieces.finditer(chunk):
            kind = piece.lastgroup
            if kind == "punctuation":
                broken = True
            elif kind != "joiner":
                spelling, (start, end) = self._spell(piece[0]), piece.span()
                word = self._bare(spelling) if kind == "word" else f"<{kind}>"
                if signed:
                    before = chunk[start - 1] if start and chunk[start - 1] in LEADING_SIGNS else ""
                    spelling = before + spelling + "".join(_TRAILING.findall(chunk, end))
                words.append((word, spelling, start, end, broken))
                broken = False
        return words, broken

"""What a search matches, and where a sentence ends."""

import re
import unicodedata

SENTENCE_END = re.compile(
    r"""[.!?…](?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)["'”’»)\]]*(?![^\sA-Z])"""
)
"""A full stop after an initial, or after the likes of "Mr" and "Sen", seldom ends a sentence.
Text from the web often lacks the space after one that does."""

_SPACES = " \t\n\r\xa0\u2009\u202f"
# A keyboard types the first of each set, and printed texts use the others.
_ALIKE = ("'’‘ʼ", '"“”„«»', "-‐‑–", "σςΣ", "iIİ")


def search_pattern(words: str) -> str:
    """A regular expression for these words, in any case and with any space between them.

    It lists each character's forms, so Python and PostgreSQL read it alike in every locale.
    """
    parts = unicodedata.normalize("NFC", words).split()
    return f"[{_SPACES}]+".join("".join(map(_forms, part)) for part in parts)


def _forms(character: str) -> str:
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    forms.update(*(alike for alike in _ALIKE if character in alike))
    escaped = (f"\\{form}" if form.isascii() and not form.isalnum() else form for form in forms)
    return f"[{''.join(sorted(escaped))}]"

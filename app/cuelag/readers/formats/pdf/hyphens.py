"""Words that a line's end has cut in two."""

# ruff: noqa: SIM905

import re
from collections import Counter

from cuelag.text.languages import english_words

_BREAK = re.compile(r"([-\u00ad\u2010])\n([^\W\d]+)")
_WORD_END = re.compile(r"[^\W\d]+$")
# "Rad- und Fußwege" and "pre- and post-war" leave out the end of their first word.
_CONJUNCTIONS = frozenset(
    "and or nor und oder bzw sowie bis noch wie als en of och og eller ja".split()
)
# These write "peut-être", where German writes "Hafengebühren".
_HYPHENATING = frozenset({"fr", "pt", "ca", "ro"})


def dehyphenated(text: str, language: str) -> str:
    """Join "eco-/nomic", but keep the hyphen of "middle-/class"."""
    if not _BREAK.search(text):
        return text
    whole = _BREAK.sub(r"\1_", text).lower()
    chunks = Counter(whole.split())
    words = Counter(re.findall(r"\w+", " ".join(chunks)))
    hyphenated = " ".join(chunk for chunk in chunks if "-" in chunk)
    compounds = set(re.findall(r"(?=\b(\w+)-(\w+))", hyphenated))
    english = 50 * sum(chunks[word] for word in ("the", "and", "of", "we")) > chunks.total()
    known = english_words() if english else words

    def mend(found: re.Match[str]) -> str:
        before = _WORD_END.search(text[max(found.start() - 40, 0) : found.start()])
        if not before:
            return found[0]
        left, right = before[0].lower(), found[2].lower()
        if found[1] == "\u00ad" or words[left + right]:
            joint = ""
        elif (left, right) in compounds or (found[2][0].isupper() and not before[0].isupper()):
            joint = "-"
        elif known[left + right]:
            joint = ""
        elif right in _CONJUNCTIONS:
            joint = "- "
        elif before[0].isupper() and not found[2].isupper():  # "EU-/weit"
            joint = "-"
        else:
            joint = "-" * bool(
                (english or language in _HYPHENATING) and known[right] and known[left]
            )
        return joint + found[2]

    return _BREAK.sub(mend, text)

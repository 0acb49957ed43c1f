"""Hiding the names that would tell a coder who is speaking."""

import re
from collections.abc import Iterable, Mapping, Sequence

from cuelag.text.transcripts.directions import folded
from cuelag.text.transcripts.names import TITLES

HIDDEN = "[name]"
NAME_COLUMNS = ("speaker", "author", "party")

_WORD = re.compile(r"[^\W\d_]+")
_JOINED = re.compile(r"[ \n]+|[-'’]")
_JOINED_AFTER_A_STOP = re.compile(r"\.[ \n]*")
_SHORTEST_NAME = 3  # Initials, "Jr" and a party's letter are also many other things.
_LONGEST_ABBREVIATION = 4


def names_in(metadata: Mapping[str, str]) -> set[str]:
    """The words of the names of a document's speaker and party."""
    names = " ".join(metadata.get(column, "") for column in NAME_COLUMNS)
    words = _WORD.findall(re.sub(r"\(.*?\)", " ", names))
    return {folded(word) for word in words if len(word) >= _SHORTEST_NAME} - TITLES - {"the", "and"}


class Blinder:
    """Hides a passage's own speaker, and the run's others, since an attack on one names a side.

    Another speaker's name is left where it is also an ordinary word, as in "White House", unless a
    title or more of a name stands beside it. Ordinary words are those that `texts` have in lower
    case. `hide` has further words and phrases, which are hidden in any case.
    """

    def __init__(self, names: set[str], texts: Iterable[str], hide: Sequence[str] = ()) -> None:
        self._names = names
        words = {word for text in texts for word in _WORD.findall(text)}
        self._ordinary = {folded(word) for word in words if word.islower()}
        phrases = sorted({" ".join(phrase.split()) for phrase in hide if phrase.strip("* ")})
        patterns = [
            re.escape(phrase).replace(r"\*", r"\w*").replace(r"\ ", r"\s+")
            for phrase in sorted(phrases, key=len, reverse=True)
        ]
        self._further = re.compile(rf"(?<!\w)(?:{'|'.join(patterns) or '(?!)'})(?!\w)", re.I)

    def __call__(self, text: str, own: set[str]) -> str:
        """`text` with `HIDDEN` for each name. `own` has the words of its speaker's."""
        for phrase in reversed(_capitalised_phrases(text)):
            keys = [folded(word[0]) for word in phrase]
            if places := self._places(keys, own):
                text = text[: phrase[places[0]].start()] + HIDDEN + text[phrase[places[-1]].end() :]
        return self._further.sub(HIDDEN, text)

    def _places(self, keys: Sequence[str], own: set[str]) -> range:
        """The words of a phrase to hide: a name, with its title and the rest of the name."""
        forms = [{key, key.removesuffix("s")} for key in keys]  # "The Smiths", or a genitive.
        named = [not self._names.isdisjoint(each) for each in forms]
        certain = [
            at
            for at, key in enumerate(keys)
            if not own.isdisjoint(forms[at])
            or (named[at] and key not in self._ordinary)
            or (named[at] and at > 0 and (named[at - 1] or keys[at - 1] in TITLES))
        ]
        if not certain:
            return range(0)

        def belongs(at: int) -> bool:
            return named[at] or (keys[at] not in self._ordinary and len(keys[at]) > 1)

        first, last = certain[0], certain[-1]
        while first > 0 and keys[first - 1] not in TITLES and belongs(first - 1):
            first -= 1
        while first > 0 and keys[first - 1] in TITLES:
            first -= 1
        while last + 1 < len(keys) and belongs(last + 1):
            last += 1
        return range(first, last + 1)


def _capitalised_phrases(text: str) -> list[list[re.Match[str]]]:
    """The runs of words with capitals. In a script that has no capitals, each word stands alone."""
    phrases: list[list[re.Match[str]]] = []
    for word in _WORD.finditer(text):
        if word[0][0].islower():
            continue
        if phrases and word[0][0].isupper() and _are_joined(phrases[-1][-1], word):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _are_joined(first: re.Match[str], second: re.Match[str]) -> bool:
    between = first.string[first.end() : second.start()]
    short = len(first[0]) <= _LONGEST_ABBREVIATION and folded(first[0]) in TITLES
    abbreviated = (short or len(first[0]) == 1) and _JOINED_AFTER_A_STOP.fullmatch(between)
    return bool(abbreviated or _JOINED.fullmatch(between)) and between.count("\n") < 2

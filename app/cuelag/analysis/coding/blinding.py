"""Hiding the names that would tell a coder who is speaking."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from cuelag.documents import Document
from cuelag.text.transcripts.directions import folded
from cuelag.text.transcripts.names import TITLES

HIDDEN = "[name]"
NAME_COLUMNS = ("speaker", "author", "party")

_WORD = re.compile(r"[^\W\d_]+")
_JOINED = re.compile(r"[ \n]+|[-'’]")
_JOINED_AFTER_A_STOP = re.compile(r"\.[ \n]*")
_SHORTEST_NAME = 3  # Initials, "Jr" and a party's letter are also many other things.
_LONGEST_ABBREVIATION = 4
_RARER_NAME = 1 / 4  # A party may have two names, as with "Democrats" and "Democratic".


def names_in(metadata: Mapping[str, str]) -> set[str]:
    """The words of the names of a document's speaker and party."""
    names = " ".join(metadata.get(column, "") for column in NAME_COLUMNS)
    words = _WORD.findall(re.sub(r"\(.*?\)", " ", names))
    return {folded(word) for word in words if len(word) >= _SHORTEST_NAME} - TITLES - {"the", "and"}


def party_names(documents: Iterable[Document]) -> set[str]:
    """What parties call themselves where their column has a code, such as "Lab" or "SF".

    Those are the commonest words with capitals in a party's own texts that its code abbreviates.
    """
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        code = folded(document.metadata.get("party", "")).strip(". ")
        if len(code) < 2 or not code.isalpha():
            continue
        for phrase in _capitalised_phrases(document.text):
            words = [folded(word[0]) for word in phrase]
            # The first word of a sentence or a bullet has a capital whatever it is.
            before = document.text[max(phrase[0].start() - 2, 0) : phrase[0].start()]
            opens = not (before[:1].isalpha() and before[1:] == " ")
            for at, word in enumerate(words[opens:], opens):
                if len(code) >= _SHORTEST_NAME and word.startswith(code):
                    uses[code][word.removesuffix("s")] += 1
                elif "".join(each[0] for each in words[at : at + len(code)]) == code:
                    uses[code][" ".join(words[at : at + len(code)]).removesuffix("s")] += 1
    return {
        name
        for counts in uses.values()
        for name, count in counts.items()
        if count >= _RARER_NAME * max(counts.values())
    }


class Blinder:
    """Hides a passage's own speaker, and the run's others, since an attack on one names a side.

    Another speaker's name is left where it is also an ordinary word, as in "White House", unless a
    title or more of a name stands beside it. Ordinary words are those that the `documents` have in
    lower case. `hide` has further words and phrases, which are hidden in any case.
    """

    def __init__(
        self, names: set[str], documents: Collection[Document], hide: Sequence[str] = ()
    ) -> None:
        self._names, self._parties = names, [name.split() for name in party_names(documents)]
        words = {word for document in documents for word in _WORD.findall(document.text)}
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
            hidden = self._to_hide([word[0] for word in phrase], own)
            runs = groupby(zip(hidden, phrase, strict=True), key=lambda pair: pair[0])
            for words in reversed([[word for _, word in run] for is_name, run in runs if is_name]):
                text = text[: words[0].start()] + HIDDEN + text[words[-1].end() :]
        return self._further.sub(HIDDEN, text)

    def _to_hide(self, words: Sequence[str], own: set[str]) -> list[bool]:
        """Which words of a phrase are a name, its title, or the rest of that name."""
        keys = [folded(word) for word in words]
        forms = [{key, key.removesuffix("s")} for key in keys]  # "The Smiths", or a genitive.
        named = [not self._names.isdisjoint(each) for each in forms]
        hidden = [
            not own.isdisjoint(forms[at])
            or (named[at] and key not in self._ordinary)
            or (named[at] and at > 0 and (named[at - 1] or keys[at - 1] in TITLES))
            for at, key in enumerate(keys)
        ]
        for party in self._parties:
            for at in range(len(keys) - len(party) + 1):
                if all(word in forms[at + step] for step, word in enumerate(party)):
                    hidden[at : at + len(party)] = [True] * len(party)
        proper = [
            named[at] or (word.istitle() and keys[at] not in self._ordinary)
            for at, word in enumerate(words)
        ]
        for at in range(1, len(keys)):
            hidden[at] |= hidden[at - 1] and proper[at]
        for at in reversed(range(len(keys) - 1)):
            before_a_name = proper[at] and keys[at + 1] not in TITLES
            hidden[at] |= hidden[at + 1] and (before_a_name or keys[at] in TITLES)
        return hidden


def _capitalised_phrases(text: str) -> list[list[re.Match[str]]]:
    """The runs of words with capitals or, where names have none, as in captions, of any words."""
    words, phrases = list(_WORD.finditer(text)), list[list[re.Match[str]]]()
    marks_names = any(word[0].istitle() and len(word[0]) > 1 for word in words)
    for word in (word for word in words if not (marks_names and word[0][0].islower())):
        if phrases and _are_joined(phrases[-1][-1], word):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _are_joined(first: re.Match[str], second: re.Match[str]) -> bool:
    between = first.string[first.end() : second.start()]
    short = len(first[0]) <= _LONGEST_ABBREVIATION and folded(first[0]) in TITLES
    abbreviated = (short or len(first[0]) == 1) and _JOINED_AFTER_A_STOP.fullmatch(between)
    return bool(abbreviated or _JOINED.fullmatch(between)) and between.count("\n") < 2

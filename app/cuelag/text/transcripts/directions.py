"""Stage directions. Brackets are common in speeches, so it takes a direction's words too."""

# ruff: noqa: SIM905

import re
import unicodedata
from collections.abc import Iterable

Span = tuple[int, int]

_SOUNDS = frozenset(
    """
    applause applauding applaud applauds laughter laughs laughing laugh chuckles cheers cheering
    boos booing booed jeers jeering chants chant chanting clapping ovation murmurs groans heckling
    shouting shouts coughs coughing sighs inaudible unintelligible indiscernible crosstalk music
    interruption interruptions silence pause sic ph phonetic noes gavel
    """.split()
)
# Parliaments record who made the noise: "(Beifall bei der SPD)".
_RECORDED = frozenset(
    """
    beifall applaus heiterkeit lachen zuruf zurufe unruhe widerspruch applaudissements rires
    sourires exclamations murmures aplausos risas rumores risos palmas applausi risate commenti
    gelach oklaski applader bifald
    """.split()
)
_FILLERS = frozenset(
    """
    and of the from in with some more loud light mild muted scattered sustained extended continued
    continuing continues prolonged standing general audience crowd chorus approval background plays
    playing long brief wild members
    """.split()
)
_DIRECTION = re.compile(
    r"""off.?mi(?:ke|c|crophone)\.?$ | cross.talk$ | hear,?\ hear\W*$ | cut\ off$
      | (?:audio|video|commercial|tape)\ (?:break|gap|clip)\W*$
      | (?:begin|end)\ (?:of\ )?(?:video|audio|coverage|transcript|tape|clip)(?:\ clip|tape)?\W*$
      | (?:transcript|tape|recording)\ (?:ends|begins)\W*$ | speaking\ (?:in\ )?\w+(?:ish|ese)\W*$
      | (?:continued\ )?(?:chants?|cries|shouts)\ of\ | [\d:.]*\d:\d\d(?:[:.,]\d+)*$
      | (?:the\ )?(?:audience|crowd)(?:\ members?)?(?::|\ (?:says|responds|chants|shouts|yells)\b)
    """,
    re.VERBOSE,
)
_BRACKETS = [re.compile(r"\([^()]{2,200}\)"), re.compile(r"\[[^\[\]]{2,200}\]")]
_MUSIC = re.compile("♪(?:[^♪]{0,200}♪)?♪*")
# Scraped texts keep bits of their pages.
_TAGS = re.compile(
    r"</?(?:p|br|hr|b|i|u|em|strong|a|span|div|font|h[1-6]|ul|ol|li|blockquote|sup|img)"
    r"(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>",
    re.IGNORECASE,
)
_ENTITIES = re.compile("&(?:amp|nbsp|quot|lt|gt|[mn]dash|[lr]dquo|hellip);")


def find_directions(text: str) -> list[Span]:
    """The stage directions, such as "(APPLAUSE)" and "[laughter]", and any stray HTML."""
    found = [m for brackets in _BRACKETS for m in brackets.finditer(text) if _is_direction(m[0])]
    for mark, pattern in (("♪", _MUSIC), ("<", _TAGS), ("&", _ENTITIES)):
        found += pattern.finditer(text) if mark in text else ()
    return merged(match.span() for match in found)


def _is_direction(bracketed: str) -> bool:
    inside = " ".join(folded(bracketed[1:-1]).split())
    if _DIRECTION.match(inside):
        # "(3:16)" is a verse, and "[03:16]" a time.
        return not inside[0].isdigit() or bracketed[0] == "[" or inside.count(":") > 1
    first = re.findall(r"[^\W\d]+", re.split(r"[,;.:—–]", inside)[0])
    if _RECORDED.intersection(first[:3]):
        return True
    return bool(_SOUNDS.intersection(first)) and all(w in _SOUNDS or w in _FILLERS for w in first)


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same characters, as spans in order that do not touch."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def folded(text: str) -> str:
    """In lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

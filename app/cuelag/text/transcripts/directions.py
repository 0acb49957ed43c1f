"""Stage directions. Brackets are common in speeches, so it takes a direction's words too."""

# ruff: noqa: SIM905

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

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
    beifall applaus heiterkeit lachen zuruf zurufe zwischenruf zwischenrufe gegenruf gegenrufe
    glocke unruhe widerspruch applaudissements rires protestations brouhaha protestas protestos
    sourires exclamations murmures aplausos risas rumores risos palmas applausi risate commenti
    gelach oklaski applader bifald
    """.split()
)
_ENGLISH = frozenset("the his her their its our my your such these those despite".split())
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
      | (?:continued\ )?(?:chants?|cries|shouts)\ of\b
      | (?:(?:some\ |an\ )?hon\.\ members?|abg\.\ [^:]{2,40}|rufe?\ bei\ [^:]{2,40}):
      | m(?:r|rs|s|iss)\.?\ .{2,60}\ (?:asked\ and\ was\ given\ permission|addressed\ the\ house)
      | (?:the\ )?(?:audience|crowd)(?:\ members?)?(?::|\ (?:says|responds|chants|shouts|yells)\b)
    """,
    re.VERBOSE,
)
_BRACKETS = [
    re.compile(r"\([^()]{2,1000}+\)"),
    re.compile(r"\([^()]{2,500}+(?:\([^()]{1,40}+\)[^()]{0,500}+){1,5}+\)"),
    re.compile(r"\[(?:\[[^\[\]]{2,500}+\]|[^\[\]]{2,200}+)\]"),
]
# A heckle in the Bundestag's record: "(Sam Roe [SPD]: Nein!)".
_HECKLE = re.compile(
    r"""\((?:(?:[^\W\da-z][\w.'’-]*+|von|van|de|zu),?\s?){2,7}+
    (?: (?:\[[^\[\]]{1,40}\]\s?|\([^()]{1,40}\)){1,2}: | :[^()]*[!?]\)$ )""",
    re.VERBOSE,
)
_RISING = re.compile(r"rose(?<=[Hh]on\. [Mm]embers rose)[—–-]*(?=\n|$)")
_LONGEST = 200
_LONGEST_RECORDED = 1000
_ACCENTS = re.compile("[\u0300-\u036f]")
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
    spans = [match.span() for match in found]
    # Hansard's "Several hon. Members rose—" has no brackets.
    spans += ((text.rfind("\n", 0, m.start()) + 1, m.end()) for m in _RISING.finditer(text))
    return merged(spans)


@lru_cache(maxsize=10_000)
def _is_direction(bracketed: str) -> bool:
    if not 4 <= len(bracketed) <= _LONGEST_RECORDED:
        return False
    if _HECKLE.match(bracketed) or bracketed.startswith("[["):  # ParlaMint doubles its brackets.
        return True
    inside = " ".join(folded(bracketed[1:-1]).split())
    if _DIRECTION.match(inside):
        return True
    first = re.findall(r"[^\W\d]+", re.split(r"[,;.:—–]", inside)[0])
    # "Protestations" is English too.
    if _RECORDED.intersection(first[:3]) and not _ENGLISH.intersection(first[:3]):
        return True
    if len(bracketed) > _LONGEST or not _SOUNDS.intersection(first):
        return False
    if inside.partition(", ")[2].startswith(("and not ", "but ", "which ", "though ")):
        return False  # The author goes on to comment.
    return all(word in _SOUNDS or word in _FILLERS for word in first)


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
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))

"""The labels of turns.

Speeches are full of colons, so a label needs more than its shape: it must be a role, the
speaker's name, or part of a dialogue.
"""

# ruff: noqa: SIM905

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex

from cuelag.text.languages import TITLES
from cuelag.text.transcripts.directions import folded

CROWD = re.compile(r"(?:the )?(?:audience|crowd)(?: members?)?|(?:some )?hon members|voices?")
_ROLE = re.compile(
    rf"q|(?:the )?(?:moderator|reporter|interviewer|announcer|protester|heckler)(?: \d+)?"
    rf"|(?:unidentified|unknown)(?: \w+){{1,2}}|{CROWD.pattern}"
)
WEAK_ROLE = re.compile(r"question(?:er)?|host|caller|the (?:presiding officer|chair|clerk)|unknown")
OFFICE = re.compile(r"a|answer|the (?:vice )?president|(?:the )?prime minister|the taoiseach")
_TITLES = frozenset(TITLES) | {"the", "vice", "prime", "former", "hon", "rev", "jr"}
_HEADINGS = frozenset(
    """
    first second third fourth fifth finally one two three four five six seven eight nine ten note
    fact myth truth remember look listen imagine quote example problem solution result reality
    update summary background description objective headline source title subject topic date time
    location contact participants transcript release step point part section number another again
    here this that is are was it i we you they my our and but so to for in on said say yes no
    economy education energy health care security immigration taxes jobs policy
    """.split()
)
_WORD = r"(?:\p{Lu}[\p{L}\p{M}'’.\-]{0,24}|\d{1,2}|van|von|de|der|la|of)"
# Matched backwards from a colon, since those are few.
_LABEL = regex.compile(
    rf"""(?: (?<=^|\n)[^\S\n]{{0,12}}(?P<line>) | (?<=[.?!)\]]["'”’]?\s{{1,3}}) | (?=>>) )
    (?P<mark>>>+\ ?|[-–]\ )? (?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?\ )?
    (?P<name>(?=\p{{Lu}}){_WORD}(?:\s{_WORD}){{0,5}})
    (?:,\ [\p{{Lu}}\ .'\-]{{2,50}})? (?:\ ?[(\[][^()\[\]\n]{{1,40}}[)\]])? [^\S\n]?:""",
    regex.VERBOSE | regex.REVERSE,
)
_COLON = re.compile(r":(?=\s|$|[A-Z][a-z])")
# The Congressional Record and the Public Papers end a label with a full stop.
_STOPPED_LABEL = re.compile(
    r"\n *(?P<name>Mr?s?\. (?:Ma?c)?[A-Z][A-Z'-]+(?: [A-Z][A-Z'-]+)?|The PRESIDING OFFICER"
    r"|The (?:Vice )?President|Q)(?: of [A-Z]\w+(?: [A-Z]\w+)?)?\.(?= +[A-Z\[\"“])"
)
SENTENCE_END = r"""[.?!)\]]["'”’]?"""
OPENING = 1500
_TITLE_LENGTH = 200


def key_of(name: str) -> str:
    """One spelling for "Sen. O’Neill" and "SEN O'NEILL"."""
    return " ".join(re.findall(r"[^\W_]+", folded(name)))


def _names(key: str) -> list[str]:
    return [word for word in key.split() if word not in _TITLES and len(word) > 1]


def _same_person(one: str, other: str) -> bool:
    """Whether two keys may be one person's, as "sen obama" and "barack obama" are."""
    short, long = sorted((_names(one), _names(other)), key=len)
    if any(re.search(r"\d", key) for key in (one, other)):
        return one == other
    return one == other or (bool(short) and set(short) <= set(long))


@dataclass(frozen=True)
class Label:
    """`opens` is false in mid-line or mid-sentence. A `marked` label is no ordinary phrase."""

    name: str
    key: str
    start: int
    end: int
    opens: bool
    marked: bool
    role: bool


def candidates(text: str) -> Iterator[Label]:
    """Whatever has the shape of a label, and is no usual heading."""
    shouted = _shouted(text)
    for colon in _COLON.finditer(text):
        found = _LABEL.match(text, max(colon.end() - 160, 0), colon.end())
        if not found:
            continue
        # The match may have run back over the end of a sentence, or of a line.
        name, start = found["name"], found.start()
        inline = found["line"] is None and not found["mark"]
        for stop in re.finditer(r"(\w+)\.\s+|\n", found["name"]):
            initial = stop[1] and len(stop[1]) == 1 and stop[1] != "I" and "\n" not in stop[0]
            if not (initial or (stop[1] and stop[1].lower() in _TITLES)):
                name, start = found["name"][stop.end() :], found.start("name") + stop.end()
                inline = "\n" not in stop[0]
        key = key_of(name)
        if not key or (_HEADINGS.intersection(key.split()) and not OFFICE.fullmatch(key)):
            continue
        capitals = not shouted and len(name) > 1 and name.replace("Mc", "").isupper()
        titled = key.split()[0] in _TITLES - {"the"} and bool(_names(key))
        role = bool(_ROLE.fullmatch(key))
        marked = role or titled or capitals or ">>" in (found["mark"] or "")
        before = text[max(start - 8, 0) : start]
        fresh = not before.strip() or re.search(rf"(?:{SENTENCE_END}|\n *\n)\s*$", before)
        opens = (capitals or not inline) and bool(fresh or found["mark"] or capitals)
        yield Label(name, key, start, colon.end(), opens, marked, role)
    for stopped in _STOPPED_LABEL.finditer("\n" + text):
        name, start = stopped["name"], stopped.start("name") - 1
        if re.search(rf"(?:^|{SENTENCE_END}|\n *\n)\s*$", text[max(start - 12, 0) : start]):
            yield Label(name, key_of(name), start, stopped.end() - 1, True, True, name == "Q")


def own_keys(labels: list[Label], speaker: str) -> set[str]:
    """The keys that stand for the speaker: their name, their initials, or else their office."""
    speaker = key_of(" ".join(reversed(re.sub(r"\(.*?\)", "", speaker).split(",", 1))))
    names, uses = _names(speaker), Counter(label.key for label in labels if label.opens)
    initials = f"{names[0][0]}.?{names[-1][0]}" if len(names) > 1 else "(?!)"
    own = {
        label.key
        for label in labels
        if (_same_person(label.key, speaker) and set(names[-1:]) <= set(label.key.split()))
        or (label.name.isupper() and re.fullmatch(initials, label.key))
    }
    offices = {key for key in uses if OFFICE.fullmatch(key)}
    if "a" in offices and not {"q", "question"} & uses.keys():
        offices.remove("a")
    # "MRS. OBAMA" beside "MR. OBAMA" or "THE PRESIDENT" is someone else. Whoever speaks more
    # often is taken for the speaker.
    wives = {key for key in own if key.startswith("mrs ")}
    rivals = {key for key in own if key.startswith("mr ")} | (offices - {"a", "answer"})
    if wives and rivals:
        more = sum(map(uses.__getitem__, wives)) > sum(map(uses.__getitem__, rivals))
        own = own - rivals if more else own - wives
    return own or (offices if speaker and len(offices) == 1 else set())


def accepted(
    text: str, labels: list[Label], own: set[str], labelled: bool
) -> tuple[list[Label], bool]:
    """The candidates that are labels, and whether they make a dialogue."""
    opening = [label for label in labels if label.opens]
    uses = Counter(label.key for label in opening)
    # The speaker is named again only if someone else has spoken.
    between = {
        label.key
        for before, label, after in zip([None, *opening], opening, opening[1:], strict=False)
        if after.key in own
        and label.name.isupper() == after.name.isupper()
        and (before.key in own if before else label.start == 0)
    }
    firm = [x for x in opening if x.marked or x.key in own or x.key in between or uses[x.key] > 1]
    vouched = labelled and bool(opening) and opening[0].start <= _TITLE_LENGTH
    if vouched and len({label.key for label in firm}) < 2:
        firm = opening
    if not _is_dialogue(firm, own, vouched):
        # "THE PRESIDENT:" alone may be a quotation, unless the text starts with it.
        named = {key for key in own if not OFFICE.fullmatch(key)}
        return [x for x in firm if x.role or x.key in (named if x.start else own)], False
    known = {label.key for label in firm}
    # Where the labels are in capitals, a phrase that is not is no label.
    any_case = _shouted(text) or not all(x.name.isupper() or x.role for x in firm)
    return [
        x
        for x in labels
        if (x.key in known and (x.opens or x.marked or text[x.start - 1] == "\n"))
        or (any_case and x.opens and len(x.key.split()) <= 3)
    ], True


def _is_dialogue(labels: list[Label], own: set[str], vouched: bool) -> bool:
    voices = [key for key, _ in groupby("" if x.key in own else x.key for x in labels)]
    if len(voices) < 2:
        return False
    early, returns = labels[0].start <= OPENING, len(voices) - len(set(voices))
    role = any(label.role for label in labels)
    if "" in voices:
        return early or role or returns > 0
    # Without the speaker, an exchange deep in a text is one that they quote.
    titled = any(label.key.split()[0] in _TITLES for label in labels)
    # A heading may come back too, so plain phrases must do it twice.
    needed = 1 if any(label.marked for label in labels) else 2
    return early and (vouched or role or titled or returns >= needed)


def _shouted(text: str) -> bool:
    """In captions that are all in capitals, capitals mark nothing."""
    return text[:2000].isupper()


def people(labels: list[Label], own: set[str], speaker: str) -> dict[str, str]:
    """A name for each key. "OBAMA" takes the name of "BARACK OBAMA", if it fits no other."""
    written = {label.key: " ".join(label.name.split()) for label in labels}
    names, namesakes = {}, defaultdict(list)
    for key in written:
        namesakes[key.split()[-1]].append(key)
    for key in written:
        alike = [other for other in namesakes[key.split()[-1]] if _same_person(key, other)]
        clash = any(not _same_person(one, other) for one in alike for other in alike)
        if clash or {"mr", "mrs"} <= {other.split()[0] for other in alike}:
            words = written[key].split()
        else:
            words = written[max(alike, key=lambda other: len(_names(other)))].split()
            while len(words) > 1 and key_of(words[0]) in _TITLES and _names(key):
                del words[0]
        name = " ".join(word.title() if word[-2:].isupper() else word for word in words)
        name = re.sub(r"\bMc(\w)", lambda found: f"Mc{found[1].upper()}", name)
        names[key] = speaker if key in own and speaker else name
    return names

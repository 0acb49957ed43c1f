"""Whatever has the shape of a turn's label.

The shapes are loose on purpose. `cast` decides from the whole text which of them are labels.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, cast

from cuelag.text.transcripts.lazy import compile_lazily
from cuelag.text.transcripts.marks import TIME
from cuelag.text.transcripts.names import (
    NUMBERED,
    ROLE,
    WRITTEN_TITLES,
    is_heading,
    is_role,
    is_titled,
    key_of,
    name_words,
)
from cuelag.text.transcripts.shapes import (
    ANY_SHAPE,
    AT_LINE_START,
    BOUNDARY,
    BRACKETS,
    CAPITAL,
    COLONS,
    IN_A_LINE,
    LOWER_WORDS,
    NAME,
    SENTENCE_END,
    UNDELIMITED,
)

Style = Literal["colon", "stop", "dash", "line", "sign", "bracket", "uncased", "said", "bare"]

FINISHED = re.compile(rf"(?:{SENTENCE_END}|[-–—,;\"”])\s*$")
OPENING = 1500
"""A transcript's title and list of participants fit in this many characters."""
LONGEST_USUAL_TURN = 1500
"""Datelines and running heads come back as labels do, but a page or more apart."""

_ENDED = re.compile(rf"(?:{SENTENCE_END}'?|[:—–_>]|--|\d[:.,]\d+|\n[ \t]*\n)\s*$")
_RUNS_ON = re.compile(r"[a-z,]\s*$")
_TIME = re.compile(TIME)
_HOLDER = compile_lazily(rf"[^(]*\(({NAME})\)")
# The Congressional Record gives a title, and then the name or the office in capitals.
_RECORDED = re.compile(
    rf"(?:(?:Mrs?|Ms)\.|Miss) (?:\S+ +)*?\S*{CAPITAL}{{2}}.*"
    r"|(?P<chair>The (?:Acting |ACTING |VICE )?"
    r"(?:SPEAKER|CHAIR\w*|PRESID[A-Z ]+|CHIEF JUSTICE|CLERK)(?: ?pro tempore)?)"
)
_ADDRESS = re.compile(
    r"\b(?:I|you|your|we|me|is|are|said|released|issued|announced|delivered|following|je|vous|nous|ich|Sie|wir)\b"
)
_PRESENTER = re.compile(
    r"\b(?:anchor|(?:co-?)?host|moderator|correspondent|presenter|interviewer|reporter)\b", re.I
)
_CITED = re.compile(r"^, \w+ \d\d?, \d{4}$")
_LETTER = re.compile(r"[A-LN-Z]\. ")
_TIME_AFTER = re.compile(rf" ?{TIME}(?=[ \t]*\n)")
# How the names start that need no colon and no second of their style: see `certain`.
_MAY_STAND_ALONE = re.compile(r"Q|M[rsi]|The |(?i:spe|spk|moder|report|interv|un[ik]|audience)")
_LONGEST = 200


@dataclass(frozen=True)
class Label:
    """A possible label, from `start` to `end`. `opens` is false in mid-sentence.

    A `marked` one has more than capitals to tell it from a phrase: a title, a party, a time.
    A `certain` one needs no dialogue around it. A `role` is a chair's or a questioner's.
    """

    name: str
    key: str
    start: int
    end: int
    style: Style
    opens: bool = True
    capitals: bool = False
    marked: bool = False
    certain: bool = False
    role: bool = False
    details: str = ""


def candidates(text: str, given: Collection[str] = ()) -> list[Label]:
    """The possible labels, in order. Those that are `given` are found whatever ends them."""
    shouted = text[:2000].isupper()
    found = list(_at_line_starts(text, shouted))
    inner = list(_inside_lines(text, shouted, found))
    ends = {label.end for label in inner}
    found = [*(label for label in found if label.end not in ends), *inner]
    found += _undelimited(text, shouted, found)
    starts = {label.start for label in found}
    found += (label for label in _given(text, given) if label.start not in starts)
    labels: list[Label] = []
    for label in sorted(found, key=lambda label: (label.start, -label.end)):
        if not labels or label.start >= labels[-1].end:
            labels.append(label)
    return _without_lettering(_with_unpunctuated_turns(text, labels))


def _at_line_starts(text: str, shouted: bool) -> Iterator[Label]:
    matches = list(AT_LINE_START.finditer(f"\n{text}\n"))
    styles = [found.lastgroup for found in matches]
    recurring = {"colon", *(style for style in set(styles) if styles.count(style) > 1)}
    for found in matches:
        style = cast(Style, found.lastgroup)
        name = found["name"] or found["enclosed"] or found["uncased"]
        if not (style in recurring or _MAY_STAND_ALONE.match(name)):
            continue
        if not (found["details"] or len(name) == 1 or _LETTER.match(name)) and is_heading(
            key_of(name)
        ):
            continue
        start, end = found.start(), found.end() - 1
        indented = text[start : start + 2].isspace()
        start = end - len(text[start:end].lstrip())
        details = (found["details"] or "") + (found["line"] or "") + (found["time"] or "")
        if style == "stop" and _LETTER.match(name):
            name, details, end = name[0], "", found.start("name") + 1
        if style == "colon" and (time := _TIME_AFTER.match(text, end)):
            details, end = details + time[0], time.end()
        if style == "bracket":
            details += found[0].partition(name)[2].strip("[]<>(): ")
        if label := _label(name, details, found["mark"], (start, end), style, shouted):
            before = text[max(start - 40, 0) : start]
            set_off = indented or found["mark"] or found["time"] or not before.strip()
            # Captions and headings end with no punctuation, so a plain label may follow none.
            plain = label.capitals if style == "colon" else style != "stop" and label.marked
            plain = plain or (label.certain and (style != "stop" or not _RUNS_ON.search(before)))
            opens = set_off or plain or _ENDED.search(before)
            yield label if opens else replace(label, opens=False)


def _undelimited(text: str, shouted: bool, found_before: list[Label]) -> list[Label]:
    """Hansard's "Mr. Ray said:", and names that run straight into what is said."""
    matches = list(UNDELIMITED.finditer(f"\n{text}"))
    taken = {x.start for x in found_before if x.style != "uncased"}
    known = {found["name"] for found in matches if found.lastgroup != "unended"}
    labels = []
    for found in matches if len(matches) + len(taken) > 2 else ():
        start, end = found.start(), found.end() - 1
        style, name, details = cast(Style, found.lastgroup), found["name"], found["details"]
        if found.lastgroup == "unended":
            if not (name := _leading_name(name, known)):
                continue
            style, details, end = "bare", "", found.start("name") - 1 + len(name)
        start = end - len(text[start:end].lstrip())
        before = text[max(start - 40, 0) : start]
        if start in taken or (before.strip() and not _ENDED.search(before)):
            continue
        label = _label(name, details, None, (start, end), style, shouted)
        # "Today I" and "Yesterday the Minister said" start sentences.
        named = " " in name and name.rpartition(" ")[2] not in LOWER_WORDS
        if label and (label.marked or label.capitals or label.role or named):
            labels.append(replace(label, certain=False))
    return labels


def _leading_name(words: str, known: set[str]) -> str:
    """The name in "RAY Plant" or "Mr. Ray Plant", if capitals or another line show its end."""
    name, _, first = re.sub(r"(?: [a-z\d]\S*)+$", "", words).rpartition(" ")
    fits = (
        name in known
        or (len(name) > 2 and name.isupper())
        or (" " in name and is_role(key_of(name)))
    )
    return name if fits and first.istitle() else ""


def _inside_lines(text: str, shouted: bool, found_before: list[Label]) -> Iterator[Label]:
    """Where a transcript has lost its line ends, a label follows the end of a sentence."""
    taken = {label.end for label in found_before if label.style != "uncased"}
    ends = [end for colon in COLONS.finditer(text) if (end := colon.end()) not in taken]
    lasts = [(text[max(end - 40, 0) : end - 1].split() or [""])[-1] for end in ends]
    uses = Counter([*lasts, *(label.name.rpartition(" ")[2] for label in found_before)])
    for end, last in zip(ends, lasts, strict=True):
        line = text[max(end - _LONGEST, 0) : end].rpartition("\n")[2]
        # A word that is not in capitals must recur to be a label here.
        named = last[-2:].isupper() or last[-1:] == ")" or (uses[last] > 1 and not last.islower())
        if not (named or ">>" in line):
            continue
        for boundary in BOUNDARY.finditer(text, end - len(line), end):
            found = IN_A_LINE.match(text, boundary.end(), end + 2)
            if found and found.end() == end:
                name, details, mark = found["name"], found["details"], found["mark"]
                if label := _label(name, details, mark, found.span(), "colon", shouted):
                    opens = bool(mark or (label.capitals and boundary[0]))
                    yield replace(label, opens=opens)
                break


def _label(
    name: str, details: str, mark: str | None, span: tuple[int, int], style: Style, shouted: bool
) -> Label | None:
    key = key_of(name)
    post = re.sub(rf"^ ?(?:{BRACKETS})(?=,)", "", details) if "," in details else ""
    if not key or (post.startswith(",") and _is_sentence(key, post, style)):
        return None
    if _CITED.search(details):
        return None
    if len(key) > 9 and details.strip("( )").lower() == "".join(
        w[0] for w in key.split() if w != "of"
    ):
        return None  # "Internal Revenue Service (IRS)"
    # Hansard gives a minister's post, and their name in brackets.
    holder = _HOLDER.match(details) if key.startswith("the ") and not is_role(key) else None
    if holder:
        name, details, key = holder[1], name, key_of(holder[1])
    capitals = not shouted and len(name) > 1 and name.replace("Mc", "").isupper()
    timed, numbered = bool(details and _TIME.search(details)), bool(NUMBERED.fullmatch(key))
    recorded = _RECORDED.fullmatch(name) if style == "stop" and details[:1] != "," else None
    role = is_role(key) or bool(_PRESENTER.search(details) or (recorded and recorded["chair"]))
    certain = (
        bool(recorded)
        or (style != "line" and bool(ROLE.fullmatch(key)))
        or (numbered and len(key) > len("s 10"))
        or (timed and style == "colon")
    )
    certain = certain and not (role and "•" in (mark or ""))  # An event lists its moderator.
    marked = certain or timed or numbered or is_titled(key) or ">>" in (mark or "")
    marked = marked or bool(holder) or "(" in details or (bool(details) and (capitals or role))
    return Label(name, key, *span, style, True, capitals, marked, certain, role, details)


def _is_sentence(key: str, rest: str, style: Style) -> bool:
    """Whether what follows a name and a comma is said to or about them, and is not their post."""
    if _ADDRESS.search(rest) or (not name_words(key) and not key.startswith("the ")):
        return True
    words = rest.split("(")[0].strip(", ").split() or [""]
    post = words[0] in WRITTEN_TITLES or not any(word.islower() and len(word) > 3 for word in words)
    return style != "colon" and not post


def _given(text: str, names: Collection[str]) -> Iterator[Label]:
    keys = set(map(key_of, names))
    for found in ANY_SHAPE.finditer(text) if keys else ():
        if (key := key_of(found[1])) in keys:
            yield Label(found[1], key, *found.span(), "colon", marked=True)


def _with_unpunctuated_turns(text: str, labels: list[Label]) -> list[Label]:
    """Speech recognition ends no sentence. Then it is enough that names keep starting lines."""
    starting = [
        x for x in labels if text[x.start - 1 : x.start] in "\n" and x.style in ("colon", "uncased")
    ]
    if all(label.opens for label in starting):
        return labels
    uses = Counter(label.key for label in starting)
    if sum(count > 1 for count in uses.values()) < 2:
        return labels
    starts = {label.start for label in starting}
    return [replace(x, opens=True) if x.start in starts else x for x in labels]


def _without_lettering(labels: list[Label]) -> list[Label]:
    """In a lettered list, Q and A are neither a question nor an answer."""
    letters = {label.key for label in labels if len(label.key) == 1}
    listed = letters - {"q", "a"}
    listed |= {"q"} if letters & {"p", "r"} else set()
    listed |= {"a"} if "q" not in letters - listed else set()
    return [label for label in labels if label.key not in listed] if listed & letters else labels

"""What in a transcript is not the speaker's own words: stage directions, labels, others' turns.

Speeches are full of brackets and colons, so nothing is left out on its shape alone. A direction
needs the words of one, and a label needs to be a role, the speaker's name, or part of a dialogue.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import regex

from cuelag.text.languages import TITLES

Span = tuple[int, int]

_SOUNDS = frozenset(
    """applause applauding applaud applauds laughter laughs laughing laugh chuckles cheers cheering
    boos booing booed jeers jeering chants chant chanting clapping ovation murmurs groans heckling
    shouting shouts coughs coughing sighs inaudible unintelligible indiscernible crosstalk music
    interruption interruptions silence pause sic ph phonetic noes gavel""".split()
)
# Parliaments record who made the noise: "(Beifall bei der SPD)".
_RECORDED = frozenset(
    """beifall applaus heiterkeit lachen zuruf zurufe unruhe widerspruch applaudissements rires
    sourires exclamations murmures aplausos risas rumores risos palmas applausi risate commenti
    gelach oklaski applader bifald""".split()
)
_FILLERS = frozenset(
    """and of the from in with some more loud light mild muted scattered sustained extended
    continued continuing continues prolonged standing general audience crowd chorus approval
    background plays playing long brief wild members""".split()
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
_NOTES = re.compile("♪(?:[^♪]{0,200}♪)?♪*")

_CROWD = re.compile(r"(?:the )?(?:audience|crowd)(?: members?)?|(?:some )?hon members|voices?")
_ROLE = re.compile(
    rf"q|(?:the )?(?:moderator|reporter|interviewer|announcer|protester|heckler)(?: \d+)?"
    rf"|(?:unidentified|unknown)(?: \w+){{1,2}}|{_CROWD.pattern}"
)
_WEAK_ROLE = re.compile(
    r"question(?:er)?|host|caller|the (?:presiding officer|chair|clerk)|unknown"
)
_OFFICE = re.compile(r"a|answer|the (?:vice )?president|(?:the )?prime minister|the taoiseach")
_TITLES = frozenset(TITLES) | {"the", "vice", "prime", "former", "hon", "rev", "jr"}
_HEADINGS = frozenset(
    """first second third fourth fifth finally one two three four five six seven eight nine ten
    note fact myth truth remember look listen imagine quote example problem solution result
    reality update summary background description objective headline source title subject topic
    date time location contact participants transcript release step point part section number
    another again here this that is are was it i we you they my our and but so to for in on said
    say yes no economy education energy health care security immigration taxes jobs policy""".split()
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
_SENTENCE_END = r"""[.?!)\]]["'”’]?"""
_OPENING = 1500
_LONGEST_INTERRUPTION = 3000


def find_directions(text: str) -> list[Span]:
    """The stage directions, such as "(APPLAUSE)" and "[laughter]"."""
    found = [m for brackets in _BRACKETS for m in brackets.finditer(text) if _is_direction(m[0])]
    return merged(m.span() for m in (*found, *(_NOTES.finditer(text) if "♪" in text else ())))


def _is_direction(bracketed: str) -> bool:
    inside = " ".join(_folded(bracketed[1:-1]).split())
    if _DIRECTION.match(inside):
        # "(3:16)" is a verse, and "[03:16]" a time.
        return not inside[0].isdigit() or bracketed[0] == "[" or inside.count(":") > 1
    first = re.findall(r"\w+", re.split(r"[,;.:—–]", inside)[0])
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


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _folded(name)))


def _names(key: str) -> list[str]:
    return [word for word in key.split() if word not in _TITLES and len(word) > 1]


def _same_person(one: str, other: str) -> bool:
    """Whether two keys may be one person's, as "sen obama" and "barack obama" are."""
    short, long = sorted((_names(one), _names(other)), key=len)
    if any(re.search(r"\d", key) for key in (one, other)):
        return one == other
    return one == other or (bool(short) and set(short) <= set(long))


@dataclass(frozen=True)
class Turn:
    """A label from `start` to `words`, and what is said from there to `end`."""

    speaker: str
    start: int
    words: int
    end: int


@dataclass(frozen=True)
class _Label:
    """`opens` is false in mid-line or mid-sentence. A `marked` label is no ordinary phrase."""

    name: str
    key: str
    start: int
    end: int
    opens: bool
    marked: bool
    role: bool


def _candidates(text: str) -> Iterator[_Label]:
    # In captions that are all in capitals, capitals mark nothing.
    shouted = text[:2000].isupper()
    for colon in _COLON.finditer(text):
        found = _LABEL.match(text, max(colon.end() - 160, 0), colon.end())
        if not found:
            continue
        # The match may have run back over the end of a sentence, or of a line.
        name, start = found["name"], found.start()
        inline = found["line"] is None and not found["mark"]
        for stop in re.finditer(r"(\w+)\.\s+|\n", found["name"]):
            if not stop[1] or not (len(stop[1]) == 1 or stop[1].lower() in _TITLES):
                name, start = found["name"][stop.end() :], found.start("name") + stop.end()
                inline = "\n" not in stop[0]
        key = _key(name)
        if not key or (_HEADINGS.intersection(key.split()) and not _OFFICE.fullmatch(key)):
            continue
        capitals = not shouted and len(name) > 1 and name.replace("Mc", "").isupper()
        titled = key.split()[0] in _TITLES - {"the"} and bool(_names(key))
        role = bool(_ROLE.fullmatch(key))
        marked = role or titled or capitals or ">>" in (found["mark"] or "")
        before = text[max(start - 8, 0) : start]
        fresh = not before.strip() or re.search(rf"(?:{_SENTENCE_END}|\n *\n)\s*$", before)
        opens = (capitals or not inline) and bool(fresh or found["mark"] or capitals)
        yield _Label(name, key, start, colon.end(), opens, marked, role)
    for stopped in _STOPPED_LABEL.finditer("\n" + text):
        name, start = stopped["name"], stopped.start("name") - 1
        if re.search(rf"(?:^|{_SENTENCE_END}|\n *\n)\s*$", text[max(start - 12, 0) : start]):
            yield _Label(name, _key(name), start, stopped.end() - 1, True, True, name == "Q")


class Transcript:
    """A text's `directions` and `turns`. `speakers` lists who takes part, if it is a dialogue.

    `speaker` is whose text it is, and `own_labels` are their labels if their name does not tell.
    With `labelled`, two labels make a dialogue.
    """

    def __init__(
        self, text: str, speaker: str = "", own_labels: Collection[str] = (), labelled: bool = False
    ) -> None:
        self._text, self._speaker = text, speaker
        self.directions = find_directions(text)
        labels: list[_Label] = []
        for label in sorted(_candidates(text), key=lambda label: label.start):
            inside = any(start < label.end <= end for start, end in self._near(label))
            if not inside and (not labels or label.start >= labels[-1].end):
                labels.append(label)
        own = {label.key for label in labels} & set(map(_key, own_labels)) or self._own(labels)
        labels, self._dialogue = self._accepted(labels, own, labelled)
        self._roles = {x.key for x in labels if x.role or _WEAK_ROLE.fullmatch(x.key)} - own
        names = self._people(labels, own)
        self._guests = {names[key] for key in self._roles}
        self._host = next((names[key] for key in own if key in names), None)
        self.turns = list(self._turns(labels, names))
        spoken = dict.fromkeys(names[x.key] for x in labels if not _CROWD.fullmatch(x.key))
        self.speakers = tuple(spoken) if self._dialogue else ()

    def _near(self, label: _Label) -> list[Span]:
        at = bisect_left(self.directions, (label.end, 0))
        return self.directions[max(at - 1, 0) : at]

    def _own(self, labels: list[_Label]) -> set[str]:
        """The keys that stand for the speaker: their name, their initials, or else their office."""
        speaker = _key(" ".join(reversed(re.sub(r"\(.*?\)", "", self._speaker).split(",", 1))))
        names, uses = _names(speaker), Counter(label.key for label in labels if label.opens)
        initials = f"{names[0][0]}.?{names[-1][0]}" if len(names) > 1 else "(?!)"
        own = {
            label.key
            for label in labels
            if (_same_person(label.key, speaker) and set(names[-1:]) <= set(label.key.split()))
            or (label.name.isupper() and re.fullmatch(initials, label.key))
        }
        offices = {key for key in uses if _OFFICE.fullmatch(key)}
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

    def _accepted(
        self, labels: list[_Label], own: set[str], labelled: bool
    ) -> tuple[list[_Label], bool]:
        """The candidates that are labels, and whether they make a dialogue."""
        uses = Counter(label.key for label in labels if label.opens)
        firm = [x for x in labels if x.opens and (x.marked or x.key in own or uses[x.key] > 1)]
        plain = [x for x in labels if x.opens]
        if labelled and len({x.key for x in firm}) < 2:
            firm = plain
        runs = [key for key, _ in groupby("" if x.key in own else x.key for x in firm)]
        early = bool(firm) and firm[0].start <= _OPENING
        spoken = any(x.role or x.key in own or x.key.split()[0] in _TITLES for x in firm)
        # Someone comes back after another has spoken, as a heading does too, but less often.
        returns = len(runs) - len(set(runs))
        opening = [x for x in plain if x.start <= _OPENING]
        exchange = [key for key, _ in groupby(x.key for x in plain[:3])]
        dialogue = (
            (len(runs) > 1 and (labelled or ("" in runs and (early or returns > 0))))
            or (len(runs) > 1 and "" in runs and any(x.role for x in firm))
            or (early and len(runs) > 1 and (spoken or returns > (not any(x.marked for x in firm))))
            or (bool(opening) and bool(own & uses.keys()) and len(set(exchange)) > 1 and early)
        )
        if not dialogue:
            alone = [x for x in firm if x.role or (x.key in own and not _OFFICE.fullmatch(x.key))]
            return (alone or [x for x in firm[:1] if x.key in own and x.start == 0]), False
        known = {x.key for x in firm}
        bare = self._text[:2000].isupper() or not all(x.name.isupper() or x.role for x in firm)
        return [
            x
            for x in labels
            if (x.key in known and (x.opens or x.marked or self._starts_line(x)))
            or (bare and x.opens and len(x.key.split()) <= 3)
        ], True

    def _starts_line(self, label: _Label) -> bool:
        return label.start == 0 or self._text[label.start - 1] == "\n"

    def _people(self, labels: list[_Label], own: set[str]) -> dict[str, str]:
        """A name for each key. "OBAMA" takes the name of "BARACK OBAMA", if it fits no other."""
        written = {label.key: " ".join(label.name.split()) for label in labels}
        names = {}
        for key in written:
            alike = [other for other in written if _same_person(key, other)]
            clash = any(not _same_person(one, other) for one in alike for other in alike)
            if clash or {"mr", "mrs"} <= {other.split()[0] for other in alike}:
                words = written[key].split()
            else:
                words = written[max(alike, key=lambda other: len(_names(other)))].split()
                while len(words) > 1 and _key(words[0]) in _TITLES and _names(key):
                    del words[0]
            name = " ".join(word.title() if word[2:].isupper() else word for word in words)
            name = name.title() if name.isupper() else name
            name = re.sub(r"\bMc(\w)", lambda found: f"Mc{found[1].upper()}", name)
            names[key] = self._speaker if key in own and self._speaker else name
        return names

    def _turns(self, labels: list[_Label], names: dict[str, str]) -> Iterator[Turn]:
        """A turn runs to the next label. An interruption of unlabelled speech is one paragraph."""
        throughout = self._dialogue and labels[0].start <= _OPENING
        for label, after in zip(labels, [*labels[1:], None], strict=False):
            end = after.start if after else len(self._text)
            answered = after is not None and after.key not in self._roles
            if names[label.key] == self._host:
                whole = True
            elif _CROWD.fullmatch(label.key) or not self._dialogue:
                whole = False
            elif throughout:
                whole = self._host is not None or answered or label.key not in self._roles
            else:
                whole = after is not None and end - label.end < _LONGEST_INTERRUPTION
            if not whole:
                end = label.end + _paragraph(self._text[label.end : end])
            yield Turn(names[label.key], label.start, label.end, end)

    def markup(self) -> tuple[Span, ...]:
        """The directions and the labels: what nobody said."""
        return tuple(merged([*self.directions, *((t.start, t.words) for t in self.turns)]))

    def left_out(self, speaker: str | None = None) -> tuple[Span, ...]:
        """All but the words of one of `speakers`, by default those of the text's own speaker.

        Where no label is theirs, only moderators, questioners and the audience are left out.
        """
        speaker = speaker or self._host
        if speaker is None or speaker == self._host:
            others = [
                (turn.start, turn.end)
                for turn in self.turns
                if (turn.speaker != speaker if speaker else turn.speaker in self._guests)
            ]
        else:
            kept = [(turn.start, turn.end) for turn in self.turns if turn.speaker == speaker]
            # Whoever the audience interrupts goes on without a label.
            for before, turn, after in zip(
                self.turns, self.turns[1:], self._starts(), strict=False
            ):
                if before.speaker == speaker and turn.speaker not in self.speakers:
                    kept.append((turn.end, after))
            edges = [0, *(edge for span in merged(kept) for edge in span), len(self._text)]
            others = list(zip(edges[::2], edges[1::2], strict=True))
        return tuple(merged([*self.markup(), *others]))

    def _starts(self) -> list[int]:
        return [*(turn.start for turn in self.turns[2:]), len(self._text)]

    def notes(self) -> list[str]:
        """What `left_out()` made of the turns, for the import report."""
        everyone = dict.fromkeys(turn.speaker for turn in self.turns)
        kept = [name for name in everyone if name not in self._guests and not self._host]
        gone = [name for name in everyone if name != self._host and name not in kept]
        notes = [f"The turns of {', '.join(gone[:10])} are left out."] if gone else []
        if len(kept) > 1 or (kept and self._speaker):
            notes.append(
                f"No label is the speaker's, so the turns of {', '.join(kept[:10])} count. "
                "Name the speaker or their labels, or split the text by speaker."
            )
        return notes


def _paragraph(text: str) -> int:
    """The length of the first paragraph, whether or not its lines are wrapped."""
    text = re.split(r"(?<=[?.])\s*A[:.]\s", text, maxsplit=1)[0]  # An answer may share its line.
    start = len(text) - len(text.lstrip())
    blank = re.compile(r"\n[^\S\n]*\n").search(text, start, start + _LONGEST_INTERRUPTION)
    if blank and max(map(len, text[: blank.start()].split("\n"))) <= 100:
        return blank.start()
    ends = re.compile(rf"(?<=[.?!)\]\"'”’])[^\S\n]*\n|\n[^\S\n]*\n")
    if found := ends.search(text, start, start + _LONGEST_INTERRUPTION):
        return found.start()
    if found := re.compile(rf"{_SENTENCE_END}(?=\s+\S)|(?=\n)").search(text, start):
        return found.end()
    return min(len(text), _LONGEST_INTERRUPTION)

"""Where each turn ends, and whose turns are a moderator's."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from cuelag.text.transcripts.labels import FINISHED, OPENING, Label
from cuelag.text.transcripts.names import CROWD, key_of, surname
from cuelag.text.transcripts.shapes import SENTENCE_END

_LONGEST_INTERRUPTION = 3000
_TITLE_LENGTH = 200
_FOOTER = 400
_QUOTATION = re.compile(r"""\s*["“].*?["”]\.?[ \t]*(?=\n(?!\s*["“\[…])|\Z)""", re.DOTALL)
_CLOSING = re.compile(r"(?i)# ?# ?#|http|\b(?:video|watch|click|background|transcript|interview)\b")
_APPEAL = re.compile(r"(?im)^.{0,80}\b(?:subscrib\w+ to|sign up for (?:the|our)) ")
_SUBHEADING = re.compile(r"\n[^\S\n]*\n[^\S\n]*([^\sa-z].{2,150})(?=\n[^\S\n]*\n|\s*\Z)")
_NUMBERED_HEADING = re.compile(r"(?<=[.?!] )\d\d?\) (?:[A-Z]\w* (?:[a-z]+ ){0,3}){3,20}+\w+\? *\Z")
_LAST_QUESTION = re.compile(r"\n[^\S\n]*\n.+\?\s*\Z")
_LISTED_MODERATORS = re.compile(
    r"(?im)^moderat(?:ors?:|ed by:?)\s*((?:[^?:\n]{1,100}(?<![.,…—-])\n){1,4})"
)
_POLITICIAN = re.compile(
    r"^(?:sen|senator|rep|representative|gov|governor|congress\w+|(?:vice )?president|deputy)\b"
    r"|candidate|\([DRI]\b|\) ?\(",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Turn:
    """A label from `start` to `words`, and what is said from there to `end`."""

    speaker: str
    start: int
    words: int
    end: int


def find_turns(
    text: str,
    labels: Sequence[Label],
    names: Mapping[str, str],
    host: str | None,
    roles: Collection[str],
    dialogue: bool,
) -> Iterator[Turn]:
    """A turn runs to the next label. An interruption of unlabelled speech is one paragraph.

    `host` is the name of the text's own speaker, and `roles` are those of its questioners.
    """
    if not labels:
        return
    said = [text[x.end : after.start] for x, after in pairwise(labels)]
    # An article that quotes an exchange has prose before it, and goes on after it.
    framed = labels[0].start > _TITLE_LENGTH and not all(x.certain for x in labels[-2:])
    guests = [turn for x, turn in zip(labels, said, strict=False) if names[x.key] != host]
    long_turns = 3 * sum(bool(turn[_paragraph(turn) :].strip()) for turn in guests) > len(guests)
    throughout = dialogue and (labels[0].start <= OPENING or long_turns or not framed)
    quoting = any(turn.lstrip()[:1] in ('"', "“") for turn in said)
    uses = Counter(names[label.key] for label in labels)
    for label, after in zip(labels, [*labels[1:], None], strict=True):
        end, name = after.start if after else len(text), names[label.key]
        if name == host:
            whole = True
        elif CROWD.fullmatch(label.key):
            whole = False
        elif not dialogue:
            whole = label.certain and not label.role
        elif name in roles and host is None:
            whole = after is not None and names[after.key] not in roles
            whole = whole and (
                (throughout and uses[name] > 1) or end - label.end < _LONGEST_INTERRUPTION
            )
        elif after is None:
            whole = not framed or long_turns or not _returns_to_prose(text[label.end :], host)
        elif names[after.key] == host and not quoting:
            whole = True
        elif not (label.marked or label.start == 0) and uses[name] == 1:
            whole = end - label.end < _LONGEST_INTERRUPTION
        else:
            whole = throughout or end - label.end < _LONGEST_INTERRUPTION
        if name != host and (quoted := _QUOTATION.match(text, label.end, end)) and framed:
            end = quoted.end()
        elif not whole:
            end = label.end + _paragraph(text[label.end : end])
        elif after is None and name != host and framed:
            closing = _CLOSING.search(
                text, max(label.end + _paragraph(text[label.end :]), end - _FOOTER)
            )
            end = max(text.rfind("\n", 0, closing.start()), label.end) if closing else end
        if name != host and framed and not label.certain:
            again = after is not None and names[after.key] == name
            end = label.end + _excerpt(text[label.end : end], after is None, again)
        if name != host and (
            heading := _NUMBERED_HEADING.search(text, max(label.end, end - 200), end)
        ):
            end = heading.start()
        yield Turn(name, label.start, label.end, end)


def _excerpt(turn: str, last: bool, again: bool) -> int:
    """How much of a turn that an article quotes comes before the author's heading or footer.

    If the same voice has the next turn `again`, a question between the two is the author's.
    """
    first = _paragraph(turn)
    for found in _SUBHEADING.finditer(turn, first):
        line, rest = found[1].strip(), turn[found.end() :].strip()
        words = line.split()
        titled = 2 * sum(not word[0].islower() for word in words) > len(words)
        unfinished = not FINISHED.search(line.rstrip('"”')) and FINISHED.search(
            turn[: found.start()][-20:]
        )
        if unfinished and (titled or len(words) < 9) and (last or not rest or (again and titled)):
            turn = turn[: found.start()]
            break
    marks = [_APPEAL.search(turn, first)] if last else []
    marks += [_LAST_QUESTION.search(turn, first)] if again else []
    return min((found.start() for found in marks if found), default=len(turn))


def _returns_to_prose(last: str, host: str | None) -> bool:
    """Whether the author seems to take up their article again after the last turn's start."""
    rest = last[_paragraph(last) :]
    named = host and surname(key_of(re.sub(r"\(.*?\)", "", host))) in key_of(rest[:OPENING]).split()
    return len(rest) > OPENING or bool(named or _CLOSING.search(rest))


def _paragraph(text: str) -> int:
    """The length of the first paragraph, whether or not its lines are wrapped."""
    text = re.split(r"(?<=[?.])\s*A[:.]\s", text, maxsplit=1)[0]  # An answer may share its line.
    start = len(text) - len(text.lstrip())
    blank = re.compile(r"\n[^\S\n]*\n|\n(?=  \S)").search(
        text, start, start + _LONGEST_INTERRUPTION
    )
    if blank and max(map(len, text[: blank.start()].split("\n"))) <= 100:
        return blank.start()
    ends = re.compile(r"(?<=[.?!)\]\"'”’])[^\S\n]*\n|\n[^\S\n]*\n")
    if found := ends.search(text, start, start + _LONGEST_INTERRUPTION):
        return found.start()
    if found := re.compile(rf"{SENTENCE_END}(?=\s+\S)|(?=\n)").search(text, start):
        return found.end()
    return min(len(text), _LONGEST_INTERRUPTION)


def find_moderators(text: str, labels: Sequence[Label], turns: Sequence[Turn]) -> set[str]:
    """Who moderates without a label that says so: they are listed as such, or ask the questions."""
    said: dict[str, list[str]] = {}
    politicians = set()
    for label, turn in zip(labels, turns, strict=True):
        said.setdefault(turn.speaker, []).append(text[turn.words : turn.end].strip())
        if _POLITICIAN.search(label.name + label.details):
            politicians.add(turn.speaker)
    heading = _LISTED_MODERATORS.search(text, 0, OPENING)
    listed = key_of(heading[1]).split() if heading and len(said.get("Moderator", ())) < 2 else []
    asking = {name: mean("?" in turn[-100:] for turn in theirs) for name, theirs in said.items()}
    length = {name: mean(map(len, theirs)) for name, theirs in said.items()}
    answering = [name for name in said if asking[name] < 1 / 3]
    most_turns = max((len(said[name]) for name in answering), default=0)
    longest = max((length[name] for name in answering), default=0)

    def asks(name: str) -> bool:
        if len(said[name]) < 2 or not answering:
            return False
        brief, frequent = length[name] < longest / 2, len(said[name]) >= most_turns
        leads = name == turns[0].speaker and frequent
        if brief and leads and len(said) > 2 and 5 * len(said[name]) > 2 * len(turns):
            return True  # They speak between all the others.
        return asking[name] >= (1 / 4 if brief and frequent else 1 / 2) and (brief or leads)

    found = {name for name in said if surname(key_of(name)) in listed or asks(name)}
    return found - politicians

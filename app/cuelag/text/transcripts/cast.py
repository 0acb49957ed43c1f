"""Which of a text's possible labels are its speakers.

Speeches are full of colons and headings, so shape is not enough. A label must be a role or the
speaker's name, or else take part in a dialogue: voices that come back, labelled in one style.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from cuelag.text.transcripts.labels import FINISHED, LONGEST_USUAL_TURN, OPENING, Label
from cuelag.text.transcripts.names import (
    NUMBERED,
    OFFICE,
    initials,
    is_common_phrase,
    is_heading,
    is_titled,
    key_of,
    name_words,
    people,
    same_person,
    surname,
)
from cuelag.text.transcripts.prose import are_headings

_TITLE_LENGTH = 200
_MOST_NAMES = 5
# A phrase's words are also used in lower case within this many characters, and a name's are not.
_NEARBY = 10_000
_LONE_LINE = re.compile(r"[ \t]*(\S+ \S+ .{1,300}+)(?:\n[ \t]*\n|\s*\Z)")


@dataclass(frozen=True)
class Cast:
    """What the user says of labels: the speaker's `own`, those of `others`, and mere `words`."""

    own: Collection[str] = ()
    others: Collection[str] = ()
    words: Collection[str] = ()


def named_keys(names: Collection[str], keys: Collection[str]) -> set[str]:
    """The keys that these names stand for. "Obama" finds "SEN. OBAMA" and "BARACK OBAMA"."""
    if not names:
        return set()
    voices = people({key: key for key in keys})
    by_surname, wanted = defaultdict(set), set()
    for key in keys:
        by_surname[surname(key)].add(key)
    for name in map(key_of, names):
        alike = [name] if name in voices else by_surname[surname(name)]
        wanted |= {voices[key] for key in alike if same_person(name, key)}
    return {key for key in keys if voices[key] in wanted}


def without_headings(text: str, labels: list[Label], given: set[str]) -> list[Label]:
    """All but the headings, headlines and names of organisations."""
    uses = Counter(label.key for label in labels)
    acronyms = {
        name
        for name in {x.name for x in labels if x.capitals and not x.marked and len(x.name) < 6}
        if len(re.findall(rf"{re.escape(name)}(?<=[a-z] {re.escape(name)}) [a-z]", text)) > 1
    }

    def is_label(label: Label, after: Label | None) -> bool:
        if label.key in given or (label.certain and not label.details):
            return True
        if is_heading(label.key) or label.name in acronyms:
            return False
        if re.search(r"['’]s ", label.name) or len(name_words(label.key)) > _MOST_NAMES:
            return False
        if is_titled(label.key) and len(label.key.partition(" of ")[2].split()) > 2 < len(
            name_words(label.key)
        ):
            return False  # A headline, and not "Lord Ray of Bath".
        once = uses[label.key] == 1 and not label.role
        if once and re.search(r"\d", label.key) and not NUMBERED.fullmatch(label.key):
            return False
        # What a name on its own line says may start with a word that looks like a label: "Yes."
        ends = after and after.style not in ("stop", "bare", "said")
        said = text[label.end : after.start if after and ends else label.end + LONGEST_USUAL_TURN]
        if label.style == "line" and not _is_speech(said.strip().partition("\n")[0]):
            return False
        first = _LONE_LINE.match(text, label.end)
        headline = first and not FINISHED.search(first[1])
        goes_on = said.lstrip()[:1].islower() and not label.capitals
        if not once or label.marked:
            return True
        words = label.name.lower().split()
        near = text[max(label.start - _NEARBY, 0) : label.end + _NEARBY]
        phrase = len(words) > 1 and all(f" {word} " in near for word in words)
        return not (headline or goes_on or phrase)

    return [x for x, after in zip(labels, [*labels[1:], None], strict=False) if is_label(x, after)]


def _is_speech(line: str) -> bool:
    """Whether a line is a sentence or a part of one, and not the next line of an address."""
    if line[:1].isdigit() and line.istitle():
        return False
    return (
        bool(FINISHED.search(line))
        or any(word[0].islower() for word in line.split())
        or len(line) > 60
    )


def accepted(
    text: str, labels: list[Label], own: set[str], given: set[str], expected: bool
) -> tuple[list[Label], bool]:
    """The candidates that are labels, and whether they make a dialogue.

    `given` are the keys that the user named, and `expected` is whether they said it is a dialogue.
    """
    labels = [replace(x, marked=True, certain=True) if x.key in given else x for x in labels]
    labels = _without_rhetoric(_in_proven_styles(labels, own, expected))
    opening = [label for label in labels if label.opens]
    uses = Counter(surname(label.key) for label in opening)
    between = _between(opening, own) | {x.key for x in opening if initials(x.key) in uses}
    firm = [
        x
        for x in opening
        if x.marked or x.key in own or x.key in between or uses[surname(x.key)] > 1
    ]
    vouched = expected and bool(opening) and opening[0].start <= _TITLE_LENGTH
    if len(keys := {x.key for x in firm}) < 2 or expected:
        # Beside the speaker's label, or in a text to be split, one in the same form may be a name.
        shapes = {_shape(x) for x in firm if expected or x.key in own}
        firm = [
            x
            for x in opening
            if (vouched and len(keys) < 2)
            or x.key in keys
            or ((x.capitals or _shape(x) in shapes) and _is_name(x))
        ]
    if not _is_dialogue(text, firm, own, vouched, expected):
        # "THE PRESIDENT:" alone may be a quotation, unless the text starts with it.
        named = {key for key in own if not OFFICE.fullmatch(key)}
        # The speaker's name and a comma start a headline.
        alone = [x for x in firm if x.capitals or not x.details.startswith(",")]
        return [x for x in alone if x.certain or x.key in (named if x.start else own)], False
    known = {label.key for label in firm}
    shapes = {_shape(label) for label in firm}
    return [
        x
        for x in labels
        if (x.key in known and (x.opens or x.marked or x.capitals or text[x.start - 1] == "\n"))
        or (x.opens and (x.role or (_shape(x) in shapes and (_is_surname(x) or _is_name(x)))))
    ], True


def _without_rhetoric(labels: list[Label]) -> list[Label]:
    """A speaker may say "Question:". A questioner is labelled as the others are, and answered."""
    asked = [at for at, x in enumerate(labels) if x.role and not (x.capitals or x.marked)]
    named = [x for x in labels if not x.role and x.opens]
    answered = [
        at
        for at in asked
        if at + 1 < len(labels)
        and not labels[at + 1].role
        and labels[at + 1].start - labels[at].end < LONGEST_USUAL_TURN
    ]
    unlike = 10 * sum(x.capitals for x in named) > 9 * len(named) > 2 * 9 * len(asked)
    if unlike or 2 * len(answered) < len(asked):
        return [x for x in labels if x.capitals or x.marked or not x.role]
    return labels


def _shape(label: Label) -> tuple[bool, bool]:
    return label.capitals, label.capitals or " " in label.key


def _is_surname(label: Label) -> bool:
    """Among labels in capitals, BROWN and KING are names however common the words."""
    return label.capitals and " " not in label.key


def _is_name(label: Label) -> bool:
    return len(label.key.split()) <= 4 and not is_common_phrase(label.key)


def _between(labels: Sequence[Label], own: set[str]) -> set[str]:
    """The keys that stand before the speaker's return. Nobody is named twice in one turn."""
    return {
        label.key
        for before, label, after in zip([None, *labels], labels, labels[1:], strict=False)
        if after.key in own
        and label.capitals == after.capitals
        and (before.key in own if before else label.start == 0)
    }


def _voices(labels: Sequence[Label], own: set[str]) -> list[str]:
    """Who speaks, in turn. The speaker is ""."""
    names = people({label.key: label.key for label in labels})
    return [name for name, _ in groupby("" if x.key in own else names[x.key] for x in labels)]


def _replies(voices: list[str], among: int) -> bool:
    """Whether voices come back after one other turn, as the headings in a contents do not."""
    replies = sum(one == other for one, other in zip(voices, voices[2:], strict=False))
    rounds = len(voices) >= 2 * len(set(voices)) + 1
    return (replies > 0 or rounds) and 3 * len(voices) >= among


def _in_proven_styles(labels: list[Label], own: set[str], expected: bool) -> list[Label]:
    """A name before a colon may be a label anywhere. Any other style must recur to be one."""
    styles = defaultdict(list)
    for label in labels:
        if label.style != "colon" and label.opens:
            styles[label.style].append(label)
    # Hansard opens a debate with "Mr. Ray said:", and goes on with colons alone.
    if "said" in styles:
        styles["said"] = [x for x in labels if x.style in ("said", "colon") and x.opens]
    recurring = (x for group in styles.values() for x in _recurring(group, own, expected))
    proven = {x.start for x in recurring if x.style != "colon"}
    return [
        replace(x, marked=True) if x.start in proven else x
        for x in labels
        if x.start in proven or x.style == "colon" or (x.certain and x.opens)
    ]


def _recurring(labels: list[Label], own: set[str], expected: bool) -> list[Label]:
    """Those of one style's candidates that take turns, or none if the style is not a label's."""
    if len(labels) < 2:
        return []
    uses = Counter(surname(label.key) for label in labels)

    def plain(x: Label) -> bool:
        return x.marked or x.role or x.key in own or bool(OFFICE.fullmatch(x.key))

    # Any short sentence has the shape of a name and a full stop.
    kept = [
        x for x in labels if plain(x) or (uses[surname(x.key)] > 1 and not is_common_phrase(x.key))
    ]
    voices = _voices(kept, own)
    returns = len(voices) - len(set(voices))
    if len(set(voices)) < 2 and not (voices and _between(labels, own)):
        return []
    sure = {x.key for x in kept if plain(x)}
    needed = (
        2
        - ("" in voices or expected or any(x.certain for x in kept))
        - (len(sure) > 1 and all(x.marked for x in kept))
    )
    # A list of names and what each did has these shapes too, and so has a report.
    if any(x.style in ("dash", "said", "bare") for x in labels):
        needed = max(needed, 1)
    if len(set(voices)) < 2:
        keys = {x.key for x in kept} | {k for k in _between(labels, own) if not is_common_phrase(k)}
        kept = [x for x in labels if x.key in keys]
        return kept if len({_shape(x) for x in kept}) == 1 and len(_voices(kept, own)) > 2 else []
    usual = median(after.start - label.end for label, after in pairwise(kept))
    if returns < needed or (
        len(sure) < 2 and (usual > LONGEST_USUAL_TURN or not _replies(voices, len(labels)))
    ):
        return []
    # Someone who speaks once is labelled like the rest, and comes first or between them.
    shapes, starts = (
        {_shape(x) for x in kept if not plain(x) or x.key in own},
        {x.start for x in kept},
    )
    return [
        x
        for x in labels
        if x.start in starts
        or (x.start == 0 and x.style != "line" and _is_name(x))
        or (_shape(x) in shapes and _is_name(x) and (x.capitals or " " in x.key))
    ]


def _is_dialogue(
    text: str, labels: list[Label], own: set[str], vouched: bool, expected: bool
) -> bool:
    voices = _voices(labels, own)
    if len(voices) < 2:
        return False
    early, returns = labels[0].start <= OPENING, len(voices) - len(set(voices))
    certain = any(label.certain for label in labels)
    if "" in voices:
        return early or certain or returns > 0 or all(label.marked for label in labels)
    if vouched or (early and certain) or all(x.certain and not x.role for x in labels):
        return True
    if not expected and are_headings(text, labels):
        return False
    # In a form or a list, most names are followed by a figure or by another name.
    firsts = [text[x.end : x.end + 100].strip().partition("\n")[0] for x in labels]
    if 3 * sum(_is_speech(line) and line[0] not in "$£€0123456789" for line in firsts) < 2 * len(
        labels
    ):
        return False
    # Without the speaker, a short exchange deep in a text is one that they quote.
    persons = {x.key for x in labels if x.marked and (x.details or is_titled(x.key))}
    persons |= {x.key for x in labels if x.certain or (x.role and x.capitals)}
    if persons:
        return (early and (len(persons) > 1 or returns > 0)) or returns > 1 - expected
    # Headings come back too, so plain phrases must do it twice, and not be everyday words.
    needed = 1 if expected or (early and any(x.marked or x.capitals for x in labels)) else 2
    if returns < needed or not _replies(voices, len(labels)):
        return False
    return not all(is_common_phrase(x.key) for x in labels)

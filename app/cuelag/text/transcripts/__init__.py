"""What in a transcript is not the speaker's own words: stage directions, labels, others' turns."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from cuelag.text.transcripts.cast import Cast, accepted, named_keys, without_headings
from cuelag.text.transcripts.directions import Span, find_directions, merged
from cuelag.text.transcripts.labels import Label, candidates
from cuelag.text.transcripts.marks import find_marks
from cuelag.text.transcripts.names import CROWD, own_keys, people
from cuelag.text.transcripts.prose import asks_itself, is_quoted
from cuelag.text.transcripts.turns import Turn, find_moderators, find_turns

__all__ = [
    "Cast",
    "Span",
    "Transcript",
    "Turn",
    "count_words",
    "find_directions",
    "outside",
]

_BRACKETED_LINE = re.compile(r"(?m)^[ \t]*(?:\([^()]{2,70}\)|\[[^\[\]]{2,300}\])[ \t]*$")


def outside(spans: Iterable[Sequence[int]], length: int) -> list[Span]:
    """The rest of a text of this length. `spans` are in order."""
    edges = [0, *(edge for span in spans for edge in span), length]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]


def count_words(text: str, left_out: Sequence[Sequence[int]] = ()) -> int:
    """How many words, as white space sets them apart, are not left out."""
    return sum(len(text[start:end].split()) for start, end in outside(left_out, len(text)))


class Transcript:
    """A text's `directions` and `turns`.

    `speaker` is whose text it is, and `host` their name if any turn is theirs. `guests` are the
    chairs, questioners and audience. With `labelled`, any two labels make a dialogue if the text
    starts with one. If it `asks_itself`, its Q and A are the author's, and no labels.
    """

    def __init__(
        self, text: str, speaker: str = "", cast: Cast | None = None, labelled: bool = False
    ) -> None:
        self.text, cast = text, cast or Cast()
        self.directions = merged([*find_directions(text), *find_marks(text)])
        found = [x for x in candidates(text, [*cast.own, *cast.others]) if not self._inside(x)]
        self.labels: list[Label] = []
        self.turns: list[Turn] = []
        self.dialogue = self.asks_itself = False
        self.host: str | None = None
        self.guests: set[str] = set()
        self._named: set[str] = set()
        if found:
            self._find_turns(found, speaker, cast, labelled)

    def _inside(self, label: Label) -> bool:
        at = bisect_left(self.directions, (label.end, 0))
        start, end = self.directions[at - 1] if at else (0, 0)
        return start <= label.start and label.end <= end

    def _find_turns(self, found: list[Label], speaker: str, cast: Cast, labelled: bool) -> None:
        keys = {label.key for label in found}
        own, others, words = (named_keys(n, keys) for n in (cast.own, cast.others, cast.words))
        given = own | others
        found = without_headings(self.text, [x for x in found if x.key not in words], given)
        if not found:
            return
        written = {label.key: label.name for label in found}
        # In a split, the user's labels say who gets a document, and not whose text it is.
        if labelled or not own:
            uses = Counter(label.key for label in found if label.opens)
            mine = own_keys(self.text, written, uses, speaker) - others
        else:
            mine = own
        self.labels, self.dialogue = accepted(self.text, found, mine, given, labelled)
        if not (given or labelled):
            self.asks_itself = asks_itself(self.text, self.labels)
            if self.asks_itself or is_quoted(self.labels, found):
                self.labels, self.dialogue = [], False
        if not self.labels:
            return
        names = people({label.key: label.name for label in self.labels})
        # An office that was once given with its holder's name stays theirs.
        holders = {x.details: names[x.key] for x in self.labels if x.details.startswith("The ")}
        names |= {x.key: holders[x.name] for x in self.labels if x.name in holders}
        if hosts := [names[key] for key in names if key in mine]:
            self.host = speaker or hosts[0]
            names = {key: self.host if names[key] in hosts else names[key] for key in names}
        self._named = {names[key] for key in own if key in names}
        roles = {names[x.key] for x in self.labels if x.role} - self._named - {self.host}
        self.guests = roles | {names[key] for key in others if key in names}
        self.turns = list(
            find_turns(self.text, self.labels, names, self.host, roles, self.dialogue)
        )
        if self.dialogue:
            asides = (
                line.span() for line in _BRACKETED_LINE.finditer(self.text, self.turns[0].start)
            )
            self.directions = merged([*self.directions, *asides])

    @cached_property
    def speakers(self) -> tuple[str, ...]:
        """Who would get a document if the text were split: all but its guests and moderators."""
        if not self.dialogue:
            return (*self._named,)[:1]
        moderators = find_moderators(self.text, self.labels, self.turns)
        passed = self.guests | (moderators - self._named - {self.host})
        return tuple(dict.fromkeys(t.speaker for t in self.turns if t.speaker not in passed))

    def markup(self) -> tuple[Span, ...]:
        """The directions, marks and labels: what nobody said."""
        return tuple(merged([*self.directions, *((t.start, t.words) for t in self.turns)]))

    def counts(self, name: str) -> bool:
        """Whether a voice counts as the speaker's. If no label is theirs, all but guests do."""
        return name == self.host if self.host else name not in self.guests

    def left_out(self) -> tuple[Span, ...]:
        """All but the words of the text's own speaker."""
        others = [(turn.start, turn.end) for turn in self.turns if not self.counts(turn.speaker)]
        return tuple(merged([*self.markup(), *others])) if self.turns else tuple(self.directions)

    @cached_property
    def passages(self) -> dict[str, list[Span]]:
        """What each voice says, without its labels. Unlabelled text is the host's, or else ""'s."""
        nobody = self.host or ""
        opening = self.turns[0].start if self.turns else len(self.text)
        found: dict[str, list[Span]] = {nobody: [(0, opening)]}
        ends, last = [*(turn.start for turn in self.turns[1:]), len(self.text)], nobody
        for label, turn, end in zip(self.labels, self.turns, ends, strict=False):
            found.setdefault(turn.speaker, []).append((turn.words, turn.end))
            # Whoever is interrupted goes on without a label.
            interrupts = turn.speaker in self.guests or CROWD.fullmatch(label.key)
            last = last if interrupts else turn.speaker
            found[self.host if self.host and not interrupts else last].append((turn.end, end))
        return {name: merged(spans) for name, spans in found.items()}

    def words_of(self, *names: str) -> tuple[str, tuple[Span, ...]]:
        """Some voices' passages as a text of their own, and the directions in it."""
        parts, spans, length = [], [], 0
        for start, end in sorted(x for name in names for x in self.passages.get(name, ())):
            passage = self.text[start:end]
            start += len(passage) - len(passage.lstrip())
            if passage := passage.strip():
                end = start + len(passage)
                first = max(bisect_left(self.directions, (start, 0)) - 1, 0)
                for a, b in self.directions[first : bisect_left(self.directions, (end, 0))]:
                    spans.append((max(a, start) + length - start, min(b, end) + length - start))
                parts.append(passage)
                length += len(passage) + 2
        return "\n\n".join(parts), tuple(merged(spans))

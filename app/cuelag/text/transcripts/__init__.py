"""What in a transcript is not the speaker's own words: stage directions, labels, others' turns."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from cuelag.text.transcripts.directions import Span, find_directions, merged
from cuelag.text.transcripts.labels import (
    CROWD,
    OPENING,
    SENTENCE_END,
    WEAK_ROLE,
    Label,
    accepted,
    candidates,
    key_of,
    own_keys,
    people,
)

__all__ = ["Span", "Transcript", "Turn", "find_directions"]

_LONGEST_INTERRUPTION = 3000


@dataclass(frozen=True)
class Turn:
    """A label from `start` to `words`, and what is said from there to `end`."""

    speaker: str
    start: int
    words: int
    end: int


class Transcript:
    """A text's `directions` and `turns`. `speakers` lists who takes part, if it is a dialogue.

    `speaker` is whose text it is, and `own_labels` are their labels if their name does not tell.
    With `labelled`, any two labels make a dialogue if the text starts with one.
    """

    def __init__(
        self, text: str, speaker: str = "", own_labels: Collection[str] = (), labelled: bool = False
    ) -> None:
        self._text, self._speaker = text, speaker
        self.directions = find_directions(text)
        labels: list[Label] = []
        for label in sorted(candidates(text), key=lambda label: label.start):
            inside = any(start < label.end <= end for start, end in self._near(label))
            if not inside and (not labels or label.start >= labels[-1].end):
                labels.append(label)
        own = {label.key for label in labels} & set(map(key_of, own_labels)) or own_keys(
            labels, speaker
        )
        labels, self._dialogue = accepted(text, labels, own, labelled)
        self._roles = {x.key for x in labels if x.role or WEAK_ROLE.fullmatch(x.key)} - own
        names = people(labels, own, speaker)
        self._guests = {names[key] for key in self._roles}
        self._host = next((names[key] for key in own if key in names), None)
        self.turns = list(self._turns(labels, names))
        spoken = dict.fromkeys(names[x.key] for x in labels if not CROWD.fullmatch(x.key))
        # Otherwise much of the text has no label, and to split it would lose that.
        whole = self._dialogue and (self._host or labels[0].start <= OPENING)
        self.speakers = tuple(spoken) if whole else ()

    def _near(self, label: Label) -> list[Span]:
        at = bisect_left(self.directions, (label.end, 0))
        return self.directions[max(at - 1, 0) : at]

    def _turns(self, labels: list[Label], names: dict[str, str]) -> Iterator[Turn]:
        """A turn runs to the next label. An interruption of unlabelled speech is one paragraph."""
        throughout = self._dialogue and labels[0].start <= OPENING
        for label, after in zip(labels, [*labels[1:], None], strict=False):
            end = after.start if after else len(self._text)
            answered = after is not None and after.key not in self._roles
            if names[label.key] == self._host:
                whole = True
            elif CROWD.fullmatch(label.key) or not self._dialogue:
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
    ends = re.compile(r"(?<=[.?!)\]\"'”’])[^\S\n]*\n|\n[^\S\n]*\n")
    if found := ends.search(text, start, start + _LONGEST_INTERRUPTION):
        return found.start()
    if found := re.compile(rf"{SENTENCE_END}(?=\s+\S)|(?=\n)").search(text, start):
        return found.end()
    return min(len(text), _LONGEST_INTERRUPTION)

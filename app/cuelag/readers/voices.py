"""Whose words count in each text, and what the report and the preview say of that."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from cuelag.documents import speaker_of
from cuelag.readers.drafts import Draft
from cuelag.readers.options import ImportSettings
from cuelag.readers.sources import clean_text
from cuelag.text.transcripts import Span, Transcript, count_words
from cuelag.text.transcripts.cast import named_keys
from cuelag.text.transcripts.names import key_of

_PERSONAL = ("author", "party", "ideology")
_MOST_LISTED = 10
# A title and a list of participants are shorter than this, and a speech is longer.
_SHORTEST_UNLABELLED_SPEECH = 200
_OWN_QUESTIONS = (
    "Its brief questions and long answers read as a column's, so both count. If someone else "
    "asks them, name Q among the other labels."
)


@dataclass(frozen=True)
class Voice:
    """Someone whose turns are labelled, in all the texts that have been read."""

    name: str
    turns: int
    words: int
    counted_words: int
    opening: str

    @property
    def counted(self) -> Literal["yes", "no", "in some texts"]:
        """Whether their words count."""
        whole = self.counted_words == self.words
        return "no" if not self.counted_words else "yes" if whole else "in some texts"


class Voices:
    """Marks or splits texts by their turns. It keeps the `cast`, and counts unsplit `debates`."""

    def __init__(self, settings: ImportSettings) -> None:
        self._settings = settings
        pairs = (pair.rpartition("=") for pair in settings.speaker_names)
        self._names = {old: new.strip() for old, _, new in pairs}
        self.cast: dict[str, Voice] = {}
        self.debates = 0

    def documents(self, draft: Draft) -> Iterator[Draft]:
        """The documents in a text, each with the spans that are not its speaker's words."""
        mode, speaker = self._settings.turns, speaker_of(draft.metadata)
        transcript = Transcript(draft.text, speaker, self._settings.cast(), mode == "split")
        if transcript.asks_itself and mode == "own":
            draft = replace(draft, notes=(*draft.notes, _OWN_QUESTIONS))
        if mode == "own" and not (transcript.markup() or self._settings.speaker_labels):
            yield draft
            return
        notes = [*draft.notes, *self._unfound(transcript)]
        draft = replace(draft, notes=tuple(notes))
        if mode == "split" and transcript.speakers:
            yield from self._split(draft, transcript, speaker)
            return
        if mode == "split":
            notes.append("No turns of several speakers were found, so it was not split.")
        voices = list(dict.fromkeys(turn.speaker for turn in transcript.turns))
        kept = [name for name in voices if mode == "all" or transcript.counts(name)]
        spans = transcript.markup() if mode == "all" else transcript.left_out()
        self._record(transcript, kept)
        self.debates += mode == "own" and len(kept) > 1
        if mode != "all" and not transcript.host and (len(kept) > 1 or (kept and speaker)):
            notes.append(
                f"No label is the speaker's, so the turns of {_listed(kept)} count. "
                "Name the speaker or their labels, or split the text by speaker."
            )
        notes += _left_out(transcript, spans, [name for name in voices if name not in kept])
        yield replace(draft, notes=tuple(notes), left_out=spans)

    def _unfound(self, transcript: Transcript) -> list[str]:
        keys = {label.key for label in transcript.labels}
        wanted = self._settings.speaker_labels
        if wanted and not named_keys(wanted, keys):
            found = _listed(turn.speaker for turn in transcript.turns)
            named = clean_text(" or ".join(wanted))
            return [f"No turn has the label {named}. Its labels: {found or 'none'}."]
        return []

    def _split(self, draft: Draft, transcript: Transcript, speaker: str) -> Iterator[Draft]:
        """A document for each speaker, which holds their own passages and no others."""
        voices: dict[str, list[str]] = {}
        for voice in transcript.speakers:
            given = (new for old, new in self._names.items() if named_keys([old], [key_of(voice)]))
            voices.setdefault(next(given, voice), []).append(voice)
        if speaker and count_words(*transcript.words_of("")) > _SHORTEST_UNLABELLED_SPEECH:
            voices.setdefault(speaker, []).append("")
        self._record(transcript, transcript.speakers)
        parts = {name: transcript.words_of(*theirs) for name, theirs in voices.items()}
        parts = {name: part for name, part in parts.items() if count_words(*part)}
        lost = count_words(draft.text) - sum(count_words(*part) for part in parts.values())
        gone = [t.speaker for t in transcript.turns if t.speaker not in transcript.speakers]
        causes = [f"the turns of {_listed(gone)}"] * bool(gone)
        causes += ["text with no label"] * (
            "" not in voices.get(speaker, ()) and bool(transcript.words_of("")[0])
        )
        notes = [*draft.notes, _account(lost, draft.text, causes, "in no speaker's document")]
        if not parts:
            yield replace(draft, left_out=transcript.left_out(), notes=tuple(notes))
        for name, (text, spans) in parts.items():
            own = not speaker or speaker in (name, *voices[name])
            kept = {k: v for k, v in draft.metadata.items() if own or k not in _PERSONAL}
            slug = "-".join(re.findall(r"\w+", name.lower()))
            yield replace(
                draft,
                id=f"{draft.id}/{slug}" if draft.id else "",
                default_id=f"{draft.default_id}/{slug}",
                text=text,
                left_out=spans,
                metadata=kept | {"speaker": name},
                notes=(f"It holds the {count_words(text, spans):,} words of {name}.", *notes),
            )
            notes = []

    def _record(self, transcript: Transcript, counted: Iterable[str]) -> None:
        counted = set(counted)
        for name, turns in Counter(turn.speaker for turn in transcript.turns).items():
            text, spans = transcript.words_of(name)
            words = count_words(text, spans)
            known = self.cast.get(name) or Voice(name, 0, 0, 0, " ".join(text[:120].split()))
            self.cast[name] = replace(
                known,
                turns=known.turns + turns,
                words=known.words + words,
                counted_words=known.counted_words + words * (name in counted),
            )


def _left_out(transcript: Transcript, spans: tuple[Span, ...], gone: list[str]) -> list[str]:
    if not spans:
        return []
    text = transcript.text
    lost = sum(len(text[start:end].split()) for start, end in spans)
    return [_account(lost, text, [f"the turns of {_listed(gone)}"] * bool(gone), "left out")]


def _account(lost: int, text: str, causes: list[str], where: str) -> str:
    causes = [*causes, "any labels, stage directions and marks"]
    verb = "is" if lost == 1 else "are"
    return (
        f"{lost:,} of the text's {len(text.split()):,} words {verb} {where}: {'; '.join(causes)}."
    )


def _listed(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _MOST_LISTED:,} more" if names[_MOST_LISTED:] else ""
    return ", ".join(names[:_MOST_LISTED]) + more

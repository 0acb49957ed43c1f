"""Keeping the same voices counted when a stored document is edited.

The spans that were left out record what the import decided, whatever its settings were.
"""

from bisect import bisect_right
from collections.abc import Sequence

from cuelag.text.transcripts import Cast, Span, Transcript, count_words
from cuelag.text.transcripts.directions import merged
from cuelag.text.transcripts.labels import candidates

Spans = Sequence[Sequence[int]]


def after_correction(old: str, left_out: Spans, new: str, speaker: str) -> tuple[Span, ...]:
    """What to leave out of a corrected text, so that the voices that counted still do."""
    cast = _cast_of(old, left_out)
    # A new voice is judged as at an import, unless every voice counted.
    if everyone := len(cast.own) > 1 and not cast.others:
        cast = Cast((), cast.own, cast.words)
    transcript = Transcript(new, speaker, cast)
    spans = transcript.markup() if everyone else transcript.left_out()
    before = Transcript(old, speaker, cast).turns
    if before and transcript.turns and _silent(old, left_out, 0, before[0].start):
        spans = tuple(merged([(0, transcript.turns[0].start), *spans]))
    return spans


def after_renaming(text: str, left_out: Spans, old: str, new: str) -> tuple[Span, ...]:
    """What to leave out once the speaker has another name.

    Only a name that picks out another voice of the text changes it, and only if the old name,
    and not the import's settings, chose the voices.
    """
    stored = tuple((start, end) for start, end in left_out)
    if old == new or not stored or (after := Transcript(text, new)).host is None:
        return stored
    if stored != (before := Transcript(text, old)).left_out():
        return stored
    theirs = {turn.start for turn in after.turns if turn.speaker == after.host}
    same = any(turn.start in theirs for turn in before.turns if turn.speaker == before.host)
    return stored if same else after.left_out()


def _cast_of(text: str, left_out: Spans) -> Cast:
    """The labels whose turns count, those whose turns do not, and those that count as words."""
    # A label of a shape that only the user could name ends a span.
    lines = {text[start:end].rpartition("\n")[2] for start, end in left_out}
    found = candidates(text, [x for x in lines if len(x.split()) <= 4 and x[-1:] in [*"=|>»/"]])
    own, others = set(), set()
    labelled = [x for x in found if _silent(text, left_out, x.start, x.end)]
    for label, after in zip(labelled, [*labelled[1:], None], strict=False):
        end = after.start if after else len(text)
        line_end = text.find("\n", label.end + 2, end)
        said = (label.end, end if line_end < 0 else line_end)
        if not _silent(text, left_out, *said):
            own.add(label.name)
        elif label.opens and (label.style == "colon" or label.marked or not own):
            others.add(label.name)
    words = {x.name for x in found if x.opens} - {x.name for x in labelled}
    return Cast(own, others - own - words, words)


def _silent(text: str, left_out: Spans, start: int, end: int) -> bool:
    """Whether no word between these places counts."""
    first = max(bisect_right(left_out, start, key=lambda span: span[0]) - 1, 0)
    last = bisect_right(left_out, end, key=lambda span: span[0])
    near = [(max(a, start) - start, min(b, end) - start) for a, b in left_out[first:last]]
    return not count_words(text[start:end], merged(near))

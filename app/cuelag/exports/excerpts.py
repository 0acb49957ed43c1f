"""Short stretches of text around cues."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from cuelag.text.searching import SENTENCE_END, search_pattern

Span = tuple[int, int]

CONTEXT = 130
_SENTENCE_END = re.compile(rf"{SENTENCE_END.pattern}\s*|\n+")


class Excerpt(BaseModel):
    """A stretch of a document. `cues` and `left_out` are character spans of `text`."""

    text: str
    cues: list[Span]
    left_out: list[Span]


def excerpt(
    text: str,
    cues: Sequence[Span],
    left_out: Sequence[Sequence[int]] = (),
    context: int = CONTEXT,
    offset: int = 0,
) -> Excerpt:
    """The cues with their sentences or, where those run past `context`, with whole words.

    `text` may be a part of the document that begins at `offset` and reaches past the context.
    """
    first, last = cues[0][0] - offset, cues[-1][1] - offset
    start, end, before, after = max(first - context, 0), last + context, "", ""
    if ends := list(_SENTENCE_END.finditer(text, start, first)):
        start = ends[-1].end()
    elif start + offset:
        gap = re.compile(r"\s+").search(text, start, first)
        start, before = gap.end() if gap else first, "…"
    if close := _SENTENCE_END.search(text, last, end):
        end = close.end()
    elif end < len(text):
        end, after = max(text.rfind(" ", last, end), last), "…"
    shown, shift = text[start:end].rstrip(), len(before) - start - offset
    clipped = ((max(a, start + offset), min(b, start + offset + len(shown))) for a, b in left_out)
    return Excerpt(
        text=before + shown + after,
        cues=[(a + shift, b + shift) for a, b in cues],
        left_out=[(a + shift, b + shift) for a, b in clipped if a < b],
    )


def first_hit(text: str, search: str) -> Excerpt | None:
    """Where a search first occurs in a text, if it does."""
    found = search.strip() and re.search(search_pattern(search), text)
    return excerpt(text, [found.span()], context=CONTEXT // 2) if found else None

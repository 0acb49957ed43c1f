"""Short stretches of text around cues."""

import re
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import func, literal, select, union_all
from sqlalchemy.orm import Session

from cuelag.inference.evidence import Evidence
from cuelag.services.runs.speeches import alias
from cuelag.store.tables import DocumentRow, SpeechRow, TextRow

Span = tuple[int, int]

CONTEXT = 130
# Without full texts: one cue with a few words around it, and never a tenth of any document.
_SHORT_CONTEXT = 40
_MOST_SHOWN = 0.1
_SENTENCE_END = re.compile(r"(?<![A-Z][a-z])(?<![A-Z])[.!?][\"”’]?\s+|\n+")


class Excerpt(BaseModel):
    """A stretch of a document. `cues` and `left_out` are character spans of `text`."""

    text: str
    cues: list[Span]
    left_out: list[Span]


class Passage(Excerpt):
    """An excerpt from the run's document at `position`, which begins at its cue number `cue`.

    `probability` is the mean chance, over its cues, of the ideology that it is shown for.
    """

    title: str
    date: str
    position: int
    cue: int
    probability: float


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
    found = search.strip() and re.search(re.escape(search.strip()), text, re.IGNORECASE)
    return excerpt(text, [found.span()], context=CONTEXT // 2) if found else None


def passages_of(
    session: Session, run_id: int, evidence: Evidence, full_texts: bool
) -> list[tuple[int, Passage]]:
    """A group's passages, each with the number of its facet. Only those stretches are fetched."""
    records = evidence["passages"]
    if not len(records):
        return []
    context = CONTEXT if full_texts else _SHORT_CONTEXT
    spans = [sorted({(a, b) for a, b in each}) for each in records["spans"].tolist()]
    spans = spans if full_texts else [each[:1] for each in spans]
    starts = [max(each[0][0] - context, 0) for each in spans]
    speeches = session.execute(
        select(SpeechRow.position, DocumentRow)
        .join(DocumentRow, DocumentRow.id == SpeechRow.document_id)
        .where(SpeechRow.run_id == run_id, SpeechRow.position.in_(records["document"].tolist()))
    )
    documents = dict(speeches.all())
    stretches = union_all(
        *(
            select(
                literal(at, literal_execute=True),
                func.substr(TextRow.body, start + 1, each[-1][1] + context + 1 - start),
            ).where(TextRow.id == documents[position].text_id)
            for at, (position, start, each) in enumerate(
                zip(records["document"].tolist(), starts, spans, strict=True)
            )
        )
    )
    found = []
    words_shown: Counter[int] = Counter()
    for at, text in sorted(map(tuple, session.execute(stretches))):
        facet, position, cue, probability, _ = records[at].tolist()
        row = documents[position]
        cut = excerpt(text, spans[at], row.left_out, context, starts[at])
        words_shown[position] += len(cut.text.split())
        if not full_texts and (
            cut.left_out or words_shown[position] > _MOST_SHOWN * row.word_count
        ):
            continue
        about = {"title": row.fields.get("title") or row.key, "date": row.fields.get("date", "")}
        about = about if full_texts else {"title": alias(position), "date": ""}
        place = {"position": position, "cue": cue, "probability": round(probability, 4)}
        found.append((facet, Passage(**dict(cut), **about, **place)))
    return found

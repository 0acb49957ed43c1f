"""A text cut into the pieces that a page marks: cues, and what was left out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Piece(NamedTuple):
    """`cue` is the position of the cue that the piece belongs to, if any."""

    text: str
    cue: int | None = None
    left_out: bool = False


def pieces(
    text: str, left_out: Iterable[tuple[int, int]], cues: Sequence[tuple[int, int]] = ()
) -> Iterator[Piece]:
    """The whole text, in order. Where two cues overlap, the first keeps the shared words."""
    spans = [(*span, None) for span in left_out] + [(*span, at) for at, span in enumerate(cues)]
    done = 0
    for start, end, cue in sorted(spans, key=lambda span: span[:2]):
        if start > done:
            yield Piece(text[done:start])
        if end > done:
            yield Piece(text[max(start, done) : end], cue, cue is None)
            done = end
    yield Piece(text[done:])


def cues_alone(phrases: Sequence[str], lags: Sequence[int]) -> Iterator[Piece]:
    """Where the text is withheld: its cues, with a dot for every few words between them."""
    for at, (phrase, lag) in enumerate(zip(phrases, lags, strict=True)):
        yield Piece(" " + "· " * min(-(-lag // 4), 25), left_out=True)
        yield Piece(phrase, at)

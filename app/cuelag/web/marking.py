"""A text cut into the pieces that a page marks: cues, stretches, and what was left out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from cuelag.analysis.stretches import Stretch
from cuelag.tree import ROOT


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


def by_stretch(
    cut: Iterable[Piece], stretches: Sequence[Stretch]
) -> Iterator[tuple[Stretch | None, list[Piece]]]:
    """The pieces from each ideology's first cue to its last. Neutral text has no stretch."""
    marked = [stretch for stretch in stretches if stretch.ideology != ROOT]
    of_cue = {cue: s for s in marked for cue in range(s.first_cue, s.last_cue + 1)}
    following: Stretch | None = None

    def stretch_of(piece: Piece) -> Stretch | None:
        nonlocal following
        if piece.cue is None:
            return following
        own = of_cue.get(piece.cue)
        following = own if own and piece.cue < own.last_cue else None
        return own

    return ((stretch, list(together)) for stretch, together in groupby(cut, stretch_of))

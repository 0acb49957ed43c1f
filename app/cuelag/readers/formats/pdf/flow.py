"""Blocks as paragraphs. A sentence runs on over the end of a column or of a page."""

import re
from collections import Counter

from cuelag.readers.formats.pdf.layout import SAME_SIZE, Block

_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")
_FINISHED = re.compile(r"""[.?!:)\]]["'”’»]?$""")
_MOST_INSERTS = 4


def flowed(pages: list[list[Block]]) -> str:
    """The text. A headline, quote or footnote that interrupts a sentence follows its paragraph."""
    blocks = _without_furniture(pages)
    lengths = sorted(len(line) for block in blocks for line in block.lines)
    paragraphs: list[list[str]] = []
    taken: set[int] = set()
    for first in range(len(blocks)):
        if first in taken:
            continue
        at: int | None = first
        paragraphs.append([])
        while at is not None and at not in taken:
            taken.add(at)
            paragraphs[-1] += blocks[at].lines
            at = _sequel(blocks, at, 0.7 * lengths[len(lengths) * 3 // 4])
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _without_furniture(pages: list[list[Block]]) -> list[Block]:
    """All but page numbers, and what most pages have in their margins whatever its numbers."""
    marks = [
        [re.sub(r"\d+", "#", " ".join(x.lines).lower()) if x.marginal else "" for x in page]
        for page in pages
    ]
    uses = Counter(mark for page in marks for mark in set(page))
    return [
        block
        for page, theirs in zip(pages, marks, strict=True)
        for block, mark in zip(page, theirs, strict=True)
        if not (mark and (_PAGE_NUMBER.fullmatch(mark) or uses[mark] > max(len(pages) / 3, 1)))
    ]


def _sequel(blocks: list[Block], at: int, full_line: float) -> int | None:
    """The block in which an unfinished sentence goes on."""
    last, size = blocks[at].lines[-1], blocks[at].size
    if _FINISHED.search(last):
        return None
    following = range(at + 1, min(at + 2 + _MOST_INSERTS, len(blocks)))
    alike = [n for n in following if size / SAME_SIZE <= blocks[n].size <= size * SAME_SIZE]
    broken = last[-1] in "-\u00ad\u2010"
    for n in alike:
        if blocks[n].lines[0][0].islower():
            return n
        # Only a block in capitals is passed over when it is set in the same size.
        if not blocks[n].lines[0].isupper() or last.isupper():
            return n if broken or len(last) > full_line else None
    return None

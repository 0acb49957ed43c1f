"""A page's lines, gathered into blocks in reading order.

PDFium gives the characters in the order in which they are drawn, and is asked only where each
line is, since asking of each character would take far longer than reading the page.
"""

import re
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from math import hypot

from pypdfium2 import PdfTextPage, raw

# PDFium writes \ufffe for a hyphen that ends a line, and no line end after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_WORD_START = re.compile(r"(?<=\s)\S")
# TeX's bitmap fonts do not say which letters they draw, but have these at fixed places.
_TEX_LIGATURES = dict(enumerate("ﬀﬁﬂﬃﬄ", 0x1B))
_MARGIN = 0.09
_SMALLEST_SIZE = 2
# These are in sizes of a line's font.
_COLUMN_GAP = 1.2
_LINE_GAP = 0.6
SAME_SIZE = 1.15
# A bullet or a number, which belongs to the text beside it.
_LONGEST_BULLET = 4
_OPEN_BLOCKS = 8
_MOST_BLOCKS_TO_SORT = 300


@dataclass(slots=True)
class Block:
    """Lines of one `size`, one below another. A `marginal` block is at the page's head or foot."""

    lines: list[str]
    left: float
    bottom: float
    right: float
    top: float
    size: float
    sideways: bool = False
    marginal: bool = False


def blocks_of(page: PdfTextPage, foot: float, head: float, *, tex: bool) -> list[Block]:
    """The blocks of a page that reaches from `foot` to `head`. `tex` is whether TeX set it."""
    lines = list(_lines(_Page(page, tex)))
    if 2 * sum(line.sideways for line in lines) > len(lines):
        # On a page that is turned, only the order of drawing is trusted.
        return [Block([x.lines[0] for x in lines], 0, 0, 0, 0, lines[0].size)]
    blocks: list[Block] = []
    for line in lines:
        for block in blocks[: -_OPEN_BLOCKS - 1 : -1]:
            if _takes(block, line):
                break
        else:
            blocks.append(line)
    margin = _MARGIN * (head - foot)
    for block in blocks:
        block.marginal = block.bottom > head - margin or block.top < foot + margin
    return _in_order(blocks) if len(blocks) <= _MOST_BLOCKS_TO_SORT else blocks


class _Page:
    """A page's `text`, and where its parts are. Places are offsets into the text."""

    def __init__(self, page: PdfTextPage, tex: bool) -> None:
        self.text, self._handle = page.get_text_range(errors="replace"), page.raw
        self.text = self.text.translate(_TEX_LIGATURES) if tex else self.text
        self._aligned = len(self.text) == page.count_chars()
        self._edges, self._matrix = [c_double() for _ in range(4)], raw.FS_MATRIX()

    def _index(self, at: int) -> int:
        if self._aligned:
            return at
        units = len(self.text[:at].encode("utf-16-le")) // 2
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, units))

    def pieces(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each part of a line that was drawn on its own."""
        found, first, edges = [], self._index(start), self._edges
        count = raw.FPDFText_CountRects(self._handle, first, self._index(end - 1) - first + 1)
        for number in range(count):
            raw.FPDFText_GetRect(self._handle, number, *edges)
            found.append((edges[0].value, edges[2].value))
        return found or [(0, 0)]

    def left_of(self, at: int) -> float:
        """Where a character starts."""
        raw.FPDFText_GetCharOrigin(self._handle, self._index(at), *self._edges[:2])
        return self._edges[0].value

    def line(self, start: int, end: int, left: float, right: float) -> Block:
        """A block of one line."""
        # A line's first letter may be an initial, and its last a footnote's number.
        middle, matrix = (start + end) // 2, self._matrix
        while self.text[middle].isspace():
            middle -= 1
        index = self._index(middle)
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * hypot(matrix.c, matrix.d)
        if size < _SMALLEST_SIZE:  # A font that draws its own letters may give any size.
            size = max(2 * (right - left) / (end - start), _SMALLEST_SIZE)
        words = " ".join(self.text[start:end].replace("\ufffe", "-").split())
        bottom, sideways = matrix.f - size / 5, abs(matrix.b) > abs(matrix.a) or matrix.a < 0
        return Block([words], left, bottom, right, bottom + size, size, sideways)


def _lines(page: _Page) -> Iterator[Block]:
    """A block for each line, or for each column's part of it."""
    for found in _LINE.finditer(page.text):
        start, end = found.span()
        pieces = page.pieces(start, end)
        if len(pieces) == 1:
            yield page.line(start, end, *pieces[0])
            continue
        line = page.line(start, end, min(pieces)[0], max(right for _, right in pieces))
        gaps = [(a[1], b[0]) for a, b in pairwise(pieces) if b[0] - a[1] > _COLUMN_GAP * line.size]
        if not gaps:
            yield line
            continue
        left = line.left
        for word in _WORD_START.finditer(page.text, start, end):
            if gaps and page.left_of(word.start()) > sum(gaps[0]) / 2:
                (right, following), before = gaps.pop(0), page.text[start : word.start()].rstrip()
                # A speaker's label may hang in the margin.
                if len(before) > _LONGEST_BULLET and not before.endswith(":"):
                    yield page.line(start, start + len(before), left, right)
                    start, left = word.start(), following
        yield page.line(start, end, left, line.right)


def _takes(block: Block, line: Block) -> bool:
    """Add a line to the block that it continues, or pass over one that is printed on its last."""
    if line.left > block.right or line.right < block.left:
        return False
    if not line.size / SAME_SIZE <= block.size <= line.size * SAME_SIZE:
        return False
    if abs(block.bottom - line.bottom) < line.size / 4:
        return line.lines[0] == block.lines[-1]
    if not -line.size / 2 < block.bottom - line.top < _LINE_GAP * line.size:
        return False
    block.lines += line.lines
    block.left, block.right = min(block.left, line.left), max(block.right, line.right)
    block.bottom = line.bottom
    return True


def _in_order(blocks: list[Block]) -> list[Block]:
    """Columns from left to right, and what spans them from top to bottom."""
    if len(blocks) < 2:
        return blocks
    if columns := _columns(blocks):
        return [block for column in columns for block in _in_order(column)]
    bands: list[list[Block]] = []
    floor = float("inf")
    for block in sorted(blocks, key=lambda block: -block.top):
        if block.top - block.size / 4 < floor:
            bands.append([])
        bands[-1].append(block)
        floor = min(floor, block.bottom)
    if len(bands) == 1:
        return sorted(blocks, key=lambda x: (-round(x.top / max(blocks[0].size, 1)), x.left))
    # Two columns may both end a paragraph at the same height, and still go on below it.
    sections = bands[:1]
    for band in bands[1:]:
        if not band[0].marginal and _columns(sections[-1]) and _columns(sections[-1] + band):
            sections[-1] += band
        else:
            sections.append(band)
    return [block for section in sections for block in _in_order(section)]


def _columns(blocks: list[Block]) -> tuple[list[Block], list[Block]] | None:
    """The two sides of a gap from top to bottom, if both are text and not labels or figures."""
    if len(blocks) < 2 or any(block.marginal for block in blocks):
        return None
    ordered = sorted(blocks, key=lambda block: block.left)
    width, reach = max(block.right for block in blocks) - ordered[0].left, ordered[0].right
    for at, block in enumerate(ordered[1:], 1):
        sides = ordered[:at], ordered[at:]
        if block.left > reach and all(_is_column(side, width) for side in sides):
            beside = min(max(x.top for x in side) for side in sides)
            if beside > max(min(x.bottom for x in side) for side in sides):
                return sides
        reach = max(reach, block.right)
    return None


def _is_column(blocks: list[Block], width: float) -> bool:
    return any(len(x.lines) > 1 or x.right - x.left > width / 4 for x in blocks)

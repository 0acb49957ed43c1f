"""A page's lines, gathered into blocks in reading order.

PDFium gives the characters in the order in which they are drawn, and is asked only where each
line is: asking of each character would take twenty times as long.
"""

import re
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise

from pypdfium2 import PdfTextPage, raw

# PDFium writes \ufffe for a hyphen that ends a line, and no line end after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_MARGIN = 0.09
# These are in heights of a line's font.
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
    marginal: bool = False


def blocks_of(page: PdfTextPage, foot: float, head: float) -> list[Block]:
    """The blocks of a page that reaches from `foot` to `head`."""
    lines = list(_lines(page))
    if 2 * sum(x.top - x.bottom > x.right - x.left for x in lines if len(x.lines[0]) > 9) > len(
        lines
    ):
        # The text runs sideways, so only the order of drawing can be trusted.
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


def _lines(page: PdfTextPage) -> Iterator[Block]:
    """A block for each line, or for each column's part of it."""
    text, handle = page.get_text_range(errors="replace"), page.raw
    aligned = len(text) == page.count_chars()
    edges, box = [c_double() for _ in range(4)], raw.FS_RECTF()

    def index(at: int) -> int:
        units = at if aligned else len(text[:at].encode("utf-16-le")) // 2
        return at if aligned else int(raw.FPDFText_GetCharIndexFromTextIndex(handle, units))

    def rectangles(start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each piece that was drawn on its own."""
        found, first = [], index(start)
        for number in range(raw.FPDFText_CountRects(handle, first, index(end - 1) - first + 1)):
            raw.FPDFText_GetRect(handle, number, *edges)
            found.append((edges[0].value, edges[2].value))
        return found or [(0, 0)]

    def block(start: int, end: int, left: float, right: float) -> Block:
        # A line's first letter may be an initial, and its last a footnote's number.
        middle = (start + end) // 2
        while text[middle].isspace():
            middle -= 1
        raw.FPDFText_GetLooseCharBox(handle, index(middle), box)
        words = " ".join(text[start:end].replace("\ufffe", "-").split())
        return Block([words], left, box.bottom, right, box.top, box.top - box.bottom)

    for found in _LINE.finditer(text):
        start, end = found.span()
        pieces = rectangles(start, end)
        line = block(start, end, min(pieces)[0], max(right for _, right in pieces))
        gaps = [(a[1], b[0]) for a, b in pairwise(pieces) if b[0] - a[1] > _COLUMN_GAP * line.size]
        if not gaps:
            yield line
            continue
        left = line.left
        for word in re.compile(r"(?<=\s)\S").finditer(text, start, end):
            raw.FPDFText_GetLooseCharBox(handle, index(word.start()), box)
            if gaps and box.left > sum(gaps[0]) / 2:
                (right, following), before = gaps.pop(0), text[start : word.start()].rstrip()
                # A speaker's label may hang in the margin.
                if len(before) > _LONGEST_BULLET and not before.endswith(":"):
                    yield block(start, start + len(before), left, right)
                    start, left = word.start(), following
        yield block(start, end, left, line.right)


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

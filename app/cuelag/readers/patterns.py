"""Metadata from folder and file names, by a pattern such as `{speaker}/{date}_*`."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.readers.dates import is_date_column

_MAX_BLANKS = 8
# A date holds the same dashes and underscores that set it apart from the rest of a name.
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-_./]\d\d?[-_./]\d\d?|\d\d?[-_.]\d\d?[-_.](?:\d{4}|\d\d)|\d{8}"
    r"|\d{4}[-_./]\d\d|\d{4})(?!\d)"
)


@lru_cache(maxsize=16)
def compile_pattern(pattern: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The pattern's columns, and its pieces: plain text, then a column or stars, and so on."""
    pieces = re.split(r"(\{[^{}]*\}|\*+)", pattern.strip().replace("\\", "/").strip("/"))
    columns = tuple(normalise_column(piece[1:-1]) for piece in pieces[1::2] if piece[0] == "{")
    if not columns or not all(columns) or re.search("[{}]", "".join(pieces[::2])):
        raise InputError(
            f"The pattern {pattern!r} must name columns in braces, as in {{speaker}}/{{date}}_*."
        )
    if len(set(columns)) < len(columns):
        raise InputError(f"The pattern {pattern!r} names a column twice.")
    if len(pieces) // 2 > _MAX_BLANKS:
        raise InputError(f"A pattern may hold at most {_MAX_BLANKS} columns and stars.")
    return columns, tuple(pieces)


def match_path(pattern: str, path: str) -> dict[str, str] | None:
    """The values in the end of `path`, whose extension the pattern may leave out."""
    columns, pieces = compile_pattern(pattern)
    for dated in (True, False):
        for name in (path.removesuffix(PurePosixPath(path).suffix), path):
            if (values := _match(pieces, name, dated)) is not None:
                return dict(zip(columns, values, strict=True))
    return None


def _match(pieces: tuple[str, ...], name: str, dated: bool) -> list[str] | None:
    """A column takes as little as it can, and a star as much. If `dated`, a date looks like one.

    One regular expression could backtrack for hours. So this finds, from the last piece to the
    first, each place from which the rest fits, and where the piece then ends.
    """
    fits: list[dict[int, int]] = [{len(name): len(name)}]
    for piece in reversed(pieces):
        fits.append(_ends(piece, name, fits[-1], dated))
    at = min((start for start in fits[-1] if not start or name[start - 1] == "/"), default=None)
    if at is None:
        return None
    values = []
    for piece, ends in zip(pieces, reversed(fits), strict=False):
        values += [name[at : ends[at]]] if piece.startswith("{") else []
        at = ends[at]
    return values


def _ends(piece: str, name: str, rest: dict[int, int], dated: bool) -> dict[int, int]:
    """For each place where a piece can start, where it ends. The rest starts at one of `rest`."""
    if not piece.startswith(("{", "*")):
        starts = (end - len(piece) for end in rest if end >= len(piece))
        return {
            at: at + len(piece)
            for at in starts
            if name[at : at + len(piece)].lower() == piece.lower()
        }
    if dated and piece[0] == "{" and is_date_column(normalise_column(piece[1:-1])):
        return {
            start: end
            for end in sorted(rest)
            for start in range(max(end - 10, 0), end)
            if _DATE.fullmatch(name, start, end) and not name[end : end + 1].isdigit()
        }
    ends: dict[int, int] = {}
    for at in range(len(name), -1, -1):
        longer = ends.get(at + 1) if name[at : at + 1] != "/" or piece[:2] == "**" else None
        if piece[0] == "*":
            end = at if longer is None and at in rest else longer
        else:
            end = at + 1 if at + 1 in rest and name[at] != "/" else longer
        if end is not None:
            ends[at] = end
    return ends

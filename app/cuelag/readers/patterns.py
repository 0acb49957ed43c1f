"""Metadata from folder and file names, by a pattern such as `{speaker}/{date}_*`."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.readers.dates import is_date_column

_MAX_BLANKS = 8
_ANYTHING = "[^/]+?"
# A date holds the same dashes and underscores that set it apart from the rest of a name.
_DATE = (
    r"(?<!\d)(?:\d{4}[-_./]\d\d?[-_./]\d\d?|\d\d?[-_.]\d\d?[-_.](?:\d{4}|\d\d)|\d{8}"
    r"|\d{4}[-_./]\d\d|\d{4})(?!\d)"
)


@lru_cache(maxsize=16)
def compile_pattern(pattern: str) -> tuple[tuple[str, ...], tuple[re.Pattern[str], ...]]:
    """The pattern's columns, and expressions to try in turn with a group for each."""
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

    def expression(piece: str, date: str) -> str:
        if piece.startswith("{"):
            return f"({date if is_date_column(normalise_column(piece[1:-1])) else _ANYTHING})"
        return {"*": "[^/]*", "**": ".*"}.get(piece[:2], re.escape(piece))

    return columns, tuple(
        re.compile(f"(?:^|/){''.join(expression(piece, date) for piece in pieces)}$", re.IGNORECASE)
        for date in (_DATE, _ANYTHING)
    )


def match_path(pattern: str, path: str) -> dict[str, str] | None:
    """The values in the end of `path`, whose extension the pattern may leave out."""
    columns, expressions = compile_pattern(pattern)
    for expression in expressions:
        for name in (path.removesuffix(PurePosixPath(path).suffix), path):
            if found := expression.search(name):
                return dict(zip(columns, found.groups(), strict=True))
    return None

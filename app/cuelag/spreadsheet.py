"""Cells that a spreadsheet shows as text, and never runs as a formula."""

import re

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?(?:e[-+]?\d+)?", re.IGNORECASE)


def safe_cell(value: str) -> str:
    """`value`, behind an apostrophe if it could start a formula. Numbers stay numbers."""
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def plain_cell(cell: str) -> str:
    """The inverse of `safe_cell`."""
    return cell[1:] if cell.startswith("'") and safe_cell(cell[1:]) == cell else cell

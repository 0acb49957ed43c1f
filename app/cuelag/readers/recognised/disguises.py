"""Files in another format that were saved as plain text."""

import re

_OPENINGS = {
    ".json": r'\[?\s*\{\s*"[^"\n]*"\s*:',
    ".html": r"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html\b)",
    ".xml": r"<\?xml\s",
    ".rtf": r"\{\\rtf\d",
    ".vtt": r"WEBVTT\b",
}


def true_suffix(text: str) -> str | None:
    """The extension that a text should have had, if its start shows one."""
    start = text[:1000].lstrip()
    return next((suffix for suffix, opening in _OPENINGS.items() if re.match(opening, start)), None)

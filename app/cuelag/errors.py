"""Failures that are the user's to put right. Each message names the cause."""

from collections.abc import Mapping, Sequence
from typing import Any


class CuelagError(Exception):
    """A failure whose message can be shown to the user as it is."""


class InputError(CuelagError):
    """A file, a setting or a request that cannot be used."""


class LimitError(InputError):
    """Input that is past one of the documented limits."""


class NotFoundError(CuelagError):
    """Nothing is stored under the given name."""


class ConflictError(CuelagError):
    """A name is taken, or something else depends on what would be removed."""


def describe(problems: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's first few complaints, as sentences that say where each is."""
    sentences = []
    for problem in problems[:3]:
        parts = [
            f"item {p + 1}" if isinstance(p, int) else p for p in problem["loc"] if p != "body"
        ]
        sentences.append(f"{', '.join(parts) or 'The request'}: {problem['msg']}.")
    return " ".join(sentences)

"""Patterns that are compiled at their first use, since every command imports this package."""

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self._source), name))
        return found


def compile_lazily(source: str) -> re.Pattern[str]:
    """Has the methods of `re.compile(source)`, but cannot be given to the functions of `re`."""
    return cast(re.Pattern[str], _Pattern(source))

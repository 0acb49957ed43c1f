"""What a lexicon is grown from: seed phrases, and decisions on the phrases that they recruit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

Phrases = Mapping[str, tuple[str, ...]]
"""Phrases by the name of their ideology."""


@dataclass(frozen=True)
class Seeds:
    """`phrases` match as written, wildcards included, and pick out each ideology's passages.

    `accepted` phrases are cues of their ideology whatever the passages say, and `rejected` ones
    never are. Both are matched by their stems, like every recruited phrase.
    """

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    phrases: Phrases
    accepted: Phrases = field(default_factory=dict)
    rejected: Phrases = field(default_factory=dict)

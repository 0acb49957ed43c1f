"""A text with what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Document:
    """A text as imported.

    `left_out` holds the (start, end) character spans that are not the speaker's own words.
    They count as neither cues nor lags. A metadata value that is unknown is absent or empty.
    """

    id: str
    text: str
    metadata: Mapping[str, str] = field(default_factory=dict)
    left_out: tuple[tuple[int, int], ...] = ()

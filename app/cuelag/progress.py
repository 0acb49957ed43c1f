"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the fraction done and the present stage. It may raise, which stops the work."""


def silent(fraction: float, stage: str) -> None:
    """Report nothing."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that makes up `start` to `end` of the whole."""
    return lambda fraction, stage: progress(start + fraction * (end - start), stage)

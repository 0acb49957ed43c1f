"""The files of the lexicon that comes with cuelag."""

import hashlib
from functools import cache
from pathlib import Path

SHIPPED = "us-congress"
DATA = Path(__file__).parents[1] / "data"


def shipped_file(ending: str) -> Path:
    """The lexicon (`.csv.gz`), its seeds (`-seeds.yml`) or its Figure 2 (`-comparison.json`)."""
    return DATA / f"{SHIPPED}{ending}"


def shipped_digest() -> str:
    """A hash that tells one build of the lexicon from another."""
    return _digest(shipped_file(".csv.gz"))


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:32]

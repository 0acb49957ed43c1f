"""Plain text."""

from cuelag.readers.formats import Prose, whole_text
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source


def read(source: Source, limits: Limits) -> Prose:
    """The file's text as it is."""
    return Prose(whole_text(source, limits))

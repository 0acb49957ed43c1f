"""Files to documents, with an account of every file and row."""

from cuelag.readers.dates import normalise_value
from cuelag.readers.entries import REFUSED, Entry, Status
from cuelag.readers.formats import SUFFIXES
from cuelag.readers.importing import read, read_documents
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.previews import Preview, TablePreview, preview
from cuelag.readers.sources import Source, sources_at

__all__ = [
    "REFUSED",
    "SUFFIXES",
    "Entry",
    "ImportSettings",
    "Limits",
    "Preview",
    "Source",
    "Status",
    "TablePreview",
    "normalise_value",
    "preview",
    "read",
    "read_documents",
    "sources_at",
]

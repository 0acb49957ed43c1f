"""One file from which anyone can check a run, with no server or database."""

from cuelag.archive.contents import Archive
from cuelag.archive.reading import read_archive
from cuelag.archive.writing import write_archive

__all__ = ["Archive", "read_archive", "write_archive"]

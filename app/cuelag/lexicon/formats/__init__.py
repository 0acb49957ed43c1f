"""Lexicons in and out of files."""

import re
import warnings
from collections.abc import Callable
from pathlib import Path

from cuelag.errors import InputError
from cuelag.lexicon.formats import dictionaries, own, tables
from cuelag.lexicon.formats.listings import CueList, build
from cuelag.lexicon.formats.own import write_lexicon
from cuelag.lexicon.model import Lexicon
from cuelag.readers.formats import TABLES
from cuelag.readers.options import Limits
from cuelag.readers.sheets import unpacked
from cuelag.readers.sources import Source, clean_text, opened_as_text
from cuelag.settings import TextSettings
from cuelag.tree import Tree

__all__ = ["load_lexicon", "read_lexicon", "write_lexicon"]

_SAGE_LINE = re.compile(r"^[^\t\n]+\t[^\s,;]+:-?[\d.]+(?:[eE][-+]?\d+)?(?:\s|$)", re.MULTILINE)


def load_lexicon(
    place: str | Path, tree: Tree | None = None, language: str | None = None
) -> Lexicon:
    """The lexicon in a file, or the shipped one called `us-congress`. Notes become warnings."""
    shipped = Path(__file__).parents[2] / "data" / f"{Path(place).name}.csv.gz"
    path = shipped if place == Path(place).name and shipped.is_file() else Path(place)
    if not path.is_file():
        raise InputError(f"There is no lexicon file at {place}.")
    text = TextSettings(language) if language else None
    lexicon, notes = read_lexicon(Source.of(path.name, path.read_bytes()), tree, text)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return lexicon


def read_lexicon(
    source: Source, tree: Tree | None = None, text: TextSettings | None = None
) -> tuple[Lexicon, list[str]]:
    """A lexicon in any of the formats, with notes on what was changed or can never match.

    `tree` takes the place of the file's own. `text` is for files that do not carry theirs.
    """
    try:
        file = unpacked(source, Limits())
        if reader := _dictionary_reader(file):
            with opened_as_text(file) as stream:
                return build(reader(clean_text(stream.read())), tree, text or TextSettings())
        table = tables.load(file)
        if own.SETTINGS in table.columns:
            return own.read(table, tree, text)
        return build(tables.listing(table), tree, text or TextSettings())
    except InputError as error:
        raise type(error)(f"{source.name}: {error}") from error


def _dictionary_reader(file: Source) -> Callable[[str], CueList] | None:
    if file.suffix in (".yml", ".yaml"):
        return dictionaries.quanteda
    if file.suffix == ".dic":
        return dictionaries.liwc
    if TABLES.get(file.suffix, "delimited") != "delimited":
        return None
    # ark-sage's output has no extension of its own.
    with opened_as_text(file) as stream:
        sage = _SAGE_LINE.search(stream.read(10_000))
    return dictionaries.ark_sage if sage or file.suffix == ".sage" else None

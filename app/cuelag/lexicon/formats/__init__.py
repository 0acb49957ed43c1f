"""Lexicons in and out of files."""

import re
from collections.abc import Callable

from cuelag.errors import InputError
from cuelag.lexicon.formats import dictionaries, own, tables
from cuelag.lexicon.formats.listings import Listing, build
from cuelag.lexicon.formats.own import write_lexicon
from cuelag.lexicon.model import Lexicon
from cuelag.readers.formats import TABLES
from cuelag.readers.options import Limits
from cuelag.readers.sheets import unpacked
from cuelag.readers.sources import Source, clean_text, opened_as_text
from cuelag.settings import TextSettings
from cuelag.tree import Tree

__all__ = ["read_lexicon", "write_lexicon"]

_SAGE_LINE = re.compile(r"^[^\t\n]+\t[^\s,;]+:-?[\d.]+(?:[eE][-+]?\d+)?(?:\s|$)", re.MULTILINE)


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


def _dictionary_reader(file: Source) -> Callable[[str], Listing] | None:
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

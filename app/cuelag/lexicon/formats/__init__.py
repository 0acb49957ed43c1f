"""Lexicons in and out of files."""

import gzip
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cuelag.errors import InputError
from cuelag.lexicon.formats import dictionaries, nesting, own, tables
from cuelag.lexicon.formats.listings import CueList, Dictionary, Phrase, build, resolve
from cuelag.lexicon.formats.own import write_lexicon
from cuelag.lexicon.formats.seeds import SeedFile, divided, seeds_of, write_seeds
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.seeds import Seeds
from cuelag.lexicon.shipped import SHIPPED, shipped_file
from cuelag.readers.formats import TABLES, read_tables
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sheets import unpacked
from cuelag.readers.sources import Source, clean_text, opened_as_text
from cuelag.readers.tables import Table
from cuelag.settings import TextSettings
from cuelag.tree import Tree

__all__ = [
    "Dictionary",
    "Phrase",
    "SeedFile",
    "load_lexicon",
    "load_seeds",
    "read_dictionary",
    "read_lexicon",
    "read_seeds",
    "shipped_seeds",
    "write_lexicon",
    "write_seeds",
]

_READERS: dict[str, Callable[[str], CueList]] = {
    **dict.fromkeys([".yml", ".yaml"], nesting.quanteda),
    **dict.fromkeys([".ykd", ".lcd", ".xml"], nesting.yoshikoder),
    ".dic": dictionaries.liwc,
    ".cat": dictionaries.wordstat,
    ".lc3": dictionaries.lexicoder,
    ".sage": dictionaries.ark_sage,
}
_PLAIN = ("", ".txt", ".text")
# A file that was saved as plain text is known by how it starts.
_OPENINGS = {
    ".dic": r"\s*%\s*\n",
    ".lc3": r"\s*\+\w",
    ".ykd": r"\s*<(?:\?xml|dictionary)",
    ".yml": r"\s*[^\n,;\t:]+:\s",
    ".cat": r"\s*[^\n\t]+\n(?: *\t.*\n)*? *\t.*\(\d+\) *\n",
}
# R and pandas number the rows in a first column with no name, which hides a short header.
_UNNAMED_INDEX = re.compile(r'(?:"")?(?=[,;\t].*\n"?[01]"?[,;\t])')
_SAGE_LINE = re.compile(r"^[^\t\n]+\t[^\s,;]+:-?[\d.]+(?:[eE][-+]?\d+)?(?:\s|$)", re.MULTILINE)


def load_lexicon(
    place: str | Path, tree: Tree | None = None, language: str | None = None
) -> Lexicon:
    """The lexicon in a file, or the shipped one called `us-congress`. Notes become warnings."""
    text = TextSettings(language) if language else None
    if place == SHIPPED and not (tree or text):
        with gzip.open(shipped_file(".csv.gz"), "rt", encoding="utf-8", newline="") as lines:
            return own.read_as_written(lines)
    path = shipped_file(".csv.gz") if place == SHIPPED else Path(place)
    lexicon, notes = read_lexicon(file_at(path, "lexicon"), tree, text)
    warn_of(notes)
    return lexicon


def load_seeds(place: str | Path, language: str = "en") -> Seeds:
    """The seeds in any file that `load_lexicon` takes, or the shipped ones called `us-congress`.

    Notes become warnings. For the file's tree too, use `read_seeds`.
    """
    text = TextSettings(language)
    found = shipped_seeds() if place == SHIPPED else read_seeds(file_at(place, "seeds"), text)
    warn_of(found.notes)
    return found.seeds


def shipped_seeds() -> SeedFile:
    """The seeds of the shipped lexicon."""
    found = read_seeds(file_at(shipped_file("-seeds.yml"), "seeds"))
    return replace(found, origin=f"cuelag's model-written list for {SHIPPED}", notes=())


def file_at(place: str | Path, kind: str) -> Source:
    """The file at a path. `kind` names what it should hold, for the error."""
    if not (path := Path(place)).is_file():
        raise InputError(f"There is no {kind} file at {place}.")
    return Source.of(path.name, path.read_bytes())


def warn_of(notes: Sequence[str]) -> None:
    """Give notes as warnings to whoever called the caller."""
    for note in notes:
        warnings.warn(note, stacklevel=3)


def read_lexicon(
    source: Source, tree: Tree | None = None, text: TextSettings | None = None
) -> tuple[Lexicon, list[str]]:
    """A lexicon in any of the formats, with notes on what was changed or can never match.

    `tree` takes the place of the file's own. `text` is for files that do not carry theirs.
    """
    with _naming(source):
        found = _read(source, text)
        if isinstance(found, Table):
            return own.read(found, tree, text)
        return build(resolve(found, tree, text or TextSettings()))


def read_dictionary(
    source: Source, tree: Tree | None = None, text: TextSettings | None = None
) -> Dictionary:
    """The tree and the phrases of any file that `read_lexicon` takes, with no lexicon's checks.

    A list with no categories is one ideology, which is named after the file.
    """
    with _naming(source):
        found = _read(source, text)
        if not isinstance(found, Table):
            return resolve(found, tree, text or TextSettings())
        return _as_dictionary(*own.read(found, tree, text))


def read_seeds(source: Source, text: TextSettings | None = None) -> SeedFile:
    """The phrases of any file that `read_lexicon` takes, or those that its lexicon grew from."""
    with _naming(source):
        found = _read(source, text)
        if isinstance(found, Table):
            lexicon, notes = own.read(found, None, text)
            read = (
                SeedFile(lexicon.seeds, lexicon.tree)
                if lexicon.seeds
                else seeds_of(_as_dictionary(lexicon, notes))
            )
        else:
            listing = replace(found, stemmed=False, as_written=True)
            read = seeds_of(resolve(listing, None, text or TextSettings()), found.appendix)
    return replace(read, origin=source.name.replace("\0", ""))


def _as_dictionary(lexicon: Lexicon, notes: Sequence[str]) -> Dictionary:
    phrases = (
        Phrase(cue.phrase, cue.term, ideology, weight)
        for cue in lexicon.cues
        for ideology, weight in cue.weights.items()
    )
    return Dictionary(lexicon.tree, tuple(phrases), lexicon.text, tuple(notes))


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{source.name}: {error}") from error


def _read(source: Source, text: TextSettings | None) -> CueList | Table:
    """What a file lists, or its table if it is an exported lexicon."""
    settings = ImportSettings().in_language(text.language if text else "en")
    file = replace(unpacked(source, Limits()), language=settings.language)
    name, suffix = PurePosixPath(file.name).stem, file.suffix
    if suffix == ".dicx":
        file, suffix = replace(file, name=f"{name}.csv"), ".csv"
    kind, content = TABLES.get(suffix, "delimited"), ""
    if suffix in (*_READERS, *_PLAIN, ".json") or (suffix in TABLES and kind == "delimited"):
        content = _text(file)
    elif suffix not in TABLES:
        # ark-sage's output has no extension of its own.
        with suppress(InputError):
            content = _text(file)
    if suffix not in _READERS and kind == "delimited" and _SAGE_LINE.search(content[:10_000]):
        suffix = ".sage"
    if suffix not in (*_READERS, *_PLAIN, *TABLES):
        raise InputError(
            f"The format {suffix} is unknown. Save it as a table ({', '.join(TABLES)}); a list of "
            "words (.txt); or a dictionary of quanteda (.yml), LIWC (.dic, .dicx), "
            "WordStat (.cat), Lexicoder (.lc3, .lcd), Yoshikoder (.ykd) or ark-sage."
        )
    if suffix in (".yml", ".yaml"):
        dictionary, appendix = divided(content)
        return replace(nesting.quanteda(dictionary, name), appendix=appendix)
    if suffix in _READERS:
        return _READERS[suffix](content)
    if kind == "delimited" and (unnamed := _UNNAMED_INDEX.match(content)):
        file = Source.of(file.name, "id" + content[unnamed.end() :])
    found, fault = [], InputError("The file is empty.")
    try:
        found = read_tables(file, settings, Limits())
    except InputError as error:
        fault = error
    if table := tables.labelled(found):
        return table if own.SETTINGS in table.columns else tables.listing(table)
    if suffix in _PLAIN:
        for like, opening in _OPENINGS.items():
            if re.match(opening, content[:10_000]):
                return _READERS[like](content)
    if suffix == ".json" and (keyed := nesting.json_keys(content, name)):
        return keyed
    lines = [line for line in content.split("\n") if line.strip()]
    separated = sum(bool(re.search(r"[,;\t|]", line.strip())) for line in lines)
    if suffix in _PLAIN and lines and (len(lines) == 1 or separated < len(lines) / 2):
        return dictionaries.plain_list(content, name)
    if not found:
        raise fault
    return tables.unlabelled(found, name)


def _text(file: Source) -> str:
    with opened_as_text(file) as stream:
        return clean_text(stream.read())

"""A reader for each format. Its module, and so its library, is imported when it is first used."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from importlib import import_module

from cuelag.errors import CuelagError, InputError
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source, decoded, opened, opened_as_text
from cuelag.readers.tables import Table

PROSE = {
    **dict.fromkeys(["", ".txt", ".text"], "plain"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "webpage"),
    **dict.fromkeys([".srt", ".vtt"], "captions"),
    ".docx": "word",
    ".pdf": "pdf",
    ".rtf": "rtf",
}
TABLES = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "delimited"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "records"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], "workbook"),
    **dict.fromkeys([".parquet", ".feather", ".dta", ".sav", ".rds", ".rda", ".rdata"], "frames"),
}
SUFFIXES = tuple(sorted({*PROSE, *TABLES, ".zip", ".gz"} - {""}))

_BINARY = frozenset({"word", "pdf", "workbook", "frames"})
_ADVICE = {
    "Save it as .docx": ".doc .odt .pages .wpd",
    "Save it as .xlsx": ".numbers .xlsb",
    "Export it as CSV, with a row for each text": ".xml .tei .sas7bdat .db .sqlite .pkl .yml .yaml",
    "Unpack it first": ".7z .rar .tar .tgz .bz2 .xz",
    "Transcribe it first": ".mp3 .mp4 .m4a .wav .mov .ogg .webm",
    "Run text recognition (OCR) on it": ".jpg .jpeg .png .tif .tiff",
}

MARKUP_ALLOWANCE = 4
"""A file may hold this many times the limit on a document's text, since markup takes room too."""


@dataclass(frozen=True)
class Prose:
    """The text of a file that is one document, with what else the file says of it."""

    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def prepared(source: Source, settings: ImportSettings) -> Source:
    """The file with its language and, if its format is one of text, its encoding."""
    source, kind = replace(source, language=settings.language), (PROSE | TABLES).get(source.suffix)
    return source if kind is None or kind in _BINARY else decoded(source, settings.encoding)


def read_prose(source: Source, settings: ImportSettings, limits: Limits) -> Prose:
    """Read a file that is one document."""
    if source.suffix not in PROSE:
        advice = (advice for advice, known in _ADVICE.items() if source.suffix in known.split())
        raise InputError(
            f"The format {source.suffix} is unknown. {next(advice, 'Save it as text or CSV')}. "
            f"The formats that can be read are {', '.join(SUFFIXES)}."
        )
    source = prepared(source, settings)
    prose: Prose = import_module(f"{__name__}.{PROSE[source.suffix]}").read(source, limits)
    return prose


def read_tables(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """The tables of a file, apart from empty ones. Plain text is read as delimited."""
    if source.suffix not in TABLES and PROSE.get(source.suffix) != "plain":
        raise InputError(f"A table must be one of {', '.join(TABLES)}, not {source.suffix}.")
    module = import_module(f"{__name__}.{TABLES.get(source.suffix, 'delimited')}")
    tables: list[Table] = module.read(prepared(source, settings), settings, limits)
    return tables


def whole_text(source: Source, limits: Limits) -> str:
    """The text of a file that holds one document."""
    with opened_as_text(source) as stream:
        text = stream.read(MARKUP_ALLOWANCE * limits.max_document_bytes + MARKUP_ALLOWANCE)
    limits.check("max_document_bytes", len(text) // MARKUP_ALLOWANCE, "The text holds")
    return text


def lines_of(source: Source, limits: Limits) -> Generator[str, None, None]:
    """The lines of a table, none of which may be far past the limit on a document."""
    with opened_as_text(source) as stream:
        while line := stream.readline(MARKUP_ALLOWANCE * (limits.max_document_bytes + 10**4)):
            if not line.endswith("\n"):
                length = len(line) // MARKUP_ALLOWANCE
                limits.check("max_document_bytes", length, "A line holds")
            yield line


def cell_text(value: object) -> str:
    """A typed cell as it would be written in CSV."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's work. Parsers raise errors of every type on a damaged file."""
    try:
        yield
    except CuelagError:
        raise
    except Exception as error:
        detail = str(error)[:200] or type(error).__name__
        raise InputError(f"The file is truncated, damaged or not {kind} ({detail}).") from error


def refuse_encrypted(source: Source) -> None:
    """Office saves a file that has a password inside its older kind of container."""
    with opened(source) as stream:
        if stream.read(4) == b"\xd0\xcf\x11\xe0":
            raise InputError(
                "The file is encrypted, or is in an older Office format. "
                f"Save it as {source.suffix} with no password."
            )

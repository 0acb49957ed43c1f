"""The metadata sheet, and which of its rows belongs to each document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from cuelag.errors import InputError
from cuelag.readers.archives import Files, Member
from cuelag.readers.dates import Dates
from cuelag.readers.entries import Entry
from cuelag.readers.formats import SUFFIXES, read_tables
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source, clean_value, opened
from cuelag.readers.tables import FILE_NAMES, ID_NAMES, Row, Table


def load_tables(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """The tables of a small file that may be compressed. There is at least one."""
    tables = read_tables(unpacked(source, limits), settings, limits)
    if not tables:
        raise InputError("The file is empty.")
    return tables


def unpacked(source: Source, limits: Limits) -> Source:
    """The one file that `source` is, or holds, in memory."""
    files = Files([source], limits)
    files.survey()
    found = []
    for item in files:
        if isinstance(item, Member):
            with opened(item.source) as stream:
                found.append(Source.of(item.source.name, stream.read()))
        elif item.status != "skipped":
            raise InputError(item.reason)
    if len(found) != 1:
        raise InputError(f"One file is needed, and it holds {len(found)}.")
    return found[0]


@dataclass(frozen=True)
class _Name:
    """A path as people type it: in any case, with either slash, with or without its extension."""

    parts: tuple[str, ...]
    suffix: str
    absolute: bool

    @classmethod
    def of(cls, path: str) -> "_Name":
        path = _key(path).replace("\\", "/").removesuffix(".gz")
        suffix = PurePosixPath(path).suffix
        suffix = suffix if suffix in SUFFIXES or suffix == ".doc" else ""
        parts = [part for part in path.removesuffix(suffix).split("/") if part.strip(".")]
        return cls(tuple(parts or [""]), suffix, bool(re.match(r"[/~]|\w+:/", path)))

    def likeness(self, file: "_Name") -> tuple[int, bool] | None:
        """How closely this names a file with the same stem, or None if their folders differ."""
        pairs = zip(reversed(self.parts), reversed(file.parts), strict=False)
        same = [one == other for one, other in pairs]
        if all(same) or self.absolute:
            return [*same, False].index(False), self.suffix == file.suffix
        return None


def _key(value: str) -> str:
    return clean_value(value).casefold()


def _by_stem(paths: Sequence[str]) -> dict[str, dict[str, _Name]]:
    stems: dict[str, dict[str, _Name]] = defaultdict(dict)
    for path in paths:
        name = _Name.of(path)
        stems[name.parts[-1]][path] = name
    return stems


def file_column(tables: Sequence[Table], paths: Sequence[str]) -> tuple[Table, str] | None:
    """The column that names most of the files at `paths`, if any names one."""
    stems, best, most = _by_stem(paths), None, (False, 0)
    for table in tables if paths else ():
        found: dict[str, set[str]] = defaultdict(set)
        for row in table.rows():
            for column, value in row.cells.items():
                short = len(value) < 500 and column not in ("party", "ideology")
                if short and _Name.of(value).parts[-1] in stems:
                    found[column].add(value)
        for column, values in found.items():
            # Files called 1.txt and 2.txt would match any column of small numbers.
            if _names_parts(table, column):
                continue
            score = (column in table.named({*FILE_NAMES, *ID_NAMES}), len(values))
            if score > most:
                best, most = (table, column), score
    return best


def _names_parts(table: Table, column: str) -> bool:
    """Whether the rows are parts of the files, with ids such as day1.u1 and day1.u2 for day1."""
    rows = [row.cells for row in islice(table.rows(), 2)]
    if len(rows) < 2 or "id" not in table.columns or rows[0].get("id") == rows[1].get("id"):
        return False
    return all(row.get("id", "").startswith(f"{rows[0].get(column)}.") for row in rows)


def _join_column(
    tables: Sequence[Table], paths: Sequence[str], settings: ImportSettings
) -> tuple[Table, str]:
    if settings.join_column:
        column = settings.renamed(settings.join_column)
        table = next((table for table in tables if column in table.columns), tables[0])
        return table, table.require(column)
    if found := file_column(tables, paths):
        return found
    own = re.sub(r"[\W_]", "", settings.renamed(settings.id_column or "id"))
    for name in (own, *ID_NAMES, *FILE_NAMES, "speaker", "author"):
        for table in tables:
            if columns := table.named({name}):
                return table, columns[0]
    raise InputError(
        f"None of its columns holds the files' names or ids. {tables[0].listing()} "
        "Set the join column."
    )


@dataclass(frozen=True)
class Match:
    """What the sheet says of a document: its row's metadata, or in `notes` why there is none."""

    metadata: dict[str, str] | None
    notes: list[str]


class Sheet:
    """A metadata sheet, joined by `column` to the files at `paths`, to ids, or to metadata."""

    def __init__(
        self,
        name: str,
        tables: Sequence[Table],
        paths: Sequence[str],
        settings: ImportSettings,
        notes: Sequence[str] = (),
    ) -> None:
        self.name, self._notes = name, notes
        self.table, self.column = _join_column(tables, paths, settings)
        self._others = [table.sheet for table in tables if table is not self.table]
        self._rows = list(self.table.rows())
        if not self._rows:
            raise InputError("It has no rows below its header.")
        self._dates = Dates(self.table.values, settings.date_order)
        self._by_key: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            if key := _key(row.cells.get(self.column, "")):
                self._by_key[key].append(row)
        self._by_path: dict[str, list[Row]] = defaultdict(list)
        self._refused: dict[int, str] = {}
        self._used: set[int] = set()
        self._place_rows(_by_stem(paths))

    def check_dates(self) -> None:
        """Ask before any document is read, if the order of day and month is not settled."""
        for row in self._rows:
            self._dates.normalise(row.cells)

    def _place_rows(self, stems: dict[str, dict[str, _Name]]) -> None:
        closest: dict[str, tuple[int, bool]] = {}
        for key, rows in self._by_key.items():
            name = _Name.of(key)
            files = stems.get(name.parts[-1], {})
            scores = {path: like for path in files if (like := name.likeness(files[path]))}
            top = max(scores.values(), default=(0, False))
            best = [path for path, score in scores.items() if score == top]
            if len(best) > 1:
                reason = f"It could mean {best[0]} or {best[1]}. Give the folder and extension too."
                self._refused |= {row.number: reason for row in rows}
            elif best and top >= closest.setdefault(best[0], top):
                earlier = self._by_path[best[0]] if top == closest[best[0]] else []
                self._by_path[best[0]], closest[best[0]] = earlier + rows, top

    def find(self, path: str | None, own_id: str, metadata: Mapping[str, str]) -> Match:
        """The row for the file at `path`, else for an id, else for a value of the join column."""
        keys = (_key(metadata.get(self.column, "")), _key(own_id))
        rows = (
            self._by_path.get(path or "") or self._by_key.get(keys[0]) or self._by_key.get(keys[1])
        )
        if not rows:
            return Match(None, [f"No row of {self.name} matches it in the column {self.column!r}."])
        if any(row.cells != rows[0].cells for row in rows):
            numbers = ", ".join(str(row.number) for row in rows[:10])
            reason = f"Rows {numbers} of {self.name} name the same document, and differ."
            self._refused |= {row.number: reason for row in rows}
            return Match(None, [reason])
        self._used |= {row.number for row in rows}
        found, notes = self._dates.normalise(rows[0].values())
        return Match(found, [f"Its metadata is row {rows[0].number} of {self.name}.", *notes])

    def entries(self) -> Iterator[Entry]:
        """The sheet's part of the report, once every document has been looked up."""
        for row in self._rows:
            value = clean_value(row.cells.get(self.column, ""))
            if row.fault:
                yield Entry(self.name, row.number, "unreadable", row.fault)
            elif row.number not in self._used:
                reason = f"No document matches {value!r}." if value else f"It has no {self.column}."
                yield Entry(
                    self.name, row.number, "unmatched", self._refused.get(row.number, reason)
                )
        unused = [f"Its other sheets were not used: {', '.join(self._others)}."]
        notes = "".join(f" {note}" for note in (*(unused if self._others else ()), *self._notes))
        yield Entry(
            self.name,
            None,
            "skipped",
            f"It is the metadata sheet: {len(self._used):,} of {len(self._rows):,} rows matched "
            f"by the column {self.column!r}.{notes}",
        )

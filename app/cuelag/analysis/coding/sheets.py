"""Reading coders' labels from a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cuelag.analysis.coding.model import MODEL_LABELLED, Coder, CoderKind, Sample
from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.readers import ImportSettings, Limits, Source, sources_at
from cuelag.readers.sheets import load_tables
from cuelag.readers.sources import clean_value
from cuelag.readers.tables import TEXT_NAMES, Row, Table
from cuelag.spreadsheet import plain_cell
from cuelag.tree import normalise_label

_LABEL_NAMES = {"label", "labels", "yourlabel", "ideology", "code"}
_CODER_NAMES = {"coder", "codername", "judge", "rater", "annotator"}
_KIND_NAMES = {"labelledby", "labeledby"}
# The other columns of our own export, and those that coders add for remarks.
_OTHER_NAMES = {"side", "cuelag", "cuelagside", "weight", "document", "start", "end", "group"}
_OTHER_NAMES |= {"speaker", "passage", "note", "notes", "comment", "comments", *TEXT_NAMES}
_KINDS: dict[str, CoderKind] = {
    "person": "person",
    "people": "person",
    "human": "person",
    "model": "model",
    MODEL_LABELLED: "model",
    "model-labeled": "model",
}
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null")
_FAULTS_SHOWN = 5


@dataclass(frozen=True)
class LabelSheet:
    """The coders of a sheet with their labels, and `notes` on what was not read."""

    coders: tuple[Coder, ...]
    notes: tuple[str, ...]


def read_labels(
    sample: Sample,
    file: str | Path | Source,
    coder: str = "",
    by: CoderKind | None = None,
    known: Iterable[Coder] = (),
    limits: Limits | None = None,
) -> LabelSheet:
    """Read a sheet whole, or refuse it with the rows at fault. An empty label is passed over.

    It has a column of ids, and either `label` or a column for each coder. `coder` names the coder
    of rows that name none. Whether a coder is a person or a model is never assumed: the column
    `labelled_by` says it, or `by`, or a coder of the same name among the `known`.
    """
    source = file if isinstance(file, Source) else sources_at([Path(file)])[0]
    tables = load_tables(source, ImportSettings(), limits or Limits())
    reader = _Reader(sample, *_with_ids(sample, tables), coder, by, known)
    faults = []
    for row in reader.table.rows():
        try:
            reader.read(row)
        except InputError as error:
            faults.append(f"Row {row.number}: {error}")
    if faults:
        more = [f"{len(faults) - _FAULTS_SHOWN:,} more rows have faults."]
        shown = faults[:_FAULTS_SHOWN] + more * (len(faults) > _FAULTS_SHOWN)
        raise InputError("\n".join([f"No label was read from {source.name}.", *shown]))
    if not reader.labels:
        raise InputError(f"{source.name} has no labels. Fill in its column `label`.")
    notes = [f"The column {name!r} was not read." for name in reader.unread]
    return LabelSheet(tuple(reader.coders()), tuple(notes))


def _key(cell: str) -> str:
    return normalise_label(clean_value(cell))


def _with_ids(sample: Sample, tables: Sequence[Table]) -> tuple[Table, str]:
    """The table and the column that hold the sample's ids, whatever that column is called."""
    ids = {_key(item.id) for item in sample.items}
    found = []
    for table in tables:
        counts = {c: sum(_key(x) in ids for x in table.values(c)) for c in table.columns}
        if any(counts.values()):
            found.append((table, max(counts, key=counts.__getitem__)))
    if not found:
        raise InputError(
            f"No column has this sample's ids, such as {sample.items[0].id}. Is the sheet another "
            f"coding's? {tables[0].listing()}"
        )
    if len(found) > 1:
        names = " and ".join(repr(table.sheet) for table, _ in found)
        raise InputError(f"The sheets {names} all have ids. Save each in a file of its own.")
    return found[0]


class _Reader:
    """Gathers `labels` by coder, row by row."""

    def __init__(
        self,
        sample: Sample,
        table: Table,
        id_column: str,
        coder: str,
        by: CoderKind | None,
        known: Iterable[Coder],
    ) -> None:
        self.table, self._sample, self._id_column, self._by = table, sample, id_column, by
        self._items = {_key(item.id): item for item in sample.items}
        self._texts = {clean_value(item.text) for item in sample.items}
        self._known = {normalise_column(each.name): (each.name, each.kind) for each in known}
        self.labels: dict[str, dict[str, str]] = {}
        self._coder_column, self._kind_column = (
            next(iter(table.named(names)), "") for names in (_CODER_NAMES, _KIND_NAMES)
        )
        described = {id_column, self._coder_column, self._kind_column, *table.named(_OTHER_NAMES)}
        filled = [c for c in table.columns if c not in described and self._is_filled(c)]
        labelled = [column for column in table.named(_LABEL_NAMES) if column in filled][:1]
        # Each column of labels, with the coder of the rows that name none.
        self._columns = dict.fromkeys(labelled or filled, clean_value(coder))
        if not labelled and not (coder and len(filled) == 1):
            self._columns = {column: column for column in filled}
        others = (c for c in table.columns[1:] if c not in described and c not in self._columns)
        self.unread = [c for c in others if any(_key(x) not in _MISSING for x in table.values(c))]
        named = self._coder_column and self._is_filled(self._coder_column)
        if labelled and not (coder.strip() or named):
            raise InputError("The sheet does not say whose labels these are. Name the coder.")
        names = {normalise_column(name) for name in self._columns.values()}
        if self._columns and not (by or self._kind_column or named or names <= self._known.keys()):
            raise InputError("Say whether a person or a model gave these labels.")

    def _is_filled(self, column: str) -> bool:
        """Whether a column has values, other than the numbers that R and pandas give to rows."""
        cells = {_key(cell) for cell in self.table.values(column)} - set(_MISSING)
        return any(not cell.isdigit() or cell in self._sample.choices for cell in cells) or (
            bool(cells) and column in self.table.named(_LABEL_NAMES)
        )

    def read(self, row: Row) -> None:
        if row.fault:
            raise InputError(row.fault)
        cells = {name: plain_cell(clean_value(cell)) for name, cell in row.values().items()}
        for column, coder in self._columns.items():
            typed = cells.get(column, "")
            if _key(typed) in _MISSING and _key(typed) not in self._sample.choices:
                continue
            item, label = self._item(cells), self._sample.label(typed)
            name = self._coder(cells.get(self._coder_column) or coder, cells)
            if (earlier := self.labels.setdefault(name, {}).setdefault(item, label)) != label:
                raise InputError(f"An earlier row gives {item} another label, {earlier}.")

    def _item(self, cells: dict[str, str]) -> str:
        typed = cells.get(self._id_column, "")
        if not (item := self._items.get(_key(typed))):
            raise InputError(f"The id {typed[:60]!r} is not in this sample.")
        if (text := cells.get("text")) in self._texts and text != clean_value(item.text):
            raise InputError(f"Its text is not that of {item.id}. Was one column sorted alone?")
        return item.id

    def _coder(self, name: str, cells: dict[str, str]) -> str:
        """A row's coder, as `_known` keys it."""
        if not name:
            raise InputError("It names no coder.")
        typed, key = _key(cells.get(self._kind_column, "")), normalise_column(name)
        if typed and typed not in _KINDS:
            raise InputError(f"labelled_by must be person or model, not {typed[:60]!r}.")
        name, earlier = self._known.get(key, (name, None))
        kinds = {kind for kind in (_KINDS.get(typed), self._by, earlier) if kind}
        if not kinds:
            raise InputError(f"Say whether {name} is a person or a model.")
        if len(kinds) > 1:
            raise InputError(f"{name} cannot be both a person and a model.")
        self._known[key] = name, kinds.pop()
        return key

    def coders(self) -> Iterator[Coder]:
        return (Coder(*self._known[key], labels) for key, labels in self.labels.items())

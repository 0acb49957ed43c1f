"""A coding's sheets: one for coders to fill in, and one with all the labels."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cuelag.analysis.coding.model import Coder, Sample, checked
from cuelag.analysis.coding.references import LABELLED_BY, labelled_by
from cuelag.exports.files import xlsx_file
from cuelag.exports.tables import ExportTable

_ORIGIN = ("document", "start", "end", "group", "speaker")
_BLIND_WIDTHS = 16, 18, 110
_LONGEST_LIST = 255  # Excel takes no longer list of choices, and parts it at commas.


def blind_sheet(sample: Sample) -> ExportTable:
    """Only what a coder may see, with an empty column for the labels."""
    return ExportTable(["id", "label", "text"], [[item.id, "", item.text] for item in sample.items])


def blind_workbook(sample: Sample, labels: Sequence[str], notes: Sequence[str]) -> Iterator[bytes]:
    """The same, laid out for reading, with the `labels` as a list to choose from."""

    def prepare(book: Any, sheet: Any) -> None:
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for column, width in enumerate(_BLIND_WIDTHS):
            sheet.set_column(column, column, width, wrapped)
        if len(",".join(labels)) <= _LONGEST_LIST and "," not in "".join(labels):
            choices = {"validate": "list", "source": list(labels)}
            sheet.data_validation(1, 1, len(sample.items), 1, choices)

    return xlsx_file(blind_sheet(sample), notes, prepare)


def label_table(sample: Sample, coders: Iterable[Coder]) -> ExportTable:
    """A row for each label, and one for each item that has none. It is not blind."""
    labelled, sides = checked(sample, coders), sample.sides

    def with_side(label: str) -> list[str]:
        return [sample.written(label), sample.written(sides.get(label, label))]

    def rows() -> Iterator[list[Any]]:
        for item in sample.items:
            origin = [getattr(item.origin, name, None) for name in _ORIGIN]
            given: list[list[str | None]] = [
                [coder.name, labelled_by(coder.kind), *with_side(coder.labels[item.id])]
                for coder in labelled
                if item.id in coder.labels
            ]
            for label in given or [[None] * 4]:
                yield [item.id, *label, *with_side(item.answer), item.weight, *origin, item.text]

    ours = ["cuelag", "cuelag_side", "weight"]
    return ExportTable(
        ["id", "coder", LABELLED_BY, "label", "side", *ours, *_ORIGIN, "text"], rows()
    )

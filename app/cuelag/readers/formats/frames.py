"""Data frames: Parquet, Feather, Stata, SPSS and R. Their libraries are the extra `frames`."""

import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, BinaryIO

from cuelag.errors import InputError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import cell_text, parsing
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source
from cuelag.readers.tables import Header, Row, Table

_BATCH_ROWS = 256


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """A table for each data frame. A coded value is read as its label."""
    if not all(map(find_spec, ("pandas", "pyarrow", "pyreadstat", "rdata"))):
        raise InputError(
            f"Reading {source.suffix} files needs the extra `frames`. Install it with "
            "`pip install '.[frames]'` in cuelag's folder, or export the table as CSV."
        )
    kind, load = _FORMATS[source.suffix]
    with opened_at_random(source) as stream, parsing(kind), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        frames = {name: _cells(parts, limits) for name, parts in load(stream, limits).items()}
    return [_table(name, rows, settings) for name, rows in frames.items() if rows]


def _cells(parts: Iterator[Any], limits: Limits) -> list[list[str]]:
    """The names of a frame's columns and then its rows, from the frames that are its parts."""
    rows: list[list[str]] = []
    size = 0
    for part in parts:
        part = part.reset_index() if any(part.index.names) else part
        rows = rows or [list(map(str, part.columns))]
        for values in part.astype(object).where(part.notna(), None).itertuples(index=False):
            rows.append(list(map(cell_text, values)))
            size += sum(map(len, rows[-1])) + 50 * len(values)  # Each string has its overhead.
            limits.check("max_unpacked_bytes", size, "The table unpacks to")
    return rows


def _table(name: str, rows: list[list[str]], settings: ImportSettings) -> Table:
    header = Header(rows[0], settings)

    def numbered() -> Iterator[Row]:
        return (header.row(n, row) for n, row in enumerate(rows[1:], 1) if any(row))

    return Table(header.columns(()), numbered, name)


def _parquet(stream: BinaryIO, limits: Limits) -> dict[str, Iterator[Any]]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    size = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
    limits.check("max_unpacked_bytes", size, "The table unpacks to")
    return {"": map(_frame, file.iter_batches(_BATCH_ROWS))}


def _feather(stream: BinaryIO, limits: Limits) -> dict[str, Iterator[Any]]:
    from pyarrow.ipc import open_file

    file = open_file(stream)
    return {"": map(_frame, map(file.get_batch, range(file.num_record_batches)))}


def _frame(batch: Any) -> Any:
    # A column of whole numbers with one missing would otherwise lose its last digits.
    return batch.to_pandas(integer_object_nulls=True)


def _stata(stream: BinaryIO, limits: Limits) -> dict[str, Iterator[Any]]:
    from pyreadstat import read_dta

    return {"": iter(read_dta(stream, apply_value_formats=True)[:1])}


def _spss(stream: BinaryIO, limits: Limits) -> dict[str, Iterator[Any]]:
    from pyreadstat import read_sav

    return {"": iter(read_sav(stream, apply_value_formats=True)[:1])}


def _r(stream: BinaryIO, limits: Limits) -> dict[str, Iterator[Any]]:
    import pandas as pd
    import rdata

    def times(unit: Any) -> Any:
        return lambda values, _: pd.to_datetime(pd.array(values, "Float64"), unit=unit)

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": times("D"), "POSIXct": times("s")}
    found = rdata.conversion.convert(rdata.parser.parse_data(_unpacked(stream, limits)), classes)
    named = found if isinstance(found, dict) else {"": found}
    frames = {str(name): iter([x]) for name, x in named.items() if isinstance(x, pd.DataFrame)}
    if not frames:
        raise InputError(
            "The file holds no data frame. In R, save one: for a quanteda corpus, "
            'convert(corpus, to = "data.frame").'
        )
    return frames


def _unpacked(stream: BinaryIO, limits: Limits) -> bytes:
    """R compresses its files, and rdata would unpack them whatever their size."""
    import bz2
    import gzip
    import lzma

    openers: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
    opener = openers.get(stream.read(2))
    stream.seek(0)
    stream, data = opener(stream) if opener else stream, bytearray()
    while block := stream.read(1 << 22):
        data += block
        limits.check("max_unpacked_bytes", len(data), "The file unpacks to")
    return bytes(data)


_FORMATS = {
    ".parquet": ("a Parquet file", _parquet),
    ".feather": ("a Feather file", _feather),
    ".dta": ("a Stata file", _stata),
    ".sav": ("an SPSS file", _spss),
    **dict.fromkeys([".rds", ".rda", ".rdata"], ("an R data file", _r)),
}

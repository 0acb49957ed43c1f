"""JSON and JSON Lines, with an object a row."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from itertools import islice

from cuelag.errors import InputError
from cuelag.readers.formats import lines_of
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source, opened_as_text
from cuelag.readers.tables import SAMPLE_ROWS, Row, Table, column_name, usual_names

# Numbers stay as they were written, so that an id of 1.10 or of twenty digits survives.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)


def read(source: Source, settings: ImportSettings, limits: Limits) -> list[Table]:
    """The file's one table. Either extension may hold either layout."""
    name = cache(partial(column_name, settings=settings))
    with closing(lines_of(source, limits)) as lines:
        first = _first_lines(source, lines)
    rows: Callable[[], Iterator[Row]]
    if _by_lines(source, first):
        rows = partial(_line_rows, source, limits, name)
    else:
        with opened_as_text(source) as stream:
            text = stream.read()
        items = _items(_parse(text, 0), settings) if text.strip() else []
        rows = partial(iter, [_row(number, item, name) for number, item in enumerate(items, 1)])
    sample = list(islice(rows(), SAMPLE_ROWS))
    columns = tuple({column: None for row in sample for column in row.cells})
    if sample and not columns:
        raise InputError(sample[0].fault or "The file's objects are empty.")
    return [Table(columns, rows)] if sample else []


def _first_lines(source: Source, lines: Iterator[str]) -> list[str]:
    with opened_as_text(source) as stream:
        # An array may be one line of any length.
        if stream.read(1000).lstrip().startswith("["):
            return []
    return list(islice(filter(str.strip, lines), 3))


def _by_lines(source: Source, first: list[str]) -> bool:
    whole = [line.startswith("{") and line.rstrip(", \n").endswith("}") for line in first]
    if source.suffix == ".json":
        return len(first) > 1 and whole[0]
    return bool(first) and first[0].strip() != "{"


def _line_rows(source: Source, limits: Limits, name: Callable[[str], str]) -> Iterator[Row]:
    for number, line in enumerate(lines_of(source, limits), 1):
        if not line.isspace():
            try:
                yield _row(number, _parse(line.rstrip(", \n"), number - 1), name)
            except InputError as error:
                yield Row(number, fault=str(error))


def _parse(text: str, lines_before: int) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is truncated or not valid on line {lines_before + error.lineno}, "
            f"column {error.colno} ({error.msg})."
        ) from error
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None


def _items(value: object, settings: ImportSettings) -> list[object]:
    """The records in a list, under one key, keyed by id, or laid out by column as pandas does."""
    if isinstance(value, list):
        return [{"text": item} if isinstance(item, str) else item for item in value]
    if not isinstance(value, dict) or not value:
        return [] if value == {} else [value]
    names = {column_name(key, settings): inner for key, inner in value.items()}
    if isinstance(names.get(settings.renamed(settings.text_column or "text")), str):
        return [value]
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        return list(lists[0])
    if all(isinstance(inner, dict) for inner in value.values()):
        if not usual_names(list(value)):
            return [{"id": key} | inner for key, inner in value.items()]
        keys = {key: None for inner in value.values() for key in inner}
        return [{column: inner.get(key) for column, inner in value.items()} for key in keys]
    lengths = {len(inner) if isinstance(inner, list) else 0 for inner in value.values()}
    if len(lengths) == 1 and 0 not in lengths:
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return [value]


def _row(number: int, item: object, name: Callable[[str], str]) -> Row:
    if not isinstance(item, dict):
        return Row(number, fault='It is not a JSON object, such as {"text": "..."}.')
    cells: dict[str, str] = {}
    for key, value in item.items():
        # What `cuelag documents --json` prints can be imported again.
        nested = value if key == "metadata" and isinstance(value, dict) else {key: value}
        for inner, cell in nested.items():
            column = name(inner)
            cells[f"{column} 2" if column in cells else column] = _cell(cell)
    return Row(number, cells)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return (
            "\n\n".join(value) if any(len(part.split()) > 5 for part in value) else ", ".join(value)
        )
    return "" if value is None else json.dumps(value, ensure_ascii=False)

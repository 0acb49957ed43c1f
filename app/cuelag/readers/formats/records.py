"""JSON and JSON Lines, with an object a row."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from itertools import islice
from typing import Any

from cuelag.errors import InputError
from cuelag.readers.formats import lines_of
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sources import Source, opened_as_text
from cuelag.readers.tables import SAMPLE_ROWS, TEXT_NAMES, Row, Table, column_name, usual_names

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
    """The records in a list, under one key, keyed by id, or in one of pandas' layouts."""
    if isinstance(value, list):
        return [{"text": item} if isinstance(item, str) else item for item in value]
    if not isinstance(value, dict) or not value:
        return [] if value == {} else [value]
    match value:
        case {"columns": [str(), *_] as columns, "data": [list(), *_] as rows}:
            return [
                dict(zip(map(str, columns), row, strict=False)) if isinstance(row, list) else row
                for row in rows
            ]
    names = {column_name(key, settings): inner for key, inner in value.items()}
    text = settings.renamed(settings.text_column or "text")
    lists = list(_lists(value))
    worded = [items for items in lists if _has_text(items[0], settings)]
    # A recording's whole text does not say who speaks, and its segments do.
    voiced = [items for items in worded if {"speaker", "start"} <= items[0].keys()]
    if isinstance(names.get(text), str) and not voiced:
        return [value]
    # Beside a recording's segments there may be a list of their single words.
    if timed := [items for items in voiced or worded if "start" in items[0]]:
        return min(timed, key=len)
    if worded:
        return [item for items in worded for item in items]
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


def _lists(value: dict[str, Any]) -> Iterator[list[Any]]:
    """The lists of objects under an object's keys, or under the one object that wraps them."""
    inner = [part for part in value.values() if isinstance(part, dict)]
    for part in (*value.values(), *(inner[0].values() if len(inner) == 1 else ())):
        if isinstance(part, list) and part and isinstance(part[0], dict):
            yield part


def _has_text(item: dict[str, Any], settings: ImportSettings) -> bool:
    wanted = {settings.renamed(settings.text_column)} if settings.text_column else TEXT_NAMES
    return any(column_name(key, settings) in wanted for key in item)


def _row(number: int, item: object, name: Callable[[str], str]) -> Row:
    if not isinstance(item, dict):
        return Row(number, fault='It is not a JSON object, such as {"text": "..."}.')
    if "metadata" not in item:
        flat = {name(key): x if type(x) is str else _cell(x) for key, x in item.items()}
        if len(flat) == len(item):
            return Row(number, flat)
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

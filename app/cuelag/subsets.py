"""Choosing documents by conditions on their metadata, such as `year<=1979` or `party=Labour`.

A document must meet every condition, except that several `=` on one column are alternatives.
"""

import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, Literal

from cuelag.documents import Document, column_values, normalise_column
from cuelag.errors import InputError
from cuelag.readers.dates import NO_VALUE, days_of, is_date_column, iso_date, normalise_value
from cuelag.readers.sources import clean_value
from cuelag.results import MISSING

Kind = Literal["number", "date", "text"]
Span = tuple[Any, Any]
"""The least and the greatest that a value may stand for: 2016 is any day of that year."""

WITHHELD_CONDITION = "(withheld)"

_OPERATOR = re.compile(r"[!<>=]=|[=<>≠≤≥]")
_SPELLINGS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?", re.IGNORECASE)
_ISO = re.compile(r"\d{4}(?:-\d\d){0,2}")
_LISTED_VALUES = 8


@dataclass(frozen=True)
class Condition:
    """`column`, then one of `=`, `!=`, `<`, `<=`, `>` and `>=`, then `value`."""

    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str, columns: Collection[str]) -> "Condition":
        """A condition as typed. One of `columns` may itself hold a sign, and so may the value."""
        readings = [
            cls(
                normalise_column(text[: found.start()]),
                _SPELLINGS.get(found[0], found[0]),
                clean_value(text[found.end() :]),
            )
            for found in _OPERATOR.finditer(text)
        ]
        if not readings or not readings[0].column:
            raise InputError(f"Write a condition like party=Labour or year<=1979, not {text!r}.")
        return next((each for each in reversed(readings) if each.column in columns), readings[0])

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    @property
    def is_bound(self) -> bool:
        """Whether it only sets a limit on numbers or dates, and so names nobody."""
        return self.sign in _ORDERS and bool(span_of(self.value, kind_of("", [self.value])))


@dataclass(frozen=True)
class Choice:
    """The positions of the chosen documents. `notes` count those that could not be judged."""

    positions: list[int]
    notes: list[str]


def subset(documents: Sequence[Document], where: Sequence[str]) -> Sequence[Document]:
    """The documents that meet the conditions, in their order."""
    return [documents[at] for at in choose(documents, where).positions] if where else documents


def choose(documents: Sequence[Document], where: Sequence[str]) -> Choice:
    """Apply conditions. One that looks mistyped is refused, and so is a choice of nothing."""
    columns = {"id", *map(normalise_column, {name for d in documents for name in d.metadata})}
    by_column: dict[str, list[Condition]] = {}
    for text in [where] if isinstance(where, str) else where:
        condition = Condition.parse(text, columns)
        by_column.setdefault(condition.column, []).append(condition)
    values = {column: column_values(documents, column) for column in by_column}
    tests = {column: _Column(column, values[column], by_column[column]) for column in by_column}
    positions = list(range(len(documents)))
    for column, test in tests.items():
        positions = [at for at in positions if test.verdicts[values[column][at]] is not False]
    notes = []
    for column, test in tests.items():
        unknown = [values[column][at] for at in positions]
        unknown = [value for value in unknown if test.verdicts[value] is None]
        notes += test.account_for(unknown)
        positions = [at for at in positions if test.verdicts[values[column][at]]]
    if by_column and not positions:
        held = "; ".join(f"{column} is {outline(column, values[column])}" for column in by_column)
        raise InputError(
            f"None of the {len(documents):,} documents has {describe(where)}. Among them, {held}."
        )
    return Choice(positions, notes)


def describe(where: Sequence[str]) -> str:
    """Conditions in words: "party = Con or Lab, and year ≥ 1983"."""
    signs = {plain: sign for sign, plain in _SPELLINGS.items() if plain != "="}
    parts: dict[object, str] = {}
    for text in [where] if isinstance(where, str) else where:
        if text == WITHHELD_CONDITION:
            parts[text] = "metadata that are withheld"
            continue
        each = Condition.parse(text, ())
        key, value = each.column if each.sign == "=" else each, each.value or MISSING
        first = f"{each.column} {signs.get(each.sign, each.sign)} {value}"
        parts[key] = f"{parts[key]} or {value}" if each.sign == "=" and key in parts else first
    return ", and ".join(parts.values())


def kind_of(column: str, values: Collection[str]) -> Kind:
    """What a column holds: numbers or dates only if all its values are."""
    filled = [value for value in values if value.lower() not in NO_VALUE]
    kinds: tuple[Kind, ...] = ("date",) if is_date_column(column) else ("number", "date")
    fitting = (kind for kind in kinds if filled and all(span_of(v, kind) for v in filled))
    return next(fitting, "text")


def span_of(value: str, kind: Kind) -> Span | None:
    """A value as a number or as a stretch of days, or None if it is not one."""
    if kind == "number" and _NUMBER.fullmatch(value := value.replace("−", "-")):
        return Decimal(value), Decimal(value)
    # A spreadsheet may have made the year 2016 into 2016.0.
    if kind == "date" and _ISO.fullmatch(value := value.removesuffix(".0").partition("T")[0]):
        try:
            return days_of(iso_date(value))
        except InputError:
            return None
    return None


def outline(column: str, values: Collection[str]) -> str:
    """A column's values in a few words: their range, or the first of them."""
    filled = set(values) - {""}
    kind = kind_of(column, filled)
    spans = {value: span for value in filled if (span := span_of(value, kind))}
    if len(spans) > 1:
        ordered = sorted(spans, key=lambda value: (spans[value], value))
        return f"{ordered[0]} to {ordered[-1]}"
    first = [value if len(value) <= 40 else f"{value[:39]}…" for value in sorted(filled)]
    more = f" and {len(first) - _LISTED_VALUES:,} more" * (len(first) > _LISTED_VALUES)
    return ", ".join(first[:_LISTED_VALUES]) + more or MISSING


def left_out(causes: Mapping[str, int]) -> list[str]:
    """A sentence for each cause that leaves out some documents."""
    return [
        f"Left out, with {cause}: {count:,} document{'s' * (count != 1)}."
        for cause, count in causes.items()
        if count
    ]


def _folded(value: str) -> str:
    return " ".join(unicodedata.normalize("NFC", value).casefold().split())


class _Column:
    """`verdicts` says of each value whether it meets the conditions, or None if it cannot."""

    def __init__(self, name: str, values: Sequence[str], conditions: Sequence[Condition]) -> None:
        self._name, self._values = name, set(values)
        self._kind = kind_of(name, self._values)
        self._unordered: dict[str, Condition] = {}
        self.verdicts: dict[str, bool | None] = dict.fromkeys(self._values, True)
        if wanted := [self._equal(each) for each in conditions if each.sign == "="]:
            self._require({value: any(value in some for some in wanted) for value in self._values})
        for each in conditions:
            if each.sign == "!=":
                self._require(dict.fromkeys(self._equal(each), False))
            elif each.sign != "=":
                self._require(self._ordered(each))

    def _require(self, verdicts: Mapping[str, bool | None]) -> None:
        for value, verdict in verdicts.items():
            if not verdict and self.verdicts[value] is not False:
                self.verdicts[value] = verdict

    def _typed(self, value: str) -> tuple[Kind, Span | None]:
        """What a typed value is compared as. A column of years takes dates as well as numbers."""
        dated = self._kind == "date" or is_date_column(self._name)
        if not dated and (number := span_of(value, "number")):
            return "number", number
        if dated:
            value = normalise_value("date", value)
        return "date", span_of(value, "date")

    def _equal(self, condition: Condition) -> set[str]:
        """The values that are the condition's. A day is in its month and in its year."""
        if condition.value in ("", MISSING):
            blanks = {"", MISSING} if self._kind == "text" else NO_VALUE
            return {value for value in self._values if value.lower() in blanks}
        if self._name == "id" and condition.value in self._values:
            return {condition.value}
        folded = _folded(condition.value)
        found = {value for value in self._values if _folded(value) == folded}
        if self._name != "id" and not (found and kind_of("", found) == "text"):
            kind, typed = self._typed(condition.value)
            spans = ((value, span_of(value, kind)) for value in self._values if typed)
            found |= {v for v, s in spans if s and typed and typed[0] <= s[0] and s[1] <= typed[1]}
        if not found:
            raise InputError(
                f"No document has the {self._name} {condition.value!r}. {self._advice(condition)}"
            )
        return found

    def _advice(self, condition: Condition) -> str:
        if _OPERATOR.search(condition.value):
            return "Give each condition on its own, with one of =, !=, <, <=, > and >=."
        known = {_folded(value): value for value in sorted(self._values)}
        folded = _folded(condition.value)
        if sum(part.strip() in known for part in re.split(r"[,;|]| or ", folded)) > 1:
            return "For several values, give a condition for each."
        close = get_close_matches(folded, known, 1) if self._kind == "text" else []
        guess = f"Did you mean {known[close[0]]!r}? " if close else ""
        return f"{guess}The column has {outline(self._name, self._values)}."

    def _ordered(self, condition: Condition) -> dict[str, bool | None]:
        kind, typed = self._typed(condition.value)
        if not typed:
            raise InputError(
                f"In {condition}, {condition.value!r} is neither a number nor a date like "
                f"2016-07-31. {self._advice(condition)}"
            )
        # `<= 1979` and `> 1979` part at the end of that year, and the other two at its start.
        holds, edge = _ORDERS[condition.sign], typed[condition.sign in ("<=", ">")]
        verdicts: dict[str, bool | None] = {}
        for value in self._values:
            span = span_of(value, kind)
            if not span and value.lower() not in NO_VALUE:
                self._unordered[value] = condition
            ends = {holds(end, edge) for end in span or ()}
            verdicts[value] = ends.pop() if len(ends) == 1 else None
        return verdicts

    def account_for(self, unknown: Sequence[str]) -> list[str]:
        """Count the documents that only lack a value to compare. Other text there is refused."""
        if odd := next((value for value in unknown if value in self._unordered), None):
            raise InputError(
                f"The {self._name} {odd!r} cannot be compared with "
                f"{self._unordered[odd].value}. Correct it in the corpus, or leave its documents "
                f"out with the further condition {self._name}!={odd}."
            )
        absent = sum(value.lower() in NO_VALUE for value in unknown)
        causes = {
            f"no {self._name}": absent,
            f"a {self._name} too coarse to tell": len(unknown) - absent,
        }
        return left_out(causes)

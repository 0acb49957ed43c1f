"""Dates, however they are written, as ISO: a day, or a month or a year if no more is given."""

import calendar
import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from cuelag.errors import InputError
from cuelag.readers.sources import clean_value

DateOrder = Literal["auto", "day-first", "month-first"]

_DATE_COLUMN = re.compile(r"(?:^|[\W_])(?:date|datum|fecha)(?:$|[\W_])|^(?:delivered|published)$")
NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"})
_TIME = r"(?:(?:T|,? )\d{1,2}:\d\d.*)?"
_GAP = r"(?:[-/_ \u2010-\u2015]|\. ?)"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:{_GAP}(\d\d?)(?:{_GAP}(\d\d?)\.?{_TIME})?)?")
_YEAR_LAST = re.compile(rf"(\d\d?){_GAP}(\d\d?){_GAP}(\d{{4}}|\d\d){_TIME}")
# 201709, or 2017m9 as Stata writes it.
_YEAR_AND_MONTH = re.compile(r"(1[7-9]\d\d|20\d\d)(?:[mM]|(?=\d\d$))(0?[1-9]|1[0-2])")
_LANGUAGES = ["en", "fr", "de", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "ru"]


class AmbiguousDateError(InputError):
    """A date whose day and month could be either way round. The message asks which."""

    def without_the_setting(self) -> InputError:
        """The question, for a form or a command that has no date order to set."""
        return InputError(f"{str(self).partition('?')[0]}? Write dates like 2008-06-03.")


@lru_cache(maxsize=1000)
def is_date_column(column: str) -> bool:
    """Whether a normalised column name is that of dates, such as `date` or `speech_date`."""
    return bool(_DATE_COLUMN.search(column)) and not column.endswith(" as written")


def normalise_value(column: str, value: str, date_order: DateOrder = "auto") -> str:
    """An edited metadata value, as an import would store it. A date that is none is refused."""
    value = clean_value(value)
    try:
        return iso_date(value, date_order) if is_date_column(column.strip().lower()) else value
    except AmbiguousDateError as error:
        raise error.without_the_setting() from None


@lru_cache(maxsize=50_000)
def iso_date(value: str, order: DateOrder = "auto") -> str:
    """2008-06-03, 2008-06 or 2008; or "" for a missing value. `order` only breaks a tie."""
    if value.lower() in NO_VALUE:
        return ""
    try:
        parts = _parts(value, order)
        first = _first_day(parts)
    except (ValueError, OverflowError):
        raise InputError(f"{value!r} is not a date. Write it like 2008-06-03.") from None
    return "-".join(first.isoformat().split("-")[: len(parts)])


def _first_day(parts: tuple[int, ...]) -> date:
    """The first day of a year, a year and month, or a whole date."""
    year, month, day = (*parts, 1, 1)[:3]
    return date(year, month, day)


def days_of(iso: str) -> tuple[date, date]:
    """The first and the last day that an ISO day, month or year covers."""
    parts = tuple(map(int, iso.split("-")))
    first = _first_day(parts)
    month = first.month if len(parts) > 1 else 12
    last = date(first.year, month, calendar.monthrange(first.year, month)[1])
    return first, first if len(parts) == 3 else last


def _parts(value: str, order: DateOrder) -> tuple[int, ...]:
    value = re.sub(r"^(\d{4,})\.0$", r"\1", value)
    if found := _YEAR_FIRST.fullmatch(value) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", value):
        return tuple(int(part) for part in found.groups() if part)
    if (found := _YEAR_AND_MONTH.fullmatch(value)) and int(found[1]) <= date.today().year + 1:
        return int(found[1]), int(found[2])
    if found := re.fullmatch(rf"(\d\d?){_GAP}(\d{{4}})", value):
        return int(found[2]), int(found[1])
    if found := _YEAR_LAST.fullmatch(value):
        one, other = int(found[1]), int(found[2])
        order = _shown_order(value) or order
        if order == "auto" and one != other:
            raise AmbiguousDateError(
                f"Does the day or the month come first in {value}? Set the date order to "
                "day-first or month-first, or write dates like 2008-06-03."
            )
        return (_year(found[3]), *((other, one) if order == "day-first" else (one, other)))
    if re.fullmatch(r"\d{5}(?:\.\d+)?", value):  # Excel counts days.
        return (date(1899, 12, 30) + timedelta(int(float(value)))).timetuple()[:3]
    if re.fullmatch(r"-?\d{12,13}", value):  # pandas writes milliseconds to JSON.
        return (date(1970, 1, 1) + timedelta(milliseconds=int(value))).timetuple()[:3]
    if re.fullmatch(r"1\d{9}", value):  # Unix counts seconds.
        return (date(1970, 1, 1) + timedelta(seconds=int(value))).timetuple()[:3]
    if found := re.fullmatch(r"(\d\d?)([^\W\d]{3})(\d{4})", value):  # Stata's 03jun2008.
        value = " ".join(found.groups())
    if found := re.fullmatch(r"(\d\d?)-([^\W\d]+)-(\d\d)", value):
        value = f"{found[1]} {found[2]} {_year(found[3])}"
    if parts := _in_words(value):
        return parts
    raise ValueError(value)


def _year(digits: str) -> int:
    """A year of two digits is the latest that has begun: a speech of '63 is from 1963."""
    now = date.today().year
    return int(digits) if len(digits) == 4 else now - (now - int(digits)) % 100


def _in_words(value: str) -> tuple[int, ...]:
    """A date that names its month."""
    if len(value) > 60 or not (re.search(r"\d{4}", value) and re.search(r"[^\W\d]{3}", value)):
        return ()
    import dateparser

    numbers = len(re.findall(r"\d+", value))
    needed: list[Literal["day", "month", "year"]] = ["year", "month", "day"]
    needed = needed[: 2 if numbers == 1 else 3]
    found = dateparser.parse(
        value,
        languages=_LANGUAGES,
        settings={"REQUIRE_PARTS": needed, "PARSERS": ["absolute-time"]},
    )
    return found.timetuple()[: len(needed)] if found else ()


def _shown_order(value: str) -> DateOrder | None:
    found = _YEAR_LAST.fullmatch(value)
    if found and min(int(found[1]), int(found[2])) <= 12 < max(int(found[1]), int(found[2])) <= 31:
        return "day-first" if int(found[1]) > 12 else "month-first"
    return None


class Dates:
    """The dates of one table, read in one order a column.

    `values` gives all the values of a column, and is called only if their order matters.
    """

    def __init__(self, values: Callable[[str], Iterable[str]], order: DateOrder) -> None:
        self._values = values
        self._given: DateOrder = order
        self._orders: dict[str, DateOrder] = {}
        self._monthly: dict[str, bool] = {}

    def read(self, column: str, value: str) -> str:
        """A value of `column` as ISO."""
        if column not in self._orders and _YEAR_LAST.fullmatch(value):
            values = map(clean_value, self._values(column))
            shown = {order for order in map(_shown_order, values) if order}
            self._orders[column] = shown.pop() if len(shown) == 1 else self._given
        if len(value) == 6 and value.isdigit() and not self._has_months(column):
            raise InputError(f"{value!r} is not a date.")
        return iso_date(value, self._orders.get(column, self._given))

    def _has_months(self, column: str) -> bool:
        """Beside 190425, which is no year and month, 190412 is none either."""
        if column not in self._monthly:
            codes = (x for x in map(clean_value, self._values(column)) if len(x) == 6)
            self._monthly[column] = all(_YEAR_AND_MONTH.fullmatch(x) for x in codes if x.isdigit())
        return self._monthly[column]

    def normalise(self, cells: dict[str, str]) -> tuple[dict[str, str], list[str]]:
        """A row as metadata, with notes. What is not a date moves to a column of its own."""
        metadata = {column: clean_value(value) for column, value in cells.items()}
        notes = []
        for column in filter(is_date_column, cells):
            value = metadata[column]
            try:
                metadata[column] = self.read(column, value)
            except AmbiguousDateError:
                raise
            except InputError:
                metadata |= {column: "", f"{column} as written": value}
                notes.append(f"{value!r} is not a date, so it is under '{column} as written'.")
        return metadata, notes

"""Each document's epoch, from its date."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations
from typing import Literal, get_args

from cuelag.documents import normalise_column, speaker_of
from cuelag.errors import InputError
from cuelag.readers.dates import AmbiguousDateError, DateOrder, Dates, days_of, iso_date
from cuelag.readers.options import ImportSettings, Limits
from cuelag.readers.sheets import load_tables
from cuelag.readers.sources import Source, clean_value

Period = Literal["year", "quarter", "month"]

_COLUMNS = {
    "epoch": ("epoch", "name", "period", "phase"),
    "start": ("start", "startdate", "from", "begin"),
    "end": ("end", "enddate", "to", "until"),
    "speaker": ("speaker", "author", "candidate"),
}


@dataclass(frozen=True)
class EpochRange:
    """An epoch from `start` to `end`, both included, for one speaker or, with none, for all.

    An empty date leaves that side open. A year or a month counts whole.
    """

    epoch: str
    start: str = ""
    end: str = ""
    speaker: str = ""

    def __post_init__(self) -> None:
        if not self.epoch.strip():
            raise InputError("An epoch has no name.")
        if self.days[0] > self.days[1]:
            raise InputError(f"The epoch {self.epoch!r} ends before it starts.")

    @cached_property
    def days(self) -> tuple[date, date]:
        """The first day and the last."""
        start, end = iso_date(clean_value(self.start)), iso_date(clean_value(self.end))
        return days_of(start)[0] if start else date.min, days_of(end)[1] if end else date.max

    def holds_for(self, speaker: str) -> bool:
        """Whether the range applies to a speaker, whatever the case and spacing of their name."""
        return _key(self.speaker) in ("", _key(speaker))


def _key(name: str) -> str:
    return clean_value(name).casefold()


@dataclass(frozen=True)
class EpochRule:
    """How documents get their epochs: by the first of `ranges` that holds, or else by `period`."""

    period: Period | None = None
    ranges: tuple[EpochRange, ...] = ()

    def with_ranges(self, ranges: Sequence[EpochRange]) -> "EpochRule":
        """The rule with these ranges first, in place of any for the same speaker and epoch."""
        given = {(_key(each.speaker), _key(each.epoch)) for each in ranges}
        kept = [each for each in self.ranges if (_key(each.speaker), _key(each.epoch)) not in given]
        return EpochRule(self.period, (*ranges, *kept))

    def epoch(self, metadata: Mapping[str, str]) -> str:
        """A document's epoch, or "" if the rule does not cover it."""
        try:
            day = iso_date(metadata.get("date") or metadata.get("year", ""))
        except InputError:
            return ""
        ranged = day and _range(day, speaker_of(metadata), self.ranges)
        return ranged or (_period(day, self.period) if day and self.period else "")

    def carried_over(self, metadata: Mapping[str, str], other: "EpochRule") -> str:
        """A document's epoch under another rule. One that this rule did not give it stays."""
        held = metadata.get("epoch", "")
        return other.epoch(metadata) if held and held == self.epoch(metadata) else held

    def followed(self, before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
        """Changed metadata, with the epoch of their new speaker or date.

        An epoch that the change itself sets stays, and so does that of a speaker with no ranges.
        """
        held, old, new = before.get("epoch", ""), self.epoch(before), self.epoch(after)
        covered = self.period or any(each.holds_for(speaker_of(after)) for each in self.ranges)
        changed = old != new and after.get("epoch", "") == held
        follows = changed and (new or (covered and held == old))
        return {**after, "epoch": new} if follows else dict(after)


def check_ranges(ranges: Sequence[EpochRange]) -> None:
    """Refuse ranges that would put one document in two epochs."""
    if not ranges:
        raise InputError("There are no date ranges.")
    for one, other in combinations(ranges, 2):
        first, last = max(one.days[0], other.days[0]), min(one.days[1], other.days[1])
        if first <= last and (one.holds_for(other.speaker) or other.holds_for(one.speaker)):
            who = one.speaker or other.speaker or "every speaker"
            day = first if first > date.min else last
            raise InputError(
                f"The epochs {one.epoch!r} and {other.epoch!r} overlap for {who}: both hold {day}. "
                "A range includes its first and its last day."
            )


def epochs_of(
    metadata: Iterable[Mapping[str, str]],
    by: Period | Sequence[EpochRange],
    date_column: str = "date",
) -> list[str]:
    """An epoch for each document's metadata, such as 2008, 2008-Q2, 2008-06 or a range's name.

    It is "" where the date is missing, is in no range, or is too coarse to tell.
    """
    if not isinstance(by, str):
        check_ranges(by)
    elif by not in get_args(Period):
        raise InputError(f"Epochs go by year, quarter, month or date ranges, not by {by!r}.")
    rows, column = list(metadata), normalise_column(date_column)
    if rows and not any(row.get(column) for row in rows):
        if column != "date" or not any(row.get("year") for row in rows):
            raise InputError(f"No document has a date in the column {column!r}.")
        column = "year"
    dates = Dates(lambda _: (row.get(column, "") for row in rows), "auto")
    epochs = []
    for row in rows:
        day = dates.read(column, row.get(column, ""))
        epochs.append(
            day and (_period(day, by) if isinstance(by, str) else _range(day, speaker_of(row), by))
        )
    return epochs


def _period(day: str, period: str) -> str:
    if period == "year":
        return day[:4]
    if len(day) < 7:
        return ""
    return day[:7] if period == "month" else f"{day[:4]}-Q{(int(day[5:7]) + 2) // 3}"


def _range(day: str, speaker: str, ranges: Sequence[EpochRange]) -> str:
    first, last = days_of(day)
    holding = (r for r in ranges if r.days[0] <= first and last <= r.days[1])
    return next((clean_value(r.epoch) for r in holding if r.holds_for(speaker)), "")


def read_ranges(source: Source | str, date_order: DateOrder = "auto") -> list[EpochRange]:
    """The ranges in a sheet, or in pasted CSV, with the columns epoch, start, end and speaker."""
    file = Source.of("ranges.csv", source) if isinstance(source, str) else source
    table = load_tables(file, ImportSettings(), Limits())[0]
    columns = {name: next(iter(table.named(names)), "") for name, names in _COLUMNS.items()}
    if not (columns["epoch"] and columns["start"] and columns["end"]):
        raise InputError(f"Date ranges need the columns epoch, start and end. {table.listing()}")
    # Starts and ends are written alike, so either may settle the order for both.
    dates = Dates(
        lambda _: (*table.values(columns["start"]), *table.values(columns["end"])), date_order
    )
    ranges = []
    for row in table.rows():
        cells = {name: clean_value(row.cells.get(column, "")) for name, column in columns.items()}
        try:
            if row.fault:
                raise InputError(row.fault)
            cells |= {name: dates.read("date", cells[name]) for name in ("start", "end")}
            ranges.append(EpochRange(**cells))
        except InputError as error:
            cause = error.without_the_setting() if isinstance(error, AmbiguousDateError) else error
            raise InputError(f"Row {row.number} of the date ranges: {cause}") from error
    check_ranges(ranges)
    return ranges

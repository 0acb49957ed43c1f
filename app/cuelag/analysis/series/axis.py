"""Where a run's documents lie in time: which column tells, and into which periods they fall."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import pairwise

from cuelag.analysis.contrasts import UntestableError
from cuelag.inference.groups import natural_order
from cuelag.readers.dates import is_date_column
from cuelag.results import MISSING
from cuelag.settings import Step
from cuelag.subsets import kind_of, span_of

Days = tuple[date, date]
"""The first and the last day that a date may stand for."""
Row = Mapping[str, str]

EPOCH = "epoch"
NO_DATES = (
    "These documents have no dates, so there is no time to draw them along. Give the corpus a "
    "column called date or year, and start the run again. Or choose a column whose values are in "
    "order, such as a session's number, to go along."
)

# In a column of another name, four digits outside these are more likely a count or a code.
_YEARS = range(1500, 2200)
_DAYS: dict[Step, int] = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_LEAST_KEPT = 0.9
"""The part of the documents whose dates must be fine enough for an automatic step."""
_SILENCE = 4
"""So many periods with no document part two points, however thin they are."""
# A line of few speeches shows each. A longer one is pooled until its points are fairly steady.
_FEW_SPEECHES, _WORTH_POOLING, _SPEECHES_A_POINT, _MOST_POINTS = 24, 3, 5, 60


@lru_cache(maxsize=50_000)
def days_in(value: str) -> Days | None:
    """The days of an ISO day, month or year."""
    return span_of(value, "date")


def holds_time(rows: Sequence[Row], column: str) -> bool:
    """Whether most of a column's values are dates or years."""
    values = Counter(row.get(column, "") for row in rows)
    filled = {value: count for value, count in values.items() if value not in ("", MISSING)}
    named = is_date_column(column) or "year" in column
    dated = sum(
        count
        for value, count in filled.items()
        if (days := days_in(value)) and (named or days[0].year in _YEARS)
    )
    return 2 * dated > sum(filled.values()) if named else 0 < dated == sum(filled.values())


def time_column(rows: Sequence[Row], by: Sequence[str]) -> str | None:
    """The column that says when. A grouping column comes first, since its points are the groups.

    A column such as `birth year` says nothing of when a speech was given, so only a few names
    count among the others.
    """
    names = dict.fromkeys(name for row in rows for name in row)
    dated = [name for name in names if is_date_column(name) and "birth" not in name]
    grouping = [name for name in reversed(by) if name != "id"]
    found = [c for c in dict.fromkeys([*grouping, "date", *dated, "year"]) if holds_time(rows, c)]
    common = (c for c in found if 2 * sum(bool(days_in(r.get(c, ""))) for r in rows) > len(rows))
    return next(common, found[0] if found else None)


def choose_along(rows: Sequence[Row], by: Sequence[str]) -> str:
    """The column of time or, with none, one whose values follow one another."""
    if column := time_column(rows, by):
        return column
    counted = [c for c in by[1:] if c != "id" and kind_of(c, {r[c] for r in rows}) == "number"]
    if column := next((c for c in [*counted, EPOCH] if any(row.get(c) for row in rows)), None):
        return column
    raise UntestableError(NO_DATES)


@lru_cache(maxsize=50_000)
def period_of(days: Days, step: Step) -> str | None:
    """The name of the period that holds a date, unless the date is too coarse to tell."""
    first, last = (_period(day, step) for day in days)
    return first if first == last else None


def _period(day: date, step: Step) -> str:
    if step == "week":
        return "{:04}-W{:02}".format(*day.isocalendar())
    if step == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"year": 4, "month": 7}.get(step)]


def choose_step(dated: Sequence[tuple[str, Days]]) -> tuple[Step, int]:
    """The shortest period that gives steady points, and the documents that a point should have.

    `dated` has each document's line and days.
    """
    counts, points = Counter(dated), {step: Counter[tuple[str, str]]() for step in _DAYS}
    for step, found in points.items():
        for (line, days), count in counts.items():
            if period := period_of(days, step):
                found[line, period] += count
    if max(Counter(line for line, _ in dated).values()) <= _FEW_SPEECHES:
        # A coarse date is lost to a short step, and a long one runs the others together.
        return max(points, key=lambda step: (len(points[step]), points[step].total())), 1
    for step, found in points.items():
        if found.total() >= max(_LEAST_KEPT * len(dated), _WORTH_POOLING * len(found)):
            longest = max(Counter(line for line, _ in found).values())
            if longest <= _MOST_POINTS and step != "year":
                return step, _SPEECHES_A_POINT
    return "year", 1


def joined(
    periods: Sequence[tuple[str, list[int]]], days: Sequence[Days | None], step: Step, least: int
) -> list[tuple[str, list[int]]]:
    """Join one line's periods, which are in order, until each has `least` documents.

    A thin end joins the point before it. Nothing is joined across a long silence.
    """

    def near(before: list[tuple[str, list[int]]], after: tuple[str, list[int]]) -> bool:
        last, first = days[before[-1][1][-1]], days[after[1][0]]
        return bool(last and first and (first[0] - last[1]).days <= _SILENCE * _DAYS[step])

    def size(point: list[tuple[str, list[int]]]) -> int:
        return sum(len(some) for _, some in point)

    filled: list[list[tuple[str, list[int]]]] = []
    for period in periods:
        if filled and size(filled[-1]) < least and near(filled[-1], period):
            filled[-1].append(period)
        else:
            filled.append([period])
    points = filled[:1]
    for point in filled[1:]:
        if size(point) < least and near(points[-1], point[0]):
            points[-1] += point
        else:
            points.append(point)
    return [
        (" to ".join(dict.fromkeys([p[0][0], p[-1][0]])), [at for _, some in p for at in some])
        for p in points
    ]


def in_order(sequences: Sequence[Sequence[str]]) -> list[str]:
    """Values that are no dates, along one axis. Numbers are sorted, and others keep the order in
    which they come in each of the `sequences`, as far as those agree."""
    values = list(dict.fromkeys(value for sequence in sequences for value in sequence))
    if kind_of("", values) == "number":
        return sorted(values, key=lambda value: span_of(value, "number") or (0, 0))
    before: dict[str, set[str]] = {value: set() for value in sorted(values, key=natural_order)}
    for sequence in sequences:
        for one, other in pairwise(dict.fromkeys(sequence)):
            before[other].add(one)
    ordered: dict[str, None] = {}
    while before:
        ready = (value for value, earlier in before.items() if earlier <= ordered.keys())
        ordered[value := next(ready, next(iter(before)))] = None
        del before[value]
    return list(ordered)


@dataclass(frozen=True)
class Epoch:
    """The first and the last day on which a line has a document of an epoch."""

    line: str
    name: str
    first: date
    last: date


def epochs_of(dated: Sequence[tuple[str, str, Days]]) -> list[Epoch]:
    """Each line's epochs, in order. `dated` has each document's line, epoch and days."""
    spans: dict[tuple[str, str], Days] = {}
    for line, name, (first, last) in dated:
        if name not in ("", MISSING):
            known = spans.get((line, name), (first, last))
            spans[line, name] = min(known[0], first), max(known[1], last)
    found = [Epoch(*key, *days) for key, days in spans.items()]
    return sorted(found, key=lambda epoch: (epoch.line, epoch.first, epoch.last))


def are_successive(epochs: Sequence[Epoch]) -> bool:
    """Whether some line has several epochs, and no line is in two at once."""
    pairs = [(one, other) for one, other in pairwise(epochs) if one.line == other.line]
    return bool(pairs) and all(one.last < other.first for one, other in pairs)

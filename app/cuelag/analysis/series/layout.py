"""Which line and which period each of a run's documents is in."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from cuelag.analysis.contrasts import UntestableError
from cuelag.analysis.series import axis
from cuelag.analysis.series.axis import EPOCH, Days, Epoch, Row
from cuelag.analysis.series.estimates import Estimator
from cuelag.documents import Document, column_values, normalise_column
from cuelag.inference.groups import group_label, natural_order
from cuelag.results import MISSING, GroupedRun
from cuelag.settings import OverTimeSettings
from cuelag.subsets import left_out

Members = dict[tuple[str, str, str], list[int]]
"""The documents of each point, by its line, period and epoch."""

_MOST_VALUES = 2000
"""Along a column that holds no dates, each value takes a place on the axis."""


class Layout:
    """`settings` have their defaults chosen. `keys` and `days` have an entry for each document."""

    def __init__(
        self,
        run: GroupedRun,
        rows: Sequence[Row],
        listed: Sequence[Document],
        settings: OverTimeSettings,
    ) -> None:
        by = run.settings.by
        along = normalise_column(settings.along or axis.choose_along(rows, by))
        self._values = [value if value != MISSING else "" for value in column_values(listed, along)]
        self._dated, self._along_groups = axis.holds_time(rows, along), along in by
        self.days = [axis.days_in(value) if self._dated else None for value in self._values]
        epochs = self._epoch_column(rows, [column for column in by if column != along], along)
        self._epochs = [row.get(epochs, "") if epochs else "" for row in rows]
        lines = settings.lines
        if lines is None:
            lines = tuple(column for column in by if column not in ("id", along, epochs, EPOCH))
            named = (c for c in ("speaker", "author", "party") if any(row.get(c) for row in rows))
            lines = lines or (tuple(named)[:1] if "id" in by else ())
        lines = tuple(dict.fromkeys(map(normalise_column, lines)))
        columns = {column: column_values(listed, column) for column in lines}
        self.keys = [{c: columns[c][at] or MISSING for c in lines} for at in range(len(rows))]
        self._lines = list(map(group_label, self.keys))
        self.settings = replace(settings, along=along, lines=lines)
        self.periods = [] if self._dated else self._periods(run, rows)
        self._places = {period: place for place, period in enumerate(self.periods)}

    def _epoch_column(self, rows: Sequence[Row], by: Sequence[str], along: str) -> str | None:
        """`epoch`, or else the last grouping column if each speaker goes through its values."""
        if along == EPOCH or not self._dated:
            return None
        if any(row.get(EPOCH) for row in rows):
            return EPOCH
        if len(by) < 2 or by[-1] == "id":
            return None
        dated = [
            (r[by[0]], r[by[-1]], days) for r, days in zip(rows, self.days, strict=True) if days
        ]
        return by[-1] if axis.are_successive(axis.epochs_of(dated)) else None

    def _periods(self, run: GroupedRun, rows: Sequence[Row]) -> list[str]:
        """By the documents' dates if they have any, and else as the run's groups have them."""
        if len(set(self._values)) > _MOST_VALUES:
            raise UntestableError(
                f"The column {self.settings.along} holds no dates, and more than {_MOST_VALUES:,} "
                "values. Choose another to go along."
            )
        when = axis.time_column(rows, ())
        places = {tuple(group.key.values()): at for at, group in enumerate(run.groups)}

        def place(at: int) -> tuple[date, int]:
            days = axis.days_in(rows[at].get(when or "", ""))
            return days[0] if days else date.max, places[
                tuple(rows[at][c] for c in run.settings.by)
            ]

        sequences: dict[str, list[str]] = {}
        for at in sorted(filter(self._values.__getitem__, range(len(rows))), key=place):
            sequences.setdefault("" if when else self._lines[at], []).append(self._values[at])
        return axis.in_order(list(sequences.values()))

    def lines(self, positions: Sequence[int]) -> dict[str, list[int]]:
        """Each line's documents that have a place on the axis, in order."""
        placed = [
            (days[0].toordinal() if days else self._places[value], at)
            for at in positions
            for days, value in [(self.days[at], self._values[at])]
            if days or value in self._places
        ]
        found: dict[str, list[int]] = {}
        for _, at in sorted(placed):
            found.setdefault(self._lines[at], []).append(at)
        return {line: found[line] for line in sorted(found, key=natural_order)}

    def points(self, chosen: Sequence[int], estimator: Estimator) -> tuple[Members, list[str]]:
        """The documents of each line, period and epoch, and notes on those that are in none."""
        along, estimated = self.settings.along, [at for at in chosen if estimator.estimated[at]]
        if not (placed := [at for some in self.lines(estimated).values() for at in some]):
            raise UntestableError(f"None of these documents has both a cue and a value of {along}.")
        self._choose_step(placed)
        step, least = self.settings.step, self.settings.min_documents or 1
        parts: dict[tuple[str, str], dict[str, list[int]]] = {}
        for at in placed:
            if period := self._period(at):
                parts.setdefault((self._lines[at], self._epochs[at]), {}).setdefault(
                    period, []
                ).append(at)
        if not parts:
            raise UntestableError(f"The {along} does not tell the {step}. Choose a longer step.")
        members = {
            (line, period, epoch): some
            for (line, epoch), periods in parts.items()
            for period, some in (
                axis.joined([*periods.items()], self.days, step, least)
                if least > 1
                else periods.items()
            )
        }
        lacking = {
            "no cue": len(chosen) - len(estimated),
            f"no {along}": len(estimated) - len(placed),
            f"no known {step}": len(placed) - sum(map(len, members.values())),
        }

        def place(key: tuple[str, str, str]) -> tuple[object, ...]:
            day = self.mean_day(members[key], estimator.weights[members[key]].tolist())
            return natural_order(key[0]), day or self._places[key[1]]

        return {key: members[key] for key in sorted(members, key=place)}, left_out(lacking)

    def _choose_step(self, placed: Sequence[int]) -> None:
        """A grouping column's periods are the run's groups, so they are not joined unasked."""
        step, least = self.settings.step, self.settings.min_documents
        if self._dated and step == "auto":
            step, usual = axis.choose_step(
                [(self._lines[at], days) for at in placed if (days := self.days[at])]
            )
            least = least or (1 if self._along_groups else usual)
        if self._dated and step == EPOCH and not any(self._epochs):
            raise UntestableError("These documents have no epochs. Choose another step.")
        joins = self._dated and step != EPOCH
        self.settings = replace(
            self.settings, step=step, min_documents=(least or 1) if joins else 1
        )

    def _period(self, at: int) -> str | None:
        if not (days := self.days[at]):
            return self._values[at]
        if self.settings.step == EPOCH:
            return self._epochs[at] if self._epochs[at] != MISSING else None
        return axis.period_of(days, self.settings.step)

    def mean_day(self, some: Sequence[int], weights: Sequence[float]) -> date | None:
        """A year or a month alone stands at its first day, where the axis has its tick."""
        days = [found[0].toordinal() for at in some if (found := self.days[at])]
        return date.fromordinal(round(np.average(days, weights=weights))) if days else None

    def epochs(self, positions: Sequence[int]) -> list[Epoch]:
        """The epochs of these documents."""
        dated: list[tuple[str, str, Days]] = [
            (self._lines[at], self._epochs[at], days) for at in positions if (days := self.days[at])
        ]
        return axis.epochs_of(dated)

"""Lines over time as a tidy table."""

from cuelag.analysis.series.lines import Series
from cuelag.exports.tables import ExportTable, with_columns

_FIGURES = ("mean", "lower", "upper", "documents", "words", "cannot_tell", "converged")


def over_time_table(series: Series) -> ExportTable:
    """A row for each point of each line, with its 95% interval."""
    about = [series.settings.share, series.settings.time]
    rows = [
        [
            *point.line.values(),
            *(point.period, point.epoch, point.date and point.date.isoformat(), *about),
            *(getattr(point, name) for name in _FIGURES),
        ]
        for point in series.points
    ]
    ours = ["period", "epoch", "date", "share", "time", *_FIGURES]
    return ExportTable(with_columns(series.settings.lines or (), ours), rows)

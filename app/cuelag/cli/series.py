"""The command that follows a position or a share over time."""

from pathlib import Path

from cuelag.cli.arguments import Commands, Given, add_settings, command, given_settings, open_site
from cuelag.cli.output import show, warn, write_file
from cuelag.errors import InputError
from cuelag.settings import OverTimeSettings


def declare(commands: Commands) -> None:
    """Add this command."""
    parser = command(commands, "over-time", over_time, "run")
    add_settings(parser, OverTimeSettings)
    parser.add_argument("--output", metavar="FILE", help="Write the points as .csv or .xlsx.")


def over_time(given: Given) -> None:
    """Print a position or a share over time, with a line for each speaker or party."""
    from cuelag.analysis.series.wording import finding
    from cuelag.analysis.wording import CANNOT_TELL
    from cuelag.services.requests import parse
    from cuelag.services.runs import runs, series

    site, settings = open_site(), parse(OverTimeSettings, given_settings(given, OverTimeSettings))
    run, found = runs.get_run(site, given.run), series.over_time(site, given.run, settings)
    if given.output:
        if (suffix := Path(given.output).suffix.lower()) not in ("", ".csv", ".xlsx"):
            raise InputError(f"The output must be a .csv or an .xlsx file, not {given.output}.")
        kind: series.TableKind = "xlsx" if suffix == ".xlsx" else "csv"
        write_file(given.output, series.over_time_file(site, given.run, settings, kind))
    else:
        epochs = bool(found.epochs) and found.settings.step != "epoch"
        rows = (
            [
                *(*p.line.values(), p.period, *[p.epoch] * epochs),
                *([CANNOT_TELL, "", ""] if p.cannot_tell else [p.mean, p.lower, p.upper]),
                p.documents,
            ]
            for p in found.points
        )
        header = [*(found.settings.lines or ()), "period", *["epoch"] * epochs]
        header += [found.measure.share, "lower", "upper", "documents"]
        about = {key: getattr(found, key) for key in ("settings", "notes", "changes", "epochs")}
        show(given.json, {"items": found.points, "converged": run.converged, **about}, header, rows)
    warn(finding(found.changes, found.measure, run.states), *found.notes, *run.notes)

"""Commands that check a run, and gather the checks for a reviewer."""

from cuelag.cli.arguments import Commands, Given, add_settings, command, given_settings, open_site
from cuelag.cli.output import carry_out, show, warn, write_file
from cuelag.cli.runs import add_sides, given_sides
from cuelag.settings import RobustnessSettings, ValidationSettings


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "validate", validate, "run")
    parser.add_argument("--against", required=True, metavar="COLUMN", help="The outside score.")
    add_settings(parser, ValidationSettings)
    parser = command(commands, "robustness", robustness, "run")
    parser.add_argument("share", metavar="QUANTITY", help="`position`, or a share.")
    add_sides(parser)
    add_settings(parser, RobustnessSettings)
    command(commands, "appendix", appendix, "run", "file").add_argument(
        "--metadata",
        action="store_true",
        help="Show the documents' ids and the columns that do not group, such as an outside score.",
    )


def validate(given: Given) -> None:
    """Correlate a run with a column of outside scores, beside simpler methods."""
    from cuelag.services.checks import stored, validation
    from cuelag.services.requests import parse
    from cuelag.services.runs.runs import get_run

    site, settings = open_site(), given_settings(given, ValidationSettings)
    request = parse(validation.ValidationRequest, settings | {"against": given.against})
    job = carry_out(site, validation.start_validation(site, given.run, request))
    found = stored.get_check(site, given.run, "validation", job.outcome["check"])
    parts = [("overall", found.items)]
    parts += [(s.value or f"within {found.within}", s.items) for s in found.strata]
    rows = (
        [name, i.method, i.r, i.lower, i.upper, i.n, i.gap, i.gap_lower, i.gap_upper, i.form]
        for name, items in parts
        for i in items
    )
    header = [
        found.unit,
        "method",
        "r",
        "lower",
        "upper",
        "n",
        "our lead",
        "lower",
        "upper",
        "form",
    ]
    show(given.json, found, header, rows)
    unread = [f"{value!r} is not a number." for value in found.unread]
    warn(*get_run(site, given.run).cautions, *found.notes, *unread, found.finding)


def robustness(given: Given) -> None:
    """Make a contrast again in other ways and on placebo splits, and say whether it holds.

    The quantity and its groups are written as for `cuelag contrast`.
    """
    from cuelag.exports.plots import robustness_plot
    from cuelag.services.checks import robustness, stored
    from cuelag.services.requests import parse
    from cuelag.services.runs.runs import get_run

    sides = dict(zip(("first", "second"), given_sides(given), strict=True))
    request = parse(robustness.RobustnessRequest, given_settings(given, RobustnessSettings) | sides)
    site = open_site()
    job = carry_out(site, robustness.start_robustness(site, given.run, request))
    found = stored.get_check(site, given.run, "robustness", job.outcome["check"])
    plot = robustness_plot(found)
    rows = (
        [section.heading, dot.label, dot.figures, dot.remark]
        for section in plot.sections
        if not section.dense
        for dot in section.dots
    )
    show(given.json, found, ["family", "variant", "difference", "remark"], rows)
    warn(*get_run(site, given.run).cautions)
    warn(*found.notes, *(s.remark for s in plot.sections if s.dense), found.finding)


def appendix(given: Given) -> None:
    """Write one HTML file, fit to print, with a run's method and all its checks."""
    from cuelag.services.checks import appendix, stored

    site = open_site()
    write_file(given.file, [appendix.appendix_of(site, given.run, given.metadata).encode()])
    shown = stored.list_checks(site.withholding, given.run, "validation").items
    if not given.metadata and not all(each.points for each in shown):
        warn("An outside score's name and scatter were withheld. --metadata shows them.")

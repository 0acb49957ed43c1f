"""Commands that ask about a run's issues."""

from cuelag.cli.arguments import Commands, Given, Joined, command, open_site
from cuelag.cli.output import show, warn

_GROUPS = "COLUMN=VALUE,..."


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "issues", issues, "run")
    parser.add_argument(
        "--by", action=Joined, metavar="COLUMN,...", help="Pool the groups that agree in these."
    )
    parser = command(commands, "why", why, "run")
    for flag, what in (("--before", "Chooses groups, to be pooled."), ("--after", "What differs.")):
        parser.add_argument(flag, action=Joined, required=True, metavar=_GROUPS, help=what)


def issues(given: Given) -> None:
    """Print each group's time on each issue, and its position there, with 95% intervals."""
    from cuelag.analysis.issue_wording import map_finding
    from cuelag.services.runs import issues

    by = [column.strip() for column in given.by.split(",")] if given.by else None
    cells = issues.issue_map(open_site(), given.run, by=by).items
    rows = (
        [*c.group.values(), c.issue, c.time, c.mean, c.lower, c.upper, "thin" * c.thin]
        for c in cells
        if c.words
    )
    header = [*cells[0].group, "issue", "time", "position", "lower", "upper", ""]
    show(given.json, {"items": cells}, header, rows)
    warn(map_finding(cells))
    if any(cell.mean is not None and not cell.own_scale for cell in cells):
        unplaced = dict.fromkeys(c.issue for c in cells if c.mean is not None and not c.own_scale)
        warn(f"The references' two sides are not known on: {', '.join(unplaced)}.")


def why(given: Given) -> None:
    """Split a move into a change of subjects and a change within subjects, issue by issue."""
    from cuelag.analysis.issue_wording import move_finding
    from cuelag.exports.issues import move_table
    from cuelag.services.runs import issues, questions, runs

    site, before = open_site(), questions.parse_groups(given.before)
    move = issues.why_moved(site, given.run, before, before | questions.parse_groups(given.after))
    table = move_table(move)
    show(given.json, move, table.columns, table.rows)
    warn(move_finding(move, runs.get_run(site, given.run).states))

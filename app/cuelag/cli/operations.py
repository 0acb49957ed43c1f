"""Commands for whoever runs a server: migrate, check, back up and restore."""

from pathlib import Path

from cuelag.cli.arguments import Commands, Given, command, open_site
from cuelag.cli.output import progress_line, show


def declare(commands: Commands) -> None:
    """Add these commands."""
    command(commands, "migrate", migrate)
    command(commands, "check", check)
    command(commands, "backup", backup, "file")
    command(commands, "restore", restore, "file")


def migrate(given: Given) -> None:
    """Create the tables, or bring them up to date. Every other command does this first, too."""
    found = {"format": open_site().format}
    show(given.json, found, list(found), [list(found.values())])


def check(given: Given) -> None:
    """Exit with 0 if the database and the broker can be used."""
    from cuelag.services.health import check_site

    check_site()
    show(given.json, {"status": "ok"}, ["status"], [["ok"]])


def backup(given: Given) -> None:
    """Write all that is stored to a new zip file. The server may keep running."""
    from cuelag.services.backups import back_up

    with progress_line() as progress:
        counts = back_up(open_site(), Path(given.file), progress)
    _show_counts(given, counts)


def restore(given: Given) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup of either."""
    from cuelag.services import backups

    with progress_line() as progress:
        counts = backups.restore(open_site(), Path(given.file), progress)
    _show_counts(given, counts)


def _show_counts(given: Given, counts: dict[str, int]) -> None:
    show(given.json, {"rows": counts}, ["table", "rows"], counts.items())

"""Commands that take results out of the server."""

from pathlib import Path

from cuelag.cli.arguments import Commands, Given, command, one_file, open_site
from cuelag.cli.output import progress_line, show, warn, write_file

_TEXTS = "Include the full texts and all metadata columns. Mind their copyright."


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "export", export, "run", "what", "file")
    parser.add_argument("--hypotheses", metavar="NAME", help="The registered hypotheses to judge.")
    command(commands, "archive", archive, "run", "file").add_argument(
        "--texts", action="store_true", help=_TEXTS
    )
    command(commands, "reproduce", reproduce, "file")
    parser = command(commands, "unarchive", unarchive, "file")
    parser.add_argument("--name", help="What to call the run. Default: its name in the archive.")
    command(commands, "publish", publish, "run", "folder").add_argument(
        "--texts", action="store_true", help=_TEXTS
    )


def export(given: Given) -> None:
    """Write a run's results to a file, or to standard output with -.

    WHAT is groups, positions, documents, cues, contrasts or hypotheses, as .csv or .xlsx by the
    file's name; groups as .tex; draws, as .zip; or methods, as .txt.
    """
    from cuelag.services.runs import exports, runs

    usual = {"draws": ".zip", "methods": ".txt"}.get(given.what, ".csv")
    what = given.what + (Path(given.file).suffix.lower() or usual) * ("." not in given.what)
    site = open_site()
    write_file(given.file, exports.export(site, given.run, what, given.hypotheses))
    warn(*runs.get_run(site, given.run).notes)


def archive(given: Given) -> None:
    """Write a zip from which anyone can reproduce a run. It holds cues and lags, not the texts."""
    from cuelag.services.runs import archives

    write_file(given.file, archives.archive_run(open_site(), given.run, given.texts))


def reproduce(given: Given) -> int:
    """Run an archive again, with no server or database. The exit status is 1 if it differs."""
    from cuelag.archive import read_archive
    from cuelag.archive.reproduce import reproduce

    with progress_line() as progress:
        found = reproduce(read_archive(one_file(given.file)), progress)
    rows = [
        [
            found.verdict,
            found.largest_gap,
            "texts" if found.from_texts else "cues and lags",
            found.converged,
        ]
    ]
    show(given.json, found, ["match", "largest gap", "from", "converged"], rows)
    warn(found.explanation)
    return int(found.verdict == "different")


def unarchive(given: Given) -> None:
    """Store an archive's run here, with a corpus and a lexicon of the same name."""
    from cuelag.services.runs import archives

    run = archives.import_archive(open_site(), one_file(given.file), given.name)
    show(
        given.json,
        run,
        ["run", "groups", "documents"],
        [[run.name, run.group_count, run.document_count]],
    )


def publish(given: Given) -> None:
    """Write a run's pages as a static site. It shows short contexts, not the texts."""
    from cuelag.web.publishing import publish

    with progress_line() as progress:
        pages = publish(open_site(), given.run, Path(given.folder), given.texts, progress)
    warn(f"Wrote {pages:,} pages. Open {Path(given.folder) / 'index.html'}.")

"""Commands that import documents and show them."""

from argparse import ArgumentParser
from pathlib import Path

from cuelag.cli.arguments import (
    Commands,
    Given,
    Once,
    add_settings,
    command,
    given_settings,
    one_file,
    open_site,
)
from cuelag.cli.output import carry_out, show, show_json, show_table, warn
from cuelag.errors import CuelagError
from cuelag.readers import REFUSED, ImportSettings, Preview, sources_at
from cuelag.readers.entries import is_routine

_PREVIEWED_CHARACTERS = 200
_NOTES_SHOWN = 20


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "import", import_files, "corpus")
    parser.add_argument("paths", metavar="PATH", nargs="*", type=Path, help="Files or folders.")
    parser.add_argument(
        "--metadata", action=Once, metavar="FILE", help="A sheet with a row for each document."
    )
    parser.add_argument("--language", help="The code of a new corpus's language. Default: en.")
    parser.add_argument(
        "--preview", action="store_true", help="Show the first documents, and store nothing."
    )
    add_settings(parser, ImportSettings)
    add_filter(command(commands, "documents", list_documents, "corpus"))


def add_filter(parser: ArgumentParser) -> None:
    """The options that choose documents."""
    parser.add_argument(
        "--search", action=Once, default="", help="Only documents that hold these words."
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="Only documents with this value.",
    )


def import_files(given: Given) -> int:
    """Import files into a corpus, which is created if need be.

    The exit status is 1 if any file or row was refused; the rest are still imported.
    """
    from cuelag.services.corpora import imports
    from cuelag.services.requests import parse

    site, settings = open_site(), parse(ImportSettings, given_settings(given, ImportSettings))
    files, sheet = sources_at(given.paths), one_file(given.metadata) if given.metadata else None
    if given.preview:
        found = imports.preview_files(site, given.corpus, files, sheet, settings, given.language)
        return _show_preview(given, found)
    job = imports.import_files(site, given.corpus, files, sheet, settings, given.language)
    job = carry_out(site, job, must_succeed=False)
    lines = imports.import_report(site, job.id, noted=not given.json).items
    noted = [[x.file, x.row, x.status, x.reason] for x in lines if x.reason]
    if given.json:
        show_json({"job": job, "items": lines})
    elif noted:
        # Every refusal is shown. Of the other notes, a few are enough to see what happened.
        refused = [row for row in noted if row[2] in REFUSED]
        others = [row for row in noted if row[2] not in REFUSED]
        others.sort(key=lambda row: is_routine(str(row[3])))
        show_table(["file", "row", "status", "reason"], others[:_NOTES_SHOWN] + refused)
        if unseen := others[_NOTES_SHOWN:]:
            warn(f"{len(unseen):,} more notes are not shown; --json prints the whole report.")
    if job.state != "succeeded":
        raise CuelagError(job.error or f"The import was {job.state}.")
    warn(
        ", ".join(f"{n:,} {status}" for status, n in job.outcome.items() if status != "documents")
        + "."
    )
    return int(any(line.status in REFUSED for line in lines))


def _show_preview(given: Given, found: Preview) -> int:
    rows = (
        [document.id, dict(document.metadata), words, document.text[:_PREVIEWED_CHARACTERS]]
        for document, words in zip(found.documents, found.words, strict=True)
    )
    show(given.json, found, ["id", "metadata", "words", "text"], rows)
    if found.cast and not given.json:
        print()
        cast = ([v.name, v.turns, v.words, v.counted] for v in found.cast)
        show_table(["label", "turns", "words", "counted"], cast)
    entries = (*found.notes[:_NOTES_SHOWN], *found.problems)
    warn(*found.questions, *(f"{entry.place}: {entry.reason}" for entry in entries))
    if found.debates:
        warn("Several speakers' words count together. For a document each, add --turns split.")
    changes = ", ".join(f"{count:,} {kind}" for kind, count in vars(found.changes).items())
    warn(f"{'In all' if found.complete else 'In the part that was read'}: {changes}.")
    return int(bool(found.questions or found.problems))


def list_documents(given: Given) -> None:
    """List a corpus's documents."""
    from cuelag.services.corpora import corpora

    site, wanted = open_site(), corpora.Filter(given.search, tuple(given.where))
    columns = corpora.get_corpus(site, given.corpus).columns
    items = corpora.list_documents(site, given.corpus, wanted).items
    rows = ([d.id, d.word_count, *(d.metadata.get(c, "")[:40] for c in columns)] for d in items)
    show(given.json, {"items": items}, ["id", "words", *columns], rows)

"""Commands that edit a corpus, and undo its edits."""

import shlex
from argparse import ArgumentParser
from typing import TYPE_CHECKING, get_args

from cuelag.cli.arguments import Commands, Given, Once, command, one_file, open_site
from cuelag.cli.corpora import add_filter
from cuelag.cli.output import show, warn
from cuelag.documents import split_pair
from cuelag.readers.dates import DateOrder

if TYPE_CHECKING:
    from cuelag.services.corpora.revising import Edited


def declare(commands: Commands) -> None:
    """Add these commands."""
    add_filter(parser := _previewed(command(commands, "edit", edit, "corpus")))
    parser.add_argument("values", metavar="COLUMN=VALUE", nargs="+", help="The new values.")
    parser = _previewed(command(commands, "epochs", epochs, "corpus"))
    rule = parser.add_mutually_exclusive_group(required=True)
    rule.add_argument("--by", choices=["year", "quarter", "month"], help="A period.")
    rule.add_argument(
        "--ranges", action=Once, metavar="FILE", help="A sheet of speaker, epoch, start and end."
    )
    rule.add_argument("--forget", action="store_true", help="Give later documents no epochs.")
    parser = _previewed(command(commands, "rename", rename, "corpus", "column", "name"))
    parser.add_argument("--keep", action="store_true", help="Keep the old column too.")
    parser.add_argument(
        "--date-order", choices=get_args(DateOrder), default="auto", help="How to read 03/06/2008."
    )
    _previewed(command(commands, "merge", merge, "corpus")).add_argument(
        "values", metavar="COLUMN=VALUE", nargs="*", help="The spellings to merge into."
    )
    command(commands, "history", history, "corpus")
    parser = _previewed(command(commands, "undo", undo, "corpus"))
    parser.add_argument("edit", metavar="EDIT", type=int, help="Its id in the history.")
    command(commands, "erase", erase, "corpus")


def _previewed(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--preview", action="store_true", help="Only show what would change.")
    return parser


def _pairs(given: Given) -> list[tuple[str, str]]:
    from cuelag.services.corpora import corpora

    columns = corpora.get_corpus(open_site(), given.corpus).columns
    return [split_pair(pair, columns) for pair in given.values]


def edit(given: Given) -> None:
    """Set metadata on the chosen documents, or on all."""
    from cuelag.services.corpora import corpora, editing

    wanted, values = corpora.Filter(given.search, tuple(given.where)), dict(_pairs(given))
    show_edit(given, editing.set_metadata(open_site(), given.corpus, wanted, values, given.preview))


def epochs(given: Given) -> None:
    """Fill the epoch column from the documents' dates, now and in documents that come later."""
    from cuelag.services.corpora.epochs import forget_epoch_rule, set_epochs

    if given.forget:
        return show_edit(given, forget_epoch_rule(open_site(), given.corpus, given.preview))
    ranges = one_file(given.ranges) if given.ranges else None
    return show_edit(given, set_epochs(open_site(), given.corpus, given.by, ranges, given.preview))


def rename(given: Given) -> None:
    """Rename a column. Under the name date, its values are read as dates."""
    from cuelag.services.corpora.columns import rename_column

    how = given.column, given.name, given.keep, given.date_order, given.preview
    show_edit(given, rename_column(open_site(), given.corpus, *how))


def merge(given: Given) -> None:
    """Merge values that differ only in case or spacing, into those given or else the commonest."""
    from cuelag.services.corpora.columns import merge_spellings

    keep = _pairs(given) or None
    show_edit(given, merge_spellings(open_site(), given.corpus, keep, given.preview))


def history(given: Given) -> None:
    """List a corpus's imports, edits and removals, newest first."""
    from cuelag.services.corpora.history import list_edits

    items = list_edits(open_site(), given.corpus).items
    rows = (
        [e.id, f"{e.created_at:%Y-%m-%d %H:%M}", e.document_count, e.undone_by, e.summary]
        for e in items
    )
    show(given.json, {"items": items}, ["id", "UTC", "documents", "undone by", "summary"], rows)


def undo(given: Given) -> None:
    """Take back an import, an edit or a removal. What later edits changed stays."""
    from cuelag.services.corpora import history

    show_edit(given, history.undo(open_site(), given.corpus, given.edit, given.preview))


def erase(given: Given) -> None:
    """Delete a corpus's removed documents for good, but for what a run has read."""
    from cuelag.services.corpora.history import erase_removed

    erase_removed(open_site(), given.corpus)


def show_edit(given: Given, edited: "Edited") -> None:
    """Print an edit's counts. Its changes, and the way back, go to standard error."""
    counts = [edited.chosen, edited.changed, edited.left_empty]
    show(given.json, edited, ["chosen", "changed", "left empty"], [counts])
    warn(*(f"{v.column}: {v.before!r} to {v.after!r} in {v.documents:,}" for v in edited.values))
    warn(*edited.notes)
    if edited.edit:
        warn(f"To take this back: cuelag undo {shlex.quote(given.corpus)} {edited.edit}")

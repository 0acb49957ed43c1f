"""Commands that make a coding, and take its sheets out and in."""

from pathlib import Path
from typing import Any

from cuelag.analysis.coding.settings import ListSettings, SampleSettings
from cuelag.cli.arguments import (
    Commands,
    Given,
    add_settings,
    command,
    given_settings,
    one_file,
    open_site,
    text_of,
)
from cuelag.cli.output import carry_out, show, warn, write_file
from cuelag.errors import InputError
from cuelag.settings import Settings

KINDS = ("person", "model")


def declare(actions: Commands) -> None:
    """Add these commands."""
    for parser, source, settings in (
        (command(actions, "sample", sample, "name"), "--run", SampleSettings),
        (command(actions, "lists", lists, "name"), "--lexicon", ListSettings),
    ):
        parser.add_argument(source, required=True)
        add_settings(parser, settings)
        parser.add_argument("--instructions", metavar="FILE", help="What coders are told.")
        parser.add_argument(
            "--descriptions", metavar="FILE", help="Lines of `ideology: what it means`."
        )
    command(actions, "export", export, "name", "file").add_argument(
        "--blind", action="store_true", help="Write a sheet for a coder to fill in."
    )
    parser = command(actions, "import", import_labels, "name", "file")
    parser.add_argument("--coder", default="", help="Whose labels, if the sheet does not say.")
    parser.add_argument("--by", choices=KINDS, help="Who gave them, if the sheet does not say.")
    parser.add_argument("--replace", action="store_true", help="Change labels that are stored.")
    command(actions, "references", references, "name", "corpus").add_argument(
        "--by", choices=KINDS, default="person", help="Whose labels to take. Default: person."
    )


def _request(given: Given, settings: type[Settings]) -> dict[str, Any]:
    from cuelag.analysis.coding.codebook import parse_descriptions

    told, meanings = (text_of(p) if p else "" for p in (given.instructions, given.descriptions))
    codebook = {"instructions": told, "descriptions": parse_descriptions(meanings)}
    return given_settings(given, settings) | codebook | {"name": given.name}


def _show_made(given: Given, made: Any) -> None:
    show(given.json, made, ["coding", "task", "items"], [[made.name, made.task, made.items]])
    warn(*made.notes)


def sample(given: Given) -> None:
    """Draw a stratified random sample of a run's passages, for coders to label."""
    from cuelag.services.coding import codings, drawing
    from cuelag.services.requests import parse

    request = parse(drawing.SampleRequest, _request(given, SampleSettings) | {"run": given.run})
    carry_out(site := open_site(), drawing.start_sample(site, request))
    _show_made(given, codings.get_coding(site, given.name))


def lists(given: Given) -> None:
    """List each ideology's leading cues, for judges to match to the ideologies."""
    from cuelag.services.coding import drawing
    from cuelag.services.requests import parse

    asked = _request(given, ListSettings) | {"lexicon": given.lexicon}
    _show_made(given, drawing.make_lists(open_site(), parse(drawing.ListsRequest, asked)))


def export(given: Given) -> None:
    """Write all the labels, or a blind sheet, as .csv or .xlsx. With -, CSV is printed."""
    from cuelag.services.coding import sheets
    from cuelag.services.requests import parse

    if (suffix := Path(given.file).suffix.lower() or ".csv") not in (".csv", ".xlsx"):
        raise InputError(f"A sheet is written as .csv or .xlsx, not {suffix}.")
    kind: Any = sheets.Sheet
    sheet = parse(kind, ("blind" if given.blind else "labels") + suffix)
    write_file(given.file, sheets.export_sheet(open_site(), given.name, sheet))


def import_labels(given: Given) -> None:
    """Store a sheet's labels, all or none."""
    from cuelag.services.coding import sheets

    done = sheets.import_labels(
        open_site(), given.name, one_file(given.file), given.coder, given.by, given.replace
    )
    rows = ([i.title, i.added, i.replaced, i.unchanged] for i in done.items)
    show(given.json, done, ["coder", "added", "replaced", "unchanged"], rows)
    warn(*done.notes)


def references(given: Given) -> None:
    """Make a corpus of the passages on which most coders agree, for `cuelag learn`."""
    from cuelag.services.coding import sheets

    site = open_site()
    job = carry_out(site, sheets.start_references(site, given.name, given.corpus, given.by))
    show(given.json, job, ["corpus", "documents"], [[given.corpus, job.outcome["documents"]]])

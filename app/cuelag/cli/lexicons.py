"""Commands that learn, import, export and inspect lexicons."""

from typing import TYPE_CHECKING

from cuelag.cli.arguments import (
    Commands,
    Given,
    Once,
    add_issues,
    add_settings,
    command,
    given_issues,
    given_settings,
    one_file,
    open_site,
    tell_subset,
    tree_choice,
)
from cuelag.cli.output import carry_out, show, warn, write_file
from cuelag.lexicon.shipped import SHIPPED
from cuelag.settings import LearnSettings

if TYPE_CHECKING:
    from cuelag.services.lexicons.lexicons import LexiconDetail

_TREE = {"metavar": "us-2013|flat|FILE", "help": "The ideology tree: a preset, or nested YAML."}


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "learn", learn, "lexicon")
    parser.add_argument("--corpus", required=True, help="The documents to learn from.")
    parser.add_argument(
        "--seeds",
        action=Once,
        metavar="us-congress|FILE",
        help="Seed phrases for each ideology, in any file that lexicon import takes.",
    )
    default = " Default: the one that the seeds give or, with no seeds, us-2013."
    parser.add_argument("--tree", metavar=_TREE["metavar"], help=_TREE["help"] + default)
    add_issues(parser, "Issues on each of which to place the references' two sides.")
    add_settings(parser, LearnSettings)

    group = commands.add_parser("lexicon", help="Import, export or inspect a lexicon.")
    actions = group.add_subparsers(title="actions", metavar="ACTION", required=True)
    parser = command(actions, "import", import_lexicon, "lexicon", "file")
    parser.add_argument("--tree", metavar=_TREE["metavar"], help=_TREE["help"])
    parser.add_argument("--language", help="The code of the cues' language. Default: en.")
    command(actions, "export", export_lexicon, "lexicon", "file")
    command(actions, "seeds", export_seeds, "lexicon", "file")
    command(actions, "report", report, "lexicon")
    parser = command(actions, "cues", list_cues, "lexicon")
    parser.add_argument(
        "--search", action=Once, default="", help="Only cues that hold or match these words."
    )
    parser.add_argument(
        "--ideology", action=Once, default="", help="Only the cues that favour this one."
    )
    parser = command(actions, "edit", edit, "lexicon", "new_name")
    for flag, what in (("remove", "CUE"), ("add", "CUE=IDEOLOGY"), ("relabel", "CUE=IDEOLOGY")):
        parser.add_argument(
            f"--{flag}", action="append", default=[], metavar=what, help="May be repeated."
        )
    parser = command(actions, "diff", diff, "lexicon")
    parser.add_argument("--against", default="", help="Default: the one it was edited from.")
    command(actions, "similarity", similarity, "lexicon")
    command(actions, "compare", compare, "lexicon")

    parser = command(commands, "cues", find_cues, "file")
    parser.add_argument("--lexicon", required=True, help="The lexicon whose cues to find.")


def learn(given: Given) -> None:
    """Learn a lexicon from labelled documents or from seeds, and print its report card."""
    from cuelag.services.lexicons import learning
    from cuelag.services.requests import LearnRequest, parse

    file = None if given.seeds in (None, SHIPPED) else one_file(given.seeds)
    names = {"name": given.lexicon, "corpus": given.corpus, "seeds": None if file else given.seeds}
    names["tree"] = given.tree and tree_choice(given.tree)
    names["issues"], issues = given_issues(given)
    site, request = open_site(), parse(LearnRequest, given_settings(given, LearnSettings) | names)
    tell_subset(site, given.corpus, request.where)
    carry_out(site, learning.start_learning(site, request, file, issues=issues))
    report(given)


def report(given: Given) -> None:
    """Print a lexicon's report card."""
    from cuelag.services.lexicons import lexicons

    _show_lexicon(given, lexicons.get_lexicon(open_site(), given.lexicon))


def _show_lexicon(given: Given, lexicon: "LexiconDetail") -> None:
    from cuelag.exports import cards

    header = ["ideology", "documents", "words", "cues", "held out", "auc", "folded into"]
    header += ["passages", "recovered", "verdict"]
    rows: list[list[object]] = [
        [
            *(g.ideology, g.documents, g.words, lexicon.cue_counts[g.ideology], g.units, g.auc),
            *(lexicon.folded.get(g.ideology), g.passages, g.recovered),
            cards.verdict(g, lexicon.folded).lower(),
        ]
        for g in cards.grades(lexicon)
    ]
    if not rows:
        header = ["ideology", "folded into"]
        rows = [[name, lexicon.folded.get(name)] for name in lexicon.tree.names[1:]]
    show(given.json, lexicon, header, rows)
    warn(
        f"{lexicon.cue_count:,} cues. {lexicon.provenance}",
        *(() if given.json else cards.explanation(lexicon)),
        *(lexicon.report.notes if lexicon.report else ()),
    )


def import_lexicon(given: Given) -> None:
    """Make a lexicon from a file: a table of term, ideology and weight, or another tool's."""
    from cuelag.services.lexicons import lexicons

    tree, source = given.tree and tree_choice(given.tree), one_file(given.file)
    _show_lexicon(
        given, lexicons.import_lexicon(open_site(), given.lexicon, source, tree, given.language)
    )


def export_lexicon(given: Given) -> None:
    """Write a lexicon as CSV, which can be imported again with nothing lost."""
    from cuelag.services.lexicons import lexicons

    lines = lexicons.export_lexicon(open_site(), given.lexicon)
    write_file(given.file, (line.encode() for line in lines))


def export_seeds(given: Given) -> None:
    """Write the seeds and decisions that a lexicon was grown from, as YAML for learn --seeds."""
    from cuelag.services.lexicons import seeds

    write_file(given.file, [seeds.export_seeds(open_site(), given.lexicon).encode()])


def list_cues(given: Given) -> None:
    """List a lexicon's cues, the strongest and commonest first."""
    from cuelag.services.lexicons import lexicons

    items = lexicons.list_cues(open_site(), given.lexicon, given.search, given.ideology).items
    rows = ([cue.phrase, cue.term, cue.ideology, cue.weight, "seed" * cue.seed] for cue in items)
    show(given.json, {"items": items}, ["phrase", "term", "ideology", "weight", ""], rows)


def edit(given: Given) -> None:
    """Make a new lexicon by removing, adding or relabelling cues."""
    from cuelag.lexicon.editing import Edit
    from cuelag.services.lexicons import editing

    labels = map(editing.parse_labels, (given.add, given.relabel))
    wanted = Edit(tuple(given.remove), *labels)
    _show_lexicon(given, editing.edit_lexicon(open_site(), given.lexicon, given.new_name, wanted))


def diff(given: Given) -> None:
    """List the cues in which a lexicon differs from another."""
    from cuelag.services.lexicons import editing

    against, totals, found = editing.list_changes(open_site(), given.lexicon, given.against)
    rows = ([c.change, c.phrase, c.before, c.after] for c in found.items)
    content = {"against": against, "totals": totals, "items": found.items}
    show(given.json, content, ["change", "phrase", "before", "after"], rows)


def similarity(given: Given) -> None:
    """Print the cosine of each pair of ideologies' SAGE vectors."""
    from cuelag.services.lexicons import lexicons

    found = lexicons.similarity(open_site(), given.lexicon)
    rows = ([name, *row] for name, row in zip(found.ideologies, found.cosines, strict=True))
    show(given.json, found, ["", *found.ideologies], rows)


def compare(given: Given) -> None:
    """Cross-validate SAGE, PMI and WAPMI on a lexicon's references (the paper's Figure 2)."""
    from cuelag.services.lexicons import learning, lexicons

    site = open_site()
    if lexicons.get_lexicon(site, given.lexicon).comparison is None:
        carry_out(site, learning.start_comparison(site, given.lexicon))
    points = lexicons.get_lexicon(site, given.lexicon).comparison or []
    rows = (
        [p.terms, p.selector, f"{p.penalty:g}", round(p.features), p.accuracy, p.p_value]
        for p in points
    )
    show(
        given.json,
        {"items": points},
        ["terms", "selector", "penalty", "features", "accuracy", "p"],
        rows,
    )


def find_cues(given: Given) -> None:
    """Show a text as cues and lags."""
    from cuelag.readers import read_documents
    from cuelag.services.lexicons import lexicons

    found = lexicons.cues_in(open_site(), given.lexicon, read_documents(given.file))
    rows = [[cue.lag, cue.term, cue.ideology] for cue in found.items]
    show(given.json, found, ["lag", "cue", "ideology"], [*rows, [found.final_lag, "", ""]])

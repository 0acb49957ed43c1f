"""Commands that show a coding's results."""

from cuelag.cli.arguments import Commands, Given, command, open_site
from cuelag.cli.output import show, show_json, show_table, warn


def declare(actions: Commands) -> None:
    """Add these commands."""
    command(actions, "results", results, "name").add_argument(
        "--unweighted", action="store_true", help="Describe the sample, and not the whole run."
    )
    command(actions, "items", items, "name").add_argument(
        "--differ", choices=("sides", "fine"), help="Only those whose labels differ at this level."
    )


def results(given: Given) -> None:
    """Show agreement with its confusion tables or, for lists of cues, the score against chance."""
    from cuelag.analysis.coding.wording import compared, figure_text
    from cuelag.analysis.wording import percent
    from cuelag.services.coding.results import coding_results

    found = coding_results(open_site(), given.name, not given.unweighted)
    if given.json:
        return show_json(found)
    if found.matches:
        rows = (
            [each.judges, each.answers, name, score.share, score.chance, score.p]
            for each in found.matches
            for name in ("exact", "side", "within_sides")
            if (score := getattr(each, name))
        )
        show_table(["judges", "answers", "test", "right", "chance", "p"], rows)
    for level in (level for level in found.agreement if level.comparisons):
        figures = (
            [
                compared(c),
                c.passages,
                figure_text(c.agreement, True),
                *map(figure_text, (c.kappa, c.alpha)),
            ]
            for c in level.comparisons
        )
        show_table([level.level, "passages", "agree", "kappa", "alpha"], figures)
        for each in (each for each in level.comparisons if each.pooled and each.second):
            print()
            cells = (
                [x, *map(percent, row)] for x, row in zip(level.labels, each.table, strict=True)
            )
            show_table([f"{each.first} \\ {each.second}", *level.labels], cells)
        print()
    return warn(*(found.findings or ["There are no labels to compare yet."]), *found.cautions)


def items(given: Given) -> None:
    """List the passages or lists, with cuelag's answer and each coder's label."""
    from cuelag.services.coding.results import list_items

    found = list_items(open_site(), given.name, given.differ).items
    rows = (
        [
            i.id,
            i.answer,
            "; ".join(f"{x.title}: {x.label}" for x in i.labels),
            i.text.replace("\n", ", "),
        ]
        for i in found
    )
    show(given.json, {"items": found}, ["id", "cuelag", "labels", "text"], rows)

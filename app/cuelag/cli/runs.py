"""Commands that make runs and ask questions of them."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from cuelag.cli.arguments import (
    Commands,
    Given,
    Joined,
    add_issues,
    add_settings,
    command,
    given_issues,
    given_settings,
    open_site,
    tell_subset,
    text_of,
)
from cuelag.cli.output import carry_out, show, warn
from cuelag.settings import RunSettings

if TYPE_CHECKING:
    from cuelag.analysis.contrasts import Quantity
    from cuelag.services.runs.findings import Finding

_GROUPS = "COLUMN=VALUE,..."


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = command(commands, "infer", infer, "run")
    parser.add_argument("--corpus", required=True, help="The documents to measure.")
    parser.add_argument("--lexicon", required=True, help="The lexicon to measure them by.")
    add_issues(parser, "Issues to label passages with, if not those of the lexicon.")
    add_settings(parser, RunSettings)
    parser.set_defaults(time="all")
    _add_time(command(commands, "proportions", proportions, "run"))
    command(commands, "positions", positions, "run")
    command(commands, "path", path, "run", "id")

    command(commands, "score", score, "run", "file")
    parser = command(commands, "evidence", evidence, "run")
    parser.add_argument(
        "--group", default="", action=Joined, metavar=_GROUPS, help="Chooses one group."
    )
    parser = command(commands, "shift", shift, "run")
    parser.add_argument(
        "--before", required=True, action=Joined, metavar=_GROUPS, help="Chooses one group."
    )
    parser.add_argument(
        "--after", required=True, action=Joined, metavar=_GROUPS, help="What differs after."
    )
    _add_time(parser)

    add_sides(command(commands, "contrast", contrast, "run", "share"))

    group = commands.add_parser("hypotheses", help="Register hypotheses, or judge them.")
    actions = group.add_subparsers(title="actions", metavar="ACTION", required=True)
    parser = command(actions, "add", add_hypotheses, "name")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="YAML. Default: the paper's Table 3."
    )
    command(actions, "judge", judge, "name", "run")


def add_sides(parser: ArgumentParser) -> None:
    """The options that choose the two sides of a contrast."""
    parser.add_argument(
        "--groups", default="", action=Joined, metavar=_GROUPS, help="Default: all, pooled."
    )
    parser.add_argument(
        "--versus",
        default="",
        action=Joined,
        metavar=_GROUPS,
        help="What differs on the other side.",
    )
    parser.add_argument("--versus-share", metavar="SHARE", help="Another share, or a number.")
    _add_time(parser)


def given_sides(given: Given) -> tuple["Quantity", "Quantity | float"]:
    """The two sides that those options chose."""
    from cuelag.services.runs.questions import parse_contrast

    typed = given.share, given.groups, given.versus, given.versus_share or ""
    return parse_contrast(*typed, remaining=given.time == "remaining")


def _add_time(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time",
        choices=["all", "remaining"],
        default="all",
        help="Shares of all the time (the default), or of the time outside the background.",
    )


def infer(given: Given) -> None:
    """Apply a lexicon to a corpus, and print the shares."""
    from cuelag.services.corpora import columns
    from cuelag.services.requests import RunRequest, parse
    from cuelag.services.runs import runs

    names = {"name": given.run, "corpus": given.corpus, "lexicon": given.lexicon}
    names["issues"], issues = given_issues(given)
    site, request = open_site(), parse(RunRequest, given_settings(given, RunSettings) | names)
    tell_subset(site, given.corpus, request.where)
    job = runs.start_run(site, request, issues)
    for found in [s for s in columns.list_spellings(site, given.corpus) if s.column in request.by][
        :5
    ]:
        spellings = " and ".join(map(repr, found.documents))
        warn(f"{spellings} make separate groups. `cuelag merge` would join them.")
    carry_out(site, job)
    proportions(given)


def proportions(given: Given) -> None:
    """Print each group's shares, with 95% intervals."""
    from cuelag.services.runs import runs

    site = open_site()
    run = runs.get_run(site, given.run)
    items = runs.proportions(site, given.run, time=given.time).items
    # The table leaves out what adds nothing: folded ideologies, and rows that repeat or are fixed.
    parents = {run.states.names[parent] for parent in run.states.parents[1:] if parent}
    shown = {(name, "subtree") for name in run.states.names[1:]} | {(n, "own") for n in parents}
    if run.has_background and given.time == "all":
        shown.add((run.states.names[0], "own"))
    rows = (
        [
            *p.group.values(),
            p.ideology,
            p.scope,
            p.mean,
            p.lower,
            p.upper,
            p.rhat,
            p.ess and round(p.ess),
            p.cues,
            p.converged,
        ]
        for p in items
        if (p.ideology, p.scope) in shown
    )
    header = [
        *run.by,
        "ideology",
        "scope",
        "mean",
        "lower",
        "upper",
        "rhat",
        "ess",
        "cues",
        "converged",
    ]
    show(given.json, {"converged": run.converged, "notes": run.notes, "items": items}, header, rows)
    _warn_of_faint([p.group for p in items if p.cannot_tell])
    warn(*run.notes)


def positions(given: Given) -> None:
    """Print each group's place between the poles, which are at -1 and +1, with 95% intervals."""
    from cuelag.services.runs import runs

    site = open_site()
    run, items = runs.get_run(site, given.run), runs.positions(site, given.run).items
    rows = (
        [
            *p.group.values(),
            *(["cannot tell", "", ""] if p.cannot_tell else [p.mean, p.lower, p.upper]),
        ]
        for p in items
    )
    header = [*run.by, "position", "lower", "upper"]
    show(given.json, {"converged": run.converged, "items": items}, header, rows)
    warn(*run.notes)


def path(given: Given) -> None:
    """Print a document's cues, with their state probabilities and the most probable path."""
    from cuelag.services.runs import speeches

    found = speeches.get_speech(open_site(), given.run, given.id)[1]
    names = list(found.shares or ())
    rows = (
        [s.lag, s.term, s.state, s.restart, *map(s.probabilities.get, names)] for s in found.items
    )
    show(given.json, found, ["lag", "cue", "path", "restart", *names], rows)
    _warn_unless(found.converged)


def score(given: Given) -> None:
    """Score a text by a finished run's lexicon and settings. The run does not change."""
    from cuelag.readers import read_documents
    from cuelag.services.runs import scoring

    found, _ = scoring.score_texts(open_site(), given.run, read_documents(given.file))
    shares = [found.shares[0], *found.shares[2:]]
    rows = ([s.ideology, s.scope, s.mean, s.lower, s.upper] for s in shares if s.mean)
    show(given.json, found, ["ideology", "scope", "mean", "lower", "upper"], rows)
    _tell_position(found)
    warn(*found.notes)


def evidence(given: Given) -> None:
    """Print the cues behind each of a group's shares. The JSON has its passages and walk too."""
    from cuelag.services.runs import groups, questions

    site = open_site()
    position = questions.find_group(site, given.run, questions.parse_groups(given.group))
    found = groups.get_group(site, given.run, position)[0]
    rows = (
        [r.share.ideology, r.share.scope, r.share.mean, ", ".join(c.phrase for c in r.cues[:5])]
        for r in found.reasons
    )
    show(given.json, found, ["ideology", "scope", "mean", "leading cues"], rows)
    _tell_position(found)
    _warn_unless(found.converged)


def shift(given: Given) -> None:
    """Print the change in each share from one group to another, and the cues that drove it."""
    from cuelag.analysis.wording import change_size
    from cuelag.services.runs import questions, shifts

    site, before = open_site(), questions.parse_groups(given.before)
    sides = (before, before | questions.parse_groups(given.after))
    first, second = (questions.find_group(site, given.run, side) for side in sides)
    found = shifts.compare_groups(site, given.run, first, second, given.time)
    rows = (
        [s.ideology, s.scope, c.difference, c.lower, c.upper, ", ".join(d.phrase for d in top[:4])]
        for s in found.items
        for c, top in [(s.contrast, s.rose if s.contrast.difference > 0 else s.fell)]
    )
    show(given.json, found, ["ideology", "scope", "change", "lower", "upper", "driven by"], rows)
    faint = [side.key for side in (found.before, found.after) if side.cannot_tell]
    _warn_of_faint(faint)
    if found.ideological_position and not faint:
        warn(f"The position changes by {change_size(found.ideological_position, position=True)}.")
    warn(*found.cautions)
    _warn_unless(found.converged)


def contrast(given: Given) -> None:
    """Compare a share or a position between groups, or with another share.

    A share is an ideology (left), a set (populist + far-right), a difference (left - right),
    background or position.
    """
    from cuelag.services.runs import questions

    (first, second), site = given_sides(given), open_site()
    found = questions.compare(site, given.run, first, second)
    header = ["first", "second", "difference", "lower", "upper", "P(difference > 0)", "converged"]
    show(given.json, found, header, [list(vars(found).values())[: len(header)]])
    warn(*found.cautions)
    if found.probability is None:
        warn("There is no interval: one speech cannot show how a speaker's speeches vary.")
    _warn_of_faint(questions.faint_groups(site, given.run, first, second))
    _warn_unless(found.converged)


def add_hypotheses(given: Given) -> None:
    """Register a file of hypotheses, with the time."""
    from cuelag.services.runs import questions

    made = questions.register_hypotheses(
        open_site(), given.name, given.file and text_of(given.file)
    )
    show(given.json, made, ["name", "registered"], [[made.name, made.created_at]])


def judge(given: Given) -> None:
    """Judge registered hypotheses against a run."""
    from cuelag.services.runs import questions

    found = questions.verdicts(open_site(), given.name, given.run)
    rows = (
        [
            j.hypothesis,
            j.strength,
            j.verdict,
            j.contrast and j.contrast.difference,
            f"{j.statement}. {j.reason or ''}",
        ]
        for j in found.items
    )
    show(given.json, found, ["id", "strength", "verdict", "difference", "statement"], rows)
    warn(", ".join(f"{count} {verdict}" for verdict, count in found.totals.items()) + ".")
    if found.preregistered is None:
        warn("The run's archive does not say when it was made, so it may be older than these.")
    elif not found.preregistered:
        warn("These hypotheses were registered after the run was made.")
    _warn_unless(found.converged)


def _tell_position(found: "Finding") -> None:
    from cuelag.analysis.wording import place

    if found.cannot_tell:
        warn("Cannot tell a side or a position: there is too little signal.")
    elif found.ideological_position:
        warn(f"The position is {place(found.ideological_position)}.")


def _warn_of_faint(keys: list[dict[str, str]]) -> None:
    from cuelag.inference.groups import group_label

    if labels := list(dict.fromkeys(map(group_label, keys))):
        more = f" and {len(labels) - 5:,} more" * (len(labels) > 5)
        warn(f"Cannot tell a side, for too little signal: {'; '.join(labels[:5])}{more}.")


def _warn_unless(converged: bool) -> None:
    if not converged:
        warn("Not converged: another seed may give other numbers.")

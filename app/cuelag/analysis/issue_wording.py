"""Issues and moves in plain words."""

from collections.abc import Sequence

from cuelag.analysis.issues import IssueCell
from cuelag.analysis.moves import IssueMove, Move
from cuelag.analysis.wording import named, percent, place, pole_names, signed
from cuelag.inference.groups import group_label
from cuelag.issues import NO_ISSUE
from cuelag.results import Estimate
from cuelag.tree import Tree

_MOST_NAMED = 3


def differs(found: Estimate) -> bool:
    """Whether an interval leaves out 0."""
    return not found.lower <= 0 <= found.upper


def topic(issue: str) -> str:
    """An issue as it stands in a sentence."""
    return "passages on no issue" if issue == NO_ISSUE else issue


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def map_finding(cells: Sequence[IssueCell]) -> str:
    """The issues that get most time, and the one on which the groups are most clearly apart."""
    by_issue: dict[str, list[IssueCell]] = {}
    for cell in cells:
        if cell.issue != NO_ISSUE and cell.words:
            by_issue.setdefault(cell.issue, []).append(cell)
    if not by_issue:
        return "No passage is on any of the issues. Check that they suit these texts."
    ranked = sorted(by_issue, key=lambda issue: -sum(cell.time for cell in by_issue[issue]))
    sentence, widest = f"The most time goes to {_joined(ranked[:_MOST_NAMED])}.", 0.0
    gap = ""
    for issue, found in by_issue.items():
        placed = [(c.mean, c.lower, c.upper, group_label(c.group)) for c in found if not c.thin]
        known = [(m, lo, up, label) for m, lo, up, label in placed if m and lo and up]
        if known:
            low, high = min(known, key=lambda c: c[2]), max(known, key=lambda c: c[1])
            if high[1] - low[2] > widest:
                widest = high[1] - low[2]
                gap = (
                    f" The clearest gap is on {issue}, between {low[3]} ({signed(low[0])}) and "
                    f"{high[3]} ({signed(high[0])})."
                )
    return sentence + gap


def cell_finding(cell: IssueCell) -> str:
    """The time that a group gives to an issue, and its position there."""
    time = "Under 1%" if 0 < cell.time < 0.005 else percent(cell.time)
    sentence = f"{time} of the words are on {'no issue' if cell.issue == NO_ISSUE else cell.issue}."
    if cell.mean is None or cell.lower is None or cell.upper is None:
        return sentence
    position = place(Estimate(cell.mean, cell.lower, cell.upper))
    if cell.thin:
        return f"{sentence} That is too thin to place: its few cues give {position}."
    return f"{sentence} The position there is {position}."


def move_finding(move: Move, states: Tree) -> str:
    """The two parts of a move, each with the issues that carry it."""
    parts = f"Read passage by passage, the move is {place(move.total)}."
    if differs(move.subjects):
        shifts = [
            f"{'more' if item.time_after > item.time_before else 'less'} on "
            + ("no issue" if item.issue == NO_ISSUE else item.issue)
            for item in _carrying(move.items, "subjects", move.subjects.mean)
        ]
        parts += f" A change of subjects makes {place(move.subjects)}{_by(shifts, ': ')}."
    else:
        parts += f" The change of subjects, {place(move.subjects)}, could be chance."
    if not differs(move.within):
        return f"{parts} The change within subjects, {place(move.within)}, could be chance."
    issues = [topic(item.issue) for item in _carrying(move.items, "within", move.within.mean)]
    goal = named(pole_names(states)[move.within.mean > 0])
    return (
        f"{parts} Within subjects the language moves towards {goal}, by "
        f"{place(move.within)}{_by(issues, ', most of all in ')}."
    )


def _by(names: Sequence[str], opening: str) -> str:
    return opening + _joined(names) if names else ""


def _carrying(items: Sequence[IssueMove], part: str, direction: float) -> list[IssueMove]:
    """The issues whose own part is clear, and in the direction of the whole."""
    clear = [i for i in items if differs(p := getattr(i, part)) and p.mean * direction > 0]
    return sorted(clear, key=lambda item: -abs(getattr(item, part).mean))[:_MOST_NAMED]

"""A report card in words, for the page, the command and the appendix."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from cuelag.lexicon.report import (
    MIN_LABELLED_AUC,
    MIN_SEEDED_AUC,
    MIN_SEEDED_PASSAGES,
    Calibration,
    Grade,
    ReportCard,
)
from cuelag.tree import Tree


class Card(NamedTuple):
    """A report card, with the tree of its lexicon."""

    tree: Tree
    report: ReportCard | None
    within_source: bool


class Carded(Protocol):
    """A `Card`, or a lexicon's details."""

    @property
    def tree(self) -> Tree: ...
    @property
    def report(self) -> ReportCard | None: ...
    @property
    def within_source(self) -> bool: ...


def is_within_source(calibration: Calibration | None) -> bool:
    """Whether a lexicon's card compares only texts of one source, as version 0.1's did not."""
    return bool(calibration and calibration.earlier is None)


def grades(lexicon: Carded) -> list[Grade]:
    """The grades of the ideologies that are still in the tree. An edit may have cut some off."""
    found = lexicon.report.grades if lexicon.report else ()
    kept = [grade for grade in found if grade.ideology in lexicon.tree.names]
    return sorted(kept, key=lambda grade: lexicon.tree.place(grade.ideology))


def verdict(grade: Grade, folded: Mapping[str, str]) -> str:
    """What an ideology's test came to."""
    if grade.ideology in folded:
        return f"Folded into {folded[grade.ideology]}"
    if grade.supported:
        return "Supported"
    return "Not checked" if grade.auc is None else "Weak"


def shortfall(grade: Grade) -> str:
    """Why an ideology with a good enough AUC failed all the same, or "" if that is not so."""
    needed = MIN_LABELLED_AUC if grade.passages is None else MIN_SEEDED_AUC
    if grade.supported or grade.auc is None or grade.auc < needed:
        return ""
    return "too little text to rule out chance"


def explanation(lexicon: Carded) -> list[str]:
    """How the ideologies were tested, in a paragraph for each kind of test that was made."""
    if not (report := lexicon.report):
        return []
    held_out, error = report.held_out, report.mixture_error
    scale = "0.5 is a coin toss, and 1 is perfect."
    mixtures = (
        ""
        if error is None
        else " On known mixtures of held-out passages, a share was off by "
        f"{100 * error:.0f} points on average."
    )
    if not lexicon.within_source:
        return [
            f"Each ideology was tested on held-out {held_out}. The AUC is the chance that one of "
            f"its own looks more like it than a sibling's does: {scale} This card was made by "
            f"cuelag 0.1, which compared across sources, so a genre could pass for an ideology."
            + mixtures
        ]
    shown, paragraphs = grades(lexicon), []
    if any(grade.passages is None and grade.documents for grade in shown):
        paragraphs.append(
            f"Ideologies that were learned from labels were tested on held-out {held_out}. The AUC "
            "is the chance that one of an ideology's own looks more like it than a rival from the "
            f"same source does: {scale} It takes {MIN_LABELLED_AUC} to pass, with enough "
            f"{held_out} to rule out chance.{mixtures}"
        )
    if any(grade.recovered is not None for grade in shown):
        paragraphs.append(
            f"“Recovered” is the share that an ideology's held-out {held_out} get in it. About "
            "half is good, since the background takes the time that signals nothing."
        )
    if any(grade.passages is not None for grade in shown):
        paragraphs.append(
            "Ideologies that were grown from seeds were tested by hiding some seeds and some "
            "authors. The AUC is the chance that a hidden seed's passage looks more like the "
            f"ideology than another passage of its side and source does. It takes "
            f"{MIN_SEEDED_AUC} to pass, with {MIN_SEEDED_PASSAGES} passages and enough authors "
            "to rule out chance. A seeded share measures a kind of language, not a membership."
        )
    return paragraphs

"""The report card: each ideology's grade, what is folded, and what could not be checked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuelag.arrays import Floats
from cuelag.learning.copies import Distinct
from cuelag.learning.holdout import Separation
from cuelag.learning.labels import Labels
from cuelag.learning.references import References
from cuelag.learning.seeds import seeding
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.report import MIN_SEEDED_AUC, MIN_SEEDED_PASSAGES, Grade, HeldOutUnit
from cuelag.tree import Tree

_FEW_WORDS = 100_000
_NOTABLE = 0.001


def labelled_grades(
    references: References, labels: Labels, tests: Mapping[str, Separation]
) -> dict[str, Grade]:
    """Every ideology's grade by its labels, as yet without its cues or its share."""
    words, grades = np.diff(references.tokens.bounds), {}
    for node, name in list(enumerate(labels.tree.names))[1:]:
        inside = np.append(labels.tree.subtrees[node], False)[labels.node]
        test = tests.get(name, Separation(len(np.unique(references.owner[inside]))))
        sizes = int(inside.sum()), int(words[inside].sum()), 0, test.units
        grades[name] = Grade(name, *sizes, test.auc, test.p_value, None, test.passes())
    return grades


def seeded_grades(found: seeding.Seeding) -> dict[str, Grade]:
    """The grades of the ideologies that their seeds alone teach."""
    tree, passages, node_of = found.labels.tree, found.passages, found.passage_nodes()
    tests, grades = found.tests, {}
    for node in set(found.nodes) - found.labels.taught:
        inside, test, name = tree.subtrees[node, node_of], tests[node], tree.names[node]
        documents = np.unique(passages.document[inside])
        owners = len(np.unique(found.candidates.references.owner[documents]))
        sizes = len(documents), int(passages.words[inside].sum()), 0, owners
        supported = test.passes(MIN_SEEDED_AUC) and bool(inside.sum() >= MIN_SEEDED_PASSAGES)
        grades[name] = Grade(
            name, *sizes, test.auc, test.p_value, None, supported, int(inside.sum())
        )
    return grades


def fold(tree: Tree, grades: Mapping[str, Grade], cued: set[str], wanted: bool) -> dict[str, str]:
    """Each ideology that fails, and all below it, goes to the nearest ancestor that stays.

    One fails if nothing at or below it is `cued` or, if folding is `wanted`, supported.
    """
    sound = np.array(
        [name in cued and (grades[name].supported or not wanted) for name in tree.names]
    )
    folded: dict[str, str] = {}
    for node, (name, parent) in enumerate(zip(tree.names, tree.parents, strict=True)):
        if parent > 0 and not (sound & tree.subtrees[node]).any():
            folded[name] = folded.get(tree.names[parent], tree.names[parent])
    return folded


def completed(
    grades: Mapping[str, Grade], lexicon: Lexicon, readings: Mapping[str, Floats]
) -> tuple[Grade, ...]:
    """The grades with their cues, and the mean share that their held-out authors get in them."""
    cues, states = Counter(cue.ideology for cue in lexicon.cues), lexicon.states
    recovered = {
        name: round(float(shares.mean(axis=0) @ states.subtrees[states.index(name)]), 4)
        for name, shares in readings.items()
        if len(shares)
    }
    return tuple(replace(g, cues=cues[n], recovered=recovered.get(n)) for n, g in grades.items())


def notes(
    references: References,
    lexicon: Lexicon,
    kind: HeldOutUnit,
    grades: Sequence[Grade],
    distinct: Distinct,
) -> list[str]:
    """What a reader of the lexicon's numbers should know."""
    found, words, folded = [], len(references.tokens.word), lexicon.folded
    if words < _FEW_WORDS:
        found.append(
            f"The lexicon has little to go on: {len(lexicon.cues):,} cues, from {words:,} words in "
            f"{len(references.owner):,} documents."
        )
    # These notes follow the lexicon into every run, so a few among very many go unsaid.
    if distinct.repeated >= _NOTABLE * len(distinct.kept):
        found.append(
            f"Duplicates among the references were counted once: {distinct.repeated:,} left out."
        )
    if distinct.disputed >= _NOTABLE * len(distinct.kept):
        found.append(
            f"{distinct.disputed:,} references were left out, since each has the text of one with "
            "another label. The report of their import names the texts that occur twice."
        )
    if kind == "passages":
        found.append(
            "There are too few authors to hold any out, so the lexicon was checked on other "
            "passages by the same authors. Whether its cues mark an ideology, or only a person "
            "or a subject, could not be checked."
        )
    elif kind == "documents":
        found.append("No authors are known, so documents were held out. That flatters a lexicon.")
    for parent in dict.fromkeys(folded.values()):
        names = ", ".join(name for name, into in folded.items() if into == parent)
        found.append(f"Folded into {parent}, for want of held-out support: {names}.")
    for grade in grades:
        if (
            grade.ideology not in folded
            and not grade.supported
            and (doubt := _weakness(grade, kind))
        ):
            found.append(f"{grade.ideology} {doubt}")
    return found


def _weakness(grade: Grade, kind: HeldOutUnit) -> str | None:
    if grade.passages is None and not grade.documents:
        return None  # It only gathers the seeded ideologies below it.
    if grade.passages is not None and (grade.auc is None or grade.auc >= MIN_SEEDED_AUC):
        return f"has too few seeds, or too few passages ({grade.passages:,}), to be checked."
    if grade.passages is not None:
        return f"has seeds that poorly find each other's passages (AUC {grade.auc:.2f})."
    if grade.auc is None:
        return f"has too few {kind} that share a source with its rivals' to be checked."
    return f"is poorly told from its siblings (AUC {grade.auc:.2f}), so its share says little."

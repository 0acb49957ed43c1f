"""Where each document stands in the tree, and which ideologies its labels must teach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cuelag.arrays import Ints
from cuelag.documents import Document, column_values, first_column, normalise_column
from cuelag.errors import InputError
from cuelag.tree import ROOT, Tree, normalise_label


@dataclass(frozen=True)
class Labels:
    """`node` has shape (documents,), with -1 for a document that is not used.

    `taught` are the nodes that are learned from their labels. If there are none, every document is
    at the root. `notes` say what was left out.
    """

    tree: Tree
    node: Ints
    taught: frozenset[int]
    notes: tuple[str, ...]


def read_labels(
    documents: Sequence[Document], tree: Tree | None, column: str, seeded: Collection[str] = ()
) -> Labels:
    """The labels, on the part of the tree that has labels or seeds.

    An ideology that is `seeded` is learned from its seeds alone, unless it is a pole. With seeds,
    labels are used only if they reach two branches of the tree.
    """
    known = not seeded or first_column(documents, normalise_column(column))
    given = column_values(documents, column) if known else [""] * len(documents)
    spelled = {label: normalise_label(label) for label in set(given)}
    labels, used = [spelled[label] for label in given], set(spelled.values()) - {""}
    if seeded:
        paper = Tree.preset("us-2013")
        fits = len(seeded) > 1 and {*seeded, *used} <= set(paper.names)
        tree = tree or (paper if fits else Tree.flat(seeded))
        if len(_branches(tree, used & set(tree.names))) < 2:
            tree = _pruned(tree, seeded)[0]
            return Labels(tree, np.zeros(len(documents), np.int64), frozenset(), ())
    if len(used) < 2:
        raise InputError(
            f"Learning needs at least two different labels in the column {column!r}, or seeds."
        )
    tree = tree or Tree.flat(used)
    for document, label in zip(documents, labels, strict=True):
        if label and label not in tree.names:
            raise InputError(
                f"Document {document.id!r} has the label {label!r}, which is not in the tree. "
                f"Its ideologies are {', '.join(tree.names[1:])}. Correct the label, or choose "
                "the flat tree or one of your own."
            )
    if len(_branches(tree, used)) < 2:
        empty = " or ".join(_pruned(tree, used)[1]) or f"with anything but {' and '.join(used)}"
        raise InputError(
            f"No document is labelled {empty}, so the tree has one branch only. "
            "Add such documents, or choose the flat tree."
        )
    tree, empty_branches = _pruned(tree, {*used, *seeded})
    notes = [
        f"No document is labelled {name}, so it was taken out of the tree."
        for name in empty_branches
    ]
    if missing := labels.count(""):
        notes.append(f"{missing:,} documents have no label, and were not used.")
    place = {name: node for node, name in enumerate(tree.names)} | {"": -1}
    node = np.array([place[label] for label in labels])
    taught = set(np.flatnonzero(tree.subtrees[:, node[node >= 0]].any(axis=1)).tolist()) - {0}
    by_seeds = {tree.index(name) for name in seeded} - set(tree.poles or ())
    if len(set(tree.children(0)) & taught - by_seeds) < 2:
        by_seeds -= set(tree.children(0))
    taught = {each for each in taught if by_seeds.isdisjoint(tree.path(each))}
    return Labels(tree, node, frozenset(taught), tuple(notes))


def classes_below(tree: Tree, parent: int, children: Sequence[int], node: Ints) -> Ints:
    """For each `node`: i + 1 if it is below child i, 0 if otherwise below `parent`, or else -1."""
    classes = np.append(tree.subtrees[parent] - 1, -1)
    for at, child in enumerate(children, 1):
        classes[:-1][tree.subtrees[child]] = at
    return classes[node]


def _branches(tree: Tree, names: Collection[str]) -> set[int]:
    return {tree.path(tree.index(name))[0] for name in names if name != ROOT}


def _pruned(tree: Tree, names: Collection[str]) -> tuple[Tree, list[str]]:
    """The tree without the branches that hold none of `names`, and those branches."""
    held = _branches(tree, names)
    empty = [tree.names[top] for top in tree.children(0) if top not in held]
    return tree.without(empty) if held else tree, empty

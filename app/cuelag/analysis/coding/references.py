"""Labelled passages as references, from which to learn a lexicon."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cuelag.analysis.coding.model import MODEL_LABELLED, Coder, CoderKind, Sample, checked
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.documents import Document
from cuelag.errors import InputError

LABELLED_BY = "labelled_by"


def labelled_by(kind: CoderKind) -> str:
    """A value of the column `LABELLED_BY`."""
    return MODEL_LABELLED if kind == "model" else kind


def labelled_references(
    sample: Sample, coders: Iterable[Coder], by: CoderKind = "person"
) -> list[Document]:
    """Each passage on which most of the people, or else of the models, agree.

    Its `ideology` is the finest label that more than half of its coders chose, alone or with those
    below it. "Cannot tell" counts against every label, and cuelag's own answer plays no part.
    """
    if sample.task != "passages":
        raise InputError("Only passages can be references, and these are lists of cues.")
    panel, found = [coder for coder in checked(sample, coders) if coder.kind == by], []
    if not panel:
        raise InputError(f"No {by} has given a label yet.")
    for item in sample.items:
        given = [coder.labels[item.id] for coder in panel if item.id in coder.labels]
        if item.origin and (ideology := _majority(sample, given)):
            about = {"ideology": ideology, LABELLED_BY: labelled_by(by), "coders": str(len(given))}
            # One speech's passages are held out together, even where its speaker is unknown.
            about["author"] = item.origin.speaker or item.origin.document
            about["document"] = item.origin.document
            found.append(Document(item.id, item.origin.words, about))
    if not found:
        raise InputError("No passage has a label that most of its coders chose.")
    return found


def _majority(sample: Sample, given: Sequence[str]) -> str | None:
    tree = sample.tree
    paths = (tree.path(tree.index(label)) or [0] for label in given if label != CANNOT_TELL)
    votes = Counter(node for path in paths for node in path)
    held = [node for node, count in votes.items() if 2 * count > len(given)]
    return tree.names[max(held)] if held else None


def labelling_note(documents: Iterable[Document]) -> str:
    """A sentence for a lexicon's provenance, if models labelled any of its references."""
    count = sum(document.metadata.get(LABELLED_BY) == MODEL_LABELLED for document in documents)
    return f"Of the references, {count:,} are {MODEL_LABELLED}." if count else ""

"""What coders are asked, and what they answer."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from cuelag.analysis.wording import CANNOT_TELL
from cuelag.errors import InputError
from cuelag.tree import ROOT, Tree, normalise_label

Task = Literal["passages", "cues"]
Level = Literal["sides", "fine"]
CoderKind = Literal["person", "model"]

MODEL_LABELLED = "model-labelled"
NO_IDEOLOGY = "none"
"""What coders call the background."""

_OTHER_SPELLINGS = {
    **dict.fromkeys([NO_IDEOLOGY, "no-ideology"], ROOT),
    **dict.fromkeys(["cannot-tell", "can't-tell", "can’t-tell", "?"], CANNOT_TELL),
}


@dataclass(frozen=True)
class Origin:
    """Where a passage is from. `words` is its text with no name hidden.

    `position` is its document's place in the run, and `start` and `end` are characters.
    """

    document: str
    position: int
    start: int
    end: int
    group: str
    speaker: str
    words: str


@dataclass(frozen=True)
class Item:
    """A passage, or a list of cues with one on each line. Coders see only `id` and `text`.

    `answer` is cuelag's, and is the item's stratum. `weight` is the number of the run's passages
    that the item stands for.
    """

    id: str
    text: str
    answer: str
    weight: float = 1.0
    origin: Origin | None = None


def item_id(seed: int, position: int, text: str) -> str:
    """An id that says nothing of its item, and that no spreadsheet takes for a number or a date.

    It depends on the text, so one sample's sheet does not fit another sample.
    """
    return (
        "p-" + hashlib.sha256(f"{seed} {position} {text}".encode(errors="replace")).hexdigest()[:10]
    )


@dataclass(frozen=True)
class Sample:
    """Items in a random order, with the tree of their labels. `notes` belong beside the results."""

    task: Task
    tree: Tree
    items: tuple[Item, ...]
    notes: tuple[str, ...] = ()

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The labels that a coder may give, besides "cannot tell"."""
        if self.task == "passages":
            return self.tree.names
        listed = {item.answer for item in self.items}
        return tuple(name for name in self.tree.names if name in listed)

    @cached_property
    def sides(self) -> dict[str, str]:
        """The branch that holds each ideology. The background is its own."""
        names = self.tree.names
        return {name: names[[*self.tree.path(node), 0][0]] for node, name in enumerate(names)}

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels at which labels can be compared."""
        return ("sides", "fine") if max(self.tree.parents) > 0 else ("sides",)

    def label(self, typed: str) -> str:
        """A label as it is stored, however it is spelled."""
        name = normalise_label(typed)
        name = name if name in self.choices else _OTHER_SPELLINGS.get(name, name)
        if name not in (*self.choices, CANNOT_TELL):
            listing = ", ".join(self.written(choice) for choice in self.choices)
            raise InputError(f"{typed[:60]!r} is not a label. Use one of {listing}, {CANNOT_TELL}.")
        return name

    def written(self, label: str) -> str:
        """A stored label as coders know it."""
        return NO_IDEOLOGY if label == ROOT and NO_IDEOLOGY not in self.tree.names else label


@dataclass(frozen=True)
class Coder:
    """A person or a model, with its `labels` by the items' ids."""

    name: str
    kind: CoderKind
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.kind not in ("person", "model"):
            raise InputError(f"A coder is a person or a model, not {self.kind!r}.")

    @property
    def title(self) -> str:
        """Its name, which says so if the labels are a model's."""
        return f"{self.name} ({MODEL_LABELLED})" if self.kind == "model" else self.name


def checked(sample: Sample, coders: Iterable[Coder]) -> list[Coder]:
    """The coders who have given labels, with those spelled as they are stored."""
    ids, found = {item.id for item in sample.items}, []
    for coder in coders:
        if unknown := sorted(coder.labels.keys() - ids):
            raise InputError(f"{coder.name} labelled {unknown[0]!r}, which is not in the sample.")
        spelled = {typed: sample.label(typed) for typed in set(coder.labels.values())}
        if labels := {item: spelled[typed] for item, typed in coder.labels.items()}:
            found.append(Coder(coder.name, coder.kind, labels))
    return found


def panels(coders: Iterable[Coder]) -> dict[CoderKind, list[Coder]]:
    """The people and the models, apart. No figure pools the two."""
    found: dict[CoderKind, list[Coder]] = {}
    for coder in sorted(coders, key=lambda coder: coder.kind == "model"):
        found.setdefault(coder.kind, []).append(coder)
    return found


def panel_title(kind: CoderKind, size: int) -> str:
    """ "3 people", or "1 model (model-labelled)"."""
    if kind == "person":
        return f"{size} {'person' if size == 1 else 'people'}"
    return f"{size} {'model' if size == 1 else 'models'} ({MODEL_LABELLED})"

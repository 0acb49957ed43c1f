"""The ideology tree (paper, Figure 1)."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from cuelag.errors import InputError, LimitError

ROOT = "background"
MAX_IDEOLOGIES = 64

_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_QUOTED_OR_COMMENT = re.compile(rf"(?<!\w)(?:{_QUOTED})|(?<!\S)#.*")
_BARE_NAME = re.compile(
    rf"( *(?:- +)?(?:{_QUOTED}|\w(?:[^][{{}}:,#\s]| +(?=[^#\s]))*))\s*(?:(?<=\s)#.*)?"
)

_SPECTRUM = {
    name: place
    for place, name in enumerate(
        [
            "far-left",
            "left",
            "center-left",
            "centre-left",
            "center",
            "centre",
            "center-right",
            "centre-right",
            "right",
            "far-right",
        ]
    )
}

PRESETS = {
    "us-2013": """
background:
  left: [colour: "#2a69ac", far-left, progressive, religious-left, center-left]
  center: [colour: "#8c8496"]
  right: [colour: "#c8452c", center-right, libertarian, populist, religious-right, far-right]
"""
}


def normalise_label(label: str) -> str:
    """One spelling for "Far Left", "far_left" and "FAR-LEFT"."""
    folded = unicodedata.normalize("NFKC", label).lower()
    return re.sub(r"[\s_\-\u2010-\u2015]+", "-", folded).strip("-")


def _left_to_right(names: list[str], known: bool = False) -> list[str]:
    """Sort the names of the spectrum, with any others after them.

    Unless they are `known` to be all of it, only where both `left` and `right` are there, since
    elsewhere the order sets the poles.
    """
    if not (known or {"left", "right"} <= set(names)):
        return names
    return sorted(names, key=lambda name: _SPECTRUM.get(name, len(_SPECTRUM)))


def _colour(value: object) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value)):
        raise InputError(
            f'A colour in the tree must look like "#2a69ac", in quotes, not {value!r}.'
        )
    return value.lower()


def _with_colons(text: str) -> str:
    """YAML would join the names on lines that have no colon into one name."""
    lines, depth = [], 0
    for line in text.splitlines():
        indent = len(line) - len(line.lstrip())
        line = line[:indent].expandtabs(4).replace("\u00a0", " ") + line[indent:]
        bare = not depth and _BARE_NAME.fullmatch(line)
        lines.append(f"{bare[1]}:" if bare else line)
        signs = _QUOTED_OR_COMMENT.sub("", line)
        depth += sum(map(signs.count, "[{")) - sum(map(signs.count, "]}"))
    return "\n".join(lines)


class _Loader(yaml.BaseLoader):
    """Refuses what YAML would let pass as another tree."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [str(key.value) for key, _ in node.value]
        for at, (key, _) in enumerate(node.value):
            if keys[at] in keys[:at]:
                raise InputError(
                    f"{keys[at]!r} is in the tree twice, the second time on line "
                    f"{key.start_mark.line + 1}. Put all that belongs under it in one place."
                )
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        value, start = super().construct_scalar(node), node.start_mark
        is_key = (start.buffer or "")[node.end_mark.pointer :].lstrip().startswith(":")
        if not (is_key or node.style) and ("," in value or node.end_mark.line > start.line):
            raise InputError(
                f"Line {start.line + 1} of the tree reads as one name, {value!r}. Give each name "
                "a line of its own, or write a list as [one, two]."
            )
        return value


@dataclass(frozen=True)
class Tree:
    """Ideologies in depth-first order. The root comes first, and its parent is -1.

    `colours` pairs names with the "#rrggbb" that the tree's author gave them.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    colours: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if len(self.names) - 1 > MAX_IDEOLOGIES:
            raise LimitError(
                f"The tree has {len(self.names) - 1} ideologies; the limit is {MAX_IDEOLOGIES}."
            )
        if len(self.names) < 2:
            raise InputError(f"A tree needs at least one ideology under {ROOT}.")
        for index, name in enumerate(self.names):
            if not name:
                raise InputError("An ideology in the tree has no name.")
            if name in self.names[:index]:
                raise InputError(f"The ideology {name!r} is in the tree twice.")

    @classmethod
    def from_nested(cls, nested: object) -> "Tree":
        """A tree from nested mappings and lists, put under `background` unless that is its top."""
        names, parents, colours = [ROOT], [-1], {}

        def add(branches: object, parent: int) -> None:
            if len(names) - 1 > MAX_IDEOLOGIES:
                raise LimitError(f"The tree has more than {MAX_IDEOLOGIES} ideologies, the limit.")
            if isinstance(branches, dict):
                for name, below in branches.items():
                    label = normalise_label(str(name))
                    if (label, len(names)) == (ROOT, 1):
                        add(below, 0)
                        continue
                    if label in ("colour", "color"):
                        colours[parent] = _colour(below)
                        continue
                    names.append(label)
                    parents.append(parent)
                    add(below, len(names) - 1)
            elif isinstance(branches, list | tuple):
                for branch in branches:
                    if isinstance(branch, list | tuple):
                        raise InputError("A list in the tree holds a list that has no name.")
                    add(branch, parent)
            elif branches not in (None, "", "~", "null"):
                add({branches: None}, parent)

        add(nested, 0)
        return cls(
            tuple(names), tuple(parents), tuple((names[n], colours[n]) for n in sorted(colours))
        )

    @classmethod
    def from_yaml(cls, text: str) -> "Tree":
        """A tree from nested YAML. Every name is text, so an ideology may be called `no`.

        A name that has a line to itself needs no colon, so an indented outline is a tree too.
        """
        try:
            return cls.from_nested(yaml.load(_with_colons(text), _Loader))
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"The tree is not valid YAML: {error}") from error

    @classmethod
    def preset(cls, name: str) -> "Tree":
        """A tree that ships with cuelag."""
        if name not in PRESETS:
            raise InputError(f"There is no tree called {name!r}. Try {', '.join(PRESETS)}.")
        return cls.from_yaml(PRESETS[name])

    @classmethod
    def flat(cls, labels: Iterable[str]) -> "Tree":
        """Every label directly under the root: from left to right, or else alphabetically."""
        names = sorted({normalise_label(label) for label in labels} - {"", ROOT})
        return cls.from_nested(_left_to_right(names, all(name in _SPECTRUM for name in names)))

    def __len__(self) -> int:
        return len(self.names)

    def to_nested(self, node: int = 0) -> dict[str, object]:
        """The inverse of `from_nested`."""
        below = {k: v for child in self.children(node) for k, v in self.to_nested(child).items()}
        if colour := dict(self.colours).get(self.names[node]):
            below = {"colour": colour, **below}
        return {self.names[node]: below or None}

    def to_yaml(self) -> str:
        """The inverse of `from_yaml`."""
        text = yaml.safe_dump(self.to_nested(), sort_keys=False, allow_unicode=True)
        return text.replace(": null\n", ":\n")

    def index(self, label: str) -> int:
        """The position of an ideology, however its name is spelled."""
        name = normalise_label(label)
        if name not in self.names:
            raise InputError(
                f"{label!r} is not in the tree, whose ideologies are {', '.join(self.names[1:])}."
            )
        return self.names.index(name)

    def children(self, node: int) -> list[int]:
        """The nodes directly below `node`."""
        return [child for child, parent in enumerate(self.parents) if parent == node]

    @cached_property
    def branches(self) -> list[int]:
        """The root's children as they are shown: with `center` between `left` and `right`."""
        tops = self.children(0)
        places = [top for top in tops if self.names[top] in _SPECTRUM]
        ordered = iter(_left_to_right([self.names[top] for top in places]))
        return [self.names.index(next(ordered)) if top in places else top for top in tops]

    @cached_property
    def order(self) -> list[int]:
        """Every node as it is shown: the root, then each of the `branches` with all below it."""
        below = (np.flatnonzero(self.subtrees[top]).tolist() for top in self.branches)
        return [0, *(node for nodes in below for node in nodes)]

    def place(self, name: str) -> int:
        """Where an ideology comes in `order`."""
        return self.order.index(self.names.index(name))

    def path(self, node: int) -> list[int]:
        """The nodes from a child of the root down to `node`."""
        return [*self.path(self.parents[node]), node] if node else []

    @cached_property
    def subtrees(self) -> NDArray[np.bool_]:
        """Shape (nodes, nodes): row `u` marks `u` and everything below it."""
        below = np.eye(len(self), dtype=np.bool_)
        for node in range(len(self) - 1, 0, -1):
            below[self.parents[node]] |= below[node]
        return below

    @cached_property
    def poles(self) -> tuple[int, int] | None:
        """The two ends of a position: left and right, or else the first and last branches."""
        branches = self.children(0)
        named = [top for pole in ("left", "right") for top in branches if self.names[top] == pole]
        ends = named if len(named) == 2 else branches
        return (ends[0], ends[-1]) if len(ends) > 1 else None

    def without(self, names: Collection[str]) -> "Tree":
        """The tree with these ideologies, and all below them, cut off."""
        cut = self.subtrees[[self.index(name) for name in names]].sum(axis=0)
        kept = [node for node in range(len(self)) if not cut[node]]
        parents = [kept.index(self.parents[node]) for node in kept[1:]]
        left = tuple(self.names[node] for node in kept)
        return Tree(left, (-1, *parents), tuple(pair for pair in self.colours if pair[0] in left))

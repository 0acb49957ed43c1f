"""Seeds in and out of files."""

import re
from dataclasses import dataclass, replace

import yaml
from pydantic import TypeAdapter, ValidationError

from cuelag.errors import InputError, describe
from cuelag.lexicon.formats.listings import Dictionary
from cuelag.lexicon.seeds import Phrases, Seeds
from cuelag.tree import Tree

_DIVIDER = "--- # The tree, and the decisions on recruited phrases"
_WIDTH = 100


@dataclass(frozen=True)
class SeedFile:
    """Seeds, with the `tree` that their file gives them, if it does, and notes on its reading.

    `origin` says in a few words where they are from.
    """

    seeds: Seeds
    tree: Tree | None = None
    origin: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Rest:
    """What follows the divider."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    tree: dict[str, object] | None = None
    accepted: Phrases | None = None
    rejected: Phrases | None = None


def divided(text: str) -> tuple[str, str]:
    """A YAML dictionary, and what `write_seeds` put after it."""
    dictionary, *rest = re.split(rf"(?m)^{_DIVIDER}.*", text, maxsplit=1)
    return dictionary, "".join(rest)


def seeds_of(dictionary: Dictionary, rest: str = "") -> SeedFile:
    """The phrases that count for an ideology, and not against it, as its seeds."""
    phrases = {
        name: tuple(dict.fromkeys(favouring))
        for name, listed in dictionary.by_ideology().items()
        if (favouring := [p.phrase for p in listed if p.weight is None or p.weight > 0])
    }
    try:
        more = TypeAdapter(_Rest).validate_python(yaml.load(rest, yaml.BaseLoader) or {})
    except yaml.YAMLError as error:
        raise InputError(f"The decisions are not valid YAML: {error}") from error
    except ValidationError as error:
        raise InputError(describe(error.errors())) from error
    tree = Tree.from_nested(more.tree) if more.tree else own_tree(dictionary.tree)
    seeds = Seeds(phrases, more.accepted or {}, more.rejected or {})
    return SeedFile(seeds, tree, notes=dictionary.notes)


def own_tree(keys: Tree) -> Tree | None:
    """The tree of a file's keys: none if they do not nest, and the paper's if they fit it."""
    if max(keys.parents) == 0:
        return None
    paper = Tree.preset("us-2013")
    return paper if _edges(keys) <= _edges(paper) else keys


def _edges(tree: Tree) -> set[tuple[str, str]]:
    return {(tree.names[tree.parents[node]], tree.names[node]) for node in range(1, len(tree))}


def write_seeds(seeds: Seeds, tree: Tree) -> str:
    """YAML from which `read_seeds` gives the same seeds, decisions and tree.

    It is a quanteda dictionary. What that cannot hold follows in a second YAML document.
    """

    def below(node: int) -> object:
        own = list(seeds.phrases.get(tree.names[node], ()))
        children = {tree.names[child]: below(child) for child in tree.children(node)}
        return [*own, children] if own and children else children or own

    rest: dict[str, object] = {
        key: {name: list(some) for name, some in decided.items()}
        for key, decided in (("accepted", seeds.accepted), ("rejected", seeds.rejected))
        if decided
    }
    # A lone key around the others would be read as the dictionary's title.
    if own_tree(replace(tree, colours=())) != tree or len(tree.children(0)) == 1:
        rest["tree"] = tree.to_nested()
    return _dump(below(0)) + (f"{_DIVIDER}\n{_dump(rest)}" if rest else "")


def _dump(value: object) -> str:
    return yaml.safe_dump(
        value, sort_keys=False, allow_unicode=True, default_flow_style=None, width=_WIDTH
    )

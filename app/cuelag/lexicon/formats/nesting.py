"""Dictionaries whose categories nest: quanteda's YAML, JSON, and Yoshikoder's XML."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import yaml
from lxml import etree

from cuelag.errors import InputError, LimitError
from cuelag.lexicon.formats.listings import CueList, Listed
from cuelag.lexicon.formats.tables import number, word_list
from cuelag.lexicon.model import MAX_CUES
from cuelag.readers.sources import clean_value
from cuelag.tree import ROOT, normalise_label

Path = tuple[str, ...]

# YAML's aliases can make a small file of any size. No dictionary comes near this.
_MAX_KEYS = 10_000
# YAML gives these a meaning, but in a term they are wildcards and signs. Private-use characters
# stand in for them while the file is parsed.
_HIDE = str.maketrans("*?#@", "\ue000\ue001\ue002\ue003")
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_SIGN = r"\?(?!\s)|(?<=\S)\?|@|(?:(?<=[-,] )|(?<=[\[,]))#(?=\w)"
_WEIGHT = re.compile(r"-?\d+(?:\.\d+)?")
_ANCHOR = re.compile(r"(?m)(?:^|\s)&\w+\s*(?:$|\[)")


def nested_list(
    paths: Sequence[Path], entries: Sequence[tuple[Path, Listed]], notes: Sequence[str] = ()
) -> CueList:
    """Name each ideology by its path. A key that two branches use takes its parent's too."""
    paths = list(dict.fromkeys(paths))
    uses = Counter(path[-1] for path in paths)
    names: dict[Path, str] = {}
    branches: dict[Path, dict[str, Any]] = {(): {}}
    for path in paths:
        shared = uses[path[-1]] > 1 and len(path) > 1
        names[path] = f"{names[path[:-1]]}-{path[-1]}" if shared else path[-1]
        branches[path] = branches[path[:-1]].setdefault(names[path], {})
    nested, cued = branches[()], {names[path] for path, _ in entries}
    # One key around everything is the dictionary's title, unless it is all that there is.
    while len(nested) == 1 and len(below := next(iter(nested.values()))) > len(cued & {*nested}):
        names = {path: ROOT if name in nested else name for path, name in names.items()}
        nested = below
    named = [replace(entry, ideology=names[path]) for path, entry in entries]
    return CueList(named, nested, stemmed=False, notes=list(notes))


def quanteda(text: str, name: str = "words") -> CueList:
    """Keys are ideologies, nested to any depth. A list with no key is of `name`."""
    signs = _SIGN if _ANCHOR.search(text) else rf"{_SIGN}|\*"
    try:
        return _keyed(
            yaml.load(re.sub(signs, lambda m: m[0].translate(_HIDE), text), _Loader), name
        )
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"The file is not valid YAML: {str(error).translate(_SHOW)}") from error


def json_keys(text: str, name: str) -> CueList | None:
    """JSON that is laid out as quanteda's YAML is. None for a list of records, or faulty JSON."""
    try:
        value = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_mapping)
        records = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        return None if records else _keyed(value, name)
    except (json.JSONDecodeError, RecursionError):
        return None


def yoshikoder(text: str) -> CueList:
    """`cnode` elements are categories, and `pnode` elements their terms. Lexicoder 2 has it too."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"The file is not valid XML: {error}") from error
    if root.get("patternengine", "").lower().startswith("reg"):
        raise InputError("Its patterns are regular expressions. Write them with * and ? instead.")
    paths, entries = [], []
    for node in root.iter("cnode", "pnode"):
        above = (normalise_label(up.get("name", "")) for up in node.iterancestors("cnode"))
        path, place = tuple(above)[::-1], f"Line {node.sourceline}"
        if node.tag == "cnode":
            paths.append((*path, normalise_label(node.get("name", ""))))
        elif not path:
            raise InputError(f"{place} has a pattern that is in no category.")
        else:
            entries.append((path, Listed(node.get("name", "").strip(), "", place)))
    if not paths:
        raise InputError("It has no cnode, as the XML of Yoshikoder and Lexicoder does.")
    return nested_list(paths, entries)


def _keyed(top: object, name: str) -> CueList:
    """From mappings and lists. Below the top, a mapping to numbers gives terms their weights."""
    if isinstance(top, list) and all(isinstance(item, str) for item in top):
        terms = [(f"Item {at}", _shown(item)) for at, item in enumerate(top, 1)]
        return word_list(terms, name)
    labels = list(map(_text, top.values())) if isinstance(top, dict) else []
    if all(labels) and len(set(labels)) < len(labels):
        raise InputError("Its keys seem to be terms. Make each ideology a key, over its terms.")
    paths: list[Path] = []
    entries: list[tuple[Path, Listed]] = []

    def add(value: object, path: Path, weight: str = "") -> None:
        if len(paths) > _MAX_KEYS or len(entries) > MAX_CUES:
            raise LimitError(f"The file has more than {_MAX_KEYS:,} keys or {MAX_CUES:,} cues.")
        if isinstance(value, dict):
            weighed = path and all(_WEIGHT.fullmatch(v) for v in map(_text, value.values()))
            for key, below in value.items():
                if weighed:
                    add(key, path, below)
                else:
                    paths.append((*path, normalise_label(_shown(key))))
                    add(below, paths[-1])
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, list):
                    raise InputError("A list holds a list that has no key.")
                add(item, path)
        elif value and not path:
            shown = _shown(value)[:40]
            raise InputError(f"{shown!r} is under no key. Keys name the ideologies.")
        elif value:
            place = f"Under {path[-1]}"
            entries.append((path, Listed(_shown(value), "", place, number(weight, place))))

    add(top, ())
    return nested_list(paths, entries)


def _shown(value: object) -> str:
    return clean_value(str(value).translate(_SHOW))


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would lose cues."""
    for key, uses in Counter(key for key, _ in pairs).items():
        if uses > 1:
            raise InputError(f"The key {key!r} is there twice. Merge its two lists.")
    return dict(pairs)


class _Loader(yaml.BaseLoader):
    """Every value is text, so that "no" and "on" are words."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _mapping([(str(key.value), None) for key, _ in node.value])
        return super().construct_mapping(node, deep)

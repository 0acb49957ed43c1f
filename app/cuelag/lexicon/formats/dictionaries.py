"""The dictionaries of other tools: quanteda's YAML, LIWC's .dic and ark-sage's output."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import yaml

from cuelag.errors import InputError, LimitError
from cuelag.lexicon.formats.listings import CueList, Listed, some
from cuelag.lexicon.formats.tables import number
from cuelag.lexicon.model import MAX_CUES
from cuelag.tree import MAX_IDEOLOGIES, ROOT, normalise_label

Path = tuple[str, ...]


def quanteda(text: str) -> CueList:
    """Keys are ideologies, nested to any depth, and the strings under a key are its cues."""
    # YAML takes a leading star for an alias, but a dictionary means a wildcard by it.
    if not re.search(r"(?m)(?:^|\s)&\w+\s*(?:$|\[)", text):
        text = re.sub(r"(?m)^(\s*- +)(\*[^\n\"#]*?) *$", r'\1"\2"', text)
    paths: dict[Path, None] = {}
    found: list[tuple[Path, str]] = []

    def add(value: object, path: Path) -> None:
        if len(paths) > MAX_IDEOLOGIES:
            raise LimitError(f"The file has more than {MAX_IDEOLOGIES} ideologies, the limit.")
        if len(found) > MAX_CUES:
            raise LimitError(f"The file lists more than {MAX_CUES:,} cues, the limit.")
        if isinstance(value, dict):
            for key, below in value.items():
                paths[*path, normalise_label(key)] = None
                add(below, (*path, normalise_label(key)))
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, list):
                    raise InputError("A list holds a list that has no key.")
                add(item, path)
        elif value and not path:
            raise InputError(f"{str(value)[:40]!r} is under no key. Keys name the ideologies.")
        elif value:
            found.append((path, str(value)))

    try:
        add(yaml.load(text, _Loader), ())
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"The file is not valid YAML: {error}") from error
    names, nested = _nesting(list(paths))
    entries = [Listed(term, names[path], f"Under {path[-1]}") for path, term in found]
    return CueList(entries, nested)


class _Loader(yaml.BaseLoader):
    """Every value is text, so that "no" and "on" are words. A repeated key would lose cues."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, uses in Counter(str(key.value) for key, _ in node.value).items():
            if uses > 1:
                raise InputError(f"The key {key!r} is there twice. Merge its two lists.")
        return super().construct_mapping(node, deep)


def _nesting(paths: list[Path]) -> tuple[dict[Path, str], dict[str, Any]]:
    """A name for each path, and their tree. A key that two branches use takes its parent's too."""
    uses = Counter(path[-1] for path in paths)
    names: dict[Path, str] = {}
    branches: dict[Path, dict[str, Any]] = {(): {}}
    for path in paths:
        shared = uses[path[-1]] > 1 and len(path) > 1
        names[path] = f"{names[path[:-1]]}-{path[-1]}" if shared else path[-1]
        branches[path] = branches[path[:-1]].setdefault(names[path], {})
    nested = branches[()]
    # One key around everything is the dictionary's title, unless it is all that there is.
    while len(nested) == 1 and (below := next(iter(nested.values()))):
        names = {path: ROOT if name in nested else name for path, name in names.items()}
        nested = below
    return names, nested


def liwc(text: str) -> CueList:
    """Numbered categories between two lines of %, then each word with its categories' numbers.

    An indented category is a child of the one above it.
    """
    lines = [(at, line.rstrip()) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    marks = [index for index, (_, line) in enumerate(lines) if line.strip() == "%"]
    if len(marks) < 2:
        raise InputError("A .dic file starts with its categories, between two lines that hold %.")
    paths = dict(_categories(lines[marks[0] + 1 : marks[1]]))
    names, nested = _nesting(list(paths.values()))
    entries, conditional = [], []
    for at, line in lines[marks[1] + 1 :]:
        if re.search(r"<\w+>|\(\d[\d ]*\)\d|\d/\d+(?:\s|$)(?!.*\t)", line):
            conditional.append(line.split()[0])
            continue
        tabbed = re.fullmatch(r"([^\t]+)\t([\d\s]+)", line.strip())
        found = tabbed or re.fullmatch(r"(.+?)((?:\s+\d+)+)", line.strip())
        if not found:
            raise InputError(f"Line {at} is not a word followed by the numbers of its categories.")
        codes = {int(code) for code in found[2].split()}
        if unknown := codes - paths.keys():
            raise InputError(f"Line {at} uses the category {min(unknown)}, which is not declared.")
        # LIWC lists a word under its category's parents too. Here a child inherits from them.
        own = [paths[code] for code in sorted(codes)]
        parents = {path[:depth] for path in own for depth in range(len(path))}
        entries += [Listed(found[1], names[p], f"Line {at}") for p in own if p not in parents]
    notes = [f"Left out, since they depend on other words: {some(conditional)}."]
    return CueList(entries, nested, notes=notes if conditional else [])


def _categories(lines: list[tuple[int, str]]) -> Iterator[tuple[int, Path]]:
    above: list[tuple[int, str]] = []
    for at, line in lines:
        found = re.fullmatch(r"(\s*)(\d+)\s+(.+?)(?:\s*\(.*\))?", line.expandtabs())
        if not found:
            raise InputError(f"Line {at} is not a category's number followed by its name.")
        above = [(depth, name) for depth, name in above if depth < len(found[1])]
        above.append((len(found[1]), normalise_label(found[3])))
        yield int(found[2]), tuple(name for _, name in above)


def ark_sage(text: str) -> CueList:
    """A line for each effect: its name, a tab, and `term:weight` for each of its terms."""
    entries = []
    for at, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        effect, tab, terms = line.partition("\t")
        if not tab and len(line.split()) > 1:
            raise InputError(f"Line {at} has no tab after the name of its effect.")
        for pair in terms.split():
            term, _, weight = pair.rpartition(":")
            if not (term and weight):
                raise InputError(f"Line {at}: {pair!r} is not written as term:weight.")
            place = f"Line {at}"
            entries.append(Listed(term, effect.strip(), place, number(weight, place)))
    return CueList(entries, stemmed=True, controls=True)

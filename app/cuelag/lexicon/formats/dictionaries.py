"""Dictionaries with a line for each entry: LIWC, WordStat, Lexicoder, ark-sage, a plain list."""

import re
from collections.abc import Iterator

from cuelag.errors import InputError
from cuelag.lexicon.formats.listings import CueList, Listed, noted
from cuelag.lexicon.formats.nesting import Path, nested_list
from cuelag.lexicon.formats.tables import number, word_list
from cuelag.lexicon.model import LISTED_WEIGHT
from cuelag.tree import normalise_label

_WORDSTAT_WEIGHT = re.compile(r"(.*\S)\s+\((-?\d+(?:[.,]\d+)?)\)")
_SECTION = re.compile(r"(?m)^[ \t]*\[([^\[\]\n]+)\][ \t]*$")


def _lines(text: str) -> list[tuple[int, str]]:
    """The lines that are neither empty nor comments, with their numbers. "#metoo" is a term."""
    numbered = enumerate(text.split("\n"), 1)
    return [(at, line.rstrip()) for at, line in numbered if not re.match(r"\s*(#+(\s|$)|$)", line)]


def _nested(above: list[tuple[int, str]], depth: int, name: str) -> list[tuple[int, str]]:
    """The categories that are open at a line that is indented so far, with `name` as the last."""
    return [*(pair for pair in above if pair[0] < depth), (depth, normalise_label(name))]


def liwc(text: str) -> CueList:
    """Numbered categories between two lines of %, then each word with its categories' numbers.

    An indented category is a child of the one above it.
    """
    lines = _lines(text)
    marks = [index for index, (_, line) in enumerate(lines) if line.strip() == "%"]
    if len(marks) < 2:
        raise InputError("A .dic file starts with its categories, between two lines that hold %.")
    paths = dict(_categories(lines[marks[0] + 1 : marks[1]]))
    entries, conditional = [], []
    for at, line in lines[marks[1] + 1 :]:
        if re.search(r"\s<\w+>\d|\(\d[\d ]*\)\d", line):
            conditional.append(line.split()[0])
            continue
        tabbed = re.fullmatch(r"([^\t]+)\t([\d\s,]+)", line.strip())
        found = tabbed or re.fullmatch(r"(.+?)((?:\s+\d+)+)", line.strip())
        if not found and re.search(r"\s\d+/\d", line):
            conditional.append(line.split()[0])
            continue
        if not found:
            raise InputError(f"Line {at} is not a word followed by the numbers of its categories.")
        codes = {int(code) for code in found[2].replace(",", " ").split()}
        if unknown := codes - paths.keys():
            raise InputError(f"Line {at} uses the category {min(unknown)}, which is not declared.")
        # LIWC lists a word under its category's parents too. Here a child inherits from them.
        own = [paths[code] for code in sorted(codes)]
        parents = {path[:depth] for path in own for depth in range(len(path))}
        entries += [(p, Listed(found[1], "", f"Line {at}")) for p in own if p not in parents]
    notes = noted("Left out, since they depend on other words", conditional)
    return nested_list(list(paths.values()), entries, notes)


def _categories(lines: list[tuple[int, str]]) -> Iterator[tuple[int, Path]]:
    above: list[tuple[int, str]] = []
    for at, line in lines:
        found = re.fullmatch(r"(\s*)(\d+)\s+(.+?)(?:\s*\(.*\))?", line.expandtabs())
        if not found:
            raise InputError(f"Line {at} is not a category's number followed by its name.")
        above = _nested(above, len(found[1]), found[3])
        yield int(found[2]), tuple(name for _, name in above)


def wordstat(text: str) -> CueList:
    """Categories, with their terms indented below them. A term may end in its weight: "TAX (1)"."""
    lines = [(at, line.expandtabs()) for at, line in _lines(text)]
    depths = [len(line) - len(line.lstrip()) for _, line in lines]
    weighted = any(_WORDSTAT_WEIGHT.fullmatch(line) for _, line in lines)
    above: list[tuple[int, str]] = []
    paths, entries, rules = [], [], []
    for (at, line), depth, following in zip(lines, depths, [*depths[1:], 0], strict=False):
        found, place = _WORDSTAT_WEIGHT.fullmatch(line.strip()), f"Line {at}"
        above = _nested(above, depth, found[1] if found else line.strip())
        path = tuple(name for _, name in above)
        if re.match(r"\s*@.*\[", line):
            rules.append(line.split()[0])
        elif following > depth or not (found or (len(path) > 1 and not weighted)):
            paths.append(path)
        elif len(path) == 1:
            raise InputError(f"{place} is under no category. Indent it below one.")
        else:
            # WordStat counts a use that many times, which multiplies its log odds.
            times = number(found[2], place) if found else 1
            weight = None if times in (1, None) else LISTED_WEIGHT * (times or 0)
            entries.append(
                (path[:-1], Listed(found[1] if found else line.strip(), "", place, weight))
            )
    return nested_list(paths, entries, noted("Left out, since they depend on other words", rules))


def lexicoder(text: str) -> CueList:
    """A line that starts with + names a category, and the lines below it are its terms."""
    paths: list[Path] = []
    entries = []
    for at, line in _lines(text):
        if (line := line.strip()).startswith("+"):
            paths.append((normalise_label(line[1:].partition("#")[0]),))
        elif paths:
            entries.append((paths[-1], Listed(line, "", f"Line {at}")))
        elif not line.startswith("#"):
            raise InputError(f"Line {at} is under no category. Write +Name on a line above it.")
    return nested_list(paths, entries)


def plain_list(text: str, name: str) -> CueList:
    """A phrase on each line, or one line of them with commas between. All are of `name`.

    Or else they are listed in sections, each under its ideology in square brackets.
    """
    lines = _lines(text)
    heads = [_SECTION.fullmatch(line.strip()) for _, line in lines]
    if heads and heads[0] and not all(heads):
        return lexicoder(_SECTION.sub(r"+\1", text))
    if len(lines) == 1:
        lines = [(lines[0][0], part) for part in re.split(r"[;\t]|,(?!\d)", lines[0][1])]
    return word_list([(f"Line {at}", line) for at, line in lines], name)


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

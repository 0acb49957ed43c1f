"""From a list of phrases and their ideologies, in whatever format it came, to a lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cuelag.errors import InputError, LimitError
from cuelag.lexicon.formats.stems import TermParser
from cuelag.lexicon.model import LISTED_WEIGHT, MAX_CUES, Cue, Lexicon
from cuelag.settings import TextSettings
from cuelag.tree import ROOT, Tree, normalise_label

_SHOWN = 10


@dataclass(frozen=True)
class Listed:
    """A term as it was written under an ideology. `place` says where, for a message."""

    term: str
    ideology: str
    place: str
    weight: float | None = None


@dataclass(frozen=True)
class CueList:
    """What a file lists. `nested` is its own tree, if it has one.

    `stemmed` is true where the format holds stems, and None where the terms must tell. With
    `controls`, a label outside the tree is an effect such as a topic's, and no mistake.
    """

    entries: list[Listed]
    nested: object = None
    stemmed: bool | None = None
    controls: bool = False
    notes: list[str] = field(default_factory=list)


def some(names: Iterable[str]) -> str:
    """The first few of many, for a message."""
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def build(listing: CueList, tree: Tree | None, text: TextSettings) -> tuple[Lexicon, list[str]]:
    """The lexicon, and notes on it."""
    entries, notes = listing.entries, list(listing.notes)
    if not entries:
        raise InputError("The file lists no cues.")
    if len(entries) > MAX_CUES and len({entry.term for entry in entries}) > MAX_CUES:
        raise LimitError(f"The file lists more than {MAX_CUES:,} cues, the limit.")
    labels = {entry.ideology for entry in entries}
    if tree is None:
        tree = (
            Tree.from_nested(listing.nested) if listing.nested else _tree(labels, listing.controls)
        )
    if listing.controls:
        inside = {label: normalise_label(label) in tree.names[1:] for label in labels}
        entries = [entry for entry in entries if inside[entry.ideology] and entry.weight]
        if outside := sorted(label for label in labels if not inside[label]):
            notes.append(
                f"Effects that are no ideology of the tree were not read: {some(outside)}."
            )
        if not entries:
            raise InputError(f"None of its effects is in the tree. They are {some(outside)}.")
    terms = TermParser(text, [entry.term for entry in entries], listing.stemmed)
    weights: dict[str, dict[str, float]] = {}
    phrases: dict[str, str] = {}
    never, repeated = [], []
    for entry in entries:
        ideology = ideology_in(tree, entry.ideology, entry.place)
        if not (term := terms.of(entry.term)):
            never.append(repr(entry.term))
            continue
        phrases.setdefault(term, " ".join(entry.term.replace("_", " ").split()))
        weight = LISTED_WEIGHT if entry.weight is None else entry.weight
        if weights.setdefault(term, {}).setdefault(ideology, weight) != weight:
            repeated.append(term)
    if never:
        notes.append(
            "Left out, since a cue with no word, or a loose symbol at one end, can never match: "
            f"{some(never)}."
        )
    if repeated:
        notes.append(
            f"Listed twice with different weights, of which the first holds: {some(repeated)}."
        )
    cues = tuple(Cue(term, phrases[term], weights[term]) for term in weights)
    if not cues:
        raise InputError(f"None of its cues can ever match: {some(never)}.")
    lexicon, changes = without_empty_ideologies(Lexicon(tree, cues, text))
    return lexicon, notes + changes


def _tree(labels: Iterable[str], controls: bool) -> Tree:
    """The paper's tree if the labels hold a parent and its child from it. Otherwise, a flat one."""
    names = {normalise_label(label) for label in labels} - {ROOT}
    paper = Tree.preset("us-2013")
    known = names & set(paper.names)
    nested = any(paper.names[paper.parents[paper.index(name)]] in known for name in known)
    return paper if nested and (controls or names == known) else Tree.flat(names)


def ideology_in(tree: Tree, label: str, place: str) -> str:
    """The tree's name for a label."""
    if label in tree.names:
        return label
    try:
        return tree.names[tree.index(label)]
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def without_empty_ideologies(lexicon: Lexicon) -> tuple[Lexicon, list[str]]:
    """An ideology with no cue at or below it cannot be estimated: fold it, or cut it off."""
    tree = lexicon.tree
    cued = tree.subtrees @ (lexicon.effects > 0).any(axis=0)
    if sum(cued[child] for child in tree.children(0)) < 2:
        raise InputError(f"At least two ideologies directly under {ROOT} need cues of their own.")
    cut, folded = [], dict(lexicon.folded)
    for node in range(1, len(tree)):
        name = tree.names[node]
        above = [tree.names[up] for up in tree.path(node) if cued[up]]
        above = [up for up in above if up not in lexicon.folded]
        if not cued[tree.path(node)[0]]:
            cut.append(name)
            folded.pop(name, None)
        elif not cued[node]:
            folded[name] = above[-1]
    notes = [
        f"{name} has no cues, so it is folded into {parent}."
        for name, parent in folded.items()
        if name not in lexicon.folded
    ]
    cues = lexicon.cues
    if cut:
        notes.append(f"Taken out of the tree, for want of cues: {', '.join(cut)}.")
        tree = tree.without(cut)
        kept = (
            replace(cue, weights={k: v for k, v in cue.weights.items() if k not in cut})
            for cue in cues
        )
        cues = tuple(cue for cue in kept if cue.weights)
    return replace(lexicon, tree=tree, cues=cues, folded=folded), notes

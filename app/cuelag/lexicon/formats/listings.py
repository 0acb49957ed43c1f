"""From a list of phrases and their ideologies, in whatever format it came, to a lexicon."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cuelag.errors import InputError, LimitError
from cuelag.lexicon.formats.conflicts import find_conflicts
from cuelag.lexicon.formats.stems import TermParser
from cuelag.lexicon.model import LISTED_WEIGHT, MAX_CUES, Cue, Lexicon
from cuelag.lexicon.terms import is_as_written
from cuelag.settings import TextSettings
from cuelag.tree import MAX_IDEOLOGIES, ROOT, Tree, normalise_label

_SHOWN = 10
_CHECKED_FOR_STEMS = 20_000  # Each check looks up some forty forms of a word.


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

    `stemmed` is as for `TermParser`. With `controls`, a label outside the tree is an effect
    such as a topic's, and no mistake. `appendix` is what follows the dictionary in a file of seeds,
    whose terms are all matched `as_written`.
    """

    entries: list[Listed]
    nested: object = None
    stemmed: bool | None = None
    controls: bool = False
    notes: list[str] = field(default_factory=list)
    appendix: str = ""
    as_written: bool = False


@dataclass(frozen=True)
class Phrase:
    """A phrase of an ideology, with the term that matches it, and its weight if it has one."""

    phrase: str
    term: str
    ideology: str
    weight: float | None = None


@dataclass(frozen=True)
class Dictionary:
    """A file's phrases in its order, with their tree, and notes on how they were read."""

    tree: Tree
    phrases: tuple[Phrase, ...]
    text: TextSettings
    notes: tuple[str, ...] = ()

    def by_ideology(self) -> dict[str, list[Phrase]]:
        """The phrases of each ideology that has any."""
        found: dict[str, list[Phrase]] = {}
        for phrase in self.phrases:
            found.setdefault(phrase.ideology, []).append(phrase)
        return found


def some(names: Iterable[str]) -> str:
    """The first few of many, for a message."""
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def noted(sentence: str, names: Iterable[str]) -> list[str]:
    """A note that ends with the first few of `names`, or no note if there are none."""
    return [f"{sentence}: {shown}."] if (shown := some(names)) else []


def resolve(listing: CueList, tree: Tree | None, text: TextSettings) -> Dictionary:
    """Place what a file lists in the tree, and give each phrase its term."""
    if not listing.entries:
        raise InputError(" ".join(["The file lists no cues.", *listing.notes]))
    if len({entry.term for entry in listing.entries}) > MAX_CUES:
        raise LimitError(f"The file lists more than {MAX_CUES:,} cues, the limit.")
    tree, entries, notes = _placed(listing, tree)
    parser = TermParser(text, [entry.term for entry in entries], listing.stemmed)
    term_of = parser.as_written if listing.as_written else parser.of
    phrases: dict[tuple[str, str], Phrase] = {}
    never, repeated, stemmed, stems, lists, merged = [], [], [], [], [], []
    for entry in entries:
        ideology = ideology_in(tree, entry.ideology, entry.place)
        if not (term := term_of(entry.term)):
            never.append(repr(entry.term))
            continue
        shown = " ".join(entry.term.replace("_", " ").split())
        phrase = Phrase(shown, term, ideology, entry.weight)
        if phrases.setdefault((term, ideology), phrase).weight != entry.weight:
            repeated.append(shown)
        if not listing.stemmed:
            merged.append((entry.term, term, ideology, entry.weight))
            if not is_as_written(term):
                stemmed += [entry.term] * bool(re.search(r"(?:^|_)[^[<_]+(?:_|$)", term))
            elif len(merged) <= _CHECKED_FOR_STEMS and parser.is_only_stem(entry.term):
                stems.append(entry.term)
            lists += [repr(entry.term)] * bool(re.search(r"[;|]|,(?!\d|_)", entry.term))
    if not phrases:
        raise InputError(f"None of its cues can ever match: {some(never)}.")
    shared, overlapping = find_conflicts(merged, text)
    for sentence, names in (
        (
            "Left out, since a cue with no word, or a loose symbol at one end, can never match",
            never,
        ),
        ("Listed twice with different weights, of which the first holds", repeated),
        ("Matched by their stems, and so in other forms too", stemmed),
        ("Matched as written, though they look like stems. Add * to match longer words", stems),
        ("Read as one phrase each, and not as a list", lists),
        ("Cues of more than one ideology, which count for each", shared),
        (
            "Cues of different ideologies that match the same words, which go to the first",
            overlapping,
        ),
    ):
        notes += noted(sentence, names)
    return Dictionary(tree, tuple(phrases.values()), text, tuple(notes))


def build(dictionary: Dictionary) -> tuple[Lexicon, list[str]]:
    """The lexicon, and notes on it."""
    weights: dict[str, dict[str, float]] = {}
    shown: dict[str, str] = {}
    for phrase in dictionary.phrases:
        shown.setdefault(phrase.term, phrase.phrase)
        weight = LISTED_WEIGHT if phrase.weight is None else phrase.weight
        weights.setdefault(phrase.term, {})[phrase.ideology] = weight
    cues = tuple(Cue(term, shown[term], weights[term]) for term in weights)
    lexicon, changes = without_empty_ideologies(Lexicon(dictionary.tree, cues, dictionary.text))
    return lexicon, [*dictionary.notes, *changes]


def _placed(listing: CueList, tree: Tree | None) -> tuple[Tree, list[Listed], list[str]]:
    """The tree, the entries that belong in it, and notes.

    Of a file with more categories than a tree can hold, the given tree picks some.
    """
    entries, notes = listing.entries, list(listing.notes)
    labels = dict.fromkeys(entry.ideology for entry in entries)
    picking = listing.controls
    try:
        if tree is None:
            nested = listing.nested
            tree = Tree.from_nested(nested) if nested else _tree(labels, listing.controls)
        else:
            picking |= len(set(map(normalise_label, labels))) >= MAX_IDEOLOGIES
    except LimitError as error:
        raise LimitError(
            f"{error} Give a tree that names the categories to read, from {some(labels)}."
        ) from None
    if picking:
        outside = {label for label in labels if normalise_label(label) not in tree.names[1:]}
        entries = [e for e in entries if e.ideology not in outside and e.weight != 0]
        kind = "effects" if listing.controls else "categories"
        if not entries:
            raise InputError(
                f"None of its {kind} is in the tree. They are {some(sorted(outside))}."
            )
        notes += noted(
            f"{kind.title()} that are no ideology of the tree were not read", sorted(outside)
        )
    return tree, entries, notes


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
    if not cued[1:].any():
        raise InputError(f"No ideology under {ROOT} has a cue with a weight above zero.")
    # Cues that were learned by comparing two sides say nothing of one side on its own.
    compared = lexicon.learned_with and not (lexicon.calibration and lexicon.calibration.additive)
    if compared and sum(cued[child] for child in tree.children(0)) < 2:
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
    calibration = lexicon.calibration
    if calibration and calibration.poles and _poles(tree) != _poles(lexicon.tree):
        calibration = replace(calibration, poles=None)
        notes.append("The poles have changed, so positions are no longer scaled by the references.")
    return replace(lexicon, tree=tree, cues=cues, folded=folded, calibration=calibration), notes


def _poles(tree: Tree) -> list[str]:
    return [tree.names[pole] for pole in tree.poles or ()]

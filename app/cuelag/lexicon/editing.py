"""A new version of a lexicon, and how two versions differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any, ClassVar, Literal

from cuelag.errors import InputError
from cuelag.lexicon.formats.listings import without_empty_ideologies
from cuelag.lexicon.formats.stems import TermParser
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.matching import terms_matching
from cuelag.lexicon.model import LISTED_WEIGHT, Cue, Lexicon


@dataclass(frozen=True)
class Edit:
    """Cues are named by their phrases or their terms. `add` and `relabel` give each an ideology."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    remove: tuple[str, ...] = ()
    add: Mapping[str, str] = field(default_factory=dict)
    relabel: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Change:
    """A cue that differs. `before` and `after` are its ideologies, or None where it is absent."""

    change: Literal["removed", "added", "relabelled", "reweighted"]
    term: str
    phrase: str
    before: str | None
    after: str | None


def apply_edit(lexicon: Lexicon, edit: Edit) -> tuple[Lexicon, list[str]]:
    """The edited lexicon, and notes on what followed from the edit.

    A relabelled cue is as strong in its new ideology as it was in its old, and has no other
    weight. An added one is as strong as in a plain word list, and as common as the median cue.
    """
    cues, terms = {cue.term: cue for cue in lexicon.cues}, TermParser(lexicon.text, (), None)
    by_phrase = {cue.phrase: cue.term for cue in lexicon.cues}
    leanings = Leanings(lexicon.tree, lexicon.folded)
    named = [*edit.relabel, *edit.remove, *edit.add]
    read_as = dict(zip(named, terms_matching(named, list(cues), lexicon.text), strict=True))

    def term_of(written: str) -> str:
        term = written if written in cues else by_phrase.get(written) or terms.of(written)
        if not term:
            raise InputError(f"{written!r} can never match: it has no word, or a loose symbol.")
        return term

    def held(written: str) -> Cue:
        if (term := term_of(written)) not in cues and not (term := read_as[written]):
            raise InputError(f"The lexicon has no cue {written!r}.")
        return cues[term]

    def ideology(label: str) -> str:
        if not (node := lexicon.tree.index(label)):
            raise InputError(f"A cue cannot belong to {label!r}, the root of the tree.")
        return lexicon.tree.names[node]

    for written, label in edit.relabel.items():
        cue = held(written)
        was, weight = leanings.of(cue.weights)
        if (name := ideology(label)) != was:
            cues[cue.term] = replace(cue, weights={name: weight if weight > 0 else LISTED_WEIGHT})
    for term in {held(written).term for written in edit.remove}:
        del cues[term]
    overlaps = []
    usual = median(cue.frequency for cue in lexicon.cues)
    for written, label in edit.add.items():
        if (term := term_of(written)) in cues:
            owner = leanings.ideology(cues[term].weights)
            raise InputError(f"{written!r} is already a cue of {owner}. Relabel it instead.")
        if wider := cues.get(read_as[written]):
            owner = leanings.of(wider.weights).ideology
            overlaps.append(
                f"“{written}” was read as “{wider.phrase}”, a cue of {owner}, which keeps its "
                "other wordings."
            )
        cues[term] = Cue(term, " ".join(written.split()), {ideology(label): LISTED_WEIGHT}, usual)
    if tuple(cues.values()) == lexicon.cues:
        raise InputError("That changes nothing. Remove, add or relabel at least one cue.")
    edited, notes = without_empty_ideologies(replace(lexicon, cues=tuple(cues.values())))
    notes = overlaps + notes
    note = "The lexicon was edited after its test, so its report card is the original's."
    if edited.report and note not in edited.report.notes:
        edited = replace(edited, report=replace(edited.report, notes=(*edited.report.notes, note)))
    return edited, notes


def differences(old: Lexicon, new: Lexicon) -> Iterator[Change]:
    """Every cue that one lexicon has and the other lacks, or weighs differently."""
    before = {cue.term: cue for cue in old.cues}
    for cue in new.cues:
        if (was := before.pop(cue.term, None)) is None:
            yield Change("added", cue.term, cue.phrase, None, cue.ideology)
        elif was.weights != cue.weights:
            one, other = was.ideology, cue.ideology
            yield Change(
                "reweighted" if one == other else "relabelled", cue.term, cue.phrase, one, other
            )
    for cue in before.values():
        yield Change("removed", cue.term, cue.phrase, cue.ideology, None)

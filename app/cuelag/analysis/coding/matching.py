"""The paper's check of a lexicon (2.5): judges match lists of cues to ideologies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cuelag.analysis.coding.model import Coder, Item, Sample, checked, item_id, panel_title, panels
from cuelag.analysis.coding.settings import ListSettings
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.arrays import Floats, Ints
from cuelag.errors import InputError
from cuelag.lexicon.leanings import Leanings
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.terms import typed_terms

_FEWEST_CUES = 3
_PERMUTATIONS = 20_000
# Words that share this many first letters with an ideology's name, as "populism" does, name it.
_LETTERS_OF_A_NAME = 7


@dataclass(frozen=True)
class Score:
    """The `share` of answers that are right, and the share to expect by `chance`.

    `p` is the probability of doing as well if the lists were shuffled.
    """

    share: float
    chance: float
    p: float


@dataclass(frozen=True)
class Matches:
    """How one judge did or, if `pooled`, all the people or all the models.

    `answers` counts "cannot tell" too, which is never right. `exact` asks for the very ideology,
    and `side` for its branch. `within_sides` is `exact` against a harder chance: that of a judge
    who knows each list's side and no more. Both are None if every list is a side of its own.
    `opposite` counts the answers on the other pole's side.
    """

    judges: str
    pooled: bool
    model_labelled: bool
    answers: int
    cannot_tell: int
    opposite: int
    exact: Score
    side: Score | None
    within_sides: Score | None


def cue_lists(lexicon: Lexicon, settings: ListSettings | None = None) -> Sample:
    """Each ideology's leading cues, in alphabetical order, with the lists shuffled.

    Seeds are left out, since matching them would test their author and not the learning. So are
    cues that hold an ideology's name.
    """
    settings, states = settings or ListSettings(), lexicon.states
    rng, leanings = np.random.default_rng(settings.seed), Leanings(lexicon.tree, lexicon.folded)
    typed = chain.from_iterable(lexicon.seeds.phrases.values() if lexicon.seeds else ())
    seeds, naming = set(typed_terms(typed, lexicon.text)), _naming(states.names[1:])
    ranked: dict[str, list[tuple[float, str]]] = {name: [] for name in states.names[1:]}
    for at in rng.permutation(len(lexicon.cues)).tolist():  # A word list's cues all tie.
        cue = lexicon.cues[at]
        weight = leanings.total(cue.weights, cue.ideology)
        telling = cue.term in seeds or naming.search(cue.phrase)
        if cue.ideology in ranked and weight > 0 and not telling:
            ranked[cue.ideology].append((weight * cue.frequency**0.5, cue.phrase))
    lists = {}
    for name, cues in ranked.items():
        phrases = dict.fromkeys(" ".join(p.split()) for _, p in sorted(cues, key=lambda c: -c[0]))
        if len(phrases) >= _FEWEST_CUES:
            lists[name] = "\n".join(sorted(list(phrases)[: settings.cues], key=str.casefold))
    if len(lists) < 2:
        raise InputError(
            f"Matching needs two ideologies that each have {_FEWEST_CUES} cues, besides seeds."
        )
    items = tuple(
        Item(item_id(settings.seed, at, lists[name]), lists[name], name)
        for at, name in enumerate(rng.permutation(list(lists)).tolist())
    )
    notes = [f"The lists leave out {'seeds, and ' * bool(seeds)}cues that hold an ideology's name."]
    if few := [name for name in ranked if name not in lists]:
        notes.append(f"There is no list for {', '.join(few)}, with too few cues of its own.")
    return Sample("cues", states, items, tuple(notes))


def _naming(ideologies: Sequence[str]) -> re.Pattern[str]:
    """Finds "libertarians", "far left" and "leftist", but not "civil rights"."""
    patterns = [
        rf"{re.escape(name[:_LETTERS_OF_A_NAME])}\w*"
        if len(name) > _LETTERS_OF_A_NAME and "-" not in name
        else r"[\s-]".join(map(re.escape, name.split("-"))) + r"(?:is[tm]s?)?"
        for name in ideologies
    ]
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE)


def score_matches(sample: Sample, judges: Iterable[Coder]) -> list[Matches]:
    """The people's score and the models', which are never pooled, and then each judge's."""
    if sample.task != "cues":
        raise InputError("These are passages, which are compared by their agreement.")
    answered = checked(sample, judges)
    return [
        *(
            _matches(sample, panel, panel_title(kind, len(panel)), True)
            for kind, panel in panels(answered).items()
        ),
        *(_matches(sample, [judge], judge.title, False) for judge in answered),
    ]


def _matches(sample: Sample, judges: Sequence[Coder], title: str, pooled: bool) -> Matches:
    truths = [item.answer for item in sample.items]
    given = [[judge.labels.get(item.id) for judge in judges] for item in sample.items]
    # Row i has list i's answers, under the list whose ideology each names.
    votes = np.array([[labels.count(truth) for truth in truths] for labels in given], float)
    unsure = sum(labels.count(CANNOT_TELL) for labels in given)
    answers = int(votes.sum()) + unsure
    sides = np.array([sample.tree.index(sample.sides[truth]) for truth in truths])
    low, high = (sides == pole for pole in sample.tree.poles or (-1, -1))
    opposite = int(votes[low][:, high].sum() + votes[high][:, low].sum())
    together, nested = np.zeros_like(sides), len(set(sides)) < len(sides)
    return Matches(
        title,
        pooled,
        judges[0].kind == "model",
        answers,
        unsure,
        opposite,
        _score(votes / answers, together),
        _score(votes @ (sides[:, None] == sides) / answers, together) if nested else None,
        _score(votes / answers, sides) if nested else None,
    )


def _score(credit: Floats, blocks: Ints) -> Score:
    """A permutation test. `credit[i, j]` is what list i would earn if its ideology were list j's.

    Lists are shuffled within `blocks`, and alike for all judges, since they saw the same lists.
    """
    rng, lists = np.random.default_rng(0), np.arange(len(blocks))
    shuffled = np.tile(lists, (_PERMUTATIONS, 1))
    for block in np.unique(blocks):
        shuffled[:, blocks == block] = rng.permuted(shuffled[:, blocks == block], axis=1)
    share, within = float(np.trace(credit)), blocks[:, None] == blocks
    as_good = np.count_nonzero(credit[lists, shuffled].sum(axis=1) >= share - 1e-9)
    chance = float((credit * within / within.sum(axis=1, keepdims=True)).sum())
    return Score(round(share, 6), round(chance, 6), round((as_good + 1) / (_PERMUTATIONS + 1), 6))

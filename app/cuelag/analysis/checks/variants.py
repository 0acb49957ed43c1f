"""The ways in which a contrast is varied. Each is made when its turn comes, to spare memory."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, get_args

import numpy as np

from cuelag.analysis.checks.influence import Side, cue_influence, issue_influence, speech_influence
from cuelag.analysis.checks.omissions import without_cues, without_passages
from cuelag.analysis.checks.questions import places_of
from cuelag.analysis.checks.reruns import FEWEST_SWEEPS, Rerun
from cuelag.analysis.checks.results import Variant
from cuelag.analysis.contrasts import Quantity, UntestableError, coefficients, is_position
from cuelag.analysis.issues import passages_of
from cuelag.analysis.wording import pole_names
from cuelag.documents import Document
from cuelag.inference.evidence import leading
from cuelag.inference.infer import find_cues, with_cue_rate
from cuelag.inference.plan import Plan
from cuelag.lexicon.model import Lexicon
from cuelag.results import Run, RunOutline
from cuelag.settings import RunSettings

OTHER_SEEDS, ISSUES_DROPPED = 3, 3
CUES_DROPPED, SPEECHES_DROPPED = (1, 3, 10), (1, 3)
MOST_DROPPED = 0.2
"""Past the first, at most this part of the cues in use, or of a side's speeches, is dropped."""
FEWEST_SPLITS = 20
"""With fewer ways to split the speeches, no finding could be as rare as one in twenty."""
_CRUDE_TRANSITIONS = ("mix", "nores")
_MOST_PLACEBO_SWEEPS = 2000
_SEEDS = 2**53


class Trial(NamedTuple):
    """A variant that has no contrast yet, and what makes its input."""

    variant: Variant
    make: Callable[[], Rerun]


def other_settings(base: Rerun) -> Iterator[Trial]:
    """Other seeds, each other kind of transitions, and the other weighting."""
    now = base.settings
    for seed in ((now.seed + step) % _SEEDS for step in range(1, OTHER_SEEDS + 1)):
        yield Trial(Variant("seeds", f"seed {seed}", None), partial(base.set, seed=seed))
    for kind in get_args(RunSettings.__annotations__["transitions"]):
        if kind != now.transitions:
            crude = kind in _CRUDE_TRANSITIONS
            variant = Variant("transitions", kind, None, counted=not crude)
            # These seldom converge however long they run, and bear little on the verdict.
            budget = FEWEST_SWEEPS if crude and now.emissions == "anchored" else now.max_sweeps
            yield Trial(variant, partial(base.set, transitions=kind, max_sweeps=budget))
    weighting = "cues" if now.weighting == "time" else "time"
    variant = Variant("weighting", f"by {weighting}", None)
    yield Trial(variant, partial(base.set, weighting=weighting))


def other_lexicons(
    base: Rerun, documents: Sequence[Document], lexicons: Mapping[str, Lexicon]
) -> Iterator[Trial]:
    """The same texts, read with each other lexicon."""

    def read_with(lexicon: Lexicon) -> Rerun:
        _check_comparable(base, lexicon)
        texts = [documents[at] for at in base.sequences]
        plan = Plan(replace(base.settings, cue_rate=None), base.groups)
        found = find_cues(texts, lexicon, base.settings.mask_names or ())
        if not any(len(sequence.cue) for sequence in found):
            raise UntestableError("None of its cues occurs.")
        settings = with_cue_rate(plan, lexicon, [texts]).settings
        sequences = dict(zip(base.sequences, found, strict=True))
        return replace(base, lexicon=lexicon, settings=settings, sequences=sequences)

    for name, lexicon in lexicons.items():
        yield Trial(Variant("lexicons", name, None), partial(read_with, lexicon))


def _check_comparable(base: Rerun, lexicon: Lexicon) -> None:
    if lexicon.text.language != base.lexicon.text.language:
        raise UntestableError("It is in another language.")
    if base.settings.emissions == "paper" and not lexicon.states.poles:
        raise UntestableError("The paper's model needs two poles.")
    outline = RunOutline(base.settings, lexicon.tree, lexicon.folded, (), {})
    for side in (side for side in (base.first, base.second) if isinstance(side, Quantity)):
        if not is_position(outline, side.share):
            coefficients(outline, side.share)
        elif pole_names(lexicon.states) != pole_names(base.lexicon.states):
            raise UntestableError("Its positions do not lie between the same poles.")


def sides_of(base: Rerun, difference: float) -> list[Side]:
    """The quantities of a contrast, with the documents of each."""
    direction = 1 if difference >= 0 else -1
    return [
        Side(side, [at for g in base.chosen(side) for at in g.positions], sign * direction)
        for side, sign in ((base.first, 1), (base.second, -1))
        if isinstance(side, Quantity)
    ]


def _top(count: int, noun: str) -> str:
    return f"the top {noun}" if count == 1 else f"the top {count} {noun}{'e' * (noun[-1] == 'h')}s"


def fewer_cues(run: Run, base: Rerun, sides: Sequence[Side]) -> Iterator[Trial]:
    """Without the cues that do most for the finding."""

    def without(dropped: list[int]) -> Rerun:
        lexicon, sequences, left = without_cues(base.lexicon, base.sequences, dropped)
        rate = base.settings.cue_rate and max(base.settings.cue_rate * left, 1e-6)
        return replace(base.set(cue_rate=rate), lexicon=lexicon, sequences=sequences)

    ranked = leading(cue_influence(run, base.lexicon, sides), max(CUES_DROPPED))
    in_use = len(np.unique(np.concatenate([s.cue for s in base.sequences.values()])))
    for count in CUES_DROPPED:
        if count <= min(len(ranked), max(MOST_DROPPED * in_use, 1), len(base.lexicon.cues) - 1):
            phrases = tuple(base.lexicon.cues[cue].phrase for cue in ranked[:count])
            variant = Variant("cues", _top(count, "cue"), None, dropped=phrases)
            yield Trial(variant, partial(without, ranked[:count]))


def fewer_speeches(run: Run, base: Rerun, sides: Sequence[Side]) -> Iterator[Trial]:
    """Without the speeches that do most for the finding. A side never loses its only one."""
    influence, ranked = speech_influence(run, sides), list[int]()
    members = [
        {at for at in side.positions if run.documents[at].shares is not None} for side in sides
    ]
    room = [max(MOST_DROPPED * len(some), len(some) > 1) for some in members]
    for at in sorted(influence, key=lambda at: -influence[at]):
        losses = (len(some.intersection([*ranked, at])) for some in members)
        if influence[at] > 0 and all(n <= most for n, most in zip(losses, room, strict=True)):
            ranked.append(at)
        if len(ranked) == max(SPEECHES_DROPPED):
            break
    for count in (count for count in SPEECHES_DROPPED if count <= len(ranked)):
        places = tuple(ranked[:count])
        ids = tuple(run.documents[at].id for at in places)
        variant = Variant("speeches", _top(count, "speech"), None, dropped=ids, places=places)
        yield Trial(variant, partial(base.without, places))


def fewer_issues(run: Run, base: Rerun, sides: Sequence[Side]) -> Iterator[Trial]:
    """Without the passages of each, in turn, of the issues that do most for the finding."""
    if not run.issues:
        return
    places = sorted({place for side in places_of(run, base.first, base.second) for place in side})
    passages, labels = passages_of([run.groups[place] for place in places]), run.issues.labels

    def without(issue: int) -> Rerun:
        left = without_passages(base.lexicon, base.sequences, passages[passages["issue"] == issue])
        emptied = [at for at, sequence in left.items() if not sequence.word_count]
        return replace(base.without(emptied), sequences=left)

    # The last label is that of the passages that are on no issue.
    for issue in leading(issue_influence(run, sides, passages, len(labels))[:-1], ISSUES_DROPPED):
        yield Trial(Variant("issues", labels[issue], None), partial(without, issue))


def placebo_splits(base: Rerun, count: int) -> list[Rerun]:
    """The two sides' speeches dealt out again at random, to groups of the same sizes.

    No two splits are the same, and none is the real one. One chain is enough for each, since it
    is their spread that matters.
    """
    first, second = base.first, base.second
    if not isinstance(second, Quantity) or replace(second, groups=first.groups) != first:
        raise UntestableError("they need one quantity in two sets of groups")
    one, other = base.chosen(first), base.chosen(second)
    if {group.place for group in one} & {group.place for group in other}:
        raise UntestableError("a group is on both sides")
    pool = [at for group in (*one, *other) for at in group.positions]
    size = sum(len(group.positions) for group in one)
    if (ways := math.comb(len(pool), size)) < FEWEST_SPLITS:
        raise UntestableError("there are too few speeches to deal out again")
    sweeps = max(min(base.settings.max_sweeps // 2, _MOST_PLACEBO_SWEEPS), FEWEST_SWEEPS)
    ends = np.cumsum([len(group.positions) for group in (*one, *other)])
    rng, splits = np.random.default_rng(base.settings.seed), list[Rerun]()
    dealt = {frozenset(pool[:size])}
    while len(splits) < min(count, ways - 1):
        order = rng.permutation(pool)
        if (hand := frozenset(order[:size].tolist())) not in dealt:
            dealt.add(hand)
            hands = zip((*one, *other), np.split(order, ends[:-1]), strict=True)
            new = {g.place: g._replace(positions=sorted(own.tolist())) for g, own in hands}
            quick = base.set(chains=1, max_sweeps=sweeps)
            splits.append(replace(quick, groups=[new.get(g.place, g) for g in base.groups]))
    return splits

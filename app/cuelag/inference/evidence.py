"""The cues and passages behind a group's shares. `states` in a shape includes the root."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Flags, Floats, Ints, bounds_of, owners_of
from cuelag.lexicon.repeats import freshness
from cuelag.results import CueSequence, Scope
from cuelag.tree import Tree

Evidence = Mapping[str, NDArray[Any]]
"""`cue` lists the distinct cues of a group, and `uses` counts each. With shape (cues, states),
`time` is each one's part of each share, so that its columns sum to the group's mean shares, and
`likelihood` is how well each state explains it. `passages` holds `PASSAGE` records.
`speeches` has the documents' positions, and `speech_time` (documents, states) their times.
Under anchored emissions, `pull` is the evidence that each cue gives for a state over its parent,
and `weight` counts its uses with repeats discounted.
Under `paper` emissions, `probability` is the mean over a cue's uses, and `moved` marks the cues
whose likeliest state does not list them."""

PASSAGES_KEPT = 3
_PASSAGE_CUES = 4
_PASSAGE_CHARACTERS = 200
_CANDIDATES = 300
MIN_PASSAGE_CHANCE = 0.5
"""A passage is shown for an ideology only if it is likelier than not to be of it."""
_SINGLE_USE = 0.1
"""What the pull of a cue counts for if it is used only once, so that cues that recur lead."""

PASSAGE = np.dtype(
    [
        ("facet", "<i2"),
        ("document", "<i4"),
        ("cue", "<i4"),
        ("probability", "<f4"),
        ("spans", "<i4", (_PASSAGE_CUES, 2)),
    ]
)
"""`cue` is the place in the document of the first cue. Spans that are not needed repeat it."""


class Facet(NamedTuple):
    """An ideology with all below it, or alone. `members` has shape (states,)."""

    ideology: str
    scope: Scope
    members: Flags


def facets_of(states: Tree) -> list[Facet]:
    """Each branch as a whole and then, if it has any below it, each of its states alone."""
    facets, alone = [], np.eye(len(states), dtype=np.bool_)
    for top in states.children(0):
        facets.append(Facet(states.names[top], "subtree", states.subtrees[top]))
        if states.children(top):
            below = np.flatnonzero(states.subtrees[top])
            facets += [Facet(states.names[node], "own", alone[node]) for node in below]
    return facets


def strength(likelihood: Floats, members: Flags) -> Floats:
    """How strongly each cue points to a set of states: its log likelihood ratio, or 0."""
    inside = likelihood[:, members].mean(axis=1)
    outside = likelihood[:, 1:][:, ~members[1:]].mean(axis=1)
    return np.clip(np.log((inside + 1e-9) / (outside + 1e-9)), 0, 5)


def gather(
    states: Tree,
    documents: Sequence[tuple[int, CueSequence]],
    mean: Floats,
    weight: Floats,
    probabilities: Floats,
    likelihood: Floats,
    listed: Flags | None = None,
) -> Evidence:
    """The evidence for a group's `mean` shares.

    `weight` has shape (uses,), and the next two (uses, states).
    `listed` is the lexicon's, and is given where emissions are learned from the speeches.
    """
    cue, start, end, echo = (
        np.concatenate([getattr(sequence, name) for _, sequence in documents])
        for name in ("cue", "start", "end", "echo")
    )
    distinct, which, uses = np.unique(cue, return_inverse=True, return_counts=True)

    def by_cue(values: Floats) -> Floats:
        return np.array([np.bincount(which, c, len(distinct)) for c in values.T], np.float64).T

    within = probabilities @ states.subtrees.T.astype(np.float32)
    parents = likelihood[:, np.maximum(states.parents, 0)]
    gain = np.maximum(np.log((likelihood + 1e-9) / (parents + 1e-9)), 0) * freshness(echo)[:, None]
    bounds = bounds_of([len(sequence.cue) for _, sequence in documents])
    owner, here = owners_of(bounds), np.arange(len(cue))[:, None]
    run = np.minimum(here + np.arange(_PASSAGE_CUES), len(cue) - 1)
    near = (owner[run] == owner[here]) & (end[run] - start[here] <= _PASSAGE_CHARACTERS)
    run = np.where(near, run, here)
    counted = np.diff(run, axis=1, prepend=-1) > 0
    passages = []
    for number, facet in enumerate(facets_of(states)):
        chance = probabilities[:, facet.members].sum(axis=1)
        node = int(facet.members.argmax())
        pull = chance * (gain[:, node] if listed is None else strength(likelihood, facet.members))
        likely = (chance[run] * counted).sum(axis=1) >= MIN_PASSAGE_CHANCE * counted.sum(axis=1)
        for at in _best((pull[run] * counted).sum(axis=1) * (pull > 0) * likely, cue[run], owner):
            spans = np.column_stack([start[run[at]], end[run[at]]])
            place = (documents[owner[at]][0], at - bounds[owner[at]])
            passages.append((number, *place, chance[run[at][counted[at]]].mean(), spans))
    if listed is None:
        pull = by_cue(within * gain) * np.where(uses > 1, 1, _SINGLE_USE)[:, None]
        words = sum(sequence.word_count for _, sequence in documents)
        particular = {"pull": (pull / words).astype(np.float32)}
        particular["weight"] = np.bincount(which, freshness(echo), len(distinct)).astype(np.float32)
    else:
        chances = (by_cue(probabilities) / uses[:, None]).astype(np.float32)
        moved = ~listed[distinct, chances[:, 1:].argmax(axis=1)]
        particular = {"probability": chances, "moved": moved}
    time = by_cue((weight[:, None] + 1e-9) * probabilities)
    return particular | {
        "cue": distinct.astype(np.int32),
        "uses": uses.astype(np.int32),
        "time": (time * mean / np.maximum(time.sum(axis=0), 1e-300)).astype(np.float32),
        "likelihood": (by_cue(likelihood) / uses[:, None]).astype(np.float32),
        "passages": np.array(passages, PASSAGE),
    }


def leading(scores: Floats, count: int) -> list[int]:
    """The places of the greatest scores above zero, the greatest first."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count)[:count]])
    return places[np.argsort(-scores[places], kind="stable")].tolist()


def _best(scores: Floats, cues: Ints, owner: Ints) -> list[int]:
    """Passages that share no cue, since a stump speech would otherwise fill every place."""
    chosen: list[int] = []
    seen: set[int] = set()
    for at in leading(scores, _CANDIDATES):
        beside = any(owner[at] == owner[o] and abs(at - o) < 3 * _PASSAGE_CUES for o in chosen)
        if not beside and seen.isdisjoint(held := cues[at].tolist()):
            chosen.append(at)
            seen.update(held)
        if len(chosen) == PASSAGES_KEPT:
            break
    return chosen


def pulls(evidence: Evidence, members: Flags) -> tuple[Floats, Floats]:
    """Each cue's part of a share, and how much it does to put the time there.

    Ranked by time alone, the commonest phrases would head every ideology's list.
    """
    time = evidence["time"][:, members].sum(axis=1)
    if "pull" in evidence:
        return time, evidence["pull"][:, members.argmax()]
    return time, time * strength(evidence["likelihood"], members)


def aligned(first: Evidence, second: Evidence) -> list[Evidence]:
    """Two groups' evidence over the same cues. Both get the mean of their likelihoods."""
    cues, sides = np.union1d(first["cue"], second["cue"]), []
    for evidence in (first, second):
        side = {"cue": cues}
        for name in evidence.keys() & {"uses", "time", "likelihood", "pull"}:
            side[name] = np.zeros((len(cues), *evidence[name].shape[1:]), evidence[name].dtype)
            side[name][np.searchsorted(cues, evidence["cue"])] = evidence[name]
        sides.append(side)
    users = (sides[0]["uses"] > 0) * 1.0 + (sides[1]["uses"] > 0)
    likelihood = (sides[0]["likelihood"] + sides[1]["likelihood"]) / users[:, None]
    return [side | {"likelihood": likelihood} for side in sides]

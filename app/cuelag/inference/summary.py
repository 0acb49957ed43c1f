"""From a block's draws to the results of its groups and documents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.anchored import AnchoredBlock
from cuelag.clip.paper.chain import PaperBlock
from cuelag.clip.paper.decoding import best_path
from cuelag.clip.sampler import BlockDraws, GroupDraws
from cuelag.inference import intervals
from cuelag.inference.blocks import GroupInput
from cuelag.inference.evidence import gather
from cuelag.inference.shares import document_intervals, no_shares, remaining, summarise
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.repeats import freshness
from cuelag.results import DocumentIntervals, DocumentResult, GroupResult
from cuelag.tree import Tree

_DOCUMENTS_AT_ONCE = 500

Summary = tuple[int, GroupResult, dict[int, DocumentResult]]
"""A group's position in the run, its result, and its documents' results by their positions."""


class _Cues(NamedTuple):
    """A group's cues as one of the models reads them. `likelihood` has shape (cues, states)."""

    weight: Floats
    likelihood: Floats
    best_path: Ints


def _sizes(member: GroupInput) -> tuple[int, int, int, int]:
    """The documents, those that have cues, the cues, and the words."""
    spoken = int(np.count_nonzero(np.diff(member.bounds)))
    return len(member.documents), spoken, member.cue_count, member.word_count


def without_estimate(member: GroupInput, lexicon: Lexicon) -> Summary:
    """A group in which no cue occurs."""
    shares = no_shares(lexicon.tree, lexicon.folded)
    group = GroupResult(member.key, *_sizes(member), 0.0, 0, True, shares, {}, remaining=shares)
    chances, paths = np.zeros((0, len(lexicon.states)), np.float32), np.zeros((0, 0), np.uint8)
    empty = (chances, np.zeros(0, np.float32), np.zeros(0, np.uint8), paths)
    documents = {
        position: DocumentResult(name, member.index, sequence, None, *empty)
        for position, name, sequence in member.documents
    }
    return member.index, group, documents


def likeliest_states(states: Tree, probabilities: Floats) -> Ints:
    """Each cue's likeliest branch, or the background, and then the likeliest place within it.

    The likeliest single state would favour the background over a branch that has many.
    """
    within = probabilities @ states.subtrees.T.astype(probabilities.dtype)
    chosen = np.zeros(len(probabilities), np.uint8)
    for node in range(len(states)):
        if children := states.children(node):
            here = np.flatnonzero(chosen == node)
            options = np.column_stack([probabilities[here, node], within[here][:, children]])
            chosen[here] = np.array([node, *children])[options.argmax(axis=1)]
    return chosen


def _transitions(group: GroupDraws) -> Floats:
    """A state that no kept path left is shown as lasting."""
    moves = group.sums["moves"] + np.diag(group.sums["moves"].sum(axis=1) == 0)
    result: Floats = moves / moves.sum(axis=1, keepdims=True)
    return result


def _read_cues(
    draws: BlockDraws, members: Sequence[GroupInput], lexicon: Lexicon
) -> Iterator[_Cues]:
    block, chances = draws.block, [group.mean("states") for group in draws.groups]
    if isinstance(block, AnchoredBlock):
        folds = members[0].folds
        rates = lexicon.rates_for(folds)[folds, members[0].joined("cue")].astype(np.float32)
        path = likeliest_states(lexicon.states, chances[0])
        yield _Cues(block.weight[block.steps.is_cue], rates, path)
        return
    assert isinstance(block, PaperBlock)
    mean = {name: float(values.mean(dtype=np.float64)) for name, values in draws.shared.items()}
    priors = (mean["cue_prior"], mean["default_prior"])
    likelihoods = block.emissions.expected([each[:, 1:] for each in chances], priors)
    for observed, group, likelihood in zip(block.groups, draws.groups, likelihoods, strict=True):
        moves = np.ascontiguousarray(_transitions(group)[:, 1:])
        path = best_path(likelihood, observed.stay(mean["restart_rate"]), moves) + np.uint8(1)
        yield _Cues(observed.weight, np.insert(likelihood, 0, 0, axis=1), path)


def summarise_block(
    draws: BlockDraws, members: Sequence[GroupInput], lexicon: Lexicon
) -> list[Summary]:
    """The results of each group of a block."""
    read = _read_cues(draws, members, lexicon)
    return [
        _summarise_group(draws, *each, lexicon)
        for each in zip(members, draws.groups, read, strict=True)
    ]


def _summarise_group(
    draws: BlockDraws, member: GroupInput, group: GroupDraws, cues: _Cues, lexicon: Lexicon
) -> Summary:
    states, anchored = lexicon.states, isinstance(draws.block, AnchoredBlock)
    poles = lexicon.calibration.poles if anchored and lexicon.calibration else None
    time = group.mean("time")
    weights = time.sum(axis=1)
    mean, by_document = time.sum(axis=0) / time.sum(), time / np.maximum(weights, 1e-300)[:, None]

    posterior = intervals.replicates(group.shares, np.random.default_rng(draws.stream))
    reported = posterior + intervals.speech_variation(by_document, weights, member.stream)
    if anchored:
        uses = member.joined("cue"), freshness(member.joined("echo"))
        reported += intervals.cue_error(lexicon, *uses, posterior)
    reported = intervals.onto_simplex(reported).astype(np.float32)
    arrays = {"raw": group.shares, "reported": reported, "transitions": _transitions(group)}
    if states.poles:
        arrays["position"] = intervals.positions(intervals.leans(states, reported), poles, True)
    (whole,) = document_intervals(states, poles, mean[None], reported[:, None].astype(float))

    probabilities = np.clip(group.mean("states"), 0, 1).astype(np.float32)
    placed = [(position, sequence) for position, _, sequence in member.documents]
    behind = (mean, cues.weight, probabilities, cues.likelihood)
    speeches = {
        "speeches": np.array([position for position, _ in placed], np.int32),
        "speech_time": time.astype(np.float32),
    }
    result = GroupResult(
        member.key,
        *_sizes(member),
        float(time.sum()),
        draws.sweeps,
        group.converged,
        summarise(lexicon.tree, lexicon.folded, mean, reported.astype(float), group.diagnostics),
        {name: values.astype(np.float32) for name, values in (arrays | draws.shared).items()},
        {**gather(states, placed, *behind, None if anchored else lexicon.listed), **speeches},
        summarise(lexicon.tree, lexicon.folded, remaining(mean), remaining(reported.astype(float))),
        whole.position,
    )

    # A group's only document is the same question, and so gets the same interval.
    bounds: list[DocumentIntervals] = [whole] * (len(weights) == 1)
    for first in range(len(bounds), len(weights), _DOCUMENTS_AT_ONCE):
        some = slice(first, first + _DOCUMENTS_AT_ONCE)
        bounds += document_intervals(states, poles, by_document[some], group.document_shares(some))
    restart, paths = np.clip(group.mean("restarts"), 0, 1).astype(np.float32), np.array(group.paths)
    documents = {}
    for at, (position, name, sequence) in enumerate(member.documents):
        cut = slice(*member.bounds[at : at + 2])
        estimated = weights[at] > 0 and (len(sequence.cue) or not states.poles)
        documents[position] = DocumentResult(
            name,
            member.index,
            sequence,
            by_document[at] if estimated else None,
            probabilities[cut],
            restart[cut],
            cues.best_path[cut].astype(np.uint8),
            paths[:, cut].astype(np.uint8),
            bounds[at] if estimated else None,
        )
    return member.index, result, documents

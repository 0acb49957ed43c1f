"""From a block's draws to the results of its groups and documents."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cuelag.arrays import Floats, Ints
from cuelag.clip.decoding import best_path, influences, moves_of
from cuelag.clip.emissions import Anchored
from cuelag.clip.sampler import BlockDraws
from cuelag.inference.evidence import gather
from cuelag.inference.intervals import widen
from cuelag.inference.shares import no_shares, summarise, with_root
from cuelag.lexicon.model import Lexicon
from cuelag.results import CueSequence, DocumentResult, GroupResult

_SHARED = ("step_prior", "restart_rate", "cue_prior", "default_prior")

Summary = tuple[int, GroupResult, dict[int, DocumentResult]]
"""A group's position in the run, its result, and its documents' results by their positions."""


@dataclass(frozen=True)
class GroupInput:
    """A group, with each of its documents' position in the run, id and cues."""

    index: int
    key: Mapping[str, str]
    documents: list[tuple[int, str, CueSequence]]

    @property
    def cue_count(self) -> int:
        """The number of cues in the group."""
        return sum(len(sequence.cue) for _, _, sequence in self.documents)

    @property
    def sizes(self) -> tuple[int, int, int]:
        """The documents that have cues, the cues, and the words."""
        sequences = [sequence for _, _, sequence in self.documents]
        spoken = sum(len(sequence.cue) > 0 for sequence in sequences)
        return spoken, self.cue_count, sum(sequence.word_count for sequence in sequences)


def without_cues(member: GroupInput, lexicon: Lexicon) -> Summary:
    """A group in which no cue occurs gets no estimate."""
    shares = no_shares(lexicon.tree, lexicon.folded)
    group = GroupResult(member.key, len(member.documents), *member.sizes, 0.0, 0, True, shares, {})
    posterior, paths = np.zeros((0, len(lexicon.states))), np.zeros((1, 0), np.uint8)
    shares_by_document = np.zeros((len(member.documents), len(lexicon.states) - 1))
    return member.index, group, _documents(member, shares_by_document, posterior, paths)


def summarise_block(
    draws: BlockDraws, block_members: list[GroupInput], lexicon: Lexicon
) -> list[Summary]:
    """The results of each group of a block."""
    block, count = draws.block, draws.shared.shape[0] * draws.shared.shape[1]
    anchored = isinstance(block.emissions, Anchored)
    repeat_odds = getattr(block.emissions, "repeat_odds", np.zeros(1))
    _, rate, *priors = draws.shared.mean(axis=(0, 1), dtype=np.float64).tolist()
    posteriors = [group.posterior / count for group in draws.groups]
    likelihoods = block.emissions.expected([p[:, 1:] for p in posteriors], (priors[0], priors[1]))
    summaries: list[Summary] = []
    for member, observed, group, posterior, likelihood in zip(
        block_members, block.groups, draws.groups, posteriors, likelihoods, strict=True
    ):
        assert group.diagnostics
        moves = moves_of(block.walk, group.logits.reshape(-1, group.logits.shape[2]))
        by_document = _document_shares(observed.bounds, observed.weight, posterior[:, 1:])
        pull = influences(observed, observed.track(likelihood, rate), moves, by_document)
        rng = np.random.default_rng((*draws.stream, len(summaries)))
        spoken, uses = pull[np.diff(observed.bounds) > 0], (observed.cue, 1 / (1 + repeat_odds))
        reported, resampled = widen(group.shares, spoken, lexicon if anchored else None, uses, rng)
        arrays = {"raw": group.shares, "reported": reported, "resampled": resampled}
        arrays = {name: with_root(values) for name, values in arrays.items()}
        arrays["transitions"] = with_root(moves.mean(axis=0))
        if not anchored:
            arrays |= dict(zip(_SHARED, draws.shared.transpose(2, 0, 1), strict=True))
        mean = with_root(observed.weight @ posterior[:, 1:] / observed.weight.sum())
        placed = [(position, sequence) for position, _, sequence in member.documents]
        by_state = (with_root(posterior[:, 1:]), with_root(likelihood))
        listed = None if anchored else lexicon.listed
        result = GroupResult(
            member.key,
            len(member.documents),
            *member.sizes,
            float(observed.weight.sum()),
            draws.sweeps,
            group.converged,
            summarise(lexicon.tree, lexicon.folded, mean, arrays["reported"], group.diagnostics),
            {name: values.astype(np.float32) for name, values in arrays.items()},
            gather(lexicon.states, placed, observed.weight, *by_state, listed),
        )
        best = best_path(likelihood, observed.stay(rate), moves.mean(axis=0))
        paths = np.array([best, *group.paths]) + np.uint8(1)
        summaries.append((member.index, result, _documents(member, by_document, posterior, paths)))
    return summaries


def _document_shares(bounds: Ints, weight: Floats, probabilities: Floats) -> Floats:
    """Shape (documents, states). Where no time passes in a document, its cues count alike."""
    shares = np.zeros((len(bounds) - 1, probabilities.shape[1]))
    found = np.diff(bounds) > 0
    timeless = np.add.reduceat(weight, bounds[:-1][found]) == 0
    weight = weight + np.repeat(timeless, np.diff(bounds)[found])
    summed = np.add.reduceat(weight[:, None] * probabilities, bounds[:-1][found])
    shares[found] = summed / summed.sum(axis=1, keepdims=True)
    return shares


def _documents(
    member: GroupInput, shares: Floats, posterior: Floats, paths: NDArray[np.uint8]
) -> dict[int, DocumentResult]:
    """Cut the group's arrays by document. The first of `paths` is the most probable."""
    probabilities = np.clip(posterior, 0, 1).astype(np.float32)
    restart = probabilities[:, 0].copy()
    probabilities[:, 0] = 0
    results, start = {}, 0
    for (position, name, sequence), own in zip(member.documents, with_root(shares), strict=True):
        cut = slice(start, start := start + len(sequence.cue))
        results[position] = DocumentResult(
            name,
            member.index,
            sequence,
            own if len(sequence.cue) else None,
            probabilities[cut],
            restart[cut],
            paths[0, cut],
            paths[1:, cut],
        )
    return results

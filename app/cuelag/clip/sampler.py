"""Several chains of every block, advanced in rounds until they converge or the budget ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.diagnostics import (
    Diagnostics,
    diagnose,
    has_converged,
    is_far_from_converged,
)
from cuelag.clip.rounds import WHOLE, Round, RoundDraws
from cuelag.clip.schedule import make_schedule
from cuelag.kernels import in_threads
from cuelag.progress import Progress, silent
from cuelag.results import MIN_MONITORED_MEAN
from cuelag.settings import RunSettings
from cuelag.tree import Tree

SAMPLER_VERSION = "2.1"
"""The first number changes with the default model, and the second with its draws alone."""
KEPT_PATHS = 8
_KEPT_DOCUMENT_ROUNDS = 3


def has_model(settings: RunSettings, versions: Mapping[str, str]) -> bool:
    """Whether this version samples the same posterior as a run with these `versions` did."""
    model = versions.get("sampler", "").partition(".")[0]
    return settings.emissions != "anchored" or model == SAMPLER_VERSION.partition(".")[0]


class Block(Protocol):
    """Groups that share parameters, and so must be sampled together."""

    @property
    def size(self) -> int:
        """About the work of a sweep, in steps of the default model."""

    def start(self, rng: np.random.Generator) -> Any:
        """The state of a new chain."""

    def advance(
        self, state: Any, plan: Round, rng: np.random.Generator
    ) -> tuple[Any, list[RoundDraws], dict[str, Floats]]:
        """The state after a round, each group's draws, and the hyperparameters' by name."""


class Task(NamedTuple):
    """One chain of one block, through some rounds. `stream` seeds the first of them."""

    block: Block
    state: Any
    rounds: list[Round]
    stream: tuple[int, ...]


class Outcome(NamedTuple):
    """A chain after a task, with the draws of the task's last round."""

    state: Any
    draws_by_group: list[RoundDraws]
    shared: dict[str, Floats]


def perform(task: Task) -> Outcome:
    """Carry out a task. The outcome depends on nothing else."""
    rng = np.random.default_rng(task.stream)
    state = task.state or task.block.start(rng)
    for plan in task.rounds:
        state, draws_by_group, shared = task.block.advance(state, plan, rng)
    return Outcome(state, draws_by_group, shared)


@dataclass
class GroupDraws:
    """A group's draws so far. `shares` has shape (chains, draws, states).

    `sums` holds the other arrays of `RoundDraws`, over all the chains and rounds.
    """

    shares: Floats
    sums: dict[str, Floats] = field(default_factory=dict)
    recent_documents: list[Ints] = field(default_factory=list)
    paths: list[Ints] = field(default_factory=list)
    diagnostics: Diagnostics | None = None
    converged: bool = False

    def add(self, chains: Sequence[RoundDraws]) -> None:
        """Take in a round of every chain."""
        self.shares = np.concatenate([self.shares, [chain.shares for chain in chains]], axis=1)
        for name in ("time", "states", "restarts", "moves"):
            self.sums[name] = self.sums.get(name, 0) + np.sum([getattr(c, name) for c in chains], 0)
        documents = np.concatenate([chain.documents for chain in chains])
        self.recent_documents = [*self.recent_documents, documents][-_KEPT_DOCUMENT_ROUNDS:]
        self.paths = [*self.paths, *(chain.path for chain in chains)][-KEPT_PATHS:]

    def mean(self, name: str) -> Floats:
        """The mean over the draws of `time`, `states` or `restarts`."""
        return self.sums[name] / (self.shares.shape[0] * self.shares.shape[1])

    def document_shares(self, documents: slice) -> Floats:
        """Shape (draws, documents, states), from the last few rounds."""
        recent = [part[:, documents] for part in self.recent_documents]
        return np.concatenate(recent) / np.float32(WHOLE)


@dataclass
class BlockDraws:
    """A block's chains. Each of the `shared` hyperparameters has shape (chains, draws)."""

    block: Block
    stream: tuple[int, ...]
    states: list[Any]
    groups: list[GroupDraws] = field(default_factory=list)
    shared: dict[str, Floats] = field(default_factory=dict)
    sweeps: int = 0

    def add(self, outcomes: Sequence[Outcome], sweeps: int) -> None:
        """Take in a task of every chain."""
        self.states, self.sweeps = [outcome.state for outcome in outcomes], self.sweeps + sweeps
        for name in outcomes[0].shared:
            new = np.array([outcome.shared[name] for outcome in outcomes], np.float32)
            self.shared[name] = np.hstack([self.shared.get(name, new[:, :0]), new])
        self.groups = self.groups or [
            GroupDraws(np.zeros((len(outcomes), 0, draws.shares.shape[1]), np.float32))
            for draws in outcomes[0].draws_by_group
        ]
        for index, group in enumerate(self.groups):
            group.add([outcome.draws_by_group[index] for outcome in outcomes])

    def judge(self, tree: Tree, final: bool) -> bool:
        """Diagnose each own and subtree share, and ρ. Returns whether all groups converged."""
        scopes = np.vstack([np.eye(len(tree)), tree.subtrees]).astype(np.float32)
        distinct, inverse = np.unique(scopes, axis=0, return_inverse=True)
        rates = [self.shared["restart_rate"]] if self.shared else []
        for group in self.groups:
            draws = np.dstack([group.shares @ distinct.T, *rates])
            watched = draws.mean(axis=(0, 1)) >= MIN_MONITORED_MEAN
            watched[len(distinct) :] = True
            if not final and is_far_from_converged(draws[:, :, watched]):
                return False
            found = diagnose(draws)
            group.converged = has_converged(found.take(watched), len(draws))
            group.diagnostics = found.take(inverse.ravel())
        return all(group.converged for group in self.groups)


def sample(
    blocks: Sequence[tuple[Block, int]],
    tree: Tree,
    settings: RunSettings,
    progress: Progress = silent,
) -> list[BlockDraws]:
    """Sample each block. The number beside it names its random streams."""
    warm_up, kept = make_schedule(settings)
    everything = [
        BlockDraws(block, (settings.seed, name), [None] * settings.chains) for block, name in blocks
    ]
    active, done, shown = everything, 0.0, 0.0
    for number, plan in enumerate(kept):
        rounds = [*warm_up, plan] if number == 0 else [plan]
        sweeps = sum(each.sweeps for each in rounds)
        tasks = (
            Task(draws.block, state, rounds, (*draws.stream, chain, number))
            for draws in active
            for chain, state in enumerate(draws.states)
        )
        outcomes = in_threads(perform, tasks)
        waiting = sum(draws.block.size for draws in active)
        # Nobody knows how long convergence will take; guess that it needs a few more rounds.
        later = len(kept) - number - 1 if settings.schedule == "paper" else 3
        expected = done + waiting * (sweeps + later * plan.sweeps)
        for draws in active:
            finished = []
            for _ in draws.states:
                finished.append(next(outcomes))
                done += draws.block.size * sweeps / settings.chains
                shown = max(shown, done / expected)
                progress(
                    shown, f"Sampling: {len(everything) - len(active)} of {len(everything)} settled"
                )
            draws.add(finished, sweeps)
        final = number == len(kept) - 1
        if final or (number and settings.schedule != "paper"):
            verdicts = list(in_threads(partial(BlockDraws.judge, tree=tree, final=final), active))
            active = [draws for draws, settled in zip(active, verdicts, strict=True) if not settled]
        if not active:
            break
    return everything

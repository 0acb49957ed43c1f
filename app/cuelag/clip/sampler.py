"""Several chains of every block, advanced in rounds until they converge or the budget ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.chain import Block, ChainState, Round, RoundDraws, advance, start_chain
from cuelag.clip.diagnostics import MIN_MONITORED_MEAN, Diagnostics, diagnose, has_converged
from cuelag.clip.schedule import make_schedule
from cuelag.kernels import in_threads
from cuelag.progress import Progress, silent
from cuelag.settings import RunSettings
from cuelag.tree import Tree

SAMPLER_VERSION = "1"
KEPT_PATHS = 8
_KEPT_WALKS = 100


class Task(NamedTuple):
    """One chain of one block, through some rounds. `stream` seeds the first of them."""

    block: Block
    state: ChainState | None
    rounds: list[Round]
    stream: tuple[int, ...]


class Outcome(NamedTuple):
    """A chain after a task, with the draws of the task's last round, as `advance` gives them."""

    state: ChainState
    draws_by_group: list[RoundDraws]
    shared: Floats


def perform(task: Task) -> Outcome:
    """Carry out a task. The outcome depends on nothing else."""
    rng = np.random.default_rng(task.stream)
    state = task.state or start_chain(task.block, rng)
    for plan in task.rounds:
        state, draws_by_group, shared = advance(task.block, state, plan, rng)
    return Outcome(state, draws_by_group, shared)


@dataclass
class GroupDraws:
    """A group's draws so far. `shares` has shape (chains, draws, states) and excludes the root.

    `logits` are those of every `stride`th draw, and `posterior` is summed over all of them.
    """

    shares: Floats
    logits: Floats
    posterior: Floats
    stride: int = 1
    paths: list[Ints] = field(default_factory=list)
    diagnostics: Diagnostics | None = None
    converged: bool = False

    def add(self, chains: Sequence[RoundDraws], paths: Sequence[Ints]) -> None:
        """Take in a round of every chain."""
        skip = -self.shares.shape[1] % self.stride
        logits = np.array([chain.logits[skip :: self.stride] for chain in chains], np.float32)
        self.logits = np.concatenate([self.logits, logits], axis=1)
        while self.logits.shape[1] >= 2 * _KEPT_WALKS:
            self.logits, self.stride = self.logits[:, ::2], 2 * self.stride
        self.shares = np.concatenate([self.shares, [c.shares for c in chains]], axis=1)
        self.posterior = self.posterior + sum(c.posterior.astype(np.float64) for c in chains)
        self.paths = [*self.paths, *paths][-KEPT_PATHS:]


@dataclass
class BlockDraws:
    """A block's chains. `shared` has shape (chains, draws, 4): α, ρ, β_cue and β_def."""

    block: Block
    stream: tuple[int, ...]
    states: list[ChainState | None]
    groups: list[GroupDraws]
    shared: Floats
    sweeps: int = 0

    @classmethod
    def begin(cls, block: Block, stream: tuple[int, ...], chains: int) -> "BlockDraws":
        """No draws yet."""
        states, logits = (
            len(block.walk.routes) - 1,
            block.walk.bounds[-1] - len(block.walk.bounds) + 1,
        )
        groups = [
            GroupDraws(
                np.zeros((chains, 0, states), np.float32),
                np.zeros((chains, 0, logits), np.float32),
                np.zeros(1),
            )
            for _ in block.groups
        ]
        return cls(block, stream, [None] * chains, groups, np.zeros((chains, 0, 4), np.float32))

    def add(self, outcomes: Sequence[Outcome], sweeps: int) -> None:
        """Take in a task of every chain."""
        self.states = [outcome.state for outcome in outcomes]
        shared = np.array([outcome.shared for outcome in outcomes], np.float32)
        self.shared, self.sweeps = (
            np.concatenate([self.shared, shared], axis=1),
            self.sweeps + sweeps,
        )
        for index, group in enumerate(self.groups):
            paths = [outcome.state.groups[index].path[:, 0] for outcome in outcomes]
            group.add([outcome.draws_by_group[index] for outcome in outcomes], paths)

    def judge(self, tree: Tree) -> bool:
        """Diagnose each own and subtree share, and ρ. Returns whether all groups converged."""
        scopes = np.vstack([np.eye(len(tree)), tree.subtrees])[:, 1:].astype(np.float32)
        distinct, inverse = np.unique(scopes, axis=0, return_inverse=True)
        for group in self.groups:
            draws = np.concatenate([group.shares @ distinct.T, self.shared[:, :, 1:2]], axis=2)
            found = diagnose(draws)
            watched = np.append(draws.mean(axis=(0, 1))[:-1] >= MIN_MONITORED_MEAN, True)
            group.converged = has_converged(found.take(watched), len(draws))
            group.diagnostics = found.take(inverse.ravel())
        return all(group.converged for group in self.groups)


Executor = Callable[[Iterable[Task]], Iterator[Outcome]]
"""Performs tasks, anywhere and in any order, and yields their outcomes in the order given."""


def on_threads(tasks: Iterable[Task]) -> Iterator[Outcome]:
    """The executor that uses this process's cores."""
    return in_threads(perform, tasks)


def sample(
    blocks: Sequence[tuple[Block, int]],
    tree: Tree,
    settings: RunSettings,
    progress: Progress = silent,
    execute: Executor = on_threads,
) -> list[BlockDraws]:
    """Sample each block. The number beside it names its random streams."""
    warm_up, kept = make_schedule(settings)
    everything = [BlockDraws.begin(b, (settings.seed, name), settings.chains) for b, name in blocks]
    sizes = {id(draws): sum(len(g.cue) + 200 for g in draws.block.groups) for draws in everything}
    active, done, shown = everything, 0.0, 0.0
    for number, plan in enumerate(kept):
        rounds = [*warm_up, plan] if number == 0 else [plan]
        sweeps = sum(each.sweeps for each in rounds)
        outcomes = execute(
            Task(draws.block, state, rounds, (*draws.stream, chain, number))
            for draws in active
            for chain, state in enumerate(draws.states)
        )
        waiting = sum(sizes[id(draws)] for draws in active)
        # Nobody knows how long convergence will take; guess that it needs a few more rounds.
        later = len(kept) - number - 1 if settings.schedule == "paper" else 3
        expected = done + waiting * (sweeps + later * plan.sweeps)
        for draws in active:
            finished = []
            for _ in draws.states:
                finished.append(next(outcomes))
                done += sizes[id(draws)] * sweeps / settings.chains
                shown = max(shown, done / expected)
                progress(
                    shown, f"Sampling: {len(everything) - len(active)} of {len(everything)} settled"
                )
            draws.add(finished, sweeps)
        if number == len(kept) - 1 or (number and settings.schedule != "paper"):
            verdicts = list(in_threads(lambda draws: draws.judge(tree), active))
            active = [draws for draws, settled in zip(active, verdicts, strict=True) if not settled]
        if not active:
            break
    return everything

"""Quick estimates of one anchored group's shares, for calibration. They are never reported."""

import numpy as np

from cuelag.arrays import Floats
from cuelag.clip.chain import Block, Round, advance, make_target, start_chain
from cuelag.clip.kernels.lanes import empty_lanes
from cuelag.clip.kernels.recursions import backward
from cuelag.clip.kernels.sweeps import climb, density_at


def modal_shares(block: Block) -> Floats:
    """Shape (states,): the expected shares under the walk's posterior mode."""
    (observed,), (likelihood,) = block.groups, block.emissions.at_start()
    target = make_target(block.walk, observed, likelihood, block.step_prior, block.restart_rate)
    logits = np.zeros(len(target.prior) - len(block.walk.bounds) + 1)
    climb(target, logits, 30)
    posterior = empty_lanes(len(target.track.stay), likelihood.shape[1] + 1)
    density_at(target, logits, False)
    backward(target.track, target.work, np.empty((0, 0)), posterior)
    shares: Floats = np.einsum("tsl,tl->s", posterior[:, 1:], target.track.weight)
    return shares


def rough_draws(block: Block) -> Floats:
    """Shape (draws, states): shares from one short chain."""
    rng = np.random.default_rng(len(block.groups[0].cue))
    state = start_chain(block, rng)
    for plan in (Round(20, adapt=0.5, refit=True), Round(30, adapt=0.3, refit=True)):
        state = advance(block, state, plan, rng)[0]
    return advance(block, state, Round(80, adapt=0.1), rng)[1][0].shares

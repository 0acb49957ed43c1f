"""What the kept walks say about each document: its likeliest path, and its pull on the shares."""

import numpy as np

from cuelag.arrays import Floats, Ints, owners_of
from cuelag.clip.lanes import empty_lanes
from cuelag.clip.recursions import backward, forward, make_work
from cuelag.clip.track import Observed, Track
from cuelag.clip.walk import Walk, chances_of, log_probabilities, transition_matrix
from cuelag.kernels import kernel


def moves_of(walk: Walk, logits: Floats) -> Floats:
    """From (draws, logits) to each draw's transitions, of shape (draws, states + 1, states)."""
    rows = np.ascontiguousarray(logits, np.float64)
    return np.array([transition_matrix(walk, chances_of(log_probabilities(walk, x))) for x in rows])


@kernel
def best_path(likelihood: Floats, stay: Floats, moves: Floats) -> Ints:
    """The most probable states (Viterbi), with restarts summed out. `stay` has shape (cues,)."""
    cues, states = likelihood.shape
    came_from = np.zeros((cues, states), np.uint8)
    score, following = np.ones(states), np.empty(states)
    for cue in range(cues):
        for j in range(states):
            best = -1.0
            for i in range(states):
                chance = score[i] * (stay[cue] * moves[i + 1, j] + (1 - stay[cue]) * moves[0, j])
                if chance > best:
                    best, came_from[cue, j] = chance, i
            following[j] = best * likelihood[cue, j] + 1e-300
        largest = following.max()
        for j in range(states):
            score[j] = following[j] / largest
    path = np.empty(cues, np.uint8)
    state = np.argmax(score)
    for cue in range(cues - 1, -1, -1):
        path[cue] = state
        state = came_from[cue, state]
    return path


def influences(observed: Observed, track: Track, moves: Floats, shares: Floats) -> Floats:
    """Shape (documents, states): how the group's shares move as a document counts for more.

    A document has its own time in each state, `shares` of shape (documents, states), and it also
    pulls on the walk by which every document is read. That pull is the posterior covariance of
    the shares with its log likelihood: the infinitesimal jackknife (Giordano and Broderick 2023).
    """
    work, document = make_work(track), owners_of(observed.bounds)
    steps, states, _ = track.likelihood.shape
    fits, expected = np.zeros((len(moves), len(shares))), np.zeros((len(moves), states))
    posterior = empty_lanes(steps, states + 1)
    for draw, matrix in enumerate(moves):
        posterior[:] = 0
        forward(track, matrix, work)
        backward(track, work, np.empty((0, 0)), posterior)
        fits[draw] = np.bincount(document, np.log(observed.unpack(work.scale)), len(shares))
        expected[draw] = np.einsum("tsl,tl->s", posterior[:, 1:], track.weight)
    time = np.bincount(document, observed.weight, len(shares)) / observed.weight.sum()
    direct = time[:, None] * (shares - time @ shares)
    pull = (fits - fits.mean(axis=0)).T @ (expected - expected.mean(axis=0)) / (len(moves) - 1)
    result: Floats = direct + pull
    return result

"""What the kept walks say about each document: its likeliest path, and its pull on the shares."""

import numpy as np

from cuelag.arrays import Floats, Ints, owners_of
from cuelag.clip.kernels.lanes import WIDTH, load, splat, total
from cuelag.clip.kernels.recursions import Work, backward, forward, make_work
from cuelag.clip.track import Observed, Track
from cuelag.clip.walk import Walk, chances_of, log_probabilities, transition_matrix
from cuelag.kernels import kernel


def moves_of(walk: Walk, logits: Floats) -> Floats:
    """From (draws, logits) to each draw's transitions, of shape (draws, states + 1, states)."""
    return _moves(walk, np.ascontiguousarray(logits, np.float64))


@kernel
def _moves(walk: Walk, logits: Floats) -> Floats:
    nodes = len(walk.routes)
    moves = np.empty((len(logits), nodes, nodes - 1))
    for draw in range(len(logits)):
        matrix = transition_matrix(walk, chances_of(log_probabilities(walk, logits[draw])))
        for i in range(nodes):
            for j in range(nodes - 1):
                moves[draw, i, j] = matrix[i, j]
    return moves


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
    document = owners_of(observed.bounds)
    owner = np.full(track.stay.shape, len(shares))
    owner[observed.places] = document
    fits, expected = _fits(track, make_work(track), moves, owner, len(shares))
    time = np.bincount(document, observed.weight, len(shares)) / observed.weight.sum()
    direct = time[:, None] * (shares - time @ shares)
    pull = (fits - fits.mean(axis=0)).T @ (expected - expected.mean(axis=0)) / (len(moves) - 1)
    result: Floats = direct + pull
    return result


@kernel
def _fits(
    track: Track, work: Work, moves: Floats, owner: Ints, documents: int
) -> tuple[Floats, Floats]:
    """Under each draw, every document's log likelihood and the group's expected shares."""
    steps, states, _ = track.likelihood.shape
    fits, expected = np.zeros((len(moves), documents + 1)), np.zeros((len(moves), states))
    for draw in range(len(moves)):
        posterior = np.zeros((steps, states + 1, WIDTH), np.float32)
        forward(track, moves[draw], work)
        backward(track, work, np.empty((0, 0)), posterior)
        for lane in range(WIDTH):
            product = 1.0
            for step in range(steps):
                product *= work.scale[step, lane]
                if (
                    product < 1e-200
                    or step == steps - 1
                    or owner[step + 1, lane] != owner[step, lane]
                ):
                    fits[draw, owner[step, lane]] += np.log(product)
                    product = 1.0
        for state in range(states):
            summed = splat(0.0)
            for step in range(steps):
                summed += load(posterior, step * (states + 1) + state + 1) * load(
                    track.weight, step
                )
            expected[draw, state] = total(summed)
    return fits[:, :documents], expected

"""From draws of the walk to its transitions, and to the likeliest path."""

import numpy as np

from cuelag.arrays import Floats, Ints
from cuelag.clip.paper.walk import Walk, chances_of, log_probabilities, transition_matrix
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

import numpy as np
import pytest

from cuelag.lexicon.repeats import echoes, freshness


def test_an_echo_looks_back_within_the_document_and_the_window():
    place, cue = np.array([0, 10, 20, 30, 5000, 5010]), np.array([7, 8, 7, 7, 7, 7])
    found = echoes(place, cue, np.array([0, 0, 0, 0, 0, 1]))
    assert freshness(found) == pytest.approx([1, 1, 1 / 2, 1 / 3, 1, 1])

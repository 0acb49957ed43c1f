import numpy as np
import pytest

from cuelag.lexicon.repeats import echoes, fit_repeat_rate, freshness


def test_an_echo_looks_back_within_the_document_and_the_window():
    place, cue = np.array([0, 10, 20, 30, 5000, 5010]), np.array([7, 8, 7, 7, 7, 7])
    found = echoes(place, cue, np.array([0, 0, 0, 0, 0, 1]))
    assert found == pytest.approx([0, 0, 1 / 2, 2 / 3, 0, 0])


@pytest.mark.parametrize("rate", [0.0, 0.3])
def test_the_repeat_rate_is_recovered(rate):
    rng, cues = np.random.default_rng(0), []
    for _ in range(100):
        said = [rng.integers(300)]
        for _ in range(99):
            said.append(rng.choice(said) if rng.random() < rate else rng.integers(300))
        cues += said
    cue, place = np.array(cues), np.arange(len(cues))
    echo = echoes(place, cue, place // 100)
    assert fit_repeat_rate(echo, np.full(len(cue), 1 / 300)) == pytest.approx(rate, abs=0.02)
    assert freshness(echo, cue)[echo == 0] == pytest.approx(1)

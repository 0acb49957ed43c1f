"""What is said of a text, from figures that are written down here."""

import numpy as np
import pytest

from cuelag import Reading, Tree, find_stretches
from cuelag.analysis.contrasts import Contrast
from cuelag.analysis.stretches import clearest_passages
from cuelag.analysis.wording import change_size, finding
from cuelag.results import CueSequence, DocumentIntervals, DocumentResult, Estimate, Share

SIDES, CONCEPT = Tree.flat(["left", "right"]), Tree.flat(["populism"])
NESTED = Tree.from_nested({"left": None, "right": ["far-right"]})


def reading(*figures, states=SIDES):
    """Each state's (mean, lower, upper), with the background first."""
    bounds = tuple(each[1:] for each in figures)
    intervals = DocumentIntervals(bounds, ((1, 1), *bounds[1:]), Estimate(0, -1, 1))
    return Reading.of_document(np.array([each[0] for each in figures]), intervals, states)


def test_a_documents_shares_read_as_a_tuple_of_them_would():
    found = reading((0.5, 0.4, 0.6), (0.2, 0.1, 0.3), (0.3, 0.2, 0.4))
    assert found.shares[-1] == found.share("right") == Share("right", "subtree", 0.3, 0.2, 0.4)
    assert found.share("left", "own", "remaining") == Share("left", "own", 0.4)
    whole = tuple(found.shares)
    assert (len(whole), found.shares, found.shares[2:4]) == (6, whole, whole[2:4])


@pytest.mark.parametrize(
    ("mean", "upper", "faint"), [(0.85, 0.95, False), (0.86, 0.9, True), (0.6, 0.96, True)]
)
def test_too_much_background_hides_the_side(mean, upper, faint):
    found = reading((mean, 0.5, upper), (1 - mean, 0.04, 0.5), (0, 0, 0.01))
    assert (found.cannot_tell, found.leading) == (faint, None if faint else "left")
    assert ("left" in finding(found, "remaining")) != faint


def test_the_absence_of_one_concept_is_a_finding():
    found = reading((0.99, 0.97, 1), (0.01, 0, 0.03), states=CONCEPT)
    assert not found.cannot_tell
    assert finding(found) == "Draws 1% on populism (0–3%)."


def test_a_side_is_named_only_if_it_is_clearly_ahead():
    close = reading((0.3, 0.2, 0.4), (0.4, 0.25, 0.5), (0.3, 0.2, 0.45))
    assert close.leading is None
    assert finding(close).endswith("30% on the right (20–45%): the ranges overlap.")
    # Shares that rise and fall together can differ clearly, although their intervals overlap.
    level = np.linspace(-0.15, 0.15, 200)
    together = np.column_stack([0.3 - 2 * level, 0.4 + level, 0.3 + level])
    apart = np.column_stack([0.3 + 0 * level, 0.4 + level, 0.3 - level])
    for draws, leading in ((together, "left"), (apart, None)):
        found = Reading(SIDES, close.shares, close.remaining, None, draws)
        assert found.leading == leading
        assert ("neither is clearly ahead" in finding(found)) == (not leading)


@pytest.mark.parametrize(
    ("figures", "options", "words"),
    [
        ((-0.17, -0.32, -0.003), {}, "−17.0 points (−32.0 to −0.3)"),
        ((-0.17, -0.32, -0.0004), {}, "−17.00 points (−32.00 to −0.04)"),
        ((-0.01, -0.03, 0.0004), {}, "−1 point (−3 to 0)"),
        ((0.06, 0.03, 0.09), {}, "+6 points (+3 to +9)"),
        ((0.08, 0.052, 0.11), {"bound": 0.05}, "+8.0 points (+5.2 to +11.0)"),
        ((-0.4, -0.81, -0.002), {"position": True}, "−0.400 (−0.810 to −0.002)"),
    ],
)
def test_an_interval_shows_which_side_of_the_threshold_it_is_on(figures, options, words):
    assert change_size(Contrast(0, 0, *figures, 0.5, True), **options) == words


def document(path, chance):
    """A cue of five characters every hundred, whose state has that `chance`."""
    count, start = len(path), 100 * np.arange(len(path))
    cues = CueSequence(
        np.arange(count), np.full(count, 9), start, start + 5, np.zeros(count), 0, 99
    )
    chances = np.eye(len(NESTED))[path] * chance + (1 - chance) / len(NESTED)
    return DocumentResult("a", 0, cues, None, chances, np.zeros(count), np.array(path), [])


def test_stretches_are_the_runs_of_the_path():
    found = find_stretches(document([0, 1, 1, 2, 3, 3, 0], 0.6), NESTED)
    assert [tuple(vars(stretch).values()) for stretch in found] == [
        ("background", 0, 0, 0, 5, 0.7),
        ("left", 1, 2, 100, 205, 0.7),
        ("right", 3, 3, 300, 305, 0.8),
        ("far-right", 4, 5, 400, 505, 0.7),
        ("background", 6, 6, 600, 605, 0.7),
    ]


def test_a_clear_passage_has_the_most_evidence_stays_in_its_stretch_and_is_likely():
    path, weights = [1, 1, 1, 1, 0, 2], [{"left": w} for w in (0.1, 0.1, 1, 2, 9)] + [{"left": 3}]
    (passage,) = clearest_passages(document(path, 0.6), NESTED, weights)
    assert (passage.ideology, passage.first_cue, passage.last_cue) == ("left", 2, 3)
    assert clearest_passages(document(path, 0.2), NESTED, weights) == []

import pytest

from cuelag.errors import InputError
from cuelag.lexicon.editing import Edit, apply_edit
from support import texts


def without(lexicon, ideology):
    terms = tuple(cue.term for cue in lexicon.cues if cue.weights.get(ideology, 0) > 0)
    return apply_edit(lexicon, Edit(remove=terms))[0]


def test_a_word_list_can_be_cut_down_to_one_concept():
    assert without(texts.word_list(), "left").tree.names[1:] == ("right", "far-right")


def test_the_calibration_outlives_a_change_of_states_but_not_its_poles(learned):
    assert learned.calibration.poles
    no_center = without(learned, "center")
    assert "center" not in no_center.states.names
    assert no_center.calibration == learned.calibration
    no_left = without(learned, "left")
    assert no_left.calibration.poles is None
    assert no_left.calibration.words == learned.calibration.words
    with pytest.raises(InputError, match="At least two"):
        without(no_center, "left")

import pytest

from cuelag import Document
from cuelag.errors import InputError
from cuelag.services.corpora import corpora, editing
from cuelag.services.corpora.corpora import Filter
from cuelag.services.runs import speeches
from support import steps


def column(site, name):
    return [d.metadata.get(name) for d in corpora.list_documents(site, "talks").items]


def test_an_edit_makes_a_revision_and_leaves_runs_alone(stocked):
    steps.make_run(stocked)
    values = {" Party ": "R", "date": "June 3, 2008"}
    done = editing.set_metadata(stocked, "talks", Filter(where=("speaker=Red",)), values)
    assert (done.chosen, done.changed) == (12, 12)
    assert column(stocked, "party") == [None] * 6 + ["R"] * 12
    assert column(stocked, "date")[-1] == "2008-06-03"
    assert "party" in corpora.get_corpus(stocked, "talks").columns
    assert "party" not in speeches.get_speech(stocked, "first", 17)[0].metadata
    assert (
        editing.set_metadata(stocked, "talks", Filter(where=("speaker=Red",)), values).changed == 0
    )


def test_epochs_by_period_and_by_each_speakers_ranges(stocked):
    editing.set_epochs(stocked, "talks", "quarter", None)
    assert column(stocked, "epoch") == ["2008-Q1"] * 12 + ["2008-Q3"] * 6
    ranges = "speaker,epoch,start,end\nBlue,early,,2008-02-11\n"
    ranges += "Red,early,,2008-02-14\nRed,late,2008-02-15,\n"
    assert editing.set_epochs(stocked, "talks", None, ranges).left_empty == 4
    assert column(stocked, "epoch") == ["early"] * 2 + [""] * 4 + ["early"] * 5 + ["late"] * 7


def test_a_bad_edit_changes_nothing(stocked):
    with pytest.raises(InputError, match="someday"):
        editing.set_metadata(stocked, "talks", Filter(), {"party": "R", "date": "someday"})
    assert set(column(stocked, "party")) == {None}


def test_the_turns_that_count_follow_the_speaker(site):
    text = "RED: We cut taxes.\nBLUE: We raise wages.\nRED: No.\nBLUE: Yes."
    steps.import_documents(site, "talks", [Document("debate", text, {"speaker": "Red"})])
    editing.set_metadata(site, "talks", Filter(), {"speaker": "Blue"})
    left_out = " ".join(
        text[a:b] for a, b in corpora.get_document(site, "talks", "debate").left_out
    )
    assert "cut taxes" in left_out
    assert "raise wages" not in left_out


def test_a_forgotten_sheet_can_be_brought_later(site):
    steps.import_documents(site, "talks", [Document("a", "One.")])
    steps.import_documents(site, "talks", [Document("a", "One.", {"speaker": "Red"})])
    steps.import_documents(site, "talks", [Document("a", "One.", {"speaker": "Blue"})])
    assert column(site, "speaker") == ["Red"]

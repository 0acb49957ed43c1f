import pytest

from cuelag import Document
from cuelag.errors import ConflictError, InputError, NotFoundError
from cuelag.services.corpora import corpora, editing, history
from cuelag.services.corpora.corpora import Filter
from cuelag.services.runs import speeches
from support import steps, texts
from support.steps import column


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


def test_a_preview_counts_what_would_be_lost_and_stores_nothing(stocked):
    planned = editing.set_metadata(stocked, "talks", Filter(), {"epoch": "primary"}, preview=True)
    assert (planned.chosen, planned.changed, planned.overwritten, planned.edit) == (18, 6, 6, None)
    assert [tuple(dict(change).values()) for change in planned.values] == [
        ("epoch", "general", "primary", 6)
    ]
    assert column(stocked, "epoch").count("general") == 6


def test_a_run_keeps_a_document_that_leaves_its_corpus(stocked):
    steps.make_run(stocked)
    editing.remove_document(stocked, "talks", "Blue/primary/0")
    assert corpora.get_corpus(stocked, "talks").document_count == 17
    assert speeches.get_speech(stocked, "first", 0)[2].text == texts.campaign()[0].text
    steps.make_run(stocked, "second")
    assert len(speeches.list_speeches(stocked, "second").items) == 17


def test_no_position_is_used_twice_even_after_erasing(site):
    steps.import_documents(site, "talks", [Document("a", "One."), Document("b", "Two.")])
    editing.remove_document(site, "talks", "b")
    history.erase_removed(site, "talks")
    steps.import_documents(site, "talks", [Document("c", "Three.")])
    assert corpora.get_document(site, "talks", "c").position == 2
    with pytest.raises(NotFoundError, match="was removed"):
        editing.set_text(site, "talks", 1, "Two, corrected.")


def test_a_form_for_a_deleted_corpus_does_not_change_the_next_of_that_name(site):
    steps.import_documents(site, "talks", [Document("a", "One.")])
    seen = corpora.get_document(site, "talks", 0).revision_id
    corpora.delete_corpus(site, "talks")
    steps.import_documents(site, "talks", [Document("a", "Two.")])
    for stale in (
        lambda: editing.set_text(site, "talks", 0, "One, corrected.", seen),
        lambda: editing.edit_document(site, "talks", 0, {"speaker": "Red"}, seen),
        lambda: editing.remove_document(site, "talks", 0, seen),
    ):
        with pytest.raises(ConflictError, match="another document"):
            stale()


def test_a_stale_form_saves_its_own_changes_and_reverts_no_others(stocked):
    old = corpora.get_document(stocked, "talks", 0)
    editing.edit_document(stocked, "talks", 0, {"speaker": "Green"})
    editing.set_text(stocked, "talks", 0, "A newer text.")
    editing.edit_document(stocked, "talks", 0, old.metadata | {"epoch": "late"}, old.revision_id)
    assert editing.set_text(stocked, "talks", 0, old.text, old.revision_id).changed == 0
    with pytest.raises(ConflictError, match="speaker has become “Green”"):
        editing.edit_document(stocked, "talks", 0, {"speaker": "Teal"}, old.revision_id)
    with pytest.raises(ConflictError, match="text has changed"):
        editing.set_text(stocked, "talks", 0, "A third text.", old.revision_id)
    now = corpora.get_document(stocked, "talks", 0)
    assert now.text == "A newer text."
    assert now.metadata == old.metadata | {"speaker": "Green", "epoch": "late"}

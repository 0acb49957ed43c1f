import pytest

from cuelag import Document
from cuelag.errors import ConflictError, NotFoundError
from cuelag.services.corpora import columns, corpora, editing, epochs, history
from cuelag.services.corpora.corpora import Filter
from cuelag.services.runs import runs, speeches
from cuelag.store.tables import TextRow
from support import steps, team, texts
from support.steps import column

DEBATE = "RED: We cut taxes.\nBLUE: We raise wages.\nRED: No.\nBLUE: Yes."


def state(site):
    found = corpora.list_documents(site, "talks").items
    corpus = corpora.get_corpus(site, "talks")
    kept = [d.model_dump(exclude={"revision", "revision_id"}) for d in found]
    return kept, corpus.columns, corpus.word_count


def replace(site):
    changed = [Document("Red/general/0", "Other words.", {"venue": "Bern"}), Document("n", "New.")]
    steps.finish(
        site, steps.start_import(site, "talks", {"a.jsonl": texts.as_jsonl(changed)}, replace=True)
    )


EDITS = {
    "overwrite": lambda site: editing.set_metadata(site, "talks", Filter(), {"speaker": "Blue"}),
    "erase": lambda site: editing.set_metadata(site, "talks", Filter(), {"epoch": "", "new": "x"}),
    "text": lambda site: editing.set_text(site, "talks", "debate", "Thanks. (APPLAUSE)"),
    "remove": lambda site: editing.remove_document(site, "talks", 3),
    "epochs": lambda site: epochs.set_epochs(site, "talks", "month", None),
    "rename": lambda site: columns.rename_column(site, "talks", "speaker", "who"),
    "import": replace,
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_any_edit_can_be_undone_and_so_can_that(stocked, edit):
    steps.import_documents(stocked, "talks", [Document("debate", DEBATE, {"speaker": "Red"})])
    before = state(stocked)
    edit(stocked)
    after, made = state(stocked), history.list_edits(stocked, "talks").items[0]
    assert after != before
    undone = history.undo(stocked, "talks", made.id)
    assert state(stocked) == before
    assert history.get_edit(stocked, "talks", made.id).undone_by == undone.edit
    with pytest.raises(ConflictError, match="already been undone"):
        history.undo(stocked, "talks", made.id)
    history.undo(stocked, "talks", undone.edit)
    assert state(stocked) == after


def test_undoing_an_old_edit_leaves_the_later_ones(stocked):
    mistake = editing.set_metadata(stocked, "talks", Filter(), {"speaker": "Nobody"})
    editing.edit_document(stocked, "talks", 0, {"speaker": "Green"})
    editing.edit_document(stocked, "talks", 1, {"epoch": "late"})
    editing.set_text(stocked, "talks", 2, "A newer text.")
    editing.remove_document(stocked, "talks", 17)
    undone = history.undo(stocked, "talks", mistake.edit)
    assert column(stocked, "speaker") == ["Green"] + ["Blue"] * 5 + ["Red"] * 11
    assert column(stocked, "epoch")[1] == "late"
    assert corpora.get_document(stocked, "talks", 2).text == "A newer text."
    assert undone.notes == ["Documents in which a later edit stands: 2."]
    assert [line.summary for line in history.list_edits(stocked, "talks", position=1).items] == [
        f"Undo edit {mistake.edit}: Set speaker to “Nobody” in all documents",
        "Set epoch to “late” in “Blue/primary/1”",
        "Set speaker to “Nobody” in all documents",
        "Import, by job 1",
    ]


def test_a_removed_document_does_not_come_back_over_another_of_its_id(site):
    steps.import_documents(site, "talks", [Document("a", "One.")])
    removal = editing.remove_document(site, "talks", "a")
    steps.import_documents(site, "talks", [Document("a", "Two.")])
    with pytest.raises(ConflictError, match="changed again"):
        history.undo(site, "talks", removal.edit)
    steps.import_documents(site, "other", [Document("a", "One.")])
    with pytest.raises(NotFoundError, match="no edit"):
        history.undo(site, "other", removal.edit)


def test_erasing_deletes_removed_texts_but_for_what_a_run_read(stocked):
    steps.make_run(stocked)
    editing.set_text(stocked, "talks", 0, "Off the record.")
    editing.remove_document(stocked, "talks", 0)
    assert history.count_removed(stocked, "talks") == 1
    history.erase_removed(stocked, "talks")
    assert team.count(stocked, TextRow) == 18
    assert [line.summary for line in history.list_edits(stocked, "talks").items] == [
        "Import, by job 1"
    ]
    assert speeches.get_speech(stocked, "first", 0)[2].text == texts.campaign()[0].text
    runs.delete_run(stocked, "first")
    history.erase_removed(stocked, "talks")
    assert team.count(stocked, TextRow) == 17

from cuelag import Document
from cuelag.services.corpora import editing, epochs, history
from cuelag.services.corpora.corpora import Filter
from support import steps
from support.steps import column

HEAD = "speaker,epoch,start,end\n"
RED = HEAD + "Red,early,,2008-02-14\nRed,late,2008-02-15,2008-12\n"


def give(site, ranges):
    return epochs.set_epochs(site, "talks", None, ranges)


def test_epochs_by_period_and_by_each_speakers_ranges(stocked):
    epochs.set_epochs(stocked, "talks", "quarter", None)
    assert column(stocked, "epoch") == ["2008-Q1"] * 12 + ["2008-Q3"] * 6
    give(stocked, RED + "Blue,early,,2008-02-11\n")
    assert (
        column(stocked, "epoch") == ["early"] * 2 + ["2008-Q1"] * 4 + ["early"] * 5 + ["late"] * 7
    )


def test_ranges_leave_the_documents_that_they_do_not_cover(stocked):
    done = give(stocked, RED + "Gren,early,,2009\n")
    assert column(stocked, "epoch") == ["primary"] * 6 + ["early"] * 5 + ["late"] * 7
    assert done.notes == ["No document's speaker is 'Gren'."]
    editing.edit_document(stocked, "talks", 6, {"epoch": "launch"})
    give(stocked, HEAD + "Blue,early,,2008-02-10\nRed,last,2008-09-15,\n")
    assert column(stocked, "epoch") == [
        *("early", *["primary"] * 5),
        *("launch", *["early"] * 4, *["late"] * 6, "last"),
    ]


def test_a_range_that_is_given_again_takes_back_what_it_no_longer_holds(stocked):
    give(stocked, RED)
    assert give(stocked, HEAD + "red,early,,2008-02-12\n").left_empty == 2
    assert column(stocked, "epoch")[6:12] == ["early"] * 3 + ["", "", "late"]


def test_ranges_are_applied_to_documents_that_come_later(stocked):
    give(stocked, RED)
    give(stocked, HEAD + "Blue,whole,2008,2008\n")
    later = [
        Document("a", "One.", {"speaker": "RED", "date": "2008-01-05"}),
        Document("b", "Two.", {"speaker": "Blue", "date": "2008-05-05"}),
        Document("c", "Three.", {"speaker": "Red", "date": "2008-01-05", "epoch": "its own"}),
        Document("d", "Four.", {"speaker": "Sen. Red", "date": "2008-03-01"}),
    ]
    steps.import_documents(stocked, "talks", later)
    assert [e or "" for e in column(stocked, "epoch")[18:]] == ["early", "whole", "its own", ""]
    editing.set_metadata(stocked, "talks", Filter(where=("speaker=Sen. Red",)), {"speaker": "Red"})
    editing.edit_document(stocked, "talks", "a", {"date": "2008-06-01"})
    editing.edit_document(stocked, "talks", "b", {"speaker": "Ann Blue"})
    assert column(stocked, "epoch")[18:] == ["late", "whole", "its own", "late"]
    editing.edit_document(stocked, "talks", "a", {"date": "2011"})
    assert column(stocked, "epoch")[18] == ""


def test_a_rule_that_is_forgotten_or_undone_is_not_applied(stocked):
    history.undo(stocked, "talks", give(stocked, RED).edit)
    assert epochs.get_epoch_rule(stocked, "talks").ranges == ()
    epochs.set_epochs(stocked, "talks", "year", None)
    steps.import_documents(stocked, "talks", [Document("a", "One.", {"date": "2011-01-05"})])
    epochs.forget_epoch_rule(stocked, "talks")
    steps.import_documents(stocked, "talks", [Document("b", "Two.", {"date": "2012-01-05"})])
    assert column(stocked, "epoch")[17:] == ["2008", "2011", None]

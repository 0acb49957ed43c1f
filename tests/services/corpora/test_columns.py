import pytest

from cuelag import Document
from cuelag.errors import InputError
from cuelag.services.corpora import columns, corpora, epochs
from support import steps
from support.steps import column


def corpus_of(site, **values):
    rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    steps.import_documents(
        site, "talks", [Document(f"d{n}", f"Text {n}.", r) for n, r in enumerate(rows)]
    )


def test_a_renamed_column_keeps_its_place(site):
    corpus_of(site, orator=["Red", "Blue"], venue=["Bern", "Basel"])
    assert columns.rename_column(site, "talks", "Orator", " Speaker").overwritten == 0
    assert corpora.get_corpus(site, "talks").columns == ["speaker", "venue"]
    assert column(site, "speaker") == ["Red", "Blue"]
    assert columns.rename_column(site, "talks", "venue", "speaker", preview=True).overwritten == 2
    for old, new, cause in [("venue", "id", "cannot be called"), ("town", "x", "no column")]:
        with pytest.raises(InputError, match=cause):
            columns.rename_column(site, "talks", old, new)


def test_a_column_becomes_the_date_and_loses_nothing(site):
    corpus_of(site, held=["03/06/2008", "04/11/2008", "last spring"], venue=["Bern"] * 3)
    with pytest.raises(InputError, match="day or the month"):
        columns.rename_column(site, "talks", "held", "date")
    with pytest.raises(InputError, match="No value of 'venue' is a date"):
        columns.rename_column(site, "talks", "venue", "date")
    done = columns.rename_column(site, "talks", "held", "date", date_order="day-first")
    assert column(site, "date") == ["2008-06-03", "2008-11-04", None]
    assert column(site, "held") == [None, None, "last spring"]
    assert "'last spring'" in done.notes[0]
    epochs.set_epochs(site, "talks", "quarter", None)
    assert column(site, "epoch") == ["2008-Q2", "2008-Q4", None]


def test_values_that_differ_only_in_case_or_spacing_can_be_merged(site):
    corpus_of(site, speaker=["ÉRIC", "Éric", "Éric", "McKay", "Mc Kay", "Eric"])
    found = columns.list_spellings(site, "talks")
    assert [each.documents for each in found] == [{"McKay": 1, "Mc Kay": 1}, {"Éric": 2, "ÉRIC": 1}]
    with pytest.raises(InputError, match="not one of several"):
        columns.merge_spellings(site, "talks", [("speaker", "Eric")])
    assert columns.merge_spellings(site, "talks", [("speaker", "Mc Kay")]).changed == 1
    assert columns.merge_spellings(site, "talks").changed == 1
    assert column(site, "speaker") == ["Éric"] * 3 + ["Mc Kay"] * 2 + ["Eric"]
    assert columns.list_spellings(site, "talks") == []

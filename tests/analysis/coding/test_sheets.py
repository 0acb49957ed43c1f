"""Sheets of labels as people save them, and labels as references."""

import io

import pytest
import xlsxwriter

from cuelag import Coder, Tree, label_table, labelled_references, read_labels
from cuelag.analysis.coding.model import Item, Origin, Sample
from cuelag.errors import InputError
from cuelag.exports.files import csv_file, xlsx_file
from cuelag.readers import Source

TREE = Tree.from_nested({"left": ["far-left", "green"], "right": None})
SAMPLE = Sample(
    "passages",
    TREE,
    tuple(
        Item(
            f"p-{x}1",
            f"=[name] said {x}.",
            "right",
            2.5,
            Origin("d", 0, 0, 9, "g", "", f"Said {x}."),
        )
        for x in "abcd"
    ),
)
LABELS = {"p-a1": "far-left", "p-b1": "background", "p-c1": "cannot tell"}


def read(content, name="labels.csv", **given):
    return read_labels(SAMPLE, Source.of(name, content), **given)


@pytest.mark.parametrize(
    "content",
    [
        "id,label\np-a1,far-left\np-b1,none\np-c1,cannot tell\np-d1,\n",
        "My coding\r\n\r\nID ; Label ;Notes\r\nP-C1; ?;hard\r\n;;\r\n"
        "p-a1 ;Far Left;\r\np-b1;None;\r\n",
        "Passage\tCode\np-a1\tFAR_LEFT\np-b1\tNo ideology\np-c1\tCan’t tell\np-d1\tN/A".encode(
            "utf-16"
        ),
        '"","id","label"\n"1","p-a1","far-left"\n"2","p-b1","background"\n"3","p-c1","?"\n"4","p-d1",NA',
        "id,label,mine\np-a1,,far-left\np-b1,,none\np-c1,,?\np-a1,,far left\n",
    ],
)
def test_one_coders_sheet(content):
    sheet = read(content, coder="coder 1", by="person")
    assert (sheet.coders, sheet.notes) == ((Coder("coder 1", "person", LABELS),), ())


def test_a_column_for_each_coder():
    book = xlsxwriter.Workbook(file := io.BytesIO())
    book.add_worksheet("read me").write_column(0, 0, ["note", "Choose a label."])
    rows = [["id", "Coder 1", "Tool"], ["p-a1", "left", "right"], ["p-b1", "", "green"]]
    for at, row in enumerate(rows):
        (book.get_worksheet_by_name("labels") or book.add_worksheet("labels")).write_row(at, 0, row)
    book.close()
    known = [Coder("Coder 1", "person"), Coder("TOOL", "model")]
    assert read(file.getvalue(), "labels.xlsx", known=known).coders == (
        Coder("Coder 1", "person", {"p-a1": "left"}),
        Coder("TOOL", "model", {"p-a1": "right", "p-b1": "green"}),
    )
    with pytest.raises(InputError, match="cannot be both a person and a model"):
        read(file.getvalue(), "labels.xlsx", known=known, by="person")


def test_a_column_that_is_not_read_is_named():
    sheet = read("id,label,second,third\np-a1,left,right,2\n", coder="coder 1", by="person")
    assert sheet.notes == tuple(f"The column '{x}' was not read." for x in ("second", "third"))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_comes_back_whole(suffix):
    coders = (Coder("=coder 1", "person", LABELS), Coder("7", "model", {"p-a1": "right"}))
    table = label_table(SAMPLE, coders)
    content = b"".join(csv_file(table) if suffix == "csv" else xlsx_file(table, ["A note."]))
    sheet = read(content, f"labels.{suffix}")
    assert (sheet.coders, sheet.notes) == (coders, ())
    rows = list(label_table(SAMPLE, coders))
    assert [(r["labelled_by"], r["side"]) for r in rows[:2]] == [
        ("person", "left"),
        ("model-labelled", "right"),
    ]
    assert [r["id"] for r in rows if not r["label"]] == ["p-d1"]


@pytest.mark.parametrize(
    ("content", "given", "cause"),
    [
        ("id,label\np-a1,left\n", {"by": None}, "a person or a model"),
        ("id,coder,label\np-a1,new,left\n", {"by": None}, "Row 2: Say whether new is a person"),
        ("id,label\np-a1,left\n", {"coder": ""}, "whose labels"),
        ("id,label,labelled_by\np-a1,left,model\n", {}, "both a person and a model"),
        (
            "id,label\np-a1,left\np-b1,lefty\n",
            {},
            "Row 3: 'lefty' is not a label. Use one of none,",
        ),
        ("id,label\np-a1,1\n", {}, "Row 2: '1' is not a label"),
        ("id,label\np-a1,left\np-z9,left\n", {}, "Row 3: The id 'p-z9' is not in this sample"),
        ("id,label\np-a1,left\np-a1,right\n", {}, "Row 3: An earlier row gives p-a1 another"),
        ("id,label,text\np-a1,left,=[name] said b.\n", {}, "one column sorted alone"),
        ("id,label\n1,left\n", {}, "another coding's"),
        ("id,label\np-a1,\n", {}, "has no labels"),
    ],
)
def test_a_sheet_at_fault_is_refused_with_the_cause(content, given, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **{"coder": "coder 1", "by": "person"} | given)


def test_a_reference_has_the_finest_label_that_most_people_chose():
    given = [
        ["green", "green", "left", "none"],
        ["green", "far-left", "right", "none"],
        ["right", "right", "cannot tell", "left"],
    ]
    ids = [item.id for item in SAMPLE.items]
    coders = [
        Coder(f"coder {n}", "person", dict(zip(ids, labels, strict=True)))
        for n, labels in enumerate(given)
    ]
    tools = [Coder(f"tool {n}", "model", dict.fromkeys(ids, "right")) for n in range(5)]
    found = labelled_references(SAMPLE, [*coders, *tools])
    assert [(d.text, d.metadata["ideology"], d.metadata["labelled_by"]) for d in found] == [
        ("Said a.", "green", "person"),
        ("Said b.", "left", "person"),
        ("Said d.", "background", "person"),
    ]
    by_models = labelled_references(SAMPLE, [*coders, *tools], "model")
    assert {(d.metadata["ideology"], d.metadata["labelled_by"]) for d in by_models} == {
        ("right", "model-labelled")
    }
    with pytest.raises(InputError, match="No person has given a label"):
        labelled_references(SAMPLE, tools)

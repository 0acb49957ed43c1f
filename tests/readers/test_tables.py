import csv
import datetime
import gzip
import io
import json

import pytest

from cuelag.documents import Document
from cuelag.readers import read_documents

HEADER = ["speaker", "date", "year", "text"]
ROWS = [
    ["Beto O’Neill", "2008-06-03", "2020", 'Cut taxes; "now", we said.\nAnd again.'],
    ["Zoë Luján", "2008-11-24", "2021", "Health care, for all."],
]
METADATA = [dict(zip(HEADER[:3], row, strict=False)) for row in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LONG = "We will cut taxes and protect health care for every family. " * 4


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def expected(name):
    return [Document(f"{name}:{n}", ROWS[n - 1][3], METADATA[n - 1]) for n in (1, 2)]


CLEAN = table([HEADER, *ROWS])
SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").encode(),
    "semicolons": table([HEADER, *ROWS], delimiter=";"),
    "tabs": table([HEADER, *ROWS], delimiter="\t"),
    "title": "Speeches, 2008\n\n" + CLEAN,
    "padded title": table([["Speeches", "", "", ""], ["Date:", "2024", "", ""], HEADER, *ROWS]),
    "sep line": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "empty rows": table([[], HEADER, ROWS[0], [], ["", "", "", ""], ROWS[1], [" "]]),
    "header spelling": table([[" Speaker ", "Date", "YEAR", "TEXT"], *ROWS]),
    "trailing separator": table([[*row, ""] for row in (HEADER, *ROWS)]),
}


@pytest.mark.parametrize("variant", SAVED)
def test_csv_as_people_save_it(desk, variant):
    assert desk.documents({"s.csv": SAVED[variant]}) == expected("s.csv")


LAYOUTS = [
    ("s.tsv", SAVED["tabs"]),
    ("s.txt", SAVED["tabs"].encode("utf-16")),
    ("s.json", json.dumps(RECORDS, indent=2)),
    ("s.json", json.dumps({"count": 2, "speeches": RECORDS})),
    ("s.json", json.dumps({key: {"0": RECORDS[0][key], "1": RECORDS[1][key]} for key in HEADER})),
    ("s.json", json.dumps({key: [record[key] for record in RECORDS] for key in HEADER})),
    ("s.json", "\n".join(map(json.dumps, RECORDS))),
    ("s.jsonl", "\n\n".join(json.dumps(r | {"year": int(r["year"])}) for r in RECORDS)),
    ("s.jsonl", json.dumps(RECORDS)),
]


@pytest.mark.parametrize(("name", "content"), LAYOUTS, ids=range(len(LAYOUTS)))
def test_other_layouts(desk, name, content):
    assert desk.documents({name: content}) == expected(name)


def test_workbook_with_dates_numbers_a_title_and_notes(desk):
    typed = [
        [who, datetime.date.fromisoformat(day), int(year), text] for who, day, year, text in ROWS
    ]
    book = desk.xlsx(
        Notes=[["About"], [LONG]], Data=[["Speeches"], [], HEADER, typed[0], [], typed[1]]
    )
    entries = desk.entries({"s.xlsx": book})
    assert [entry.document for entry in entries if entry.document] == expected("s.xlsx")
    assert [(entry.file, entry.row, entry.status) for entry in entries] == [
        ("s.xlsx [Notes]", None, "skipped"),
        ("s.xlsx [Data]", 1, "skipped"),
        ("s.xlsx [Data]", 4, "imported"),
        ("s.xlsx [Data]", 6, "imported"),
    ]


def test_every_sheet_of_texts_is_read_and_merged_cells_fill_their_rows(desk):
    rows = [["speaker", "text"], ["Lee", "One speech."], [None, "Another speech."]]
    documents = desk.documents({"s.xlsx": desk.xlsx(merge="A2:A3", A=rows, B=rows)})
    assert [document.id for document in documents] == [f"s.xlsx:{n}" for n in (1, 2, 3, 4)]
    assert {document.metadata["speaker"] for document in documents} == {"Lee"}


def test_a_cell_of_200_000_characters(desk):
    text = "tax cuts, " * 20_000 + "end"
    assert desk.document("s.csv", table([["id", "text"], ["a", text]])).text == text


def test_json_values_become_clean_strings(desk):
    line = (
        '{"id": 1.10, "text": "a\\u0000b \\ud800\\r\\nc", "n": -0.429, "ok": false, "topic": null}'
    )
    metadata = {"n": "-0.429", "ok": "false", "topic": ""}
    assert desk.document("s.jsonl", line) == Document("1.10", "ab \ufffd\nc", metadata)


def test_listed_documents_can_be_imported_again(desk):
    listed = {"items": [{"id": "a/1", "text": "Tax cuts.", "metadata": {"speaker": "Lee"}}]}
    assert desk.document("s.json", json.dumps(listed)) == Document(
        "a/1", "Tax cuts.", {"speaker": "Lee"}
    )


@pytest.mark.parametrize(
    "content",
    [
        f"who,Speech Text\nLee,{LONG}",
        f"who,what\nLee,{LONG}",
        f"speech,content\n7,{LONG}",
        f"who,what\nspeech,{LONG}",
        f"A title\ntext\n{LONG}",
    ],
)
def test_the_text_column_is_guessed(desk, content):
    assert desk.document("s.csv", content).text == LONG.strip()


def test_one_column_needs_no_quotes(desk):
    documents = desk.documents({"s.csv": "text\nYes, we can.\nNo, we cannot.\n"})
    assert [document.text for document in documents] == ["Yes, we can.", "No, we cannot."]


def test_columns_can_be_set_and_renamed(desk):
    settings = {"text_column": "Said", "id_column": "key", "rename": ("Who=speaker", "when=date")}
    document = desk.document("s.csv", "id,key,who,when,said\n7,a,Lee,3 June 2008,Hello", **settings)
    assert document == Document(
        "a", "Hello", {"speaker": "Lee", "date": "2008-06-03", "original id": "7"}
    )


def test_no_value_is_lost_to_a_repeated_or_missing_column_name(desk):
    document = desk.document("s.csv", ",party,Party,text\n1,D,Dem,Hello")
    assert document.metadata == {"column 1": "1", "party": "D", "party 2": "Dem"}


def test_tables_with_no_texts(desk):
    assert "no text column. The columns are id, party" in desk.refusal("s.csv", "id,party\n1,D")
    assert "no text column 'body'" in desk.refusal("s.csv", CLEAN, text_column="body")
    assert "no column 'key'" in desk.refusal("s.csv", CLEAN, id_column="key")
    assert "no header" in desk.refusal("s.csv", f"Lee,{LONG}\nRay,{LONG}")
    for name, content in [
        ("s.csv", "id,text\n"),
        ("s.csv", "\n\n"),
        ("s.json", "[]"),
        ("s.jsonl", ""),
    ]:
        assert [entry.status for entry in desk.entries({name: content})] == ["empty"]


@pytest.mark.parametrize("after", ["c,Third\nd,Fourth", 'c,"Third, quoted"\nd,Fourth'])
def test_an_unclosed_quote_costs_one_row_and_names_its_line(desk, after):
    entries = desk.entries({"s.csv": f'id,text\na,"Two\nlines"\nb,"Never closed\n{after}'})
    assert [(entry.row, entry.id) for entry in entries] == [(2, "a"), (3, None), (4, "c"), (5, "d")]
    assert entries[1].status == "unreadable"
    assert "line 4 has an unclosed quote" in entries[1].reason


def test_the_rest_of_a_broken_cell_is_not_taken_for_rows(desk):
    entries = desk.entries({"s.csv": 'text,id\n"Never closed\nand more\n"Fine, this",c\n'})
    assert [entry.status for entry in entries] == ["unreadable", "unreadable", "imported"]


def test_quotes_in_a_tab_separated_text(desk):
    assert desk.document("s.tsv", 'id\ttext\na\t"No," she said.').text == '"No," she said.'


def test_bad_rows_do_not_sink_the_rest(desk):
    files = {
        "s.csv": "id,text\na,Unquoted, comma\nb,\nid,text\nc,Fine",
        "s.jsonl": '{"text": "Fine"}\n{"text": "Cut sh\n[1]\n{"text": "Also fine"}',
    }
    entries = desk.entries(files)
    assert [entry.row for entry in entries if entry.status == "imported"] == [5, 1, 4]
    reasons = [entry.reason for entry in entries if not entry.document]
    causes = ["3 cells", "no text", "repeats the header", "line 2", "not a JSON object"]
    assert all(cause in reason for cause, reason in zip(causes, reasons, strict=True))


def test_truncated_json(desk):
    assert "truncated or not valid on line" in desk.refusal("s.json", json.dumps(RECORDS)[:-20])


def test_a_gzipped_table_gives_the_same_documents(tmp_path):
    (tmp_path / "s.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_documents(tmp_path / "s.csv.gz") == expected("s.csv")

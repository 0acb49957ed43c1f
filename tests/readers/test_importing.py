import subprocess
import sys
from typing import get_args

import pytest

from cuelag.errors import InputError
from cuelag.readers import ImportSettings, Source, preview, read

TEXTS = {"talks/lee/a.txt": "Cut taxes.", "talks/ray/b.txt": "Protect health care."}
DEBATE = "MODERATOR: Begin.\nLEE: Cut taxes.\nRAY: Protect health care.\nLEE: No."


def speakers(documents):
    return [document.metadata.get("speaker") for document in documents]


def test_importing_the_package_loads_no_format_s_library():
    heavy = "{'numpy', 'pdfminer', 'mammoth', 'lxml', 'dateparser', 'python_calamine', 'chardet'}"
    code = f"import sys, cuelag.readers; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_identities_within_an_import(desk):
    entries = desk.entries({"s.csv": "id,text\na,Same\na,Same\nb,Same\na,Other", "e.txt": " \n"})
    statuses = ["imported", "duplicate", "imported", "unreadable", "empty"]
    assert [entry.status for entry in entries] == statuses
    assert [entry.document.id for entry in entries if entry.document] == ["a", "b"]
    assert (
        "Two different texts have the id 'a': this one, and that of s.csv, row 2"
        in entries[3].reason
    )


def test_nothing_to_import():
    with pytest.raises(InputError, match="no files"):
        list(read([]))


@pytest.mark.parametrize(
    "names",
    [
        ("a.txt", "b.txt"),
        ("A", "b "),
        ("lee/a", "talks/ray/b.txt"),
        ("C:\\x\\a.txt", "./ray/b.docx"),
    ],
)
def test_a_sheet_joins_by_file_name(desk, names):
    sheet = f"Speaker;Which;Date\nLee;{names[0]};3/6/2008\nRay;{names[1]};24/11/2008"
    documents = desk.documents(TEXTS, sheet)
    assert speakers(documents) == ["Lee", "Ray"]
    assert documents[0].metadata["date"] == "2008-06-03"


def test_a_sheet_gives_files_their_ids(desk):
    documents = desk.documents(TEXTS, "id,file\n7,a.txt\n8,b.txt")
    assert [document.id for document in documents] == ["7", "8"]


def test_a_workbook_joins_to_a_table_by_id(desk):
    sheet = Source.of("m.xlsx", desk.xlsx(s=[["doc_id", "speaker"], [2, "Ray"], [1, "Lee"]]))
    assert speakers(desk.documents({"s.csv": "id,text\n1,One\n2,Two"}, sheet)) == ["Lee", "Ray"]


def test_a_sheet_of_speakers(desk):
    sheet = "id,speaker,party\n1,LEE,R\n2,Ray,D"
    documents = desk.documents(
        {"s.csv": "speaker,text\nLee,A\nLee,B\nRay,C"}, sheet, join_column="speaker"
    )
    assert [document.metadata["party"] for document in documents] == ["R", "R", "D"]


def test_what_a_sheet_leaves_unmatched_is_reported_on_both_sides(desk):
    entries = desk.entries(TEXTS, "file,speaker\na.txt,Lee\nlee/b.txt,Ray\n,Nobody")
    assert [(entry.file, entry.row, entry.status, bool(entry.document)) for entry in entries] == [
        ("talks/lee/a.txt", None, "imported", True),
        ("talks/ray/b.txt", None, "unmatched", True),
        ("sheet.csv", 3, "unmatched", False),
        ("sheet.csv", 4, "unmatched", False),
        ("sheet.csv", None, "skipped", False),
    ]
    assert "1 of 3 rows matched" in entries[-1].reason


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [("1.txt,Lee", "could mean lee/1.txt or ray/1.txt"), ("lee/1,Lee\nlee/1,Ray", "Rows 2, 3")],
)
def test_a_sheet_never_guesses_between_rows_or_files(desk, sheet, cause):
    entries = desk.entries({"lee/1.txt": "A", "ray/1.txt": "B"}, f"file,speaker\n{sheet}")
    assert speakers(entry.document for entry in entries[:2]) == [None, None]
    assert cause in entries[2].reason


@pytest.mark.parametrize("given", [True, False])
def test_a_sheet_among_the_texts(desk, given):
    sheet = "file,speaker\na.txt,Lee\nb.txt,Ray"
    files = {"all.zip": desk.zip(TEXTS | {"talks/sheet.csv": sheet})}
    assert speakers(desk.documents(files, sheet if given else None)) == ["Lee", "Ray"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("", "empty"),
        ("file,speaker\n", "no rows"),
        ("x,y\n1,2", "Set the join column"),
        ("file,date\na.txt,03/06/2008", "day or the month"),
    ],
)
def test_an_unusable_sheet_stops_the_import_before_its_first_entry(desk, sheet, cause):
    with pytest.raises(InputError, match=f"sheet.csv.*{cause}"):
        next(read(desk.sources(TEXTS), metadata=Source.of("sheet.csv", sheet)))


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("{speaker}/{date}_*", "all/ann_lee/2008-06-03_iowa_rally.txt"),
        ("{Speaker}_{date}", "ann_lee_2008_06_03.txt"),
        ("{date}-{speaker}.txt", "2008-06-03-ann_lee.txt"),
        ("{speaker}/**/{date}", "ann_lee/a/b/3 June 2008.txt"),
    ],
)
def test_metadata_from_a_path(desk, pattern, path):
    metadata = desk.document(path, "Hello", pattern=pattern).metadata
    assert metadata == {"speaker": "ann_lee", "date": "2008-06-03"}


def test_paths_settle_their_date_order_together_and_report_misfits(desk):
    files = dict.fromkeys(["a/03.06.2008.txt", "a/24.11.2008.txt", "loose.txt"], "Hello")
    entries = desk.entries(files, pattern="{speaker}/{date}")
    assert entries[0].document.metadata["date"] == "2008-06-03"
    assert (entries[2].status, entries[2].document.metadata) == ("unmatched", {})


@pytest.mark.parametrize(
    "wrong", [{"pattern": "*"}, {"pattern": "{a}/{a}"}, {"pattern": "{a"}, {"rename": ("who",)}]
)
def test_settings_that_make_no_sense(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        ImportSettings(**wrong)


def test_turns_follow_the_speaker_in_the_sheet(desk):
    sheet = "file,speaker\nd.txt,Ann Lee"
    (own,) = desk.documents({"d.txt": DEBATE}, sheet)
    (everyone,) = desk.documents({"d.txt": DEBATE}, sheet, turns="all")
    assert (own.text, desk.words(own)) == (DEBATE, "cut taxes | no")
    assert desk.words(everyone) == "begin | cut taxes | protect health care | no"


def test_a_debate_is_split_and_only_its_speaker_keeps_the_party(desk):
    sheet = "file,speaker,party,date\nd.txt,Ann Lee,R,2008"
    documents = desk.documents({"d.txt": DEBATE}, sheet, turns="split")
    assert [
        (d.id, d.metadata.get("party"), d.metadata["date"], desk.words(d)) for d in documents
    ] == [
        ("d.txt/ann-lee", "R", "2008", "cut taxes | no"),
        ("d.txt/ray", None, "2008", "protect health care"),
    ]


def test_a_split_debate_joins_a_sheet_of_speakers(desk):
    entries = desk.entries({"d.txt": DEBATE}, "speaker,party\nLee,R\nRay,D", turns="split")
    assert [entry.document.metadata.get("party") for entry in entries[:2]] == ["R", "D"]


def test_two_thousand_files_with_a_sheet_report_progress(desk):
    archive = desk.zip({f"t/{n}.txt": f"Speech number {n}." for n in range(2000)})
    sheet = "n,file\n" + "".join(f"{1999 - n},{n}.txt\n" for n in range(2000))
    seen = []
    sources, sheet = desk.sources({"t.zip": archive}), Source.of("m.csv", sheet)
    *entries, _ = read(sources, metadata=sheet, progress=lambda done, _: seen.append(done))
    assert {e.id: e.document.metadata["n"] for e in entries} == {
        f"t/{n}.txt": str(1999 - n) for n in range(2000)
    }
    assert seen == sorted(seen)
    assert (len(set(seen)) > 1000, seen[-1]) == (True, 1)


def test_an_error_from_progress_stops_the_import(desk):
    def cancel(done, stage):
        if done > 0.2:
            raise InputError("Cancelled.")

    with pytest.raises(InputError, match="Cancelled"):
        list(read(desk.sources({"s.csv": "text\n" + "Some words\n" * 50}), progress=cancel))


def test_preview_shows_guesses_documents_and_problems(desk):
    rows = "".join(f"{n},Speech {n}\n" for n in range(5000))
    sources = desk.sources({"s.csv": f"Doc ID,Body\n{rows}", "x.mp3": "x"})
    seen = preview(sources, metadata=Source.of("m.csv", f"id,note\n{rows}"))
    (table,) = seen.tables
    assert (table.columns, table.text_column, table.id_column) == (
        ("doc id", "body"),
        "body",
        "doc id",
    )
    assert (seen.files, seen.sheet_columns, seen.join_column) == (2, ("id", "note"), "id")
    assert [d.metadata["note"] for d in seen.documents] == [f"Speech {n}" for n in range(5)]
    assert ([entry.file for entry in seen.problems], seen.questions) == (["x.mp3"], ())


@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        ({"s.csv": "date,text\n03/06/2008,Hi"}, None),
        (TEXTS, Source.of("m.csv", "file,date\na,03/06/2008")),
    ],
)
def test_preview_asks_for_the_date_order(desk, files, sheet):
    (question,) = preview(desk.sources(files), metadata=sheet).questions
    assert "03/06/2008" in question
    answered = preview(desk.sources(files), ImportSettings(date_order="month-first"), sheet)
    assert (answered.questions, answered.documents[0].metadata["date"]) == ((), "2008-03-06")


def test_preview_lists_the_columns_to_choose_from_when_it_cannot_guess(desk):
    seen = preview(desk.sources({"s.csv": "a,b\n1,2"}), metadata=Source.of("m.csv", "x,y\n1,2"))
    assert (seen.tables[0].columns, seen.sheet_columns) == (("a", "b"), ("x", "y"))
    assert [entry.file for entry in seen.problems] == ["m.csv", "s.csv"]


@pytest.mark.parametrize("name", ["José Núñez", "Beto O’Rourke", "Lars Løkke", "Niccolò Rinaldi"])
def test_one_accented_name_in_a_windows_sheet(desk, name):
    sheet = Source.of("m.csv", f"file,speaker\na.txt,{name}\nb.txt,Ray".encode("cp1252"))
    assert speakers(desk.documents(TEXTS, sheet)) == [name, "Ray"]


@pytest.mark.parametrize("encoding", get_args(ImportSettings.__annotations__["encoding"])[1:])
def test_another_legacy_encoding_beside_unicode(desk, encoding):
    text = "Wolność, свобода, ελευθερία, özgürlük, حرية, café.".encode(encoding, "ignore").decode(
        encoding
    )
    files = {
        "a.txt": text.encode(encoding),
        "b.txt": text.encode(),
        "c.tsv": f"text\n{text}".encode(encoding),
    }
    assert [document.text for document in desk.documents(files, encoding=encoding)] == [text] * 3


def test_the_report_counts_what_is_left_out(desk):
    (entry,) = desk.entries({"Lee.txt": DEBATE}, pattern="{speaker}")
    lost = len(DEBATE.split()) - 3
    assert f"{lost} of the text's {lost + 3} words are left out" in entry.reason
    assert "the turns of Moderator, Ray" in entry.reason


def test_labels_and_splits_that_find_nothing_say_so(desk):
    (entry,) = desk.entries({"d.txt": DEBATE}, speaker_labels=("Kim",))
    assert "No turn has the label Kim. Its labels: Moderator, Lee, Ray" in entry.reason
    assert "was not split" in desk.entries({"a.txt": "Cut the fare."}, turns="split")[0].reason


def test_a_mark_inside_a_sentence_stays_in_the_text_and_is_no_word(desk):
    text = "We cut the ferry\n\n[[Page H7]]\n\nfare."
    (entry,) = desk.entries({"a.txt": text})
    assert (entry.document.text, desk.words(entry.document)) == (text, "we cut the ferry fare")


def test_preview_lists_the_cast_and_sees_a_debate(desk):
    seen = preview(desk.sources({"d.txt": DEBATE}))
    assert sorted((voice.name, voice.words, voice.counted) for voice in seen.cast) == [
        ("Lee", 3, "yes"),
        ("Moderator", 1, "no"),
        ("Ray", 3, "yes"),
    ]
    assert (seen.debates, seen.words) == (1, (6,))


@pytest.mark.parametrize("allowance", [10**7, 1000])
def test_preview_checks_every_file_against_the_sheet(desk, monkeypatch, allowance):
    monkeypatch.setattr("cuelag.readers.previews._CHARACTERS", allowance)
    files = {f"{n:02}.txt": "Cut the fare." for n in range(30)}
    sheet = "file,speaker\n" + "".join(f"{n:02}.txt,Lee\n" for n in (*range(29), 77))
    seen = preview(desk.sources(files), metadata=Source.of("m.csv", sheet))
    assert [entry.place for entry in seen.problems] == ["29.txt", "m.csv, row 31"]
    assert seen.complete == (allowance > 1000)

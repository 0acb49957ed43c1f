"""Files in which something other than the speeches could be taken for the text."""

import datetime
import io
import json

import pandas as pd
import pyreadstat
import pytest
import rdata

from cuelag.readers import ImportSettings, Source, preview

ONE, TWO, THREE = "We cut the fare.", "We plant an orchard.", "The library stays."
LONG = "We will cut the fare and keep the library open for every family. " * 4


def texts(documents):
    return [document.text for document in documents]


def sitting(name):
    rows = "".join(
        f"{name}\t{name}.u{n}\tLower house\t{who}\n" for n, who in ((1, "Lee"), (2, "Ray"))
    )
    sheet = f"Text_ID\tID\tBody\tSpeaker_name\n{rows}"
    return sheet, f"{name}.u1\t{ONE} [[Bell rings]]\n{name}.u2\t{TWO}\n"


def test_parlamint_sittings_are_joined_to_their_own_sheets(desk):
    files = {}
    for name in (f"day{n:02}" for n in range(12)):
        files[f"{name}-meta-en.tsv"] = sitting(name)[0].replace("Lee", "Translated")
        files[f"{name}-meta.tsv"], files[f"{name}.txt"] = sitting(name)
    documents = desk.documents(files)
    assert [(d.id, d.metadata["speaker_name"]) for d in documents[-2:]] == [
        ("day11.u1", "Lee"),
        ("day11.u2", "Ray"),
    ]
    assert (len(documents), desk.words(documents[0])) == (24, "we cut the fare")


def test_a_parlamint_sheet_that_is_given_or_alone(desk):
    sheet, text = sitting("day1")
    documents = desk.documents({"day1.txt": text}, Source.of("m.tsv", sheet))
    assert [document.metadata["speaker_name"] for document in documents] == ["Lee", "Ray"]
    assert "no text column" in desk.refusal("day1-meta.tsv", sheet)


def test_a_sheet_whose_text_column_names_the_files(desk):
    files = {"a.txt": ONE, "b.txt": TWO, "list.csv": "text,speaker\na.txt,Lee\nb.txt,Ray"}
    assert texts(desk.documents(files)) == [ONE, TWO]


SEGMENTS = [
    {"start": 0.5, "end": 1, "text": " We cut the", "speaker": "SPEAKER_00", "words": [{"w": 1}]},
    {"start": 1, "end": 2, "text": " fare.", "speaker": "SPEAKER_00", "words": []},
    {"start": 2, "end": 3, "text": f" {TWO}", "speaker": "SPEAKER_01", "words": []},
]
BARE = [{"text": x["text"], "start": x["start"], "duration": 1} for x in SEGMENTS]
LETTERED = [x | {"speaker": "AB"[int(x["speaker"][-1])]} for x in SEGMENTS]
RECORDINGS = {
    "whisperx.json": {"segments": SEGMENTS, "word_segments": [{"word": "We", "start": 0}]},
    "list.json": SEGMENTS,
    "odd.json": [x | {"file": "a.wav", "start": x["start"] // 1 or None} for x in SEGMENTS],
    "assembly.json": {"text": "x", "words": [LETTERED[0]] * 9, "utterances": LETTERED},
    "youtube.json": BARE,
    "whisper.json": {"text": f"{ONE} {TWO}", "segments": BARE},
    "cpp.json": {
        "model": {"type": "base"},
        "transcription": [
            {"timestamps": {"from": f"00:00:0{n},000"}, "offsets": {"from": n}, "text": x["text"]}
            for n, x in enumerate(SEGMENTS)
        ],
    },
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_s_segments_are_one_text(desk, name):
    document = desk.document(name, json.dumps(RECORDINGS[name]))
    assert desk.words(document) == "we cut the fare | we plant an orchard"


def test_a_recording_is_split_and_its_speakers_named(desk):
    table = "start\tend\tspeaker\ttext\n0\t9\t0\tWe cut the\n9\t20\t0\tfare.\n20\t30\t1\tNo."
    documents = desk.documents({"a.tsv": table}, turns="split", speaker_names=("Speaker 0=Lee",))
    assert [(d.id, d.text) for d in documents] == [
        ("a.tsv/lee", "We cut the\nfare."),
        ("a.tsv/speaker-1", "No."),
    ]


def test_segments_of_several_recordings_stay_apart(desk):
    table = f"video,start,end,text\na,0,1,{ONE}\nb,1,2,{TWO}"
    assert texts(desk.documents({"a.csv": table})) == [ONE, TWO]


def test_r_s_table_with_a_time_and_spaces_at_the_ends_of_its_lines(desk):
    document = desk.document("a.txt", f'"date" "text" \n"1" 2008-06-03 10:00:00 "{ONE}"  \n')
    assert (document.text, document.metadata["date"]) == (ONE, "2008-06-03")


def test_speeches_with_a_start_and_an_end_stay_apart(desk):
    table = f"start,end,text\n1990,1994,{ONE}\n1994,1998,{TWO}"
    assert texts(desk.documents({"a.csv": table})) == [ONE, TWO]


def test_json_inside_a_cell_is_never_the_text(desk):
    parts = [{"start": n, "words": LONG} for n in range(3)]
    assert "no text column" in desk.refusal("a.jsonl", json.dumps({"id": 1, "parts": parts}))
    assert "holds JSON" in desk.refusal("a.jsonl", json.dumps({"id": 1, "text": parts}))


def test_several_lists_of_speeches(desk):
    content = {"left": [{"text": ONE}], "right": [{"text": TWO}], "people": [{"name": "Lee"}]}
    assert texts(desk.documents({"a.json": json.dumps(content)})) == [ONE, TWO]


@pytest.mark.parametrize("mark", ["\t", ",", ";"])
def test_rows_between_two_stray_quotes(desk, mark):
    rows = [("id", "text"), ("s1", f'"{ONE}'), ("s2", TWO), ("s3", f'{THREE}"'), ("s4", "End.")]
    entries = desk.entries({"a.csv": "\n".join(mark.join(row) for row in rows)})
    assert [(e.row, e.id) for e in entries] == [(2, "s1"), (3, "s2"), (4, "s3"), (5, "s4")]
    assert "Lines 2 to 4" in entries[0].reason


def test_a_quoted_text_with_a_comma_on_each_line_stays_whole(desk):
    text = "Yes we can\nFriends, we will\nNeighbours, we must"
    assert desk.document("a.csv", f'id,text\n1,"{text}"').text == text


def test_r_s_missing_values(desk):
    table = f'"id","party","country","text"\nNA,NA,NA,"{ONE}"\n2,"NA","LV","{TWO}"\n3,"D","US",NA'
    first, second, third = desk.entries({"a.csv": table})
    assert (first.id, first.document.metadata) == ("a.csv:1", {"party": "", "country": "NA"})
    assert "missing value" in first.reason
    assert (second.document.metadata["party"], third.status) == ("NA", "empty")


@pytest.mark.parametrize("missing", ["NaN", "NULL", "#N/A", "None"])
def test_other_missing_texts(desk, missing):
    assert desk.entries({"a.csv": f"id,text\n1,{missing}"})[0].status == "empty"


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
@pytest.mark.parametrize("mark", [" ", "\t", ","])
@pytest.mark.parametrize("row_names", [True, False])
def test_r_s_write_table(desk, name, mark, row_names):
    rows = [
        ['"Lee"', "2008", '"We said \\"no\\", twice.\nAnd \\"why\\""'],
        ['"Ray"', "NA", f'"{TWO}"'],
    ]
    lines = [['"speaker"', '"year"', '"text"']]
    lines += [[f'"{n}"'] * row_names + row for n, row in enumerate(rows, 1)]
    documents = desk.documents({name: "".join(mark.join(line) + "\n" for line in lines)})
    assert texts(documents) == ['We said "no", twice.\nAnd "why"', TWO]
    assert [(d.metadata["speaker"], d.metadata["year"]) for d in documents] == [
        ("Lee", "2008"),
        ("Ray", ""),
    ]


@pytest.mark.parametrize(
    "title", ["Remarks;;", "Speeches;;\n;;", "Transcript", "Source;Town hall;"]
)
def test_a_title_above_a_header_of_unusual_names(desk, title):
    table = f"{title}\nCandidate;Day;What was said\nLee;1;{LONG}\nRay;2;{LONG}"
    rows = [row.split(";") for row in table.split("\n")]
    for files in ({"a.csv": table}, {"a.xlsx": desk.xlsx(s=rows)}):
        assert [d.metadata["candidate"] for d in desk.documents(files)] == ["Lee", "Ray"]


def test_the_header_row_can_be_set(desk):
    rows = [["speaker", "date", "text"], [], ["who", "note", "said"], ["Lee", "x", LONG]]
    for files in ({"a.csv": "\n".join(map(",".join, rows))}, {"a.xlsx": desk.xlsx(s=rows)}):
        assert desk.documents(files, header_row=3)[0].metadata == {"who": "Lee", "note": "x"}
        assert preview(desk.sources(files)).tables[0].header_row == 1
        assert "Row 2 is empty" in desk.entries(files, header_row=2)[0].reason


def test_two_long_columns(desk):
    assert desk.document("a.csv", f"summary,rawtext\n{LONG},{ONE} {LONG}").text.startswith(ONE)
    reason = desk.refusal("a.csv", f"english,french\n{LONG},{LONG}")
    assert "Two columns could be the text: english, french" in reason


def test_a_text_that_excel_cut(desk):
    book = desk.xlsx(s=[["text"], [(LONG * 200)[:32_767]], [(LONG * 200)[:32_000]]])
    assert ["Excel" in entry.reason for entry in desk.entries({"a.xlsx": book})] == [True, False]


@pytest.mark.parametrize(
    ("values", "dates"),
    [
        (["201709", "199810"], ["2017-09", "1998-10"]),
        (["2017m9", "03jun2008"], ["2017-09", "2008-06-03"]),
        (["190412", "190425"], ["", ""]),
        (["1212451200"], ["2008-06-03"]),
    ],
)
def test_compact_dates(desk, values, dates):
    table = "date,text\n" + "".join(f"{value},{ONE}\n" for value in values)
    assert [d.metadata["date"] for d in desk.documents({"a.csv": table})] == dates


EXPORTS = {
    "nexis": "\n   {n} of 2 DOCUMENTS\n\n  The Post\n\n  May {n}, 2020 Friday\n\nFares fall\n\n"
    "BYLINE: Jo Kim\n\nLENGTH: 4 words\n\n{text}\n\nLOAD-DATE: May 9, 2020\n\nLANGUAGE: ENGLISH\n\n"
    "  Copyright 2020 The Post\n  All Rights Reserved\n",
    "nexis uni": "Fares fall\nThe Post\nMay {n}, 2020 Friday\n\nCopyright 2020 The Post\n"
    "Length: 4 words\nByline: Jo Kim\nBody\n{text}\n\nLoad-Date: May 9, 2020\n\nEnd of Document\n",
    "factiva": "Fares fall\nBy Jo Kim\n4 words\n{n} May 2020\nThe Post\nPOST\nEnglish\n"
    "(c) 2020 The Post\n\n{text}\n\nDocument POST000020200501eg510000{n}\n\n",
}


@pytest.mark.parametrize("form", EXPORTS)
def test_a_news_export_is_a_document_an_article(desk, form):
    export = "".join(EXPORTS[form].format(n=n, text=x) for n, x in enumerate((ONE, TWO), 1))
    documents = desk.documents({"a.txt": export})
    assert [(d.id, d.text) for d in documents] == [("a.txt:1", ONE), ("a.txt:2", TWO)]
    known = {"title": "Fares fall", "source": "The Post", "author": "Jo Kim", "date": "2020-05-02"}
    assert documents[1].metadata == known


def test_a_text_that_only_ends_like_an_export(desk):
    assert desk.document("a.txt", f"{ONE}\n\nEnd of Document\n").id == "a.txt"


@pytest.mark.parametrize(
    ("text", "encoding", "language", "name"),
    [
        ("We don’t cut the “fare” – it’s fair.", "mac-roman", "en", "MacRoman"),
        ("We don’t cut the “fare” – it’s fair.", "cp1252", "en", "Windows-1252"),
        ("Άλλο λεωφορείο έρχεται κάθε πρωί απ’ την πόλη.", "cp1253", "el", "Windows-1253"),
        ("Автобус приходит каждое утро в город.", "koi8-r", "ru", "KOI8-R"),
        ("Автобус приходит каждое утро в город.", "cp866", "ru", "IBM866"),
        ("Proszę państwa, śnieg leży na łące.", "iso-8859-2", "pl", "ISO-8859-2"),
    ],
)
def test_an_old_encoding_is_found_and_named(desk, text, encoding, language, name):
    files = {"a.txt": text.encode(encoding), "b.txt": text.encode()}
    old, new = desk.entries(files, language=language)
    assert (old.document.text, f"read as {name}" in old.reason, new.reason) == (text, True, "")
    assert preview(desk.sources(files), ImportSettings(language=language)).encodings == (name,)


def test_a_sheet_s_encoding_is_named(desk):
    sheet = Source.of("m.csv", "file,speaker\na.txt,José".encode("cp1252"))
    assert "Windows-1252" in desk.entries({"a.txt": ONE}, sheet)[-1].reason


FRAME = pd.DataFrame(
    {
        "speaker": pd.Categorical(["Zoë", "Ray"]),
        "date": [datetime.date(2008, 6, 3), datetime.date(2008, 11, 24)],
        "score": [1.5, None],
        "text": [ONE, TWO],
    }
)


@pytest.mark.parametrize("suffix", ["parquet", "feather", "dta", "sav", "rds", "RData"])
def test_data_frames(desk, tmp_path, suffix):
    path, plain = (
        tmp_path / f"a.{suffix}",
        FRAME.astype({"date": str}).astype({"date": object, "text": object}),
    )
    coded = FRAME.assign(speaker=[1, 2])
    labels = {"variable_value_labels": {"speaker": {1: "Zoë", 2: "Ray"}}}
    {
        "parquet": lambda: FRAME.to_parquet(path),
        "feather": lambda: FRAME.to_feather(path),
        "dta": lambda: pyreadstat.write_dta(coded, path, **labels),
        "sav": lambda: pyreadstat.write_sav(coded, path, **labels),
        "rds": lambda: rdata.write_rds(path, plain),
        "RData": lambda: rdata.write_rda(path, {"talks": plain, "n": 1}),
    }[suffix]()
    documents = desk.documents({path.name: path.read_bytes()})
    assert [(d.text, d.metadata) for d in documents] == [
        (ONE, {"speaker": "Zoë", "date": "2008-06-03", "score": "1.5"}),
        (TWO, {"speaker": "Ray", "date": "2008-11-24", "score": ""}),
    ]
    assert "damaged" in desk.refusal(path.name, path.read_bytes()[:90])


def test_a_data_frame_without_its_libraries_says_what_to_do(desk, monkeypatch):
    monkeypatch.setattr("cuelag.readers.formats.frames.find_spec", lambda name: None)
    FRAME.to_parquet(data := io.BytesIO())
    reason = desk.refusal("a.parquet", data.getvalue())
    assert (".[frames]" in reason, "export the table as CSV" in reason) == (True, True)

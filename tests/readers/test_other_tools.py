"""Files as other programs save them."""

import io
import json

import pandas as pd
import pytest
from reportlab.pdfgen.canvas import Canvas

FARE = "We will cut the ferry fare."


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"segments": [{"start": 0, "end": 1, "text": FARE}]}, indent=1),
        json.dumps([{"text": FARE}]),
        f"<!DOCTYPE html><html><script>var a;</script><body><p>{FARE}</p></body></html>",
        rf"{{\rtf1\ansi{{\fonttbl\f0 Helvetica;}}\f0 {FARE}}}",
        f"WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n{FARE}\n",
    ],
    ids=["segments", "records", "html", "rtf", "vtt"],
)
def test_another_format_saved_as_text(desk, content):
    document = desk.document("a.txt", content)
    assert (document.text, document.id.partition(":")[0]) == (FARE, "a.txt")


@pytest.mark.parametrize("name", ["a.xml", "a.txt"])
def test_the_refusal_of_xml_says_what_to_do_and_what_is_read(desk, name):
    reason = desk.refusal(name, f'<?xml version="1.0"?><debate><p>{FARE}</p></debate>')
    assert "Export it as CSV" in reason
    assert ".docx" in reason


@pytest.mark.parametrize("content", [f"id\ttext\n1\t{FARE}\n", "<table><tr><td>text</td></tr>"])
def test_a_site_s_export_that_is_only_called_xls(desk, content):
    assert "save it as .xlsx or CSV" in desk.refusal("a.xls", content)


@pytest.mark.parametrize("layout", ["split", "records", "index", "columns", "table"])
def test_pandas_layouts(desk, layout):
    frame = pd.DataFrame({"speaker": ["Lee", "Ray"], "text": [FARE, "Plant a tree."]})
    found = desk.documents({"a.json": frame.to_json(orient=layout)})
    assert [[d.metadata["speaker"], d.text] for d in found] == frame.to_numpy().tolist()


def test_a_proquest_export(desk):
    rule = "_" * 60
    records = (
        f"{rule}\n\nStory {n}\n\nAuthor: Lee, Ann\n\nFull text: {FARE}\n\nIt is {n}.\n\n"
        "Subject: Ferries\n\nPublication title: Herald\n\nPublication date: Jun 3, 2008\n\n"
        f"ProQuest document ID: {n}\n\n"
        for n in (1, 2)
    )
    _, second = desk.documents({"a.txt": f"{''.join(records)}{rule}\nContact us"})
    about = {"title": "Story 2", "source": "Herald", "date": "2008-06-03", "author": "Lee, Ann"}
    assert (second.text, second.metadata) == (f"{FARE}\n\nIt is 2.", about)


def test_tex_s_ligatures(desk):
    canvas = Canvas(data := io.BytesIO())
    canvas.setProducer("pdfTeX-1.40.24")
    canvas.addLiteral(r"BT /F1 12 Tf 50 400 Td (\034x the de\034cit, o\036ce and sta\033) Tj ET")
    canvas.save()
    assert desk.document("a.pdf", data.getvalue()).text == "fix the deficit, office and staff"


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("ru", "mac_cyrillic", "Паром уходит утром, и мы снизим плату."),
        ("el", "mac_greek", "Το πλοίο φεύγει το πρωί από το λιμάνι."),
        ("cs", "mac_latin2", "Snížíme jízdné na přívozu, protože je příliš drahé."),
    ],
)
def test_a_mac_s_old_encodings(desk, language, encoding, text):
    assert desk.document("a.txt", text.encode(encoding), language=language).text == text

"""Small files that could take much time or memory. Each is previewed in a process of its own."""

import io
import json
import subprocess
import sys
import zlib
from datetime import date

import pytest
import xlsxwriter
import xlwt
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from cuelag.errors import LimitError

CAPPED = """
import json, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
from cuelag.readers import ImportSettings, preview, sources_at
seen = preview(sources_at([Path(sys.argv[1])]), ImportSettings(pattern=sys.argv[2] or None))
peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
peak = max(peak, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
print(json.dumps([seen.words, [entry.reason for entry in seen.problems], peak >> 10]))
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")


@pytest.fixture
def capped(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(name, content, pattern="", most=200):
        (tmp_path / name).write_bytes(content)
        command = [sys.executable, "-c", CAPPED, tmp_path / name, pattern]
        words, problems, megabytes = json.loads(subprocess.check_output(command))
        assert megabytes < most
        return words, " ".join(problems)

    return run


def workbook(*strays):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A2:A3", "Lee", book.add_format())
        sheet.write_column("B1", ["text", "Cut the fare.", "Plant a tree now."])
        sheet.write("A1", "speaker")
        for row, column in strays:
            sheet.write(row, column, "x")
    return data.getvalue()


def pdf_of(content, filters=b"/FlateDecode"):
    for _ in range(filters.count(b"Flate")):
        content = zlib.compress(content)
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n"
        + b"4 0 obj<</Filter%s/Length %d>>stream\n%s\n" % (filters, len(content), content)
        + b"endstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    )


@linux
def test_a_docx_of_many_paragraphs(desk, capped):
    body = "<w:p><w:r><w:t>fare</w:t></w:r></w:p>" * 150_000
    markup = f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    assert capped("a.docx", desk.zip({"word/document.xml": markup})) == ([150_000], "")


@linux
@pytest.mark.parametrize("stray", [(1_048_575, 25), (1_048_575, 16_383), (90, 16_383)])
def test_a_workbook_with_a_stray_cell(capped, stray):
    assert capped("a.xlsx", workbook(stray)) == ([3, 4], "It holds no text.")


def test_a_stray_cell_moves_nothing_else(desk):
    entries = desk.entries({"a.xlsx": workbook((1_048_575, 25))})
    assert entries[-1].row == 1_048_576
    assert [(e.row, e.document.metadata["speaker"]) for e in entries[:2]] == [
        (2, "Lee"),
        (3, "Lee"),
    ]


def old_workbook(*strays):
    sheet = (book := xlwt.Workbook()).add_sheet("talks")
    for column, name in enumerate(["speaker", "text", "date", "year", "read"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "Lée")
    for row, text in ((1, "Cut the fare."), (2, "Plant a tree now.")):
        sheet.write(row, 1, text)
        sheet.write(row, 2, date(2008, 6, row), xlwt.easyxf(num_format_str="D/M/YY"))
        sheet.write(row, 3, 2008)
        sheet.write(row, 4, True)
    for row, column in strays:
        sheet.write(row, column, "x")
    book.save(data := io.BytesIO())
    return data.getvalue()


@linux
@pytest.mark.parametrize("make", [old_workbook, workbook], ids=["xls", "xlsx called xls"])
def test_an_old_workbook_with_a_stray_cell(capped, make):
    assert capped("a.xls", make((65_535, 255))) == ([3, 4], "It holds no text.")


def test_an_old_workbook_s_cells_are_read_as_they_show(desk):
    *_, second, stray = desk.entries({"a.xls": old_workbook((65_535, 255))})
    shown = {"speaker": "Lée", "date": "2008-06-02", "year": "2008", "read": "true"}
    assert (second.row, second.document.metadata, stray.row) == (3, shown, 65_536)


@linux
def test_a_workbook_with_cells_on_a_diagonal(capped):
    words, problems = capped("a.xlsx", workbook(*((n, n) for n in range(5, 9000))))
    assert (words, "scattered" in problems) == ([], True)


@linux
def test_an_opendocument_sheet_with_a_stray_cell(desk, capped):
    def cell(text):
        content = f"<text:p>{text}</text:p>"
        return f'<table:table-cell office:value-type="string">{content}</table:table-cell>'

    gap = '<table:table-cell table:number-columns-repeated="99"/>'
    rows = [("", cell("text")), ("", cell("Cut the fare."))]
    rows += [(' table:number-rows-repeated="1000000"', gap), ("", gap + cell("x"))]
    table = "".join(f"<table:table-row{more}>{cells}</table:table-row>" for more, cells in rows)
    table = f'<table:table table:name="s">{table}</table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:spreadsheet>{table}</office:spreadsheet>",
    }
    assert capped("a.ods", desk.zip(parts)) == ([3], "It holds no text.")


@linux
@pytest.mark.parametrize("filters", [b"/FlateDecode", b"[/FlateDecode/FlateDecode]"])
def test_a_pdf_that_unpacks_to_far_more_than_it_holds(capped, filters):
    words, problems = capped("a.pdf", pdf_of(b"BT /F1 9 Tf (fare) Tj ET\n" * 10**6, filters))
    assert (words, "unpacks to more than" in problems) == ([], True)


def lzw(data):
    """The table is cleared before its codes grow to ten bits."""
    table, codes, held = {}, [256], b""
    for byte in (bytes([b]) for b in data):
        if len(held + byte) == 1 or held + byte in table:
            held += byte
            continue
        codes.append(table.get(held, held[0]))
        table[held + byte], held = 258 + len(table), byte
        if len(table) == 250:
            table = {}
            codes.append(256)
    bits = "".join(f"{code:09b}" for code in [*codes, table.get(held, held[0]), 257])
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8)


LINE = b"BT /F1 9 Tf 50 400 Td (Cut the fare.) Tj ET\n"


def restricted(times):
    """Encrypted to forbid printing, with no password to open it."""
    canvas = Canvas(data := io.BytesIO(), encrypt=StandardEncryption("", "owner", canPrint=0))
    canvas.addLiteral((LINE * times).decode())
    canvas.save()
    return data.getvalue()


UNMEASURED = {
    "encrypted": restricted,
    "lzw": lambda times: pdf_of(lzw(zlib.compress(LINE * times)), b"[/LZWDecode/Fl]"),
    "hexadecimal": lambda times: pdf_of(
        zlib.compress(LINE * times).hex().encode() + b">", b"[/AHx/Fl]"
    ),
}


@pytest.mark.slow
@linux
@pytest.mark.parametrize("kind", UNMEASURED)
def test_a_pdf_whose_unpacked_size_cannot_be_measured(desk, capped, kind):
    assert desk.document("a.pdf", UNMEASURED[kind](1)).text == "Cut the fare."
    words, problems = capped("a.pdf", UNMEASURED[kind](10**6), most=300)
    assert (words, "far more time or memory" in problems) == ([], True)


def test_pdfs_count_towards_the_limit_on_unpacking(desk):
    canvas = Canvas(data := io.BytesIO())
    for _ in range(2000):
        canvas.drawString(50, 700, "Cut the fare.")
    canvas.save()
    assert len(data.getvalue()) < 5000
    with pytest.raises(LimitError, match="max_unpacked_bytes"):
        desk.entries({"a.pdf": data.getvalue()}, limits={"max_unpacked_bytes": 50_000})


@linux
@pytest.mark.parametrize("pattern", ["{speaker}*{party}*{title}*_{date}", "**{a}*{b}**{c}*{d}x"])
def test_a_pattern_of_many_blanks_on_a_long_name(capped, pattern):
    words, problems = capped("a" * 240 + ".md", b"Cut the fare.", pattern)
    assert (words, "does not match" in problems) == ([3], True)

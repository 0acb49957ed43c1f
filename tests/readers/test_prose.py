import io
import re
import textwrap
import unicodedata
from pathlib import Path

import docx
import pytest
import reportlab
from docx.oxml import parse_xml
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

CLEAN = (
    "We can't cut the café's taxes, said the middle-class owner of the shop. (Applause.)\n\n"
    "Health care is a right, and the nation's first duty is to protect it.\n"
)
WORDS = (
    "we can't cut the café taxes | said the middle class owner of the shop | "
    "health care is a right | and the nation first duty is to protect it"
)
FIRST, SECOND = CLEAN.strip().split("\n\n")
CURLY = CLEAN.replace("'", "’")
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CURLY.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CURLY.encode(),
        CLEAN.upper().encode(),
        f"{textwrap.fill(FIRST, 22)}\n\n{textwrap.fill(SECOND, 22)}".encode(),
        f"<p>{FIRST}</p><p class='x'>{SECOND}&nbsp;</p>".encode(),
    ],
    ids=[
        "clean",
        "bom",
        "utf16",
        "utf16be",
        "cp1252",
        "crlf",
        "cr",
        "nfd",
        "curly",
        "caps",
        "wrapped",
        "scraped",
    ],
)
def test_text_as_people_save_it(desk, content):
    document = desk.document("a.txt", content)
    assert desk.words(document) == WORDS
    assert "\r" not in document.text


def test_plain_text_is_kept_as_it_is(desk):
    document = desk.document("talks/a.TXT", CLEAN)
    assert (document.id, document.text, document.metadata) == ("talks/a.TXT", CLEAN, {})
    assert [CLEAN[start:end] for start, end in document.left_out] == ["(Applause.)"]


def test_markdown_loses_its_markup_and_gives_its_front_matter(desk):
    body = CLEAN.replace("Health care", "**Health** [care](https://example.org/x)")
    document = desk.document("a.md", f"---\nSpeaker: Lee\ndate: 3 June 2008\n---\n{body}")
    assert desk.words(document) == WORDS
    assert document.metadata == {"speaker": "Lee", "date": "2008-06-03"}


@pytest.mark.parametrize(
    "body",
    [
        "<header>Site</header><nav><a href='/'>Home</a></nav><main>{}</main><footer>Legal</footer>",
        "<div id='menu'>Home</div><div class='has-sidebar'>{}</div><div id='sidebar'>Join</div>",
        "<ul><li><a href='/'>Home</a><li><a href='/give'>Donate</a></ul><form>{}</form>",
        "{}<script>var tax = 'cuts';</script><p style='display: none'>Hidden</p><!-- note -->",
    ],
)
def test_web_page_loses_menus_and_scripts(desk, body):
    linked = SECOND.replace("care", "<a href=x>care</a>")
    speech = f"<article>{FIRST}</article><article>{linked}</article>"
    page = f"<html><head><title>Site</title><style>p {{}}</style></head><body>{body.format(speech)}"
    assert desk.document("a.html", page.replace("é", "&eacute;")).text == CLEAN.strip()


def test_rtf(desk):
    body = CLEAN.replace("é", "\\'e9").replace("\n", "\\par\n").replace("Health", "{\\b Health}")
    rtf = "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Arial;}}\\f0 " + body + "}"
    assert desk.document("a.rtf", rtf).text == CLEAN.strip()
    assert "truncated" in desk.refusal("a.rtf", rtf[:-30])


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def test_docx_with_a_table_and_tracked_changes(desk):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Check against delivery"
    paragraph = document.add_paragraph("We can't ")
    for change in (
        '<w:del {} w:id="1" w:author="a"><w:r><w:delText>raise</w:delText></w:r></w:del>',
        '<w:ins {} w:id="2" w:author="a"><w:r><w:t>cut</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(change.format(W)))
    paragraph.add_run(FIRST.removeprefix("We can't cut").replace("the shop", "the\nshop"))
    document.add_table(1, 1).cell(0, 0).text = SECOND
    assert desk.words(desk.document("a.docx", saved(document))) == WORDS


def test_docx_with_a_text_box_moved_words_and_a_footnote(desk):
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    body = (
        f'<w:document {W} xmlns:mc="mc"><w:body><w:p><w:r><w:t>Cut the fer</w:t></w:r>'
        f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
        "<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:r><w:instrText>PAGE</w:instrText>"
        "<w:t>ry</w:t><w:tab/><w:t>fare.</w:t><w:footnoteReference/></w:r></w:p></w:body></w:document>"
    )
    link = '<R><L Type="http://x/officeDocument" Target="/word/document2.xml"/></R>'
    (entry,) = desk.entries({"a.docx": desk.zip({"word/document2.xml": body, "_rels/.rels": link})})
    assert entry.document.text == "Boxed.\n\nCut the ferry fare."
    assert "footnotes" in entry.reason


def test_damaged_and_encrypted_office_files(desk):
    document = docx.Document()
    document.add_paragraph(CLEAN)
    assert "truncated" in desk.refusal("a.docx", saved(document)[:5000])
    assert "truncated" in desk.refusal("a.xlsx", desk.xlsx(s=[["text"], ["a b"]])[:900])
    for name in ("a.docx", "a.xlsx"):
        assert "encrypted" in desk.refusal(name, bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))


def pdf(*pages, **options):
    """Each page maps the top left corner of a block to its lines, or is None for a scan."""
    pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    data = io.BytesIO()
    canvas = Canvas(data, pagesize=(600, 800), **options)
    for blocks in pages:
        canvas.setFont("Vera", 10)
        if blocks is None:
            canvas.drawImage(ImageReader(Image.new("L", (6, 8))), 0, 0, 600, 800)
        # Drawn a line of each block at a time, so that only the layout gives the reading order.
        lines = [
            (y - 12 * n, x, line)
            for (x, y), ls in (blocks or {}).items()
            for n, line in enumerate(ls)
        ]
        for y, x, line in sorted(lines, reverse=True):
            canvas.drawString(x, y, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_pdf_with_ligatures_and_line_end_hyphens(desk):
    first = [
        "We can't cut the café's taxes, said the middle-",
        "class owner of the shop. (Applause.)",
    ]
    second = ["Health care is a right, and the na-", "tion's ﬁrst duty is to pro-", "tect it."]
    document = desk.document("a.pdf", pdf({(50, 700): first, (50, 650): second}))
    assert desk.words(document) == WORDS
    assert "first" in document.text


def test_pdf_in_two_columns_over_two_pages(desk):
    lines = textwrap.wrap(f"{FIRST} {SECOND}", 16, break_on_hyphens=False)
    pages = [
        {
            (50, 770): ["Remarks as given"],
            (50, 700): ls[:3],
            (320, 700): ls[3:],
            (290, 30): [str(n)],
        }
        for n, ls in enumerate((lines[:6], lines[6:]), 1)
    ]
    assert desk.words(desk.document("a.pdf", pdf(*pages))) == WORDS


def drawn(*pages):
    """Each page is a list of (size, x, y, text)."""
    canvas = Canvas(data := io.BytesIO(), pagesize=(600, 800))
    for lines in pages:
        for size, x, y, text in lines:
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


@pytest.mark.parametrize(
    ("language", "first", "second", "joined"),
    [
        ("de", "Der Zug, die Kosten und die Zug-", "kosten im Mai.", "Zugkosten"),
        ("en", "Der Zug, die Kosten und die Zug-", "kosten im Mai.", "Zugkosten"),
        ("de", "Wir bauen Bus-", "und Bahnlinien.", "Bus- und"),
        ("de", "Wir bauen den Nord-", "Ostsee-Kanal aus.", "Nord-Ostsee"),
        ("de", "Das gilt EU-", "weit für alle.", "EU-weit"),
        ("nl", "Wij steunen land-", "en tuinbouw.", "land- en"),
        ("fr", "Il peut être là, peut-", "être demain.", "peut-être"),
        ("en", "We study the pre-", "and post-war years.", "pre- and"),
        ("en", "We mend the mot-", "or of the boat.", "motor"),
    ],
)
def test_pdf_hyphens(desk, language, first, second, joined):
    content = drawn([(10, 50, 700, first), (10, 50, 688, second)])
    assert joined in desk.document("a.pdf", content, language=language).text


@pytest.mark.parametrize(
    ("size", "insert"), [(22, "A new quay"), (7, "1 see the annex"), (10, "A NEW QUAY")]
)
@pytest.mark.parametrize(("end", "start"), [("mend the har-", "bour"), ("mend the", "harbour")])
def test_a_pull_quote_follows_the_paragraph_that_it_interrupts(desk, size, insert, end, start):
    content = drawn(
        [(10, 50, 700, "We will cut the fare, and then we"), (10, 50, 688, f"will {end}")],
        [(size, 50, 700, insert), (10, 50, 600, f"{start} wall.")],
    )
    paragraphs = desk.document("a.pdf", content).text.split("\n\n")
    assert [" ".join(paragraph.split()) for paragraph in paragraphs] == [
        "We will cut the fare, and then we will mend the harbour wall.",
        insert,
    ]


@pytest.mark.parametrize("shift", [0, 0.3, 1.5])
def test_a_heading_that_is_printed_over_itself_counts_once(desk, shift):
    heading = [(16, 50, 700, "Cheaper ferries"), (16, 50, 682, "for everyone.")]
    copies = [(s, x + n * shift, y - n * shift, t) for n in range(3) for s, x, y, t in heading]
    text = desk.document("a.pdf", drawn([*copies, (10, 50, 600, "We mean it.")])).text
    assert text == "Cheaper ferries\nfor everyone.\n\nWe mean it."


def test_pdf_columns_under_a_title_and_labels_in_the_margin(desk):
    def column(x, name):
        ys = (700, 688, 660, 648)
        return [(10, x, y, f"This is line {n} of the {name} column.") for n, y in enumerate(ys)]

    title = (10, 100, 730, "A title that runs across the whole of both of the columns below it.")
    lines = sorted([title, *column(50, "left"), *column(320, "right")], key=lambda x: -x[2])
    text = desk.document("a.pdf", drawn(lines)).text
    assert text.split("\n\n")[0] == title[3]
    assert [word for word in text.split() if word in ("left", "right")] == ["left"] * 4 + [
        "right"
    ] * 4
    said = [("LEE:", "Cut it."), ("RAY:", "Never."), ("LEE:", "Now.")]
    turns = [
        (10, x, 700 - 12 * n, t)
        for n, turn in enumerate(said)
        for x, t in zip((50, 150), turn, strict=True)
    ]
    assert desk.words(desk.document("Lee.pdf", drawn(turns), pattern="{speaker}")) == "cut it | now"


def test_a_line_in_another_font_stays_in_its_place(desk):
    canvas, lines = Canvas(data := io.BytesIO()), ["We cut the", "ferry fare and", "the rent."]
    for number, font in enumerate(("Helvetica", "Courier", "Times-Roman")):
        canvas.setFont(font, 10)
        canvas.drawString(50, 700 - 12 * number, lines[number])
    canvas.showPage()
    canvas.rotate(90)
    for number, line in enumerate(lines):
        canvas.drawString(50, -100 - 14 * number, line)
    canvas.save()
    assert desk.document("a.pdf", data.getvalue()).text == "\n\n".join(["\n".join(lines)] * 2)


def test_pdfs_that_cannot_be_read(desk):
    page = {(50, 700): [SECOND]}
    assert "scan" in desk.refusal("a.pdf", pdf(None))
    assert "encrypted" in desk.refusal("a.pdf", pdf(page, encrypt="secret"))
    assert "truncated" in desk.refusal("a.pdf", pdf(page)[:-800])
    assert "not a PDF" in desk.refusal("a.pdf", CLEAN)


def test_pdf_with_a_scanned_page_says_which(desk):
    (entry,) = desk.entries({"a.pdf": pdf({(50, 700): [SECOND]}, None)})
    assert entry.document.text == SECOND
    assert "scans were not read: 2" in entry.reason


def captions(texts, mark):
    return "".join(
        f"{n}\n00:00:{n:02}{mark}000 --> 00:00:{n:02}{mark}900\n{text}\n\n"
        for n, text in enumerate(texts, 1)
    )


LINES = textwrap.wrap(f"{FIRST} {SECOND}", 18)
ROLLING = [f"{before}\n{line}".strip() for before, line in zip(["", *LINES], LINES, strict=False)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", captions([f"<i>{line}</i>" for line in LINES], ",")),
        ("a.srt", captions(LINES, ",").upper().replace("\n", "\r\n").encode("utf-16")),
        ("a.vtt", "WEBVTT\nKind: captions\n\nNOTE not spoken\n\n" + captions(LINES, ".")),
        ("a.vtt", "WEBVTT\n\n" + captions([f" \n{ROLLING[0]}", *ROLLING[1:]], ".")),
    ],
    ids=["srt", "srt-caps", "vtt", "vtt-rolling"],
)
def test_captions(desk, name, content):
    assert desk.words(desk.document(name, content)) == WORDS


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        (r"(?m)^\d+\n", ""),
        (r"\n\n", "\n"),
        (r"900\n", "900\n\n"),
        (r"900\n", r"900 X1:10 X2:90\n{\\an8}"),
        (r"(?m)^2\n", "9\n00:00:01,950 --> 00:00:01,990\n\n2\n"),
        (r"(?<=[a-z]) ", r"\\N"),
        (r"^", "A title\n\n"),
        (r"-->", "->"),
    ],
    ids=["unnumbered", "dense", "spaced", "styled", "one empty", "breaks", "title", "short arrow"],
)
def test_srt_as_editors_save_it(desk, clean, saved):
    content = re.sub(clean, saved, captions(LINES, ","))
    assert desk.words(desk.document("a.srt", content)) == WORDS


def test_srt_that_is_cut_inside_a_time_is_refused(desk):
    assert "truncated" in desk.refusal("a.srt", captions(LINES, ",") + "99\n00:01:00,000 --> 00:")


def test_a_repeated_caption_is_said_twice(desk):
    assert desk.document("a.srt", captions(["Yes we can."] * 2, ",")).text.count("Yes") == 2


def test_voices_in_captions_are_turns(desk):
    said = ["<v Lee>We need tax", "<v Lee>cuts now", "<v Ray>No we do not", "<v Lee>We do"]
    document = desk.document("Lee.vtt", "WEBVTT\n\n" + captions(said, "."), pattern="{speaker}")
    assert desk.words(document) == "we need tax cuts now | we do"


def test_unknown_formats(desk):
    assert "format .mp3 is unknown" in desk.refusal("a.mp3", b"ID3\0\0")
    assert "Export it as CSV" in desk.refusal("a.xml", "<speech>Yes.</speech>")
    assert "Save it as .docx" in desk.refusal("a.doc", b"\xd0\xcf\x11\xe0")
    assert "format is unknown" in desk.refusal("a.txt", bytes(range(256)) * 4)
    assert "damaged" in desk.refusal("a.srt", "These are no captions.")

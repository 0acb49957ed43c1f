"""The same documents, written in each format that can be imported."""

import html
import json
import textwrap
import zipfile

import docx
from reportlab.pdfgen.canvas import Canvas

from cuelag.exports.files import csv_file, xlsx_file
from cuelag.exports.tables import ExportTable


def _captions(text, header, point):
    def clock(second):
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}{point}000"

    lines = enumerate(textwrap.wrap(text, 80))
    return header + "".join(
        f"{n + 1}\n{clock(n)} --> {clock(n + 1)}\n{line}\n\n" for n, line in lines
    )


def _rtf(text):
    plain = text.encode("ascii", "ignore").decode().translate(dict.fromkeys(map(ord, "\\{}")))
    return "{\\rtf1 " + plain.replace("\n", "\\par ") + "}"


def _docx(path, text):
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(path)


def _pdf(path, text):
    canvas, lines = Canvas(str(path)), textwrap.wrap(text, 90)
    for first in range(0, len(lines), 50):
        page = canvas.beginText(50, 780)
        page.textLines(lines[first : first + 50])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


_TEXTS = {
    "txt": str,
    "md": str,
    "html": lambda text: "".join(f"<p>{html.escape(p)}</p>" for p in text.split("\n\n")),
    "rtf": _rtf,
    "srt": lambda text: _captions(text, "", ","),
    "vtt": lambda text: _captions(text, "WEBVTT\n\n", "."),
}
FORMATS = ("jsonl", "json", "csv", "xlsx", "zip", *_TEXTS, "docx", "pdf")


def write(folder, kind, documents):
    """Returns the path to import."""
    path = folder / f"texts.{kind}"
    rows = [{"id": d.id, "text": d.text, **d.metadata} for d in documents]
    table = ExportTable(list(rows[0]), [[row.get(column) for column in rows[0]] for row in rows])
    if kind == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    elif kind == "json":
        path.write_text(json.dumps(rows))
    elif kind in ("csv", "xlsx"):
        path.write_bytes(b"".join(csv_file(table) if kind == "csv" else xlsx_file(table, [])))
    elif kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, document in enumerate(documents):
                archive.writestr(f"{number}.txt", document.text)
    else:
        (path := folder / kind).mkdir()
        written = {}
        for number, document in enumerate(documents):
            file = path / f"{number}.{kind}"
            if document.text in written:
                file.write_bytes(written[document.text].read_bytes())
            elif kind in _TEXTS:
                file.write_text(_TEXTS[kind](document.text))
            else:
                {"docx": _docx, "pdf": _pdf}[kind](file, document.text)
            written[document.text] = file
    return path

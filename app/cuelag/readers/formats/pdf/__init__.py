"""PDF, in reading order, with the marks of typesetting undone."""

import io
import re
import threading
import unicodedata
from contextlib import closing

import pypdfium2 as pdfium

from cuelag.errors import InputError, LimitError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import Prose, parsing
from cuelag.readers.formats.pdf.flow import flowed
from cuelag.readers.formats.pdf.hyphens import dehyphenated
from cuelag.readers.formats.pdf.layout import Block, blocks_of
from cuelag.readers.inflation import pdf_size
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

# PDFium may not be called from two threads at once, even for different files.
_PDFIUM = threading.Lock()
_SCANNED_PAGE_CHARACTERS = 60
# Laying out a page takes about a hundred times its size in memory. Real pages unpack to less than
# twenty times their size.
_MOST_INFLATION = 50
_SMALL = 2 * 10**6
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\ufffd\uffff]")


def read(source: Source, limits: Limits) -> Prose:
    """The text, without page numbers and running heads."""
    with opened_at_random(source) as stream:
        data = stream.read()
    if b"%PDF" not in data[:1024]:
        raise InputError("The file is not a PDF, whatever its name says.")
    if b"%%EOF" not in data[-4096:]:
        raise InputError("The PDF is truncated. Download or save it again.")
    most = max(_SMALL, _MOST_INFLATION * len(data))
    if pdf_size(io.BytesIO(data), most) > most:
        raise LimitError(
            f"The PDF unpacks to more than {_MOST_INFLATION} times its size. Save it as text."
        )
    with _PDFIUM, parsing("a PDF"):
        pages, scanned = _pages(data, limits)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), flowed(pages))
    text, unknown = _NO_LETTER.subn("\ufffd", dehyphenated(text, source.language))
    if not text.strip() or len(scanned) == len(pages):
        raise InputError("The PDF has no text: it may be a scan. Run text recognition (OCR) on it.")
    if unknown > len(text) / 20:
        raise InputError("The PDF's fonts do not say which letters they draw. Run OCR on it.")
    notes = [f"Pages that are scans were not read: {', '.join(map(str, scanned))}."]
    return Prose(text, notes=tuple(notes if scanned else ()))


def _pages(data: bytes, limits: Limits) -> tuple[list[list[Block]], list[int]]:
    """Each page's blocks, and the numbers of the pages that are pictures."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("The PDF is encrypted. Save a copy with no password.") from error
        raise
    pages, scanned, size = [], [], 0
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage()
                size += text.count_chars()
                limits.check("max_document_bytes", size, "The text holds")
                pages.append(blocks_of(text, *page.get_bbox()[1::2]))
                if text.count_chars() < _SCANNED_PAGE_CHARACTERS and _is_picture(page):
                    scanned.append(number)
    return pages, scanned


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return any((x1 - x0) * (y1 - y0) > width * height / 2 for x0, y0, x1, y1 in bounds)

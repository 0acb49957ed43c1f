"""PDF, in reading order, with the marks of typesetting undone."""

import io
import re
import threading
import unicodedata

from cuelag.errors import InputError, LimitError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import Prose
from cuelag.readers.formats.pdf.flow import flowed
from cuelag.readers.formats.pdf.hyphens import dehyphenated
from cuelag.readers.formats.pdf.pages import read_pages, read_pages_capped
from cuelag.readers.inflation import is_measurable, pdf_size
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_PDFIUM = threading.Lock()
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
    with _PDFIUM:
        pages, scanned = (read_pages if is_measurable(data) else read_pages_capped)(data, limits)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), flowed(pages))
    text, unknown = _NO_LETTER.subn("\ufffd", dehyphenated(text, source.language))
    if not text.strip() or len(scanned) == len(pages):
        raise InputError("The PDF has no text: it may be a scan. Run text recognition (OCR) on it.")
    if unknown > len(text) / 20:
        raise InputError("The PDF's fonts do not say which letters they draw. Run OCR on it.")
    notes = [f"Pages that are scans were not read: {', '.join(map(str, scanned))}."]
    return Prose(text, notes=tuple(notes if scanned else ()))

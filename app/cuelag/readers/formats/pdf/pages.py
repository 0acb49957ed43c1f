"""A PDF's pages as blocks of text, read in this process or in one with a cap on what it may use."""

import pickle
import subprocess
import sys
from contextlib import closing, suppress

import pypdfium2 as pdfium

from cuelag.errors import CuelagError, InputError, LimitError
from cuelag.readers.formats import parsing
from cuelag.readers.formats.pdf.layout import Block, blocks_of
from cuelag.readers.options import Limits

Pages = tuple[list[list[Block]], list[int]]
"""Each page's blocks, and the numbers of the pages that are pictures."""

_SCANNED_PAGE_CHARACTERS = 60
# What any file may use, and how much more for each of its bytes.
_MEMORY, _MEMORY_A_BYTE = 200 * 10**6, 200
_SECONDS, _SECONDS_A_BYTE = 5, 2e-5
# On a busy machine, a second of the processor's takes several of the clock's.
_CLOCK_SECONDS_TO_ONE = 12


def read_pages(data: bytes, limits: Limits) -> Pages:
    """PDFium may not be called from two threads at once, even for different files."""
    with parsing("a PDF"), closing(_opened(data)) as document:
        pages, scanned, size = [], [], 0
        tex = "TeX" in document.get_metadata_value("Producer")
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage()
                size += text.count_chars()
                limits.check("max_document_bytes", size, "The text holds")
                pages.append(blocks_of(text, *page.get_bbox()[1::2], tex=tex))
                if text.count_chars() < _SCANNED_PAGE_CHARACTERS and _is_picture(page):
                    scanned.append(number)
    return pages, scanned


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("The PDF is encrypted. Save a copy with no password.") from error
        raise


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return any((x1 - x0) * (y1 - y0) > width * height / 2 for x0, y0, x1, y1 in bounds)


def read_pages_capped(data: bytes, limits: Limits) -> Pages:
    """For a file whose unpacked size cannot be known beforehand."""
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import answer; answer()"
    try:
        printed = subprocess.run(
            [sys.executable, "-I", "-c", program, *sys.path],
            input=pickle.dumps((data, limits)),
            capture_output=True,
            timeout=_CLOCK_SECONDS_TO_ONE * _seconds(data),
            check=True,
        ).stdout
    except subprocess.SubprocessError as error:
        raise LimitError(
            "The PDF takes far more time or memory than its size calls for. Save it as text."
        ) from error
    found: Pages | CuelagError = pickle.loads(printed)
    if isinstance(found, CuelagError):
        raise found
    return found


def answer() -> None:
    """The capped process's side of `read_pages_capped`."""
    data, limits = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        memory = _MEMORY + _MEMORY_A_BYTE * len(data)
        caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: _seconds(data)}
        for kind, cap in (caps | {resource.RLIMIT_DATA: memory}).items():
            with suppress(ValueError):  # A lower cap is in force.
                resource.setrlimit(kind, (cap, cap))
    try:
        pickle.dump(read_pages(data, limits), sys.stdout.buffer)
    except CuelagError as error:
        pickle.dump(error, sys.stdout.buffer)


def _seconds(data: bytes) -> int:
    return int(_SECONDS + _SECONDS_A_BYTE * len(data))

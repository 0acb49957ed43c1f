"""What a file with compressed parts unpacks to, measured without keeping it."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

_BLOCK = 1 << 20
_STREAM = re.compile(rb"stream(?<!endstream)\r?\n")
# Text is read without decoding pictures or attached files.
_UNREAD = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
# Encryption, other kinds of compression, and filters that are named elsewhere or in code.
_UNMEASURED = re.compile(
    rb"/(?:Encrypt\b|LZW|RunLength|ASCIIHex|Brotli"
    rb"|Filter[\s\[]*+(?:/\w++\s*+){0,4}(?:\d|/RL\b|/AHx|/\w*#))"
)


def zip_size(stream: BinaryIO, most: int) -> int:
    """The size of a docx's or a workbook's parts. If it is damaged, its own reader says so."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(stream) as parts:
        return sum(info.file_size for info in parts.infolist())
    return 0


def pdf_size(stream: BinaryIO, most: int) -> int:
    """The size of a PDF's deflated streams. Measuring stops once it is past `most`."""
    data, size, at = stream.read(), 0, 0
    while size <= most and (found := _STREAM.search(data, at)):
        header = data[at : found.start()].rpartition(b"obj")[2]
        at = end if (end := data.find(b"endstream", found.end())) >= 0 else len(data)
        if _UNREAD.search(header) or b"/Fl" not in header:
            continue
        packed = data[found.end() : at]
        blocks = iter([_ascii85(packed) if re.search(rb"/A(?:SCII)?85", header) else packed])
        for _ in re.findall(rb"/Fl(?:ateDecode)?\b", header)[:4]:
            blocks = _inflated(blocks)
        with suppress(zlib.error):
            while size <= most and (block := next(blocks, b"")):
                size += len(block)
    return size


def is_measurable(pdf: bytes) -> bool:
    """Whether `pdf_size` sees all that the PDF unpacks to."""
    return not _UNMEASURED.search(pdf)


def _inflated(blocks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for block in blocks:
        while not inflater.eof and (piece := inflater.decompress(block, _BLOCK)):
            yield piece
            block = inflater.unconsumed_tail


def _ascii85(text: bytes) -> bytes:
    """`base64.a85decode` would take longer than reading the page."""
    import numpy as np

    digits = b"".join(text.partition(b"~")[0].split()).replace(b"z", b"!!!!!")
    groups = np.frombuffer(digits + b"u" * (-len(digits) % 5), np.uint8).reshape(-1, 5)
    return ((groups - np.uint32(33)) @ 85 ** np.arange(4, -1, -1)).astype(">u4").tobytes()


UNPACKED_SIZE = {
    **dict.fromkeys([".docx", ".xlsx", ".xlsm", ".xls", ".ods"], zip_size),
    ".pdf": pdf_size,
}

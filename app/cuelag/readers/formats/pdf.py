"""PDF, in reading order, with the marks of typesetting undone."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTContainer, LTImage, LTItem, LTPage, LTTextBox
from pdfminer.pdfdocument import PDFEncryptionError

from cuelag.errors import InputError
from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import Prose, parsing
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source
from cuelag.text.languages import english_words

_MARGIN = 0.09
_SCANNED_PAGE_WORDS = 10
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)([-\u00ad\u2010])\n([^\W\d]+)")


@dataclass(frozen=True)
class _Box:
    """A block of lines. `furniture` is set in a page's margin: its text, whatever its numbers."""

    text: str
    furniture: str | None


def read(source: Source, limits: Limits) -> Prose:
    """The text, without page numbers and running heads."""
    pages: list[list[_Box]] = []
    scanned, size = [], 0
    with opened_at_random(source) as stream, parsing("a PDF"):
        if b"%PDF" not in stream.read(1024):
            raise InputError("The file is not a PDF, whatever its name says.")
        stream.seek(max(stream.seek(0, io.SEEK_END) - 4096, 0))
        if b"%%EOF" not in stream.read():
            raise InputError("The PDF is truncated. Download or save it again.")
        try:
            for page in extract_pages(stream, laparams=LAParams(all_texts=True)):  # type: ignore[arg-type]
                items = list(_items(page))
                pages.append([_box(item, page) for item in items if isinstance(item, LTTextBox)])
                size += sum(len(box.text) for box in pages[-1])
                limits.check("max_document_bytes", size, "The text holds")
                area = page.width * page.height
                if sum(len(box.text.split()) for box in pages[-1]) < _SCANNED_PAGE_WORDS and any(
                    isinstance(item, LTImage) and item.width * item.height > area / 2
                    for item in items
                ):
                    scanned.append(len(pages))
        except PDFEncryptionError as error:
            raise InputError("The PDF is encrypted. Save a copy with no password.") from error
    text = _dehyphenated(_flowed(pages))
    if not text.strip() or len(scanned) == len(pages):
        raise InputError("The PDF has no text: it may be a scan. Run text recognition (OCR) on it.")
    if text.count("(cid:") > len(text.split()) / 10:
        raise InputError("The PDF's fonts do not say which letters they draw. Run OCR on it.")
    notes = [f"Pages that are scans were not read: {', '.join(map(str, scanned))}."]
    return Prose(re.sub(r"\(cid:\d+\)", "\ufffd", text), notes=tuple(notes if scanned else ()))


def _items(item: LTItem) -> Iterator[LTItem]:
    if isinstance(item, LTContainer) and not isinstance(item, LTTextBox):
        for child in item:
            yield from _items(child)
    else:
        yield item


def _box(box: LTTextBox, page: LTPage) -> _Box:
    text = "\n".join(" ".join(line.split()) for line in box.get_text().strip().split("\n"))
    text = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    marginal = box.y0 > (1 - _MARGIN) * page.height or box.y1 < _MARGIN * page.height
    return _Box(text, re.sub(r"\d+", "#", text.lower()) if marginal else None)


def _flowed(pages: list[list[_Box]]) -> str:
    """The boxes as paragraphs. A sentence runs on over the end of a column or of a page."""
    uses = Counter(mark for page in pages for mark in {box.furniture for box in page})
    texts = [
        box.text
        for page in pages
        for box in page
        if box.text
        and not (
            box.furniture is not None
            and (
                _PAGE_NUMBER.fullmatch(box.furniture)
                or uses[box.furniture] > max(len(pages) / 3, 1)
            )
        )
    ]
    lengths = sorted(len(line) for text in texts for line in text.split("\n"))
    parts = texts[:1]
    for before, text in pairwise(texts):
        last = before.rpartition("\n")[2]
        unfinished = not re.search(r"""[.?!:)\]]["'”’]?$""", last)
        full = len(last) > 0.7 * lengths[len(lengths) * 3 // 4]
        runs_on = unfinished and (full or text[0].islower() or last.endswith("-"))
        parts += ["\n" if runs_on else "\n\n", text]
    return "".join(parts)


def _dehyphenated(text: str) -> str:
    """Join "eco-/nomic", but keep the hyphen of "middle-/class"."""
    words = Counter(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text.lower())))
    compounds = set(re.findall(r"(?=\b(\w+-\w+))", text.lower()))
    english = 50 * sum(words[word] for word in ("the", "and", "of", "we")) > words.total()

    def mend(found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[3].lower()
        known = english_words() if english else words
        if found[2] == "\u00ad" or words[left + right]:
            keep = False
        elif f"{left}-{right}" in compounds or (found[3].istitle() and len(right) > 1):
            keep = True
        else:
            keep = not known[left + right] and bool(known[left] and known[right])
        return f"{found[1]}{'-' if keep else ''}{found[3]}"

    return _BROKEN_WORD.sub(mend, text)

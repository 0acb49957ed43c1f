"""Word's docx, as it reads with its tracked changes accepted."""

import zipfile
from typing import IO

from lxml import etree

from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import MARKUP_ALLOWANCE, Prose, parsing, refuse_encrypted
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What was deleted or moved away, a second copy for older programs, and a guide to pronunciation.
_UNREAD = ("del", "moveFrom", "Fallback", "rt")
_NOTES = ("footnoteReference", "endnoteReference")
_TAGS = [f"{{*}}{name}" for name in ("p", "t", "tr", *_CHARACTERS, *_UNREAD, *_NOTES)]


def read(source: Source, limits: Limits) -> Prose:
    """The body, tables included. Footnotes, comments and page headers are not spoken."""
    refuse_encrypted(source)
    with opened_at_random(source) as stream, parsing("a Word document"):
        parts = zipfile.ZipFile(stream)
        body = parts.getinfo(_body_name(parts))
        size = body.file_size // MARKUP_ALLOWANCE - 10**6
        limits.check("max_document_bytes", size, "The text holds")
        with parts.open(body) as markup:
            paragraphs, annotated = _paragraphs(markup)
    notes = ("Its footnotes are left out.",) if annotated else ()
    return Prose("\n\n".join(filter(None, map(_tidy, paragraphs))), notes=notes)


def _body_name(parts: zipfile.ZipFile) -> str:
    """Word Online, for one, does not call it word/document.xml."""
    if "word/document.xml" in parts.namelist():
        return "word/document.xml"
    with parts.open("_rels/.rels") as markup:
        for _, link in etree.iterparse(markup, resolve_entities=False):
            if link.get("Type", "").endswith("/officeDocument"):
                return str(link.get("Target")).lstrip("/")
    raise ValueError("it has no body")


def _paragraphs(markup: IO[bytes]) -> tuple[list[str], bool]:
    """The paragraphs, and whether they refer to notes. Each leaves memory once it is read."""
    paragraphs: list[str] = []
    # A text box has paragraphs of its own, inside the one that it is anchored to.
    unfinished: list[list[str]] = [[]]
    unread, annotated = 0, False
    for event, element in etree.iterparse(
        markup, ("start", "end"), tag=_TAGS, resolve_entities=False, huge_tree=True
    ):
        name, starts = str(element.tag).rpartition("}")[2], event == "start"
        if name in _UNREAD:
            unread += 1 if starts else -1
        elif unread:
            continue
        elif starts:
            unfinished += [[]] if name == "p" else []
        elif name == "t":
            unfinished[-1].append((element.text or "").replace("\n", " "))
        elif name in _CHARACTERS:
            unfinished[-1].append(_CHARACTERS[name])
        elif name in _NOTES:
            annotated = True
        else:
            paragraphs += ["".join(unfinished.pop())] if name == "p" else []
            element.clear()
            while (before := element.getprevious()) is not None:
                next(element.iterancestors()).remove(before)
    return paragraphs, annotated


def _tidy(paragraph: str) -> str:
    return "\n".join(" ".join(line.split()) for line in paragraph.strip().split("\n"))

"""Word's docx, as it reads with its tracked changes accepted."""

import zipfile

import mammoth  # type: ignore[import-untyped]

from cuelag.readers.archives import opened_at_random
from cuelag.readers.formats import MARKUP_ALLOWANCE, Prose, parsing, refuse_encrypted
from cuelag.readers.formats.blocks import parse, text_of
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_NOTES = " | ".join(
    f"//li[starts-with(@id, '{kind}-')] | //a[starts-with(@id, '{kind}-ref-')]"
    for kind in ("footnote", "endnote")
)


def read(source: Source, limits: Limits) -> Prose:
    """The body, tables included. Footnotes, comments and page headers are not spoken."""
    refuse_encrypted(source)
    with opened_at_random(source) as stream, parsing("a Word document"):
        with zipfile.ZipFile(stream) as parts:
            size = sum(
                part.file_size for part in parts.infolist() if part.filename.endswith(".xml")
            )
        limits.check("max_document_bytes", size // MARKUP_ALLOWANCE - 10**6, "The text holds")
        converted = mammoth.convert_to_html(
            stream, convert_image=lambda _: [], include_embedded_style_map=False
        )
    notes = ("Its footnotes are left out.",) if "note-ref-" in converted.value else ()
    return Prose(text_of(parse(converted.value, _NOTES)), notes=notes)

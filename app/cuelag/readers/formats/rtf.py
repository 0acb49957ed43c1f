"""Rich Text Format."""

from striprtf.striprtf import rtf_to_text

from cuelag.errors import InputError
from cuelag.readers.formats import Prose, parsing, whole_text
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source


def read(source: Source, limits: Limits) -> Prose:
    """The text, a paragraph a line."""
    markup = whole_text(source, limits).strip("\0 \n")
    if not markup.startswith("{\\rtf"):
        raise InputError("The file is not RTF, whatever its name says. Its format is unknown.")
    if _braces(markup, "{") > _braces(markup, "}"):
        raise InputError("The file is truncated: its RTF stops before the end.")
    with parsing("RTF"):
        text: str = rtf_to_text(markup)  # type: ignore[no-untyped-call]
    # RTF writes a character such as an emoji as two halves.
    return Prose(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip())


def _braces(markup: str, brace: str) -> int:
    return markup.count(brace) - markup.replace("\\\\", "").count(f"\\{brace}")

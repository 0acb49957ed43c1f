"""HTML as paragraphs of text. Markdown comes this way too."""

# ruff: noqa: SIM905

import re

from lxml import etree, html

_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details div dl dt figcaption figure
    footer h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table tr td th ul
    """.split()
)
_NEVER_SHOWN = "//head | //script | //style | //template | //noscript | //svg | //select"


def parse(markup: str, without: str = "") -> html.HtmlElement:
    """The tree of a page, less what is never shown and what the XPath `without` finds."""
    parser = html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = html.document_fromstring(f"{markup}<p></p>".encode(errors="replace"), parser)
    for element in root.xpath(f"{_NEVER_SHOWN} | {without}" if without else _NEVER_SHOWN):
        element.drop_tree()
    return root


def text_of(root: html.HtmlElement) -> str:
    """The text below an element, with a blank line between blocks."""
    parts, preformatted = [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if element.tag == "pre":
            preformatted += 1 if starts else -1
        if element.tag in _BLOCKS:
            parts.append("\n\n")
        elif element.tag == "br" and starts:
            parts.append("\n")
        text = (element.text if starts else element is not root and element.tail) or ""
        parts.append(text if preformatted else text.replace("\n", " "))
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

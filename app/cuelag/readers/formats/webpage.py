"""A saved web page, without its menus, scripts and other furniture.

Extractors that score paragraphs drop short ones, and a speech has many. So only what the page's
own markup calls furniture is taken out.
"""

import re

from lxml.html import HtmlElement

from cuelag.readers.formats import Prose, parsing, whole_text
from cuelag.readers.formats.blocks import parse, text_of
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_TAGS = frozenset({"nav", "aside", "header", "footer", "form", "button", "dialog", "figcaption"})
_NAMES = re.compile(
    r"""(?:^|[\s_-])(?:nav|navbar|navigation|menu|menubar|sidebar|footer|header|masthead|banner
    |breadcrumbs?|cookies?|consent|share|sharing|newsletter|comments|related|advert|advertisement
    |ads|pagination|contentinfo|complementary|sr-only|skip-link)(?:$|[\s_-])""",
    re.VERBOSE | re.IGNORECASE,
)
_HIDDEN = "//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')] | //iframe"


def read(source: Source, limits: Limits) -> Prose:
    """The page's main text."""
    markup = whole_text(source, limits)
    with parsing("a web page"):
        root = parse(markup, _HIDDEN)
    root = next(iter(root.xpath("//main[normalize-space()] | //*[@role='main']")), root)
    whole = _length(root) - _linked(root)
    for element in list(root.iterdescendants()):
        # A wrapper with a class such as "has-sidebar" holds the speech itself.
        if _is_furniture(element) and not _holds_the_text(element, whole):
            element.drop_tree()
    return Prose(text_of(root))


def _length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _linked(element: HtmlElement) -> int:
    return sum(_length(link) for link in element.iterfind(".//a[@href]"))


def _is_furniture(element: HtmlElement) -> bool:
    names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
    if element.tag in _TAGS or _NAMES.search(names):
        return True
    listing = element.tag in ("ul", "ol", "div", "td", "p")
    links = len(element.findall(".//a[@href]")) if listing else 0
    return links > 1 and _linked(element) > 0.85 * _length(element)


def _holds_the_text(element: HtmlElement, whole: int) -> bool:
    named = element.tag not in _TAGS - {"form"}
    return named and 2 * (_length(element) - _linked(element)) > whole

"""An export from a news database, such as Nexis, Factiva or ProQuest, as its articles."""

import re
from dataclasses import dataclass

from cuelag.errors import InputError
from cuelag.readers.dates import iso_date

_OPENS = re.compile(
    r"(?im)^[ \t]*(?:\d+ of \d+ documents?|(?:dokument|document) \d+ (?:von|de|of|van) \d+)[ \t]*$"
)
_CLOSES = re.compile(r"(?m)^[ \t]*(?:End of Document|Document [A-Za-z0-9]{25})[ \t]*$")
_FIELD = re.compile(
    r"""(?i)[ \t]*(byline|section|length|dateline|highlight|load-date|language|publication-type
    |journal-code|document-type|graphic|url|subject|organization|person|geographic|industry|company
    |autor|rubrik|länge|sprache|update):[ \xa0]*(.*)""",
    re.VERBOSE | re.DOTALL,
)
_FURNITURE = re.compile(
    r"(?i)(?:copyright|\(c\)|©) ?\d{4}.{0,200}|all rights reserved\.?|classification"
)
_DATE = re.compile(r"(?:\w+ \d\d?,|\d\d?\.? \w+) \d{4}")
_FACTIVA_LENGTH = re.compile(r"(?m)^[\d,]+ words$")
_FACTIVA_END = re.compile(r"(?im)^(?:copyright|\(c\)|©).*$")
_RULE = re.compile(r"(?m)^_{20,}[ \t]*$")
_PROQUEST_FIELD = re.compile(
    r"\n\s*\n(Author|Publication (?:info|title|date|year)|Abstract|Links|Full text|Subject|Location"
    r"|People|Company / organization|Title|Credit|Section|Publisher|ProQuest document ID): "
)
_COLUMNS = {"byline": "author", "autor": "author", "section": "section", "rubrik": "section"}
_HEAD_PARAGRAPHS = 14


@dataclass(frozen=True)
class Article:
    """An article's body, and what the database says of it."""

    text: str
    metadata: dict[str, str]


def articles(text: str) -> list[Article]:
    """The articles of an export, or none if the text is not one."""
    if "ocument" not in text and "OCUMENT" not in text and "okument" not in text:
        return []
    if "ProQuest document ID" in text and len(parts := _RULE.split(text)) > 1:
        return [_proquest(part) for part in parts if "ProQuest document ID" in part]
    if len(parts := _OPENS.split(text)) > 1:
        parts = parts[1:]
    elif len(parts := _CLOSES.split(text)) > 1:
        parts = [part for part in parts if part.strip()]
    else:
        return []
    found = list(map(_article, parts))
    # Other files may end with those words too, but they have no such heads.
    return [] if 2 * found.count(None) >= len(found) else [
        article or Article(part.strip(), {}) for article, part in zip(found, parts, strict=True)
    ]  # fmt: skip


def _article(text: str) -> Article | None:
    length = _FACTIVA_LENGTH.search(text, 0, 1000)
    if length and (end := _FACTIVA_END.search(text, length.end(), length.end() + 500)):
        return _factiva(text[: length.start()], text[length.end() : end.start()], text[end.end() :])
    # A field starts a line, whether or not an empty one comes before it.
    lines = (f"\n{x}" if _FIELD.match(x) or x.strip() == "Body" else x for x in text.split("\n"))
    spaced = re.sub(r"(?m)^Body[ \t]*$", "Body\n", "\n".join(lines))
    paragraphs = [part.strip() for part in re.split(r"\n[ \t]*\n", spaced) if part.strip()]
    head = paragraphs[:_HEAD_PARAGRAPHS]
    fields = [at for at, paragraph in enumerate(head) if _FIELD.match(paragraph)]
    if "Body" in head:
        start = head.index("Body") + 1
    elif fields:
        start = next(at for at in range(fields[0], len(head) + 1) if at not in fields)
    else:
        return None
    top = [
        line.strip()
        for paragraph in head[: fields[0] if fields else start - 1]
        for line in paragraph.split("\n")
        if not _FURNITURE.fullmatch(line.strip())
    ]
    metadata = _described(top, title_first="Body" in head)
    for found in filter(None, map(_FIELD.match, paragraphs[:start])):
        if column := _COLUMNS.get(found[1].lower()):
            metadata[column] = found[2]
    body = paragraphs[start:]
    while body and (_FIELD.match(body[-1]) or _FURNITURE.match(body[-1])):
        body.pop()
    return Article("\n\n".join(body), metadata)


def _described(lines: list[str], title_first: bool) -> dict[str, str]:
    """The source comes before the date, and the title before both or after them."""
    for at, line in enumerate(lines):
        if at and (date := _date(line)):
            title = lines[max(at - 2, 0)] if title_first else " ".join(lines[at + 1 :][-1:])
            return {"title": title, "source": lines[at - 1], "date": date}
    return {"title": lines[0 if title_first else -1]} if lines else {}


def _factiva(above: str, below: str, body: str) -> Article:
    top = [line.strip() for line in above.split("\n") if line.strip()]
    rest = [line.strip() for line in below.split("\n") if re.search(r"[^\W\d]", line)]
    metadata = {"author": top.pop()[3:]} if top and top[-1].startswith("By ") else {}
    metadata |= {"title": top[-1]} if top else {}
    metadata |= {"date": _date(rest[0]), "source": rest[1]} if len(rest) > 1 else {}
    return Article(body.strip(), metadata)


def _proquest(text: str) -> Article:
    title, *rest = _PROQUEST_FIELD.split(text)
    fields = dict(zip(rest[::2], map(str.strip, rest[1::2]), strict=True))
    metadata = {
        "title": fields.get("Title", title.strip()),
        "source": fields.get("Publication title", ""),
        "date": _date(fields.get("Publication date", "")),
        "author": fields.get("Author", ""),
    }
    return Article(fields.get("Full text", ""), metadata)


def _date(line: str) -> str:
    try:
        return iso_date(found[0]) if len(line) < 80 and (found := _DATE.search(line)) else ""
    except InputError:
        return ""

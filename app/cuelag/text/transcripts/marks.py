"""Times and page marks, which a transcriber or a printer put among the words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cuelag.text.transcripts.directions import Span, merged

CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,:]\d{1,3})?"
_RANGE = rf"{CLOCK}(?: ?(?:-->|[-–]) ?{CLOCK})?"
TIME = (
    rf"(?:\[(?:Time:)? ?{_RANGE} ?\]|\{{{_RANGE}\}}|\({_RANGE}\)|<{_RANGE}>"
    rf"|#{CLOCK}(?:-\d)?#|{_RANGE}(?![\d:]))"
)

_MINUTES = re.compile(r":(?<=\d:)\d")
_BRACKETED_TIME = re.compile(rf"[\[(<#{{](?:Time:)? ?{_RANGE}(?:-\d)? ?[\])>#}}]")
_LEADING_TIME = re.compile(
    rf"\n[ \t]*+(?=\d)(?P<mark>(?:\d+\n(?=.*-->))?{_RANGE})"
    r"(?:(?P<alone>[ \t]*$)|[ \t](?![ap]\.?m\b))",
    re.MULTILINE,
)
_PAGE = r"(?:pages?|pp?\.|seite|página|pagina|col(?:umn|\.))"
_BRACKETED_PAGE = re.compile(
    rf"\[\[?(?:{_PAGE} ?[A-Z]{{0,2}}\d[\w-]{{0,12}}|page break|Congressional Record[^\]]*)\]\]?",
    re.IGNORECASE,
)
_PAGE_LINE = re.compile(
    rf"""\n[ \t\f]*+(?=[-–—=\d{{pPsScCF●])(?P<mark>
        (?:[-–—=]+\ ?)?(?i:{_PAGE})\ (?:\|\ )?[A-Z]?\d+[A-Z]{{0,2}}(?:\ ?(?:of|/|von|de|sur)\ ?\d+)?
            (?:\ ?[-–—=]+)?
      | [-–—]\ ?\d{{1,4}}\ ?[-–—] | \d\d?\ \w+\ \d{{4}}\ ?:\ Column\ \w+
      | \{{time\}}\ +\d{{4}} | (?P<hour>\d\d?[.:]\d\d\ ?[ap]\.?m\.?)
      | \d{{1,4}}\ \|\ P\ ?a\ ?g\ ?e | ●\ ?\(\d{{4}}\) | \d\d?\ minutes?,\ \d\d?\ seconds?
      | From\ the\ Congressional\ Record\ Online.*
      | (?P<number>\d{{1,4}})
    )[ \t]*$""",
    re.VERBOSE | re.MULTILINE,
)
_ENTRY = re.compile(r"[A-Z\d][^.?!:]{0,60}")
# Numbered items come closer together than the numbers of pages do.
_SHORTEST_PAGE = 400
_FIRST_YEAR = 1700
_LONGEST_MARK = 200


def find_marks(text: str) -> list[Span]:
    """The times, such as "(01:15)", and the page marks, such as "[[Page H101]]"."""
    lines = "\n" + text
    pages = list(_PAGE_LINE.finditer(lines))
    numbers = [found for found in pages if found["number"]]
    paged = {
        page
        for one, other in pairwise(numbers)
        if 0 < int(other["number"]) - int(one["number"]) < 3
        and other.start() - one.end() > _SHORTEST_PAGE
        and int(other["number"]) < _FIRST_YEAR
        for page in (one, other)
    }
    paged = paged if len(paged) > max(2, len(numbers) / 2) else set()
    found = [page for page in pages if page in paged or not page["number"]]
    found = [page for page in found if not (page["hour"] and _is_listed(lines, page))]
    timed = _MINUTES.search(text)
    leading = list(_LEADING_TIME.finditer(lines)) if timed else []
    running = _running([time["mark"] for time in leading])
    found += [time for time in leading if running or _is_certain(time["mark"], time["alone"])]
    spans = [(mark.start("mark") - 1, mark.end("mark") - 1) for mark in found]
    if "[" in text:
        spans += (page.span() for page in _BRACKETED_PAGE.finditer(text))
    if timed:
        times = list(_BRACKETED_TIME.finditer(text))
        running = _running([time[0] for time in times])
        for time in times:
            # "(3:16)" may be a verse, unless it starts a line or follows a label.
            before = text[max(time.start() - 2, 0) : time.start()].rstrip(" ")
            if running or time[0][0] != "(" or before[-1:] in "\n:" or _is_certain(time[0][1:]):
                spans.append(time.span())
    return merged(spans)


def _is_listed(text: str, hour: re.Match[str]) -> bool:
    """Whether an hour is in a timetable. One that is a mark stands beside prose or a page's."""
    before = text[max(hour.start() - _LONGEST_MARK, 0) : hour.start()].strip().rpartition("\n")[2]
    after = text[hour.end() : hour.end() + _LONGEST_MARK].strip().partition("\n")[0]
    return all(
        _ENTRY.fullmatch(line) and not _PAGE_LINE.match(f"\n{line}") for line in (before, after)
    )


def _is_certain(time: str, alone: str | None = None) -> bool:
    """Whether this is neither a verse, a score nor an hour of the day."""
    return alone is not None or time.startswith("0") or time.count(":") > 1


def _running(times: list[str]) -> bool:
    """Whether these are the readings of one clock, which started with the recording."""
    clocks = [[int(n) for n in re.findall(r"(\d+):(\d+)", time)[0]] for time in times]
    return len(clocks) > 2 and clocks[0][0] < 2 and all(a <= b for a, b in pairwise(clocks))


def marks_in_sentences(text: str, left_out: Sequence[Span]) -> list[Span]:
    """The marks among `left_out` that stand inside a sentence, with the space around them.

    Anything else that is left out parts the words on either side of it, and these must not.
    """
    marks = [(start, end) for start, end in left_out if _are_marks(text[start:end])]
    found = []
    for start, end in _with_their_space(text, marks):
        line = text[max(start - 80, 0) : start].rpartition("\n")[2]
        # A line of capitalised words before a time is a label or a heading.
        named = all(not word[0].islower() for word in line.split()) and not line.isupper()
        runs_on = not named or (text[end : end + 1].islower() and len(line.split()) not in (2, 3))
        if runs_on and line[-1:].isalnum() and text[end : end + 1].isalnum():
            found.append((start, end))
    return found


def _are_marks(text: str) -> bool:
    if len(text) > _LONGEST_MARK:
        return False
    return not _PAGE_LINE.sub("", "\n" + _BRACKETED_PAGE.sub("", re.sub(TIME, "", text))).strip()


def _with_their_space(text: str, spans: list[Span]) -> list[Span]:
    wider = []
    for start, end in spans:
        while start and text[start - 1].isspace():
            start -= 1
        while text[end : end + 1].isspace():
            end += 1
        wider.append((start, end))
    return merged(wider)

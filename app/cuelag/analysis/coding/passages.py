"""Cutting a document into passages of whole sentences, in its speaker's own words."""

import re
from collections.abc import Iterator

from cuelag.documents import Document
from cuelag.text.transcripts.names import ABBREVIATIONS

Span = tuple[int, int]

# A full stop that may end a sentence, with the first letter of the next; or else a blank line.
_BREAK = re.compile(r"[.!?…।؟。][\"'”’»)\]]*\s+(?=\W*(\w))|\n\s*\n\s*")
_ABBREVIATED = re.compile(rf"\b(?:[A-Z]|(?i:{'|'.join(ABBREVIATIONS)})|vs?|No)\.\Z")
_WORD = re.compile(r"\S+\s*")
# A span of this many words that is left out is someone else's turn, and not applause or a time.
_WORDS_IN_A_TURN = 8
# A sentence this many times as long as a passage is text with no punctuation, such as captions.
_LONGEST_SENTENCE = 3
# A whole turn or document is too short to judge if it has less than this part of a passage's words.
_SHORTEST_PASSAGE = 1 / 4


def own_text(document: Document) -> str:
    """The text, with spaces in place of all that is left out. Offsets stay as they are."""
    parts, done = list[str](), 0
    for start, end in sorted(document.left_out):
        start, end = max(start, done), max(end, done)
        parts += document.text[done:start], " " * (end - start)
        done = end
    return "".join([*parts, document.text[done:]])


def cut_passages(document: Document, words: int) -> list[Span]:
    """Passages of `words` or a little more. None runs across someone else's turn.

    What remains of a turn joins the passage before it, unless it is half a passage or more.
    """
    text, found = own_text(document), list[Span]()
    for turn in _turns(document):
        before, start, count = len(found), turn[0], 0
        for end, more in _sentences(text, turn, words):
            if (count := count + more) >= words:
                found.append((start, end))
                start, count = end, 0
        if len(found) > before and count < words / 2:
            found[-1] = found[-1][0], turn[1]
        elif count >= _SHORTEST_PASSAGE * words:
            found.append((start, turn[1]))
    return found


def _turns(document: Document) -> Iterator[Span]:
    done = 0
    for start, end in sorted(document.left_out):
        if len(document.text[start:end].split()) >= _WORDS_IN_A_TURN:
            yield done, max(start, done)
            done = max(end, done)
    yield done, len(document.text)


def _sentences(text: str, turn: Span, words: int) -> Iterator[tuple[int, int]]:
    """Where each sentence ends, and how many words it has."""
    start = turn[0]
    breaks = (found.end() for found in _BREAK.finditer(text, *turn) if _ends_sentence(found))
    for end in (*breaks, turn[1]):
        if (count := len(text[start:end].split())) > _LONGEST_SENTENCE * words:
            yield from ((word.end(), 1) for word in _WORD.finditer(text, start, end))
        else:
            yield end, count
        start = end


def _ends_sentence(found: re.Match[str]) -> bool:
    if not found[1]:
        return True
    stop = found.start() + 1
    return not (found[1].islower() or _ABBREVIATED.search(found.string, max(stop - 6, 0), stop))

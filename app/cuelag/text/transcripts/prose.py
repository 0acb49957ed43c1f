"""An author's own prose that has the shape of a transcript: headings, and questions they answer."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean

from cuelag.text.transcripts.labels import FINISHED, LONGEST_USUAL_TURN, OPENING, Label
from cuelag.text.transcripts.names import is_common_phrase, is_titled

_QUESTIONS = ("q", "question")
_ANSWERS = ("a", "answer")
_ANSWER = re.compile(r"(?<=\?)\s*A(?:nswer)?[:.]\s")
# In words. A column asks in one sentence and answers with an essay, as an interview seldom does.
_LONGEST_WRITTEN_QUESTION = 30
_SHORTEST_WRITTEN_ANSWER = 100
_LONGEST_QUOTED_QUESTION = 300
_MOST_TO_LOOK_UP = 50


def asks_itself(text: str, labels: Sequence[Label]) -> bool:
    """Whether the only labels are the Q and A of a column that answers its own brief questions."""
    asked = [x for x in labels if x.key in _QUESTIONS]
    if not asked or any(x.key not in _QUESTIONS + _ANSWERS for x in labels):
        return False
    if len(asked) == len(labels) and not _ANSWER.search(text, asked[0].end):
        return False
    for label, end in zip(asked, [*(x.start for x in asked[1:]), len(text)], strict=True):
        answer = _ANSWER.search(text, label.end, end)
        stop = answer.start() if answer else text.find("?", label.end, end) + 1
        if not stop or len(text[label.end : stop].split()) > _LONGEST_WRITTEN_QUESTION:
            return False
        # A text that was cut short may end in a question.
        if text[stop:].strip() and len(text[stop:end].split()) < _SHORTEST_WRITTEN_ANSWER:
            return False
    return True


def is_quoted(labels: Sequence[Label], found: Sequence[Label]) -> bool:
    """Whether a text's one label, deep inside it, asks a question that someone else answers.

    `found` are all the candidates, among which is that answer's.
    """
    if len(labels) != 1 or not labels[0].role or labels[0].start <= OPENING:
        return False
    after = next((x for x in found if x.start > labels[0].start), None)
    return bool(after and after.opens and after.start - labels[0].end < _LONGEST_QUOTED_QUESTION)


def are_headings(text: str, labels: Sequence[Label]) -> bool:
    """Whether labels that come back head the parts of a text. None of them is its speaker's."""
    if 3 * sum(is_titled(x.key) or (x.certain and not x.role) for x in labels) > len(labels):
        return False
    turns = [text[x.end : after.start].strip() for x, after in pairwise(labels)]
    if 4 * sum(turn.endswith("?") for turn in turns) >= len(turns):
        return False
    near = text[labels[0].start : labels[-1].end + LONGEST_USUAL_TURN]
    phrases = {key for key in {x.key for x in labels[:_MOST_TO_LOOK_UP]} if _is_phrase(key, near)}
    if mean(map(len, turns)) > 2 * LONGEST_USUAL_TURN and (phrases or labels[0].start > OPENING):
        return True
    # "Verdict: the ferries" is a headline, with its paragraphs below it.
    parts = (turn.partition("\n\n") for turn in turns)
    headlines = [top for top, _, rest in parts if not FINISHED.search(top) and rest.endswith(".")]
    return 2 * len(headlines) > len(turns) or 2 * sum(x.key in phrases for x in labels) > len(
        labels
    )


def _is_phrase(key: str, text: str) -> bool:
    """A surname may be an everyday word, but a first name is not."""
    first, *rest = key.split()
    if not rest or key.startswith("speaker"):
        return False
    if rest[-1] in ("act", "bill") or ({"of", "for"} & {*rest} and not is_titled(key)):
        return True
    return is_common_phrase(first) or f" {first} " in text

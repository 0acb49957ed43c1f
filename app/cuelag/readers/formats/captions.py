"""Subtitles, as SRT or WebVTT."""

import html
import re
from itertools import pairwise

import webvtt

from cuelag.errors import InputError
from cuelag.readers.formats import Prose, parsing, whole_text
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_TIME = r"\d+:\d+:\d+[.,]\d+"
_SRT_HEADING = re.compile(rf"(?m)^(?:[ \t]*\d+[ \t]*\n+)?[ \t]*{_TIME}[^\d\n]+{_TIME}.*")
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^>]+)>")


def read(source: Source, limits: Limits) -> Prose:
    """The captions' lines, unbroken, since a phrase may run from one caption to the next."""
    text = whole_text(source, limits).strip()
    if not text:
        return Prose("")
    timings = re.findall(r"(?m)^\s*[\d:.,]+\s*-->", text)
    with parsing("a file of captions"):
        if text.startswith("WEBVTT"):
            # YouTube puts a line of one space inside a caption, which is no blank line.
            spaced = re.sub(r"(?m)(-->.*\n)[ \t]+\n(?=.)(?!(?:.*\n)?.*-->)", r"\1", text)
            captions = [caption.raw_text for caption in webvtt.from_string(spaced).captions]
            timings = re.findall(r"(?m)^\s*[\d:.,]+\s*-->.*\n.*\S", spaced)
        else:
            captions = _srt_captions(text)
    if len(captions) < len(timings) or not (captions or text.startswith("WEBVTT")):
        raise InputError(
            f"The file is truncated or damaged: {len(captions)} of its captions can be read, and "
            "the times of the rest cannot."
        )
    return Prose("\n".join(_unrolled(_lines(captions))))


def _srt_captions(text: str) -> list[str]:
    """The text between the captions' times, without the styling that some editors write.

    webvtt-py reads SRT too, but refuses a file with a title or with captions that are not numbered.
    """
    plain = re.sub(r"\\[Nn]", "\n", re.sub(r"\{[^{}\n]*\}", "", text)).replace(r"\h", " ")
    return _SRT_HEADING.split(plain)[1:]


def _lines(captions: list[str]) -> list[list[str]]:
    """Each caption's lines, with a change of voice as the label of a turn."""
    speaking = ""

    def label(voice: re.Match[str]) -> str:
        nonlocal speaking
        before, speaking = speaking, voice[1].strip()
        return "" if speaking == before else f"\n>> {speaking}: "

    plain = (html.unescape(re.sub(r"<[^<>]*>", "", _VOICE.sub(label, text))) for text in captions)
    return [[line.strip() for line in text.split("\n") if line.strip()] for text in plain]


def _unrolled(captions: list[list[str]]) -> list[str]:
    """Rolling captions show each line again above the next. Elsewhere a repeat is the speaker's."""
    captions = [lines for lines in captions if lines]
    shared = [0] + [
        max(count for count in range(len(now) + 1) if before[len(before) - count :] == now[:count])
        for before, now in pairwise(captions)
    ]
    rolling = 2 * sum(map(bool, shared)) >= len(captions) and any(
        0 < count < len(lines) for count, lines in zip(shared, captions, strict=False)
    )
    return [
        line for n, lines in zip(shared, captions, strict=False) for line in lines[n * rolling :]
    ]

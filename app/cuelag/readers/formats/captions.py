"""Subtitles, as SRT or WebVTT."""

import html
import re
from itertools import pairwise

import webvtt

from cuelag.errors import InputError
from cuelag.readers.formats import Prose, parsing, whole_text
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_TIMING = r"[ \t]*[\d:.,]+[ \t]*-->.*"
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^>]+)>")


def read(source: Source, limits: Limits) -> Prose:
    """The captions' lines, unbroken, since a phrase may run from one caption to the next."""
    text = whole_text(source, limits).strip()
    if not text:
        return Prose("")
    timings = re.findall(rf"(?m)^{_TIMING}", text)
    with parsing("a file of captions"):
        if text.startswith("WEBVTT"):
            # YouTube puts a line of one space inside a caption, which is no blank line.
            spaced = re.sub(r"(?m)(-->.*\n)[ \t]+\n(?=.)(?!(?:.*\n)?.*-->)", r"\1", text)
            captions = [caption.raw_text for caption in webvtt.from_string(spaced).captions]
            timings = re.findall(rf"(?m)^{_TIMING}\n.*\S", spaced)
        else:
            captions = _srt_captions(text) if timings else []
    if len(captions) < len(timings) or not (captions or text.startswith("WEBVTT")):
        raise InputError(
            f"The file is truncated or damaged: {len(captions)} of its captions can be read, and "
            "the times of the rest cannot."
        )
    return Prose("\n".join(_unrolled(_lines(captions))))


def _srt_captions(text: str) -> list[str]:
    """Each caption's text, without the styling that some editors write in braces."""
    # webvtt-py skips a caption with no number or no text, so each gets a number and an empty tag.
    whole = re.sub(rf"(?m)^(?:[ \t]*\d+[ \t]*\n+)?({_TIMING})", r"0\n\1\n<c>", text)
    captions = webvtt.WebVTT.from_buffer([whole], format="srt").captions
    return [re.sub(r"\{[^{}]*\}|\\[Nnh]", _unstyled, caption.raw_text) for caption in captions]


def _unstyled(mark: re.Match[str]) -> str:
    return {r"\N": "\n", r"\n": "\n", r"\h": " "}.get(mark[0], "")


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

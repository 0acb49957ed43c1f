"""Markdown, with any front matter as metadata."""

import re
from contextlib import suppress

import yaml
from markdown_it import MarkdownIt

from cuelag.readers.formats import Prose, whole_text
from cuelag.readers.formats.blocks import parse, text_of
from cuelag.readers.options import Limits
from cuelag.readers.sources import Source

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{1,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)


def read(source: Source, limits: Limits) -> Prose:
    """The words that a reader of the rendered page would see."""
    text, metadata = whole_text(source, limits), {}
    if front := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, RecursionError):
            if isinstance(values := yaml.load(front[1], yaml.BaseLoader), dict):
                metadata = {name: _flat(value) for name, value in values.items()}
                text = text[front.end() :]
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable("table")
    return Prose(text_of(parse(renderer.render(text))), metadata)


def _flat(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return ", ".join(part for part in parts if isinstance(part, str))

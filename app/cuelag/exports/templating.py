"""Jinja, with the helpers that the pages and the appendix share."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cuelag.analysis import wording
from cuelag.analysis.coding.wording import compared, figure_parts, p_text
from cuelag.inference.groups import group_label
from cuelag.resources import resource
from cuelag.subsets import describe


def counted(number: int, noun: str) -> str:
    """ "1 cue" or "2,000 cues"."""
    plural = noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def environment() -> Environment:
    """A new environment, which escapes users' text and knows how figures are written."""
    made = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (wording.span, wording.position_span, compared, figure_parts, p_text)
    made.globals |= {helper.__name__: helper for helper in helpers}
    made.filters |= {
        "percent": wording.percent,
        "signed": wording.signed,
        "counted": counted,
        "conditions": describe,
        "group_label": group_label,
        "thousands": "{:,.0f}".format,
    }
    return made

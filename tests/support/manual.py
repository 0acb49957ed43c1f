"""The manual's pages and examples."""

import re
from pathlib import Path

TOP = Path(__file__).parents[2]
ADDRESS = "http://127.0.0.1:8000"


def page(name):
    return (TOP / "docs" / name).read_text(encoding="utf-8")


def examples(name, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    assert blocks
    return "\n".join(blocks)

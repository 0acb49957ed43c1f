import shutil
import subprocess

import pytest

from cuelag.analysis.wording import percent
from cuelag.readers import Source, read
from cuelag.services.corpora import editing
from cuelag.services.corpora.corpora import Filter
from cuelag.services.runs import exports, runs
from support import steps

ARTICLE = r"""\documentclass{article}
\usepackage[paperwidth=50cm]{geometry}
\usepackage{booktabs}
\begin{document}
\input{groups}
\end{document}
"""
NAMES = {"Blue": r"[Blue] & \input{x} 50% #1 $2 <a|b> ~^_", "Red": "*Red, Zoë Łuk d’Été"}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed"),
]


def test_the_table_compiles_and_prints_the_names_and_shares(stocked, tmp_path):
    for old, new in NAMES.items():
        editing.set_metadata(stocked, "talks", Filter(where=(f"speaker={old}",)), {"speaker": new})
    steps.make_run(stocked)
    (tmp_path / "groups.tex").write_bytes(b"".join(exports.export(stocked, "first", "groups.tex")))
    (tmp_path / "article.tex").write_text(ARTICLE)
    line = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "article"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    (entry,) = read([Source.of("article.pdf", (tmp_path / "article.pdf").read_bytes())])
    printed = " ".join(entry.document.text.split())
    assert r"[Blue] & \input{x} 50% #1 $2 <a|b>" in printed
    assert "*Red, Zo" in printed
    for share in runs.proportions(stocked, "first").items:
        if share.ideology in ("left", "right") and share.scope == "subtree":
            assert f"{percent(share.mean)} (" in printed

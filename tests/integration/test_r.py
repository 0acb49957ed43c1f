"""The manual's R examples run, and R finds the figures that cuelag reports."""

import io
import json
import os
import shutil
import subprocess
import zipfile

import pytest

from cuelag.services.runs import exports, runs
from support import manual, servers

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed"),
]


def value_after(script, expression, folder):
    """The value of an R expression, once a script has run."""
    saving = f'jsonlite::write_json({expression}, "value.json", digits = NA, auto_unbox = TRUE)'
    (folder / "example.R").write_text(f"{script}\n{saving}\n")
    settings = os.environ | {"no_proxy": "127.0.0.1", "LC_ALL": "C.UTF-8"}
    line = ["Rscript", "--vanilla", "example.R"]
    done = subprocess.run(line, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "value.json").read_text())


def test_r_reads_the_shares_from_the_api(measured, tmp_path):
    with servers.web_server({"CUELAG_HOME": str(measured.config.home)}) as (address, _):
        script = manual.examples("api.md", "r").replace(manual.ADDRESS, address)
        wanted = "list(shares$speaker, shares$mean, page$items$mean, page$converged)"
        speakers, from_csv, from_json, converged = value_after(script, wanted, tmp_path)
    shares = runs.proportions(measured, "first").items
    assert speakers == [share.group["speaker"] for share in shares]
    assert from_csv == from_json == pytest.approx([share.mean for share in shares])
    assert converged is runs.get_run(measured, "first").converged


def test_the_posterior_package_reads_the_draws_and_agrees_on_rhat(measured, tmp_path):
    draws = b"".join(exports.export(measured, "first", "draws.zip"))
    zipfile.ZipFile(io.BytesIO(draws)).extractall(tmp_path)
    wanted = "list(posterior::nchains(draws), as.data.frame(posterior::summarise_draws(draws)))"
    chains, summaries = value_after(manual.examples("exports.md", "r"), wanted, tmp_path)
    assert chains == runs.get_run(measured, "first").settings.chains
    rhats = {summary["variable"]: summary["rhat"] for summary in summaries}
    own = [s for s in runs.list_groups(measured, "first").items[0].shares if s.scope == "own"]
    for share in own[1:]:
        assert rhats[f"own_{share.ideology}"] == pytest.approx(share.rhat, abs=0.005)

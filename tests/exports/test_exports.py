import csv
import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import xarray
from arviz_stats.base import array_stats
from fastapi.testclient import TestClient
from python_calamine import CalamineWorkbook

from cuelag.exports.files import xlsx_file
from cuelag.exports.tables import ExportTable
from cuelag.services.config import Config
from cuelag.services.lexicons import lexicons
from cuelag.services.runs import questions, runs
from cuelag.services.site import Site
from cuelag.web.app import create_app
from support import steps, texts

HOSTILE = r"=1+1 \input{x} 50% & é"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("exports")))
    speeches = [
        replace(
            d,
            metadata=d.metadata
            | {"speaker": d.metadata["speaker"].replace("Blue", HOSTILE), "ideology": "mine"},
        )
        for d in texts.campaign()
    ]
    steps.import_documents(site, "talks", speeches)
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="Invented.")
    steps.make_run(site, seed=42)
    steps.make_run(site, "hasty", chains=1)
    questions.register_hypotheses(site, "table-3")
    return site


@pytest.fixture(scope="module")
def fetch(site):
    client = TestClient(create_app(site), "http://localhost")

    def fetch(file, run="first"):
        response = client.get(f"/api/v1/runs/{run}/exports/{file}?hypotheses=table-3")
        assert response.status_code == 200, response.text
        return response.content

    return fetch


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_shares_by_group_are_the_apis_and_text_is_never_a_formula(site, fetch):
    expected = runs.proportions(site, "first").items
    rows = rows_of(fetch("groups.csv"))
    assert [float(row["mean"]) for row in rows] == [item.mean for item in expected]
    assert rows[0]["speaker"] == f"'{HOSTILE}"

    book = fetch("groups.xlsx")
    header, *cells = (
        CalamineWorkbook.from_filelike(io.BytesIO(book)).get_sheet_by_index(0).to_python()
    )
    assert [row[header.index("mean")] for row in cells] == [item.mean for item in expected]
    assert cells[0][0] == HOSTILE
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")


def test_documents_keep_their_ids_and_metadata_and_follow_from_their_cues(fetch):
    first = texts.campaign()[0]
    row = rows_of(fetch("documents.csv"))[0]
    assert (row["id"], row["date"], row["metadata_ideology"], row["ideology"]) == (
        first.id,
        "2008-02-10",
        "mine",
        "left",
    )
    cues = [cue for cue in rows_of(fetch("cues.csv")) if cue["id"] == first.id]
    assert [cue["phrase"] for cue in cues] == [
        first.text[int(c["start"]) : int(c["end"])] for c in cues
    ]
    assert np.mean([float(cue["p_left"]) for cue in cues]) == pytest.approx(
        float(row["own"]), abs=0.05
    )


def test_contrasts_pair_a_speakers_epochs(fetch):
    left = rows_of(fetch("contrasts.csv"))[0]
    assert (left["first_group"], left["second_group"], left["ideology"]) == (
        "Red, general",
        "Red, primary",
        "left",
    )
    assert float(left["difference"]) > 0.1
    assert {row["verdict"] for row in rows_of(fetch("hypotheses.csv"))} == {"untestable"}


def test_latex_escapes_text(fetch):
    assert r"=1+1 \textbackslash{}input\{x\} 50\% \& é & primary &" in fetch("groups.tex").decode()


def test_the_methods_paragraph_has_the_real_settings(fetch):
    text = fetch("methods.txt").decode()
    assert all(part in text for part in ("seed 42", "4 chains", "13 cues", "18 documents", "EMNLP"))
    assert "Eisenstein" not in text


def test_the_convergence_warning_travels_with_the_numbers(fetch):
    for table in ("groups", "documents", "cues", "contrasts"):
        assert {row["converged"] for row in rows_of(fetch(f"{table}.csv", "hasty"))} == {"FALSE"}
    assert b"did not converge" in fetch("groups.tex", "hasty")
    assert b"Not converged" in fetch("methods.txt", "hasty")
    assert b"onverge" not in fetch("groups.tex")


def test_arviz_reads_the_draws_and_agrees(site, fetch, tmp_path):
    zipfile.ZipFile(io.BytesIO(fetch("draws.zip"))).extractall(tmp_path)
    shares = {f"{s.scope}_{s.ideology}": s for s in runs.list_groups(site, "first").items[2].shares}
    table = np.genfromtxt(tmp_path / "raw/3.csv", delimiter=",", names=True, deletechars="")
    with xarray.open_dataset(tmp_path / "raw/3.nc") as draws:
        assert len(draws) == 7
        for name, values in draws.items():
            assert values.dims == ("chain", "draw")
            assert array_stats.rhat(values.values) == pytest.approx(shares[name].rhat, abs=1e-3)
            assert array_stats.ess(values.values) == pytest.approx(shares[name].ess, rel=0.02)
            assert table[name][table[".chain"] == 2] == pytest.approx(values.values[1])
    reported = np.genfromtxt(tmp_path / "reported/3.csv", delimiter=",", names=True)["own_left"]
    assert np.quantile(reported, 0.025) == pytest.approx(shares["own_left"].lower, abs=1e-5)


def test_a_cell_that_is_too_long_is_cut_and_noted_and_its_row_is_whole():
    cells = ["x" * 35_000, "🙂" * 20_000, "y" * 32_767, "<r>a & b</r>"]
    table = ExportTable(["abstract", "share"], [[cell, 0.25] for cell in cells])
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(xlsx_file(table, []))))
    kept = ["x" * 32_766 + "…", "🙂" * 16_383 + "…", *cells[2:]]
    assert book.get_sheet_by_name("results").to_python()[1:] == [[cell, 0.25] for cell in kept]
    assert "2 in the column abstract" in book.get_sheet_by_name("notes").to_python()[1][0]

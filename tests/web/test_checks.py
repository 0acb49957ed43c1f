"""A run's checks through the API and the pages, and what leaves the server with them."""

import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import cuelag
from cuelag.archive import read_archive
from cuelag.archive.reproduce import reproduce
from cuelag.cli import main
from cuelag.readers import Source
from cuelag.services.accounts import accounts, links
from cuelag.services.accounts.links import ShareRequest
from cuelag.services.config import Config
from cuelag.services.jobs.execution import execute
from cuelag.services.lexicons import learning, lexicons
from cuelag.services.requests import LearnRequest
from cuelag.services.runs import archives
from cuelag.services.site import Site
from cuelag.web.app import create_app
from cuelag.web.publishing import publish
from support import coding, steps, texts

RUN = "/api/v1/runs/first"
CONTRAST = {
    "first": {"share": "position", "groups": {"speaker": ["Speaker 0", "Speaker 1"]}},
    "second": {"share": "position", "groups": {"speaker": ["Speaker 10", "Speaker 11"]}},
    "placebos": 3,
}
# The score's column, the column to compare within, one of its values, and the documents' ids.
SECRETS = ("expert", "party", "Red", "talk-")


def finished(site, client, route, body):
    job = client.post(route, json=body)
    assert job.status_code == 202, job.text
    execute(site, job.json()["id"])
    return client.get(f"/api/v1/jobs/{job.json()['id']}").json()


def made(site, client, route, body):
    job = finished(site, client, route, body)
    assert job["state"] == "succeeded", job["error"]
    return client.get(f"{route}/{job['outcome']['check']}").json()


def stock(site, by=("speaker",)):
    steps.import_documents(site, "talks", texts.rated())
    lexicons.save_lexicon(site, "words", texts.word_list(), provenance="Invented.")
    steps.make_run(site, by=by, max_sweeps=400)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("checked")))
    client = TestClient(create_app(site), "http://localhost:8000")
    stock(site)
    steps.import_documents(site, "references", texts.references(4))
    steps.finish(site, learning.start_learning(site, LearnRequest(name="own", corpus="references")))
    steps.make_run(site, "second", lexicon="own", by=("speaker",), max_sweeps=400)
    made(site, client, f"{RUN}/validations", {"against": "expert", "within": "party"})
    made(site, client, f"{RUN}/robustness", CONTRAST)
    return site, client


def secrets_in(text):
    """The empty page of validations speaks of experts' placings, which is no column."""
    return [secret for secret in SECRETS if re.search(rf"\b{secret}(?!s')\b", text)]


@pytest.mark.slow
def test_checks_are_stored_replaced_and_deleted(site, client):
    stock(site)
    route = f"{RUN}/validations"
    first = made(site, client, route, {"against": "expert"})
    assert [item["method"] for item in first["items"]] == ["cuelag", "counts"]
    assert first["items"][0]["r"] > 0.9
    assert "not learned from labelled texts" in " ".join(first["notes"])
    second = made(site, client, route, {"against": "Expert"})
    assert second["items"] == first["items"]
    assert client.get(route).json()["items"] == [second]
    assert client.get(f"{route}/{first['id']}").status_code == 404
    tested = made(site, client, f"{RUN}/robustness", CONTRAST)
    sides = {side: CONTRAST[side] for side in ("first", "second")}
    assert tested["original"].items() <= client.post(f"{RUN}/contrasts", json=sides).json().items()
    assert client.delete(f"{route}/{tested['id']}").status_code == 404
    assert client.delete(f"{route}/{second['id']}").status_code == 204
    assert client.get(route).json()["items"] == []
    assert client.delete(RUN).status_code == 204


def test_a_score_may_be_added_after_the_run(site, client):
    stock(site)
    later = [replace(d, metadata={"late": d.metadata["expert"]}) for d in texts.rated()]
    steps.import_documents(site, "talks", later)
    found = made(site, client, f"{RUN}/validations", {"against": "late"})
    assert [point["score"] for point in found["points"]] == [at + 0.5 for at in range(12)]


@pytest.mark.slow
def test_stored_references_and_other_runs_lexicons_are_used(checked):
    site, client = checked
    found = made(site, client, "/api/v1/runs/second/validations", {"against": "expert"})
    assert [item["r"] > 0.85 for item in found["items"]] == [True] * 4
    (tested,) = client.get(f"{RUN}/robustness").json()["items"]
    (other,) = [variant for variant in tested["variants"] if variant["family"] == "lexicons"]
    assert other["label"] == "own"
    assert other["contrast"]["upper"] < 0


@pytest.mark.parametrize(
    ("part", "body", "cause"),
    [
        ("validations", {"against": "exprt"}, "has no column 'exprt'"),
        ("validations", {"against": "expert", "share": "green"}, "green"),
        ("robustness", CONTRAST | {"lexicons": ["words"]}, "own lexicon"),
        ("robustness", CONTRAST | {"lexicons": ["absent"]}, "no lexicon called"),
        ("robustness", CONTRAST | {"second": CONTRAST["first"]}, "two sides are the same"),
        ("robustness", {"first": {"share": "left", "groups": {"speaker": "X"}}}, "no group for X"),
    ],
)
def test_what_is_plainly_wrong_starts_no_job(checked, part, body, cause):
    answer = checked[1].post(f"{RUN}/{part}", json=body)
    assert answer.is_client_error
    assert cause in answer.json()["detail"]


def test_the_appendix_stands_alone_and_withholds_by_default(checked):
    _, client = checked
    plain, full = (client.get(f"{RUN}/appendix?metadata={m}").text for m in ("false", "true"))
    assert client.get(f"{RUN}/appendix").text == plain
    assert (secrets_in(plain), secrets_in(full)) == ([], list(SECRETS))
    assert ('class="scatter"' in plain, 'class="scatter"' in full) == (False, True)
    for part in ("validations", "robustness"):
        finding = client.get(f"{RUN}/{part}").json()["items"][0]["finding"]
        assert finding.replace("'", "&#39;") in plain
    assert not re.search(r"<script|<link|\b(src|href)=|url\(|@import", full)
    assert len(full) < 100_000


@pytest.mark.parametrize("with_texts", [False, True])
def test_an_archive_carries_the_checks_and_still_reproduces(checked, with_texts):
    site, client = checked
    content = client.get(f"{RUN}/archive", params={"texts": with_texts}).content
    packed = zipfile.ZipFile(io.BytesIO(content))
    for name in ("appendix.html", "checks.json"):
        assert secrets_in(packed.read(name).decode()) == list(SECRETS) * with_texts
    assert reproduce(read_archive(Source.of("a.zip", content))).verdict == "exact"
    copy = archives.import_archive(site, Source.of("a.zip", content), f"copy {with_texts}").name
    old, new = (client.get(f"/api/v1/runs/{n}/validations").json() for n in ("first", copy))
    assert new["items"][0]["items"] == old["items"][0]["items"]
    assert client.get(f"/runs/{copy}/robustness").status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("with_texts", [False, True])
def test_a_static_site_has_the_checks(checked, tmp_path, with_texts):
    publish(checked[0], "first", tmp_path, with_texts)
    pages = [(tmp_path / f"{n}.html").read_text() for n in ("validation", "robustness", "appendix")]
    assert ["r = +0.9" in page for page in pages] == [True, False, True]
    assert secrets_in("".join(pages)) == list(SECRETS) * with_texts


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_link_to_a_run_by_id_learns_no_id(site, client):
    stock(site, by=("id", "expert"))
    made(site, client, f"{RUN}/validations", {"against": "expert", "within": "party"})
    sides = [{"share": "left", "groups": {"ID": f"talk-{at}-*"}} for at in (0, 9)]
    made(site, client, f"{RUN}/robustness", {"first": sides[0], "second": sides[1], "placebos": 1})
    accounts.add_account(site, "editor", "a long password", "editor")
    secret = links.create_link(site, "first", ShareRequest(), None)[1]
    holder = TestClient(create_app(site), headers={"Authorization": f"Bearer {secret}"})
    paths = [f"/runs/first/{part}" for part in ("validation", "robustness", "appendix")]
    answers = [holder.get(path) for path in (*paths, f"{RUN}/validations", f"{RUN}/robustness")]
    assert all(answer.status_code == 200 for answer in answers)
    assert secrets_in("".join(answer.text for answer in answers)) == ["expert"]
    assert len(answers[3].json()["items"][0]["points"]) == 36


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_blind_coding_is_in_the_appendix_wherever_it_goes(site, client):
    coding.stock(site)
    coding.add(site, "sample", "coder 1", labels=coding.answers(coding.draw(site)))
    packed = zipfile.ZipFile(io.BytesIO(client.get(f"{RUN}/archive").content))
    for page in (client.get(f"{RUN}/appendix").text, packed.read("appendix.html").decode()):
        assert "1 person agrees with cuelag on the side of 100%" in page
        assert "coder 1" not in page


def test_the_librarys_appendix_withholds_too():
    documents, lexicon = texts.rated(4), texts.word_list()
    run = cuelag.infer(documents, lexicon, cuelag.RunSettings(by=("id",), max_sweeps=400))
    found = cuelag.validate(run, documents, lexicon, "expert", "party")
    pages = [cuelag.appendix(run, lexicon, [found], metadata=shown) for shown in (False, True)]
    assert list(map(secrets_in, pages)) == [[], list(SECRETS)]


def test_the_commands(checked, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("CUELAG_HOME", str(checked[0].config.home))
    assert main(["validate", "second", "--against", "expert", "--json"]) == 0
    ours = json.loads(capsys.readouterr().out)["items"][0]
    assert (ours["method"], ours["n"]) == ("cuelag", 12)
    assert ours["lower"] < ours["r"] < ours["upper"]
    sides = ["--groups", "speaker=Speaker 0", "--versus", "speaker=Speaker 11"]
    assert main(["robustness", "second", "left", *sides, "--lexicons=none", "--placebos=2"]) == 0
    printed = capsys.readouterr()
    assert re.search(r"Other seeds +seed 2 +\+\d+ points", printed.out)
    assert printed.err.splitlines()[-1].startswith("The finding holds")
    assert main(["appendix", "second", str(tmp_path / "a.html")]) == 0
    assert "--metadata" in capsys.readouterr().err
    assert "The finding holds" in (tmp_path / "a.html").read_text()

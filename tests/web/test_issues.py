import csv
import io
import json
import re

import pytest
from fastapi.testclient import TestClient

from cuelag.cli import main
from cuelag.readers import Source
from cuelag.services.config import Config
from cuelag.services.runs import archives, issues
from cuelag.services.site import Site
from cuelag.web.app import create_app
from cuelag.web.publishing import publish
from support import steps, subjects, texts

LISTS = {issue: [word] for issue, word in subjects.MARKERS.items()}
RUN = "/api/v1/runs/first"


def carry_out(site, answer):
    assert answer.status_code == 202, answer.text
    job = steps.finish(site, type("Job", (), answer.json()))
    assert job.state == "succeeded", job.error


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    site = Site(Config(home=tmp_path_factory.mktemp("issues"), batch_words=10_000))
    client = TestClient(create_app(site), "http://localhost:8000")
    steps.import_documents(site, "references", subjects.references())
    steps.import_documents(site, "talks", subjects.campaign())
    asked = {"name": "words", "corpus": "references", "tree": "flat", "issues": LISTS}
    carry_out(site, client.post("/api/v1/lexicons", json=asked))
    steps.make_run(site)
    return site, client


def text_of(page):
    assert page.status_code == 200, page.text
    return " ".join(re.sub(r"<script.*?</script>|<.*?>", "", page.text, flags=re.S).split())


def test_the_map_is_the_same_through_the_api_the_export_and_the_command(
    studied, monkeypatch, capsys
):
    site, client = studied
    items = client.get(f"{RUN}/issues").json()["items"]
    assert [item["issue"] for item in items] == [*LISTS, "(other)"] * 4
    assert [round(items[at]["mean"]) for at in (0, 1, 4, 5, 12)] == [-1, -1, -1, 1, 1]
    rows = list(csv.DictReader(io.StringIO(client.get(f"{RUN}/exports/issues.csv").text)))
    assert [float(row["time"]) for row in rows] == [item["time"] for item in items]
    monkeypatch.setenv("CUELAG_HOME", str(site.config.home))
    assert main(["issues", "first", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"items": items}
    assert (
        main(["why", "first", "--before", "speaker=Blue,epoch=early", "--after", "epoch=late"]) == 0
    )
    assert "most of all in army" in capsys.readouterr().err
    second = client.get(f"{RUN}/issues", params={"by": "speaker", "offset": 1}).json()["items"]
    assert [item["group"] for item in second] == [{"speaker": "Red"}] * 4


def test_a_cell_opens_passages_on_its_issue_that_pull_its_way(studied):
    _, client = studied
    assert 'href="/runs/first/issues/1/0?by=speaker"' in client.get("/runs/first/issues").text
    page = client.get("/runs/first/issues/1/0?by=speaker")
    assert "Red: poverty" in text_of(page)
    colours = dict(
        re.findall(r'<mark style="--colour: (#\w+);.*?>(minimum wage|tax relief)<', page.text)
    )
    assert sorted(colours.values()) == ["minimum wage", "tax relief"]
    for pull, sign in (("first", -1), ("last", 1)):
        found = client.get(f"{RUN}/issues/3/0", params={"pull": pull, "limit": 3}).json()
        assert len(found["items"]) == 3
        for quoted in found["items"]:
            assert quoted["document"].startswith("Red-late")
            assert "hunger" in quoted["excerpt"]["text"]
            assert quoted["position"] * sign > 0
    assert client.get(f"{RUN}/issues/4/0").status_code == 404


def test_a_comparison_says_why_the_position_moved(studied):
    _, client = studied
    page = text_of(client.get("/runs/first/compare?before=2&after=3"))
    assert re.search(r"Why did it move\? .* A change of subjects makes −.*more on poverty", page)
    sides = {
        side: {"speaker": "Red", "epoch": e} for side, e in [("before", "early"), ("after", "late")]
    }
    move = client.post(f"{RUN}/moves", json=sides).json()
    assert move == client.get(f"{RUN}/compare?before=2&after=3").json()["move"]


def test_withheld_texts_keep_the_map_and_lose_the_quotations(studied, tmp_path):
    site, _ = studied
    cell, (found,) = issues.get_cell(
        site.withholding, "first", 0, 0, None, [("first", issues.EVERYTHING)]
    )
    assert cell.words
    assert not found.items
    publish(site, "first", tmp_path)
    assert [page.name for page in tmp_path.glob("issues-[0-9]*")] == []
    assert "poverty" in (tmp_path / "issues.html").read_text()


def test_an_archive_keeps_the_map(studied, tmp_path):
    site, other = studied[0], Site(Config(home=tmp_path))
    packed = b"".join(archives.archive_run(site, "first", texts=True))
    archives.import_archive(other, Source.of("first.zip", packed))
    assert issues.issue_map(other, "first") == issues.issue_map(site, "first")


def test_a_run_on_the_references_says_so_beside_every_result(studied):
    site, client = studied
    steps.make_run(site, "own", corpus="references", by=("ideology",), chains=1, max_sweeps=400)
    for page in ("", "/groups/0", "/compare?before=0&after=1", "/ranking", "/issues"):
        assert "among the lexicon&#39;s references" in text_of(client.get(f"/runs/own{page}")), page
    sides = {
        n: {"share": "position", "groups": {"ideology": s}}
        for n, s in [("first", "left"), ("second", "right")]
    }
    (caution,) = client.post("/api/v1/runs/own/contrasts", json=sides).json()["cautions"]
    assert caution.startswith("left; right: All of this text was among")


def test_issues_come_from_a_stored_lexicon(stocked, client):
    steps.make_run(stocked)
    assert "start a run with issues" in text_of(client.get("/runs/first/issues"))
    assert "no issues" in client.get(f"{RUN}/issues").json()["detail"]
    form = {"name": "second", "corpus": "talks", "lexicon": "words", "by": "speaker"}
    assert "no issues called" in client.post("/infer", data=form | {"issues": "uk"}).text
    sent = client.post("/infer", data=form | {"issues": "words"}, follow_redirects=False)
    steps.finish(stocked, type("Job", (), {"id": int(sent.headers["location"].split("/")[-1])}))
    page = text_of(client.get("/runs/second/issues"))
    assert "The issues are from the lexicon “words”" in page
    assert "two sides are not known on this issue" in page
    assert client.get("/api/v1/runs/second").json()["issues"] == list(
        texts.word_list().tree.names[1:]
    )


def test_the_commands_take_a_file_of_issues(studied, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CUELAG_HOME", str(studied[0].config.home))
    (file := tmp_path / "mine.yml").write_text(subjects.ISSUES_YAML, "utf-16")
    assert main(["learn", "again", "--corpus", "references", "--issues", str(file)]) == 0
    run = ["infer", "again", "--corpus", "talks", "--lexicon", "again", "--max-sweeps", "400"]
    assert main([*run, "--issues", str(file)]) == 0
    capsys.readouterr()
    assert main(["issues", "again", "--json"]) == 0
    items = json.loads(capsys.readouterr().out)["items"]
    assert [item["issue"] for item in items if item["own_scale"]] == list(LISTS)

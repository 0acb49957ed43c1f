import json

import pytest

from cuelag.cli import main
from cuelag.services.jobs.execution import execute
from support import steps, texts


def finish(client, site, response):
    assert response.status_code == 202, response.text
    assert response.json()["state"] == "queued"
    execute(site, response.json()["id"])
    job = client.get(f"/api/v1/jobs/{response.json()['id']}").json()
    assert (job["state"], job["progress"]) == ("succeeded", 1), job


def test_from_files_to_shares_and_the_command_agrees(client, site, monkeypatch, capsys):
    for name, documents in (("books", texts.references(4)), ("talks", texts.campaign())):
        assert client.post("/api/v1/corpora", json={"name": name}).status_code == 201
        files = {"files": ("texts.jsonl", texts.as_jsonl(documents))}
        finish(client, site, client.post(f"/api/v1/corpora/{name}/imports", files=files))
    finish(
        client,
        site,
        client.post(
            "/api/v1/lexicons", json={"name": "words", "corpus": "books", "tree": "us-2013"}
        ),
    )
    run = {
        "name": "first",
        "corpus": "talks",
        "lexicon": "words",
        "by": ["speaker", "epoch"],
        "seed": 4,
    }
    finish(client, site, client.post("/api/v1/runs", json=run))

    found = client.get("/api/v1/runs/first/proportions").json()
    assert found["converged"]
    assert len(found["items"]) == 3 * 13 * 2
    left = [i["mean"] for i in found["items"] if (i["ideology"], i["scope"]) == ("left", "subtree")]
    assert left[0] > 0.8 > left[2] > left[1]

    monkeypatch.setenv("CUELAG_DATABASE_URL", site.config.database_url)
    assert (
        main(
            [
                "infer",
                "again",
                "--corpus",
                "talks",
                "--lexicon",
                "words",
                "--by",
                "speaker,epoch",
                "--seed",
                "4",
                "--json",
            ]
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)["items"] == found["items"]


def test_a_path_is_found_by_an_id_with_slashes(client, stocked):
    steps.make_run(stocked)
    path = client.get("/api/v1/runs/first/documents/Blue/primary/0/path").json()
    text = client.get("/api/v1/corpora/talks/documents/Blue%2Fprimary%2F0").json()["text"]
    known = {phrase for phrases in texts.PHRASES.values() for phrase in phrases}
    assert {text[step["start"] : step["end"]] for step in path["items"]} <= known
    assert all(
        sum(step["probabilities"].values()) == pytest.approx(1, abs=1e-4) for step in path["items"]
    )
    assert {len(sampled) for sampled in path["sampled_paths"]} == {len(path["items"])}


def test_next_url_walks_a_whole_list(client, site):
    steps.import_documents(site, "50% off? #1", texts.campaign())
    address, ids = "/api/v1/corpora/50%25 off%3F %231/documents?limit=5&where=speaker=Red", []
    while address:
        page = client.get(address).json()
        address, ids = page["next_url"], ids + [item["id"] for item in page["items"]]
    assert ids == [document.id for document in texts.campaign()[6:]]


def test_contrasts_and_hypotheses(client, stocked):
    source = (
        "hypotheses: [{id: a, statements: [{groups: {speaker: Blue}, share: left, above: 0.5}]}]"
    )
    client.post("/api/v1/hypotheses", json={"name": "early", "source": source})
    steps.make_run(stocked)
    client.post("/api/v1/hypotheses", json={"name": "late"})
    early, late = (
        client.get(f"/api/v1/runs/first/hypotheses/{name}").json() for name in ("early", "late")
    )
    assert (early["preregistered"], early["totals"]) == (True, {"supported": 1})
    assert (late["preregistered"], list(late["totals"])) == (False, ["untestable"])
    sides = {
        key: {"share": "left", "groups": {"speaker": who}}
        for key, who in (("first", "Blue"), ("second", "Red"))
    }
    assert client.post("/api/v1/runs/first/contrasts", json=sides).json()["lower"] > 0.3


def test_a_lexicon_goes_out_and_comes_back(client, stocked):
    exported = client.get("/api/v1/lexicons/words/export").content
    assert (
        client.post("/api/v1/lexicons/copy/import", files={"file": ("a.csv", exported)}).status_code
        == 201
    )
    assert client.get("/api/v1/lexicons/copy/export").content == exported
    found = client.post(
        "/api/v1/lexicons/copy/matches", json={"text": "We want (APPLAUSE) tax relief now."}
    ).json()
    assert ([(item["term"], item["lag"]) for item in found["items"]], found["final_lag"]) == (
        [("tax_relief", 2)],
        1,
    )


@pytest.mark.parametrize(
    ("address", "body", "status", "cause"),
    [
        ("corpora", {"name": "talks"}, 409, "already a corpus"),
        ("corpora", {"name": "a/b"}, 422, "cannot be a name"),
        ("runs", {"name": "r", "corpus": "tallks", "lexicon": "words"}, 404, "'talks'"),
        ("runs", {"name": "r", "corpus": "talks", "lexicon": "words", "sed": 1}, 422, "sed"),
        ("runs", {"name": "r", "corpus": "talks", "lexicon": "words", "seed": -1}, 422, "seed"),
        ("lexicons", {"name": "l", "corpus": "talks"}, 422, "no column 'ideology'"),
        ("lexicons", {"name": "l", "corpus": "talks", "tree": "us"}, 422, "no tree called 'us'"),
    ],
)
def test_errors_are_problem_details_that_name_the_cause(
    client, stocked, address, body, status, cause
):
    response = client.post(f"/api/v1/{address}", json=body)
    assert (response.status_code, response.headers["content-type"]) == (
        status,
        "application/problem+json",
    )
    assert cause in response.json()["detail"]


def test_other_sites_cannot_read_or_drive_the_server(client):
    assert client.get("/api/v1/runs", headers={"Host": "rebound.example:8000"}).status_code == 400
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert (
            client.post("/api/v1/corpora", json={"name": "a"}, headers=headers).status_code == 403
        )
    assert (
        client.post(
            "/api/v1/corpora", json={"name": "a"}, headers={"Origin": "http://localhost:8000"}
        ).status_code
        == 201
    )
    assert "script-src 'self';" in client.get("/").headers["content-security-policy"]

"""What version 0.1.0 stored opens whole. Only commands, HTTP and `cuelag`'s own names are used."""

import csv
import gzip
import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import lxml.html
import pytest

import cuelag
from support import servers, texts

FILES = Path(__file__).parent / "0.1.0"
ANSWERS = json.loads(gzip.decompress((FILES / "answers.json.gz").read_bytes()))
RUNS = ["anchored", "paper"]
# Sentences that are put together for each answer, and so may be reworded.
WORDING = {"statement", "stage"}
# An archive's run gets a new date, and a corpus and a lexicon that are named after it.
NOT_ARCHIVED = {"created_at", "corpus", "lexicon"}
# An archive without texts holds no passages, and only the grouping columns.
WITHHELD = {"date", "venue", "passages"}


def command(environment, *arguments):
    line = [sys.executable, "-m", "cuelag", *map(str, arguments)]
    done = subprocess.run(line, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def serving(environment):
    with (
        servers.web_server(environment) as (address, _),
        httpx.Client(base_url=address, timeout=120, follow_redirects=True) as client,
    ):
        yield client


def assert_kept(old, new, where, skipped=frozenset()):
    """All of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        for key in old.keys() - WORDING - skipped:
            assert key in new, f"{where} has lost {key}"
            assert_kept(old[key], new[key], f"{where}/{key}", skipped)
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{where}/{index}", skipped)
    else:
        assert new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old), where


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def get(client, path):
    return client.get(path).raise_for_status()


def words_of(page):
    return " ".join(lxml.html.fromstring(page.text).find(".//main").text_content().split())


def assert_same_answers(client, paths, skipped=frozenset()):
    assert paths
    for path in paths:
        assert_kept(ANSWERS["api"][path], get(client, f"/api/v1/{path}").json(), path, skipped)


def assert_same_exports(client, run, paths, skipped=frozenset()):
    assert paths
    for path in paths:
        now = get(client, f"/api/v1/{path}").content.decode("utf-8-sig")
        assert_kept(rows_of(ANSWERS["exports"][path]), rows_of(now), path, skipped)
    draws = io.BytesIO(get(client, f"/api/v1/runs/{run}/exports/draws.zip").content)
    rows = rows_of(zipfile.Path(draws, "raw/1.csv").read_text("utf-8-sig"))
    assert_kept(ANSWERS["last draws"][run], rows[-5:], "draws")
    methods = get(client, f"/api/v1/runs/{run}/exports/methods.txt").text
    assert f"seed {ANSWERS['api'][f'runs/{run}']['settings']['seed']}" in methods


def assert_pages_show_the_run(client, run):
    means = {
        (row["group"]["epoch"], row["ideology"]): f"{row['mean']:.0%}"
        for row in ANSWERS["api"][f"runs/{run}/proportions"]["items"]
        if row["scope"] == "subtree" and row["mean"]
    }
    for page in ("", "/groups/1"):
        shown = words_of(get(client, f"/runs/{run}{page}"))
        assert means["general", "left"] in shown
        assert means["general", "right"] in shown
    first_cue = ANSWERS["api"][f"runs/{run}/documents/Red/primary/0/path"]["items"][0]
    assert first_cue["phrase"] in words_of(get(client, f"/runs/{run}/speeches/0"))
    for page in ("groups/2", "groups/1/traces", "speeches", "speeches/4", "compare"):
        assert run in words_of(get(client, f"/runs/{run}/{page}"))
    if run == "paper":
        assert "10 different cues" in words_of(get(client, f"/runs/{run}/moved-cues"))


def assert_red_is_on_the_right(rows):
    """In the primary, 97% of the phrases were drawn from the right's."""
    means = {row["ideology"]: row["mean"] for row in rows if row["scope"] == "subtree"}
    assert means["right"] > 4 * means["left"]


@pytest.fixture(
    scope="module",
    params=["home", "backup", pytest.param("backup on PostgreSQL", marks=pytest.mark.slow)],
)
def stored(request, tmp_path_factory):
    """A client of a server on the released database, with the released token."""
    home = tmp_path_factory.mktemp("released")
    environment = {"CUELAG_HOME": str(home)}
    if request.param == "backup on PostgreSQL":
        environment["CUELAG_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    if request.param == "home":
        database = gzip.decompress((FILES / "cuelag.sqlite.gz").read_bytes())
        (home / "cuelag.sqlite").write_bytes(database)
    else:
        command(environment, "restore", FILES / "backup.zip")
    with serving(environment) as client:
        client.headers["Authorization"] = f"Bearer {ANSWERS['access']['token']}"
        yield client


@pytest.mark.slow
def test_the_api_gives_what_was_stored(stored):
    assert_same_answers(stored, list(ANSWERS["api"]))


@pytest.mark.slow
@pytest.mark.parametrize("run", RUNS)
def test_a_stored_run_keeps_its_exports_and_pages(stored, run):
    assert_same_exports(stored, run, [p for p in ANSWERS["exports"] if f"/{run}/" in p])
    assert_pages_show_the_run(stored, run)


@pytest.mark.parametrize("run", RUNS)
def test_a_stored_run_is_described_as_it_was_made(stored, run):
    """Its first group has passages that are 3% to 11% likely, and it has no background."""
    shown = words_of(get(stored, f"/runs/{run}/groups/0"))
    chances = [int(chance) for chance in re.findall(r"([0-9]+)% likely", shown)]
    assert min(chances) >= 50
    methods = get(stored, f"/api/v1/runs/{run}/exports/methods.txt").text
    assert "cuelag 0.1.0" in methods
    assert "background" not in methods
    assert "version 0.1" in stored.get(f"/api/v1/runs/{run}/positions").json()["detail"]


def test_the_other_pages_show_what_was_stored(stored):
    for path, words in {
        "/": "anchored",
        "/corpora/talks": "Basel",
        "/corpora/talks/documents/0": "Ça ira 🙂",
        "/lexicons/learned": "populist",
        "/lexicons/learned/charts": "wapmi",
        "/lexicons/fewer-words/changes": "free market",
        "/hypotheses/guesses?run=anchored": "contradicted",
        "/runs/anchored/shares": "for the desk",
        "/jobs": "learned",
    }.items():
        assert words.lower() in words_of(get(stored, path)).lower(), path


def test_an_edit_that_was_stored_can_be_undone(stored):
    history = "/api/v1/corpora/talks/history"
    (edit,) = get(stored, history).json()["items"]
    planned = stored.post(f"{history}/{edit['id']}/undo?preview=true").raise_for_status().json()
    documents = ANSWERS["api"]["corpora/talks/documents"]["items"]
    assert planned["changed"] == sum(document["revision"] > 1 for document in documents) > 0


def test_the_password_and_the_link_open_what_they_did(stored):
    with httpx.Client(base_url=stored.base_url, follow_redirects=True, timeout=120) as visitor:
        assert visitor.get("/api/v1/runs/anchored").status_code == 401
        assert get(visitor, ANSWERS["access"]["link"]).url.path == "/runs/anchored"
        assert "Ça ira" not in get(visitor, "/runs/anchored/speeches/0").text
        assert visitor.get("/api/v1/runs/paper").is_client_error
        visitor.post("/login", data={"name": "ada", "password": ANSWERS["access"]["password"]})
        assert "Ça ira" in get(visitor, "/runs/anchored/speeches/0").text


@pytest.mark.slow
@pytest.mark.parametrize("lexicon", ["learned", "words"])
def test_a_stored_lexicon_can_be_run(stored, lexicon):
    body = {"name": "again", "corpus": "talks", "lexicon": lexicon, "by": ["speaker", "epoch"]}
    started = stored.post("/api/v1/runs", json=body | {"max_sweeps": 400}).raise_for_status()
    job = f"/api/v1/jobs/{started.json()['id']}"
    servers.wait_for(lambda: get(stored, job).json()["state"] not in ("queued", "running"), 300)
    rows = get(stored, "/api/v1/runs/again/proportions").json()["items"]
    for made in ("/api/v1/runs/again", job):
        stored.delete(made).raise_for_status()
    primary = {"speaker": "Red", "epoch": "primary"}
    assert_red_is_on_the_right([row for row in rows if row["group"] == primary])


@pytest.fixture(scope="module")
def unarchived(tmp_path_factory):
    environment = {"CUELAG_HOME": str(tmp_path_factory.mktemp("unarchived"))}
    for file in ("archive.zip", "archive-with-texts.zip"):
        command(environment, "unarchive", FILES / file)
    with serving(environment) as client:
        yield client


@pytest.mark.slow
@pytest.mark.parametrize(("run", "withheld"), [("anchored", WITHHELD), ("paper", set())])
def test_an_archive_keeps_its_figures_exports_and_pages(unarchived, run, withheld):
    def archived(paths):
        own = [path for path in paths if f"{path}/".startswith(f"runs/{run}/")]
        return [path for path in own if "hypotheses" not in path and "shares" not in path]

    assert_same_answers(unarchived, archived(ANSWERS["api"]), NOT_ARCHIVED | withheld)
    assert_same_exports(unarchived, run, archived(ANSWERS["exports"]), withheld)
    assert_pages_show_the_run(unarchived, run)
    assert ("Ça ira" in get(unarchived, f"/runs/{run}/speeches/0").text) == (not withheld)


def test_no_time_is_claimed_for_a_run_that_came_from_a_released_archive(unarchived, tmp_path):
    assert get(unarchived, "/api/v1/runs/anchored").json()["made_at"] is None
    (file := tmp_path / "cuelag.sqlite").write_bytes(
        gzip.decompress((FILES / "cuelag.sqlite.gz").read_bytes())
    )
    with closing(sqlite3.connect(file)) as released:  # As that release's `unarchive` leaves a run.
        released.executescript("""
            PRAGMA foreign_keys = ON;
            UPDATE corpora SET name = 'paper' WHERE name = 'talks';
            UPDATE lexicons SET name = 'paper'
            WHERE id = (SELECT lexicon_id FROM runs WHERE name = 'paper');
            DELETE FROM jobs;""")
    listed = json.loads(command({"CUELAG_HOME": str(tmp_path)}, "list", "runs", "--json"))["items"]
    known = {run["name"]: run["made_at"] == run["created_at"] for run in listed}
    assert known == {"anchored": True, "paper": False}


def test_an_exported_lexicon_is_imported_whole(unarchived):
    files = {"file": ("lexicon.csv", (FILES / "lexicon.csv").read_bytes())}
    unarchived.post("/api/v1/lexicons/learned/import", files=files).raise_for_status()
    paths = ["lexicons/learned", "lexicons/learned/cues"]
    assert_same_answers(unarchived, paths, {"created_at", "provenance", "comparison"})


def test_an_exported_lexicon_can_be_run():
    speeches = [d for d in texts.campaign(speeches=2) if d.id.startswith("Red/primary")]
    lexicon = cuelag.load_lexicon(FILES / "lexicon.csv")
    run = cuelag.infer(speeches, lexicon, cuelag.RunSettings(max_sweeps=400))
    assert_red_is_on_the_right(cuelag.group_table(run))

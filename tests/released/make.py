"""Make the files of a release. Run it with that release's Python: see README.md."""

import csv
import gzip
import io
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import httpx

from cuelag import Document
from support import servers, texts

PASSWORD = "an invented password"
RUNS = {
    "anchored": ["--lexicon", "learned", "--seed", 7],
    "paper": ["--lexicon", "words", "--emissions", "paper", "--max-sweeps", 400, "--chains", 2],
}
TABLES = ["groups.csv", "documents.csv", "cues.csv", "contrasts.csv"]
HYPOTHESES = """\
hypotheses:
  - id: H1
    claim: Red moves to the left.
    statements:
      - share: left
        groups: {speaker: Red, epoch: general}
        above: {groups: {epoch: primary}}
  - id: H2
    claim: Red is mostly on the left.
    statements:
      - {share: left, groups: {speaker: Red}, above: 0.5}
"""


def cuelag(*arguments):
    subprocess.run([sys.executable, "-m", "cuelag", *map(str, arguments)], check=True)


def speeches():
    """Red's speeches, one with a stage direction and a private column, and one with no cues."""
    campaign = texts.campaign(seed=22, speeches=2)
    red = [document for document in campaign if document.metadata["speaker"] == "Red"]
    text = f"Ça ira 🙂. (APPLAUSE) {red[0].text}"
    red[0] = Document(red[0].id, text, {**red[0].metadata, "venue": "Zürich"})
    return [*red, Document("silent", "Thank you all.", {"speaker": "Émile", "epoch": "primary"})]


def fill_home():
    Path("references.jsonl").write_text(texts.as_jsonl(texts.references(authors=6)))
    Path("talks.jsonl").write_text(texts.as_jsonl(speeches()))
    Path("words.csv").write_text(texts.WORD_LIST_CSV + "gold standard,far-right\n")
    Path("guesses.yaml").write_text(HYPOTHESES)
    cuelag("import", "references", "references.jsonl")
    cuelag("import", "talks", "talks.jsonl")
    cuelag("learn", "learned", "--corpus", "references")
    cuelag("lexicon", "compare", "learned")
    cuelag("lexicon", "import", "words", "words.csv")
    cuelag("lexicon", "edit", "words", "fewer-words", "--remove", "free market")
    cuelag("hypotheses", "add", "guesses", "guesses.yaml")
    for name, options in RUNS.items():
        cuelag("infer", name, "--corpus", "talks", "--by", "speaker,epoch", *options)
    # The runs keep the revisions that they read.
    cuelag("edit", "talks", "venue=Basel", "--where", "venue=Zürich")
    Path("new.jsonl").write_text(texts.as_jsonl([Document("silent", "Tax relief, at last.", {})]))
    cuelag("import", "talks", "new.jsonl", "--replace")


def api_paths():
    yield from ("corpora", "lexicons", "runs", "hypotheses", "hypotheses/guesses", "jobs")
    yield from ("corpora/talks/documents", "corpora/references/documents", "jobs/2/report")
    for name in ("learned", "words", "fewer-words"):
        yield from (f"lexicons/{name}", f"lexicons/{name}/cues")
    yield from ("lexicons/fewer-words/changes", "runs/anchored/shares")
    for name in RUNS:
        parts = ["", "/proportions", "/groups", "/groups/0", "/documents", "/hypotheses/guesses"]
        parts += ["/documents/Red/primary/0/path", "/documents/silent/path"]
        yield from (f"runs/{name}{part}" for part in parts)


def record():
    """Add an account and a link, and return what the server then answers."""
    with servers.web_server({}) as (address, _), httpx.Client(timeout=120) as client:

        def call(method, path, **options):
            return client.request(method, f"{address}/api/v1/{path}", **options).raise_for_status()

        command = [sys.executable, "-m", "cuelag", "user"]
        subprocess.run(
            [*command, "add", "ada", "--role", "editor"], input=PASSWORD, text=True, check=True
        )
        token = subprocess.check_output([*command, "token", "ada"], text=True).strip()
        client.headers["Authorization"] = f"Bearer {token}"
        link = call("POST", "runs/anchored/shares", json={"label": "for the desk"}).json()["url"]
        exports = [f"runs/{name}/exports/{table}" for name in RUNS for table in TABLES]
        exports += ["runs/anchored/exports/hypotheses.csv?hypotheses=guesses"]
        draws = {
            name: io.BytesIO(call("GET", f"runs/{name}/exports/draws.zip").content) for name in RUNS
        }
        return {
            "last draws": {
                name: list(
                    csv.DictReader(zipfile.Path(file, "raw/1.csv").open(encoding="utf-8-sig"))
                )[-5:]
                for name, file in draws.items()
            },
            "access": {"password": PASSWORD, "token": token, "link": link.removeprefix(address)},
            "api": {path: call("GET", path).json() for path in api_paths()},
            "exports": {path: call("GET", path).content.decode("utf-8-sig") for path in exports},
        }


def main(folder):
    folder.mkdir()
    os.environ["CUELAG_HOME"] = str(Path("home").resolve())
    fill_home()
    answers = json.dumps(record(), indent=1, ensure_ascii=False)
    (folder / "answers.json.gz").write_bytes(gzip.compress(answers.encode()))
    cuelag("backup", folder / "backup.zip")
    cuelag("archive", "anchored", folder / "archive.zip")
    cuelag("archive", "paper", folder / "archive-with-texts.zip", "--texts")
    cuelag("lexicon", "export", "learned", folder / "lexicon.csv")
    with closing(sqlite3.connect("home/cuelag.sqlite")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with gzip.open(folder / "cuelag.sqlite.gz", "wb") as packed:
        packed.write(Path("home/cuelag.sqlite").read_bytes())


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(target)

"""Each feature at three sizes, and on odd shapes. docs/speed.md describes the tables."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient
from sqlalchemy import event

from benchmarks import corpora
from benchmarks.report import best_time, table
from benchmarks.scale import files
from cuelag import Document, load_lexicon
from cuelag.services.config import Config
from cuelag.services.site import Site
from cuelag.web.app import create_app
from tests.support import servers

SIZES = ("ten", "once", "tenfold")
HEADER = ["Ten documents", "The corpus", "Ten times it"]
RUN = ["--corpus", "talks", "--lexicon", "us-congress"]
PAGES = [
    "/",
    "/corpora/talks",
    "/corpora/talks?search=economy",
    "/corpora/talks/documents/5",
    "/lexicons/us-congress",
    "/lexicons/us-congress/charts",
    "/jobs",
    "/runs/run",
    "/runs/run/groups/0",
    "/runs/run/groups/0/traces",
    "/runs/run/compare?before=0&after=1",
    "/runs/run/speeches",
    "/runs/run/speeches/5",
    "/hypotheses/table-3",
    "/api/v1/corpora/talks/documents?limit=10",
    "/api/v1/lexicons/us-congress/cues",
    "/api/v1/runs/run/proportions",
    "/api/v1/runs/run/documents",
    "/api/v1/jobs/1/report",
]


def copies(documents, count):
    return [replace(d, id=f"{d.id}/{copy}") for copy in range(count) for d in documents]


def command(home, *arguments, **environment):
    """Wall time and peak memory."""
    settings = os.environ | {"CUELAG_HOME": str(home)} | environment
    # A child's peak starts from its parent's size, so a small process goes between.
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(status, time.perf_counter() - start, resource.getrusage(-1).ru_maxrss)"
    )
    line = [sys.executable, "-c", watcher, sys.executable, "-m", "cuelag", *map(str, arguments)]
    done = subprocess.run(line, env=settings, capture_output=True, text=True, check=True)
    status, seconds, peak = done.stdout.split()
    assert status == "0", done.stderr[-2000:]
    return f"{float(seconds):.1f} s, {int(peak) / 2**20:.2f} GB"


class Bench:
    def __init__(self, given, scratch):
        self.given, self.scratch = given, scratch
        self.campaign = corpora.load(given.data, "campaign-2008-2012")
        self.talks = dict(
            zip(SIZES, (self.campaign[::65], self.campaign, copies(self.campaign, 10)), strict=True)
        )
        self.study = cache(self._study)

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def stocked(self, documents):
        command(home := self.folder(), "import", "talks", files.write(home, "jsonl", documents))
        command(home, "lexicon", "report", "us-congress")
        return home

    def _study(self, size):
        home = self.stocked(self.talks[size])
        command(home, "hypotheses", "add", "table-3")
        return home, command(home, "infer", "run", *RUN, "--by", "speaker,epoch")

    def imports(self):
        def timed(kind, size):
            if kind in ("docx", "pdf") and size == "tenfold" and not self.given.slow:
                return "not run"
            path = files.write(home := self.folder(), kind, self.talks[size])
            return command(home, "import", "talks", path)

        rows = ([kind, *(timed(kind, size) for size in SIZES)] for kind in self.given.formats)
        table("Import", ["Format", *HEADER], rows)

    def commands(self):
        def rows():
            yield ["infer", *(self.study(size)[1] for size in SIZES)]
            exports = ("groups.xlsx", "documents.csv", "cues.csv", "contrasts.csv", "draws.zip")
            lines = [f"export run {name} FILE" for name in exports] + ["archive run FILE"]
            for line in ["proportions run", *lines, "reproduce FILE", "publish run FOLDER"]:
                homes = [self.study(size)[0] for size in SIZES]
                paths = [{"FILE": home / "file", "FOLDER": home / "site"} for home in homes]
                words = [[path.get(word, word) for word in line.split()] for path in paths]
                yield [f"`{line}`", *(command(h, *w) for h, w in zip(homes, words, strict=True))]

        table("Commands", ["Command", *HEADER], rows())

    def pages(self):
        sites = [Site(Config(home=self.study(size)[0])) for size in SIZES]
        clients, queries = [TestClient(create_app(site), "http://localhost") for site in sites], []
        for site in sites:
            event.listen(
                site.database.engine, "before_cursor_execute", lambda *_: queries.append(1)
            )

        def timed(request):
            request().raise_for_status()
            queries.clear()
            return f"{1000 * best_time(request, 5):.0f} ms, {len(queries) // 5}"

        def rows():
            for address in PAGES:
                yield [f"`{address}`", *(timed(lambda: c.get(address)) for c in clients)]
            body = {"text": self.campaign[100].text}
            yield [
                "Scoring a speech",
                *(timed(lambda: c.post("/api/v1/runs/run/score", json=body)) for c in clients),
            ]

        table("Pages, and their queries", ["Address", *HEADER], rows())

    def learning(self):
        training = corpora.load(self.given.data, "congress-train")

        def timed(documents):
            words = sum(len(d.text.split()) for d in documents)
            return [
                f"{words:,}",
                command(self.stocked(documents), "learn", "new", "--corpus", "talks"),
            ]

        sizes = (training[::165], training[::10], training, copies(training, 3))
        table("Learning, with its cross-validation", ["Words", "`learn`"], map(timed, sizes))

    def shapes(self):
        words = " ".join(d.text for d in self.campaign).split()
        posts = [
            Document(str(n), " ".join(words[16 * n : 16 * n + 25]), {"speaker": f"S{n % 20}"})
            for n in range(100_000)
        ]
        pieces = [
            Document(str(n), " ".join(words[400 * n : 400 * n + 400]), {"speaker": f"S{n // 2}"})
            for n in range(4000)
        ]
        book = [Document("book", " ".join(words[:500_000]), {"speaker": "S"})]

        def rows():
            for name, documents in (
                ("100,000 posts in 20 groups", posts),
                ("2,000 groups of 800 words", pieces),
                ("One 500,000-word document", book),
            ):
                yield [
                    name,
                    command(self.stocked(documents), "infer", "run", *RUN, "--by", "speaker"),
                ]
            home, rng = self.stocked(self.campaign), np.random.default_rng(0)
            leaves = {
                f"b{branch}": [f"b{branch}-{leaf}" for leaf in range(8)] for branch in range(7)
            }
            (home / "tree.yaml").write_text(str(leaves))
            names = [*leaves, *(leaf for below in leaves.values() for leaf in below)]
            terms = [
                cue.term
                for cue in load_lexicon("us-congress").cues[::5]
                if re.fullmatch("[a-z_]+", cue.term)
            ]
            (home / "words.csv").write_text(
                "term,ideology\n" + "".join(f"{t},{rng.choice(names)}\n" for t in terms)
            )
            command(
                home, "lexicon", "import", "wide", home / "words.csv", "--tree", home / "tree.yaml"
            )
            wide = [
                "--corpus",
                "talks",
                "--lexicon",
                "wide",
                "--by",
                "speaker,epoch",
                "--max-sweeps",
                1000,
            ]
            yield ["A 64-node tree, up to 1,000 sweeps", command(home, "infer", "run", *wide)]

        table("Odd shapes", ["Shape", "`infer`"], rows())

    def starting(self):
        def rows():
            yield ["`cuelag --help`", command(self.folder(), "--help")]
            start = time.perf_counter()
            with servers.web_server({"CUELAG_HOME": str(self.folder())}) as (address, _):
                subprocess.run(
                    ["curl", "-sf", f"{address}/healthz"], capture_output=True, check=True
                )
                yield ["A new server's first answer", f"{time.perf_counter() - start:.1f} s"]
            home, cold = self.stocked(self.talks["ten"]), {"NUMBA_CACHE_DIR": str(self.folder())}
            yield ["The first run after an install", command(home, "infer", "run", *RUN, **cold)]

        table("Starting", ["Step", "Time"], rows())


def main():
    parts = ["starting", "commands", "pages", "shapes", "learning", "imports"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--formats", nargs="+", choices=files.FORMATS, default=files.FORMATS)
    parser.add_argument("--slow", action="store_true", help="Import 6,480 docx and PDF files too.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given, scratch)
        for part in given.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()

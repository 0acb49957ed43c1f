"""Each feature at three sizes, and on odd shapes. docs/speed.md describes the tables."""

import argparse
import shlex
import tempfile
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import httpx
from fastapi.testclient import TestClient
from sqlalchemy import event

from benchmarks import corpora
from benchmarks.report import table, whole_command
from benchmarks.scale import files, shapes
from benchmarks.scale.features import COMMANDS, PAGES, SAMPLE, VALIDATE
from cuelag.cli import collect_garbage_seldom
from cuelag.services.coding.codings import codings_of
from cuelag.services.config import Config
from cuelag.services.site import Site
from cuelag.web.app import create_app
from tests.support import servers

SIZES = {"ten": "Ten documents", "once": "The corpus", "tenfold": "Ten times it"}
RUN = ["--corpus", "talks", "--lexicon", "us-congress"]


def copies(documents, count):
    return [replace(d, id=f"{d.id}/{copy}") for copy in range(count) for d in documents]


class Bench:
    def __init__(self, given, scratch):
        self.given, self.scratch = given, scratch
        self.campaign = [
            replace(d, metadata={**d.metadata, "score": str(int(d.metadata["party"] == "R"))})
            for d in corpora.load(given.data, "campaign-2008-2012")
        ]
        sized = (self.campaign[::65], self.campaign, copies(self.campaign, 10))
        self.talks = dict(zip(SIZES, sized, strict=True))
        self.client, self.queries = cache(self._client), 0

    def command(self, home, *arguments, **environment):
        """Its time, and the peak memory of its largest process."""
        used = whole_command(home, *arguments, **environment)
        return f"{used.cpu if self.given.cpu else used.seconds:.1f} s, {used.gigabytes:.2f} GB"

    def show(self, title, header, rows):
        """`rows` pairs each label with what measures its cells. Only those asked for are run."""
        wanted = [row for row in rows if any(text in row[0] for text in self.given.rows)]
        if wanted:
            table(title, header, ([label, *measure()] for label, measure in wanted))

    def show_by_size(self, title, heading, rows):
        sizes = self.given.sizes
        lazy = [(label, partial(map, measure, sizes)) for label, measure in rows]
        self.show(title, [heading, *map(SIZES.get, sizes)], lazy)

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def stocked(self, documents):
        home = self.folder()
        self.command(home, "import", "talks", files.write(home, "jsonl", documents))
        self.command(home, "lexicon", "report", "us-congress")
        return home

    def infer(self, size):
        """Make the study of that size afresh, and time its run."""
        home = self.stocked(self.talks[size])
        self.command(home, "hypotheses", "add", "table-3")
        timed = self.command(home, "infer", "run", *RUN, "--by", "speaker,epoch")
        link = self.scratch / size
        link.unlink(missing_ok=True)
        link.symlink_to(home.name)
        return timed

    def study(self, size):
        if not (self.scratch / size).exists():
            self.infer(size)
        return self.scratch / size

    def imports(self):
        def timed(kind, size):
            if kind in ("docx", "pdf") and size == "tenfold" and not self.given.slow:
                return "not run"
            path = files.write(home := self.folder(), kind, self.talks[size])
            return self.command(home, "import", "talks", path)

        self.show_by_size("Import", "Format", [(k, partial(timed, k)) for k in self.given.formats])

    def commands(self):
        def timed(line, size):
            home = self.study(size)
            paths = {"FILE": home / "file", "FOLDER": home / "site", "NAME": time.time_ns()}
            if line.startswith("reproduce"):
                self.command(home, "archive", "run", paths["FILE"])
            return self.command(home, *(paths.get(word, word) for word in shlex.split(line)))

        rows = [(f"`{line}`", partial(timed, line)) for line in COMMANDS]
        self.show_by_size("Commands", "Command", [("infer", self.infer), *rows])

    def _client(self, size):
        def count(*_):
            self.queries += 1

        site = Site(Config(home=(home := self.study(size))))
        if "blind" not in [coding.name for coding in codings_of(site, "passages", "run")]:
            for line in (VALIDATE, SAMPLE.replace("NAME", "blind")):
                self.command(home, *line.split())
        event.listen(site.database.engine, "before_cursor_execute", count)
        return TestClient(create_app(site), "http://localhost")

    def pages(self):
        collect_garbage_seldom()  # As `cuelag serve` does.
        clock = time.process_time if self.given.cpu else time.perf_counter

        def timed(method, address, size, body=None):
            client, times = self.client(size), []
            for _ in range(5):
                self.queries, start = 0, clock()
                client.request(method, address, json=body).raise_for_status()
                times.append(1000 * (clock() - start))
            return f"{times[0]:.0f}, then {min(times):.0f} ms, {self.queries}"

        rows = [(f"`{address}`", partial(timed, "GET", address)) for address in PAGES]
        score = partial(
            timed, "POST", "/api/v1/runs/run/score", body={"text": self.campaign[100].text}
        )
        title = "Pages: the first view, later ones, and their queries"
        self.show_by_size(title, "Address", [*rows, ("Scoring a speech", score)])

    def learning(self):
        training = corpora.load(self.given.data, "congress-train")

        def timed(documents):
            return [self.command(self.stocked(documents), "learn", "new", "--corpus", "talks")]

        sizes = (training[::165], training[::10], training)
        rows = [(f"{sum(len(d.text.split()) for d in s):,}", partial(timed, s)) for s in sizes]
        self.show("Learning, with its cross-validation", ["Words", "`learn`"], rows)

    def shapes(self):
        def run(make, by="speaker"):
            return [
                self.command(self.stocked(make(self.campaign)), "infer", "run", *RUN, "--by", by)
            ]

        def wide():
            home = self.stocked(self.campaign)
            self.command(home, "lexicon", "import", "wide", *shapes.wide_word_list(home))
            settings = ["--lexicon", "wide", "--by", "speaker,epoch", "--max-sweeps", 1000]
            return [self.command(home, "infer", "run", "--corpus", "talks", *settings)]

        def large_import():
            path = self.given.data / "recent-train.jsonl.gz"
            return [self.command(self.folder(), "import", "talks", path)]

        rows = [
            ("100,000 posts in 20 groups", partial(run, shapes.posts)),
            ("2,000 groups of 800 words", partial(run, shapes.small_groups)),
            ("134 speeches by id", partial(run, lambda documents: documents[::4][:134], "id")),
            ("One 500,000-word document", partial(run, shapes.book)),
            ("A 64-node tree, up to 1,000 sweeps", wide),
            ("Importing recent-train", large_import),
        ]
        self.show("Odd shapes", ["Work", "Time"], rows)

    def starting(self):
        def server():
            start = time.perf_counter()
            with servers.web_server({"CUELAG_HOME": str(self.folder())}) as (address, _):
                httpx.get(f"{address}/healthz", trust_env=False).raise_for_status()
                return [f"{time.perf_counter() - start:.1f} s"]

        def first_run():
            home, cold = self.stocked(self.talks["ten"]), {"NUMBA_CACHE_DIR": str(self.folder())}
            return [self.command(home, "infer", "run", *RUN, **cold)]

        rows = [
            ("`cuelag --help`", lambda: [self.command(self.folder(), "--help")]),
            ("A new server's first answer", server),
            ("The first run after an install", first_run),
        ]
        self.show("Starting", ["Step", "Time"], rows)


def main():
    parts = ["starting", "commands", "pages", "shapes", "learning", "imports"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--rows", nargs="+", default=[""], help="Only rows with one of these texts."
    )
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--formats", nargs="+", choices=files.FORMATS, default=files.FORMATS)
    parser.add_argument("--slow", action="store_true", help="Import 6,480 docx and PDF files too.")
    parser.add_argument("--cpu", action="store_true", help="Give CPU time, on a busy machine.")
    parser.add_argument("--keep", type=Path, help="A folder whose runs later calls use again.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (scratch := (given.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        bench = Bench(given, scratch)
        for part in given.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()

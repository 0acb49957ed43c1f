"""One run on one worker and then on two, through Redis and PostgreSQL. Each has one core."""

import os
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import replace

from cuelag.readers import ImportSettings, Source
from cuelag.services.config import Config
from cuelag.services.corpora import imports
from cuelag.services.jobs import jobs
from cuelag.services.lexicons import lexicons
from cuelag.services.requests import RunRequest
from cuelag.services.runs import runs
from cuelag.services.site import Site
from tests.support import servers, texts

COPIES = 5
"""The run is of this many copies of the documents, each with speakers of its own."""


def _seconds(site, job):
    start = time.perf_counter()
    servers.wait_for(lambda: time.sleep(0.2) or not jobs.get_job(site, job.id).active, 900)
    assert jobs.get_job(site, job.id).state == "succeeded"
    return time.perf_counter() - start


def _copies(documents):
    return [
        replace(
            d,
            id=f"{d.id}/{copy}",
            metadata={**d.metadata, "speaker": f"{d.metadata['speaker']} ({copy})"},
        )
        for copy in range(COPIES)
        for d in documents
    ]


def compare(documents, lexicon):
    with ExitStack() as stack:
        database = stack.enter_context(closing(servers.Postgres())).new_database()
        broker = stack.enter_context(servers.redis_server())
        site = Site(Config(database_url=database, broker_url=broker))
        settings = {
            "CUELAG_DATABASE_URL": database,
            "CUELAG_BROKER_URL": broker,
            "CUELAG_THREADS": "1",
        }
        lexicons.save_lexicon(site, "words", lexicon, provenance="")
        files = [Source.of("talks.jsonl", texts.as_jsonl(_copies(documents)))]
        importing = imports.import_files(site, "talks", files, None, ImportSettings())

        def run(name, **settings):
            wanted = {"corpus": "talks", "lexicon": "words", "by": ("speaker", "epoch")}
            return _seconds(site, runs.start_run(site, RunRequest(name=name, **wanted, **settings)))

        times = []
        for core in sorted(os.sched_getaffinity(0))[:2]:
            worker = servers.cuelag(settings, "worker", stderr=subprocess.DEVNULL)
            # A worker has several batches at once, and alone would spread them over both cores.
            os.sched_setaffinity(stack.enter_context(worker).pid, {core})
            _seconds(site, importing)
            run(f"warm {core}", max_sweeps=400, chains=1)
            times.append(run(f"timed {len(times) + 1}"))
        assert runs.proportions(site, "timed 1") == runs.proportions(site, "timed 2")
        return times

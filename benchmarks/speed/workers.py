"""One run on one worker and then on two, through Redis and PostgreSQL."""

import subprocess
import time
from contextlib import ExitStack, closing

from cuelag.readers import ImportSettings, Source
from cuelag.services.config import Config
from cuelag.services.corpora import imports
from cuelag.services.jobs import jobs
from cuelag.services.lexicons import lexicons
from cuelag.services.requests import RunRequest
from cuelag.services.runs import runs
from cuelag.services.site import Site
from tests.support import servers, texts


def _seconds(site, job):
    start = time.perf_counter()
    servers.wait_for(lambda: time.sleep(0.1) or not jobs.get_job(site, job.id).active, 900)
    assert jobs.get_job(site, job.id).state == "succeeded"
    return time.perf_counter() - start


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
        files = [Source.of("talks.jsonl", texts.as_jsonl(documents))]
        importing = imports.import_files(site, "talks", files, None, ImportSettings())

        def run(name, sweeps):
            wanted = {"corpus": "talks", "lexicon": "words", "by": ("speaker", "epoch")}
            return _seconds(
                site, runs.start_run(site, RunRequest(name=name, max_sweeps=sweeps, **wanted))
            )

        times = []
        for count in (1, 2):
            stack.enter_context(servers.cuelag(settings, "worker", stderr=subprocess.DEVNULL))
            _seconds(site, importing)
            run(f"warm {count}", 400)
            times.append(run(f"timed {count}", 2000))
        assert runs.proportions(site, "timed 1") == runs.proportions(site, "timed 2")
        return times

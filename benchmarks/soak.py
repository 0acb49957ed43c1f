"""Many jobs on workers that keep being killed, and many readers. See docs/deployment.md."""

import argparse
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import numpy as np

from benchmarks.report import table
from cuelag.services.config import Config
from cuelag.services.corpora import corpora
from cuelag.services.jobs import jobs
from cuelag.services.runs import runs
from cuelag.services.site import Site
from cuelag.store.tables import DocumentRow, JobRow, RunRow

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support import servers, steps, team, texts

# Three chains never count as converged, so these runs last for several rounds.
RUNS = [{"seed": seed} for seed in range(4)] + [{"chains": 3, "max_sweeps": 3000}]
DOCUMENTS = 6


def start_jobs(site, number):
    """Imports and runs by turns. Yields each job, with a check of what it made."""
    alone = Site(site.config, foreground=True)
    for kind, settings in enumerate(RUNS):
        steps.make_run(alone, f"undisturbed {kind}", **settings)
    expected = [team.fingerprint(site, f"undisturbed {kind}") for kind in range(len(RUNS))]
    for index in range(number):
        name, kind = f"job {index}", index // 2 % len(RUNS)
        if index % 2:
            job = steps.start_run(site, name, **RUNS[kind])
            yield job, lambda job, kind=kind: team.fingerprint(site, job.target) == expected[kind]
        else:
            files = {"a.jsonl": texts.as_jsonl(texts.campaign(index, DOCUMENTS // 3))}
            job = steps.start_import(site, name, files)
            yield job, lambda job: corpora.get_corpus(site, job.target).document_count == DOCUMENTS


def soak(site, folder, given):
    """The measures of one soak, and whether it passed."""
    steps.stock(site)
    started, chance, kills = list(start_jobs(site, given.jobs)), random.Random(given.seed), 0
    active = JobRow.state.in_(("queued", "running"))
    with team.Crew(site, folder) as crew:
        begun = time.monotonic()
        while team.count(site, JobRow, active) and time.monotonic() - begun < given.patience:
            victim = chance.choice(crew.ready(2))
            time.sleep(chance.uniform(0, 2 * given.pause))
            crew.kill(victim, signal.SIGKILL)
            kills += 1
        seconds, log = time.monotonic() - begun, crew.log()
    now = [(jobs.get_job(site, job.id), check) for job, check in started]
    for job, _ in now:
        if job.error:
            print(f"{job.target}: {job.error}", file=sys.stderr)
    done = [(job, check) for job, check in now if job.state == "succeeded"]
    kinds = Counter(job.kind for job, _ in done)
    surplus = team.count(site, RunRow) - len(RUNS) - kinds["infer"]
    surplus += team.count(site, DocumentRow) - len(texts.campaign()) - DOCUMENTS * kinds["import"]
    assert len(runs.list_runs(site).items) == len(RUNS) + kinds["infer"]
    faults = {
        "Failed": sum(job.state == "failed" for job, _ in now),
        "Lost": sum(job.active for job, _ in now),
        "Doubled": sum(log.count(f"job={job.id} succeeded") > 1 for job, _ in now),
        "Wrong result": sum(not check(job) for job, check in done),
        "Stray rows": surplus + team.batches(site),
    }
    seen = {"Succeeded": len(done), "Kills": kills, "Attempts cut short": log.count("lost its")}
    return seen | faults | {"Seconds": round(seconds)}, not any(faults.values())


def read(site, _, given):
    """Twenty readers of a lone server, while it imports and samples."""
    steps.stock(site)
    steps.make_run(site)
    files = {"many.jsonl": texts.as_jsonl(texts.campaign(2, given.documents // 3))}
    with (
        servers.web_server(team.environment_of(site)) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
        team.readers(client, 20, pause=0.5) as answers,
    ):
        ends = [team.ended(site, steps.start_import(site, "many", files), given.patience)]
        ends.append(team.ended(site, steps.start_run(site, "large", corpus="many"), given.patience))
    statuses, seconds = np.transpose(answers)
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    errors = int(sum(statuses >= 500))
    found = {"Requests": len(answers), "5xx": errors, "Median": f"{median:.0f} ms"}
    passed = not errors and all(job.state == "succeeded" for job in ends)
    return found | {"95th percentile": f"{slow:.0f} ms"}, passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["jobs", "readers"], help="jobs or readers")
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--pause", type=float, default=3, help="Mean seconds before each kill.")
    parser.add_argument("--documents", type=int, default=3000, help="The readers' import.")
    parser.add_argument("--patience", type=float, default=900, help="Seconds until a job is lost.")
    parser.add_argument("--seed", type=int, default=1)
    given, passed = parser.parse_args(), True
    with closing(servers.Postgres()) as postgres:
        for part in given.parts:
            rows = {}
            for database in ("PostgreSQL", "SQLite"):
                with ExitStack() as stack:
                    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                    settings = {"home": folder}
                    if database == "PostgreSQL":
                        settings["database_url"] = postgres.new_database()
                    if part == "jobs":
                        settings["broker_url"] = stack.enter_context(servers.redis_server())
                        settings |= {"lease_seconds": 5, "batch_words": 1}
                    measure = {"jobs": soak, "readers": read}[part]
                    rows[database], sound = measure(Site(Config(**settings)), folder, given)
                    passed &= sound
                    print(database, rows[database], file=sys.stderr)
            header = ["Database", *rows["SQLite"]]
            table(part.title(), header, ([name, *row.values()] for name, row in rows.items()))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

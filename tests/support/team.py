"""Worker processes on a site, and ways to see what they did."""

import hashlib
import io
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice

import numpy as np
from sqlalchemy import func, select

from cuelag.services.jobs import jobs
from cuelag.store import named
from cuelag.store.tables import GroupRow, JobRow, RunRow, SpeechRow
from support import servers


def environment_of(site):
    """The settings with which another process opens the same site."""
    given = site.config.model_dump(exclude_unset=True, exclude_none=True)
    return {f"CUELAG_{name.upper()}": str(value) for name, value in given.items()}


class Crew(ExitStack):
    """Workers of one core each, whose logs go to files in `folder`."""

    def __init__(self, site, folder):
        super().__init__()
        self.site, self.folder, self.logs = site, folder, {}

    def start(self):
        path = self.folder / f"worker-{len(self.logs)}.log"
        environment = environment_of(self.site) | {"CUELAG_THREADS": "1"}
        with path.open("w") as log:
            worker = self.enter_context(servers.cuelag(environment, "worker", stderr=log))
        self.logs[worker] = path
        return worker

    def alive(self):
        return [worker for worker in self.logs if worker.poll() is None]

    def ready(self, count):
        """Just `count` workers, all of which have started."""
        while len(self.alive()) > count:
            self.kill(self.alive()[-1])
        while len(self.alive()) < count:
            self.start()
        servers.wait_for(lambda: all("worker is ready" in self.log(w) for w in self.alive()))
        return self.alive()

    def log(self, worker=None):
        return "".join(self.logs[each].read_text() for each in ([worker] if worker else self.logs))

    def holder(self, job):
        """The id of the batch of a job that began last, and the worker that has it."""
        began = re.compile(rf"job={job.id} batch=(\d+) started")
        found = [(int(batch), w) for w in self.logs for batch in began.findall(self.log(w))]
        return max(found, key=lambda pair: pair[0], default=None)

    def kill(self, worker, number=signal.SIGKILL):
        worker.send_signal(number)
        return worker.wait(40)


def ended(site, job, seconds=90):
    return servers.wait_for(lambda: not (now := jobs.get_job(site, job.id)).active and now, seconds)


def job_row(site, job):
    with site.database.reading() as session:
        return session.get_one(JobRow, job.id)


def count(site, table, *conditions):
    with site.database.reading() as session:
        return session.scalar(select(func.count()).select_from(table).where(*conditions))


def batches(site, *conditions):
    return count(site, JobRow, JobRow.parent_id.is_not(None), *conditions)


def fingerprint(site, name):
    """A digest of a run's draws, summaries and paths."""
    digest = hashlib.sha256()
    with site.database.reading() as session:
        run_id = named.get(session, RunRow, name).id
        groups = select(GroupRow.key, GroupRow.summary, GroupRow.draws).filter_by(run_id=run_id)
        for key, summary, draws in session.execute(groups.order_by(GroupRow.position)):
            digest.update(repr((key, summary)).encode())
            for array in np.load(io.BytesIO(draws)).values():
                digest.update(array.tobytes())
        speeches = select(SpeechRow.cues).filter_by(run_id=run_id).order_by(SpeechRow.position)
        for cues in session.scalars(speeches):
            digest.update(cues)
    return digest.hexdigest()


@contextmanager
def readers(client, number, pause):
    """People who keep reading the run `first`. Yields each answer's (status, seconds)."""
    paths = ["/", "/jobs", "/runs/first", "/corpora/talks", "/api/v1/runs/first/proportions"]
    paths += ["/api/v1/corpora", "/api/v1/corpora/talks/documents?limit=5", "/readyz"]
    answers, over = [], threading.Event()

    def read(start):
        for path in islice(cycle(paths), start, None):
            answer = client.get(path)
            answers.append((answer.status_code, answer.elapsed.total_seconds()))
            if over.wait(pause):
                return

    with ThreadPoolExecutor(number) as pool:
        reading = [pool.submit(read, start) for start in range(number)]
        try:
            yield answers
        finally:
            over.set()
        for reader in reading:
            reader.result()

"""A worker's lease on a job: its right to write that job's results."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cuelag.progress import Progress, silent
from cuelag.services.site import Site
from cuelag.store import Session, jobs
from cuelag.store.database import OUTAGES, cause_of
from cuelag.store.tables import JobRow

_BEAT_SECONDS = 0.4

log = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


def name_in_logs(row: JobRow) -> str:
    """A batch's lines are found under its run's job."""
    return f"job={row.parent_id} batch={row.id}" if row.parent_id else f"job={row.id}"


class Lease:
    """Renews itself while the job runs, and refuses every write once it is lost."""

    def __init__(self, site: Site, row: JobRow, watcher: Progress = silent) -> None:
        self.site, self.id, self.target, self.parameters = site, row.id, row.target, row.parameters
        self.kind, self.attempt, self.foreground = row.kind, row.attempts, row.foreground
        self.name = name_in_logs(row)
        self._token, self._watcher = row.token, watcher
        self._report: dict[str, Any] = {}
        self._over = threading.Event()
        threading.Thread(target=self._beat, daemon=True).start()

    def check(self) -> None:
        """Stop the work if the job is no longer this worker's."""
        if self._over.is_set():
            raise LeaseLostError

    def progress(self, fraction: float, stage: str) -> None:
        """Note how far the job is. This is also where a job stops when its lease is lost."""
        self.check()
        fraction = max(min(float(fraction), 0.999), self._report.get("progress", 0.0))
        self._report = {"progress": round(fraction, 4), "stage": stage}
        self._watcher(fraction, stage)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that commits only while the job is this worker's."""
        with self.site.working() as session:
            self._renew(session)
            yield session
            # A long write must not leave the lease lapsed the moment that it commits.
            jobs.renew(session, self.id, self._token, self.site.config.lease_seconds)

    @contextmanager
    def finishing(self, outcome: dict[str, Any] | None = None) -> Iterator[Session]:
        """The transaction that shows a job's results and marks its success, together."""
        with self.writing() as session:
            yield session
            self._renew(session, outcome=outcome or {}, **jobs.ending("succeeded"))
        log.info("%s succeeded", self.name)

    @contextmanager
    def waiting(self) -> Iterator[Session]:
        """The transaction that queues a job's batches and gives up its lease, together."""
        with self.writing() as session:
            yield session
            session.flush()
            self._renew(session, **jobs.WAITING)
        log.info("%s waits for its batches", self.name)

    def abandon(self, **values: Any) -> None:
        """Drop the job's unfinished writes, and leave its row with `values`."""
        with self.writing() as session:
            self._renew(session, **values)
            jobs.discard_staged(session, self.id)

    def hand_back(self) -> None:
        """Return the job to the queue, without counting the attempt against it."""
        with suppress(LeaseLostError, *OUTAGES):
            self.abandon(**jobs.HANDED_BACK)
            log.info("%s handed back", self.name)
        self.close()

    def close(self) -> None:
        """Stop the heartbeat, and the work at its next report of progress."""
        self._over.set()

    def _renew(self, session: Session, **values: Any) -> None:
        if not jobs.renew(session, self.id, self._token, self.site.config.lease_seconds, **values):
            self._over.set()
            raise LeaseLostError

    def _beat(self) -> None:
        written, last = self._report, time.monotonic()
        while not self._over.wait(min(_BEAT_SECONDS, self.site.config.lease_seconds / 5)):
            report = self._report
            if report == written and time.monotonic() - last < self.site.config.lease_seconds / 10:
                continue
            try:
                with self.site.working() as session:
                    self._renew(session, **report)
                written, last = report, time.monotonic()
            except LeaseLostError:
                return
            except OUTAGES as error:
                log.warning("%s missed a heartbeat: %s", self.name, cause_of(error))

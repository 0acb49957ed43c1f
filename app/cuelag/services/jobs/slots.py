"""How many jobs a worker runs at once, so that a short job never waits for a long one to end.

Nobody knows beforehand how long a job will take. So a worker's oldest `worker_slots` jobs run for
as long as they need, and as many again run on trial. One that outstays its trial goes back to the
queue with its checkpoints, and waits for a slot of the first kind.
"""

import logging
import threading
import time

from cuelag.services.jobs.execution import carry_out, claim, hand_back
from cuelag.services.jobs.lease import Lease
from cuelag.services.site import Site
from cuelag.store import jobs
from cuelag.store.database import OUTAGES, cause_of
from cuelag.store.tables import JobRow

log = logging.getLogger(__name__)


class Slots:
    """The jobs of one worker."""

    def __init__(self, site: Site) -> None:
        self._site, self._size = site, site.config.worker_slots
        self._lock, self._open = threading.Lock(), True
        self._started: dict[Lease, float] = {}

    def is_idle(self) -> bool:
        """Whether the cores are free to help other workers."""
        return self._open and not self._started

    def take(self, job_id: int) -> None:
        """Carry out a job if there is room, and then those that waited for room."""
        lease = self._claim(job_id)
        while lease:
            try:
                carry_out(lease)
            finally:
                with self._lock:
                    del self._started[lease]
            lease = self._claim(None)

    def review(self) -> None:
        """Hand back the jobs that have outstayed their trial."""
        limit = time.monotonic() - self._site.config.short_job_seconds
        for lease, started in list(self._started.items())[self._size :]:
            if started < limit:
                lease.hand_back(is_long=True)

    def close(self) -> None:
        """Take no more jobs, and hand back those that are running."""
        self._open = False
        with self._lock:
            hand_back()

    def _claim(self, job_id: int | None) -> Lease | None:
        """That job or, given none, the oldest that fits."""
        with self._lock:
            if not self._open or len(self._started) >= 2 * self._size:
                return None
            try:
                lease = claim(self._site, job_id, self._fits())
            except OUTAGES as error:
                log.warning("job=%s could not be claimed: %s", job_id or "any", cause_of(error))
                return None
            if lease:
                self._started[lease] = time.monotonic()
            return lease

    def _fits(self) -> list[jobs.Condition]:
        conditions: list[jobs.Condition] = [JobRow.foreground.is_(False)]
        if len(self._started) >= self._size:
            conditions.append(JobRow.is_long.is_(False))
        # Last attempts are kept apart, so a job that kills its worker takes no other down with it.
        if any(lease.attempt >= jobs.MAX_ATTEMPTS for lease in self._started):
            conditions.append(JobRow.attempts < jobs.MAX_ATTEMPTS - 1)
        return conditions

"""Lending a worker's idle cores to the runs of other workers."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from cuelag.clip.sampler import perform
from cuelag.kernels import in_threads, thread_count
from cuelag.services.jobs.bundling import release
from cuelag.services.site import HELP_TASK, Site
from cuelag.store import bundles, codec
from cuelag.store.database import OUTAGES, cause_of
from cuelag.store.tables import BundleRow

_REMEMBER_SECONDS = 30

log = logging.getLogger(__name__)


class Helper:
    """Takes bundles on offer, one for each core, for as long as its worker `is_idle`."""

    def __init__(self, site: Site, is_idle: Callable[[], bool]) -> None:
        self._site, self._is_idle = site, is_idle
        self._lock, self._calls, self._working = threading.Lock(), 0, 0
        self._blocks: dict[str, Any] = {}
        self._job_id, self._helped_at = 0, 0.0

    def answer(self) -> None:
        """Answer a call for help, with every core that is not yet helping."""
        with self._lock:
            self._calls += 1
            spare, self._working = thread_count() - self._working, thread_count()
        list(in_threads(lambda _: self._lend_a_core(), range(spare)))

    def review(self) -> None:
        """Repeat a call that was lost, or that came while this worker was busy or away."""
        if time.monotonic() - self._helped_at > _REMEMBER_SECONDS:
            self._blocks = {}
        if self._is_idle() and not self._working:
            with self._site.database.reading() as session:
                wanted = bundles.on_offer(release()).with_only_columns(BundleRow.job_id)
                job_id = session.scalar(wanted)
            if job_id:
                self._site.publish(job_id, HELP_TASK)

    def _lend_a_core(self) -> None:
        while True:
            heard = self._calls
            try:
                self._take_bundles()
            except OUTAGES as error:
                log.warning("job=%s lost a helper's bundle: %s", self._job_id, cause_of(error))
            except Exception:
                # The job's own worker will do this bundle, and fail the job if the fault is real.
                log.exception("job=%s has a bundle that failed in a helper", self._job_id)
            with self._lock:
                if heard == self._calls:
                    self._working -= 1
                    return

    def _take_bundles(self) -> None:
        done: tuple[int, bytes] | None = None
        while done or self._is_idle():
            with self._site.working() as session:
                if done:
                    bundles.deliver(session, *done)
                row = bundles.take(session, release()) if self._is_idle() else None
            if row is None:
                return
            done = self._perform(*row)

    def _perform(self, bundle_id: int, job_id: int, data: bytes) -> tuple[int, bytes] | None:
        """A bundle's outcomes, unless its job has just ended."""
        if job_id != self._job_id:
            log.info("job=%s is helped by this worker", job_id)
            self._blocks = {}
        self._job_id, self._helped_at = job_id, time.monotonic()
        tasks, blocks = codec.decode(data), self._blocks
        if missing := {task.block for task in tasks} - blocks.keys():
            with self._site.database.reading() as session:
                found = bundles.get_inputs(session, job_id, missing)
            if len(found) < len(missing):
                return None
            blocks.update({key: codec.decode(block) for key, block in found.items()})
        outcomes = [perform(task._replace(block=blocks[task.block])) for task in tasks]
        return bundle_id, codec.encode(outcomes)

"""The executor of a stored run: its own cores, idle workers' cores, and its checkpoints.

The job's worker goes through a round's bundles, and does each that no helper has taken. If a
helper is late, it does that one's bundle too. So it never depends on a helper or a message.
"""

import hashlib
import logging
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cuelag.clip.sampler import Outcome, Task, perform
from cuelag.kernels import in_threads, thread_count
from cuelag.services.jobs.bundling import Bundle, cut, release
from cuelag.services.jobs.checkpoints import Checkpoints
from cuelag.services.jobs.lease import Lease
from cuelag.services.site import HELP_TASK
from cuelag.store import bundles, codec
from cuelag.store.database import batches

# The least that is worth a thread, a claim in the database, and a call for help.
_THREAD_SECONDS, _CLAIM_SECONDS, _CALL_SECONDS = 0.005, 0.03, 0.1
_GRACE_SECONDS = 1.5

log = logging.getLogger(__name__)


class Spreader:
    """An `Executor` for one attempt at a job."""

    def __init__(self, lease: Lease) -> None:
        self._lease, self._site, self._checkpoints = lease, lease.site, Checkpoints(lease)
        self._has_helpers = bool(self._site.config.broker_url) and not self._site.foreground
        self._block_keys: dict[int, tuple[str, Any]] = {}
        self._offered: set[str] = set()
        self._pace = 1.0

    def __call__(self, tasks: Iterable[Task]) -> Iterator[Outcome]:
        stored, cores = self._checkpoints.stored, thread_count()
        least = _CLAIM_SECONDS if self._has_helpers else _THREAD_SECONDS
        planned = cut(list(tasks), stored, cores, least)
        spare = [bundle for bundle in planned if bundle.key not in stored][cores:]
        if self._has_helpers and sum(bundle.seconds for bundle in spare) >= _CALL_SECONDS:
            self._offer(spare)
        early: dict[int, list[Outcome]] = {}
        position = 0
        for bundle, outcomes in self._gather(planned):
            early[bundle.start] = outcomes
            while ready := early.pop(position, None):
                position += len(ready)
                yield from ready

    def _gather(self, planned: Sequence[Bundle]) -> Iterator[tuple[Bundle, list[Outcome]]]:
        """Every bundle's outcomes. Those of helpers are read while our own cores still work."""
        awaited: list[Bundle] = []
        for bundle, outcomes in zip(planned, in_threads(self._attempt, planned), strict=True):
            if outcomes:
                self._checkpoints.add(bundle.key, outcomes)
                yield bundle, outcomes
            else:
                awaited.append(bundle)
            if outcomes or bundle.key in self._checkpoints.stored:
                yield from self._collect(awaited)
        idle_since = time.monotonic()
        yield from self._collect(awaited)
        while awaited:
            self._lease.check()
            waited = time.monotonic() - idle_since
            if waited > _GRACE_SECONDS + 3 * self._pace * max(b.seconds for b in awaited):
                break
            time.sleep(min(0.004 + waited / 10, 0.2))
            yield from self._collect(awaited)
        for bundle, outcomes in zip(awaited, in_threads(self._perform, awaited), strict=True):
            log.info("job=%s redid the bundle of a late helper", self._lease.id)
            self._checkpoints.drop(bundle.key)
            self._checkpoints.add(bundle.key, outcomes)
            yield bundle, outcomes

    def _collect(self, awaited: list[Bundle]) -> Iterator[tuple[Bundle, list[Outcome]]]:
        """Take from `awaited` those that are done."""
        for bundle in list(awaited):
            if outcomes := self._checkpoints.fetch(bundle.key):
                awaited[:] = [other for other in awaited if other is not bundle]
                yield bundle, outcomes

    def _attempt(self, bundle: Bundle) -> list[Outcome] | None:
        """Do a bundle, unless it is stored or a helper has it."""
        self._lease.check()
        if bundle.key in self._checkpoints.stored:
            return None
        if bundle.key in self._offered:
            with self._site.working() as session:
                if not bundles.take_back(session, self._lease.id, bundle.key):
                    return None
        return self._perform(bundle)

    def _perform(self, bundle: Bundle) -> list[Outcome]:
        started = time.monotonic()
        outcomes = list(map(perform, bundle.tasks))
        self._pace = (self._pace + (time.monotonic() - started) / bundle.seconds) / 2
        return outcomes

    def _offer(self, spare: Sequence[Bundle]) -> None:
        for batch in batches(map(self._pack, spare), _size):
            tasks = {key: data for key, data, _ in batch}
            blocks = {key: data for _, _, new in batch for key, data in new.items()}
            with self._lease.writing() as session:
                bundles.put_inputs(session, self._lease.id, blocks)
                bundles.offer(session, self._lease.id, release(), tasks)
            self._offered.update(tasks)
            # A broker that is down takes seconds to say so, and the run need not wait for that.
            call = (self._lease.id, HELP_TASK)
            threading.Thread(target=self._site.publish, args=call, daemon=True).start()

    def _pack(self, bundle: Bundle) -> tuple[str, bytes, dict[str, bytes]]:
        """A bundle's key, its tasks, and its new blocks. Blocks are large, so each is sent once."""
        new, tasks = {}, []
        for task in bundle.tasks:
            if id(task.block) not in self._block_keys:
                key = hashlib.sha256(data := codec.encode(task.block)).hexdigest()
                self._block_keys[id(task.block)] = key, task.block  # Its id must not be reused.
                if key not in self._checkpoints.inputs:
                    self._checkpoints.inputs.add(key)
                    new[key] = data
            reference: Any = self._block_keys[id(task.block)][0]
            tasks.append(task._replace(block=reference))
        return bundle.key, codec.encode(tasks), new


def _size(packed: tuple[str, bytes, dict[str, bytes]]) -> int:
    return len(packed[1]) + sum(map(len, packed[2].values()))

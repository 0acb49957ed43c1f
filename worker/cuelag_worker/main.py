"""A worker process."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from cuelag.services.jobs.execution import hand_back
from cuelag.services.logs import configure_logging
from cuelag.services.runs.compiling import compile_once
from cuelag.services.site import Site
from cuelag_worker.sweeper import keep_sweeping
from cuelag_worker.tasks import register

_HAND_BACK_SECONDS = 8

log = logging.getLogger(__name__)


def work() -> None:
    """Take tasks until a signal comes or the parent process ends. Then hand the jobs back."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    configure_logging()
    site = Site()
    worker = register(site, stopping).WorkController(
        pool="threads",
        concurrency=site.config.worker_slots,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    consumer = _in_background(worker.start)
    sweeper = _in_background(keep_sweeping, site, stopping)
    _in_background(compile_once)
    log.info("A worker is ready, with %s slots.", site.config.worker_slots)
    parent = multiprocessing.parent_process()
    needed: list[Any] = [consumer, sweeper, *([parent] if parent else [])]
    while not stopping.wait(0.2) and all(part.is_alive() for part in needed):
        pass
    # If the database is away, the leases will lapse, which comes to the same.
    _in_background(hand_back).join(_HAND_BACK_SECONDS)
    # Kernels cannot be interrupted, and nothing that they could still write would be accepted.
    os._exit(0 if stopping.is_set() else 1)


def _in_background(action: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=action, args=arguments, daemon=True)
    thread.start()
    return thread

"""A worker process."""

import logging
import multiprocessing
import os
import signal
import threading

from cuelag.services.execution import hand_back
from cuelag.services.logs import configure_logging
from cuelag.services.site import Site
from cuelag_worker.sweeper import keep_sweeping
from cuelag_worker.tasks import register

log = logging.getLogger(__name__)


def work() -> None:
    """Take tasks until a signal comes or the parent process ends. Then hand the jobs back."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    configure_logging()
    site = Site()
    worker = register(site).WorkController(
        pool="threads",
        concurrency=site.config.worker_slots,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    consumer = threading.Thread(target=worker.start, daemon=True)
    consumer.start()
    threading.Thread(target=keep_sweeping, args=(site, stopping), daemon=True).start()
    log.info("A worker is ready, with %s slots.", site.config.worker_slots)
    parent = multiprocessing.parent_process()
    while not stopping.wait(0.2) and consumer.is_alive() and (not parent or parent.is_alive()):
        pass
    hand_back()
    # Kernels cannot be interrupted, and nothing that they could still write would be accepted.
    os._exit(0 if consumer.is_alive() else 1)

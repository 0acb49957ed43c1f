"""The worker that `cuelag serve` keeps as a child process when there is no broker."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


def _work() -> None:
    from cuelag_worker.main import work  # The server itself has no use for Celery.

    work()


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Keep a worker alive while the block runs."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            child = multiprocessing.get_context("spawn").Process(target=_work, daemon=True)
            child.start()
            while child.is_alive() and not stopping.wait(0.2):
                pass
            child.terminate()
            child.join(10)
            if not stopping.wait(1.0):
                log.warning("The worker ended with status %s. Starting another.", child.exitcode)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()

"""Whether a server or a worker can do its work."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from cuelag.errors import CuelagError
from cuelag.services.site import Site
from cuelag.store.database import OUTAGES
from cuelag.store.migrate import current_revision, revisions

T = TypeVar("T")

# A server that is frozen keeps its connections open, so only a deadline can tell.
ANSWER_SECONDS = 5
# Opening a site may apply migrations.
OPENING_SECONDS = 15

log = logging.getLogger(__name__)


def faults(site: Site) -> list[str]:
    """What is wrong, in words that are safe to show without a login. The log has the details."""

    def revision() -> str | None:
        with site.database.engine.connect() as connection:
            return current_revision(connection)

    def connect_to_broker() -> None:
        with site.broker() as broker:
            broker.connect()

    found = []
    try:
        if _within(ANSWER_SECONDS, revision) != revisions()[-1]:
            found.append("The database belongs to another release of cuelag.")
    except OUTAGES as error:
        log.warning("The database cannot be reached: %s", error)
        found.append("The database cannot be reached.")
    if site.config.broker_url:
        try:
            _within(ANSWER_SECONDS, connect_to_broker)
        except Exception as error:  # Each transport has errors of its own.
            log.warning("The broker cannot be reached: %s", error)
            found.append("The broker cannot be reached.")
    return found


def check_site() -> None:
    """Open this process's site, and raise if it cannot do its work."""
    try:
        site = _within(OPENING_SECONDS, Site)
    except TimeoutError as error:
        raise CuelagError(f"The database cannot be opened: {error}") from error
    if found := faults(site):
        raise CuelagError(" ".join(found))


def _within(seconds: float, action: Callable[[], T]) -> T:
    """What `action` returns, or a TimeoutError. An executor's thread would keep the process."""
    outcome: Future[T] = Future()

    def act() -> None:
        try:
            outcome.set_result(action())
        except BaseException as error:
            outcome.set_exception(error)

    (thread := threading.Thread(target=act, daemon=True)).start()
    thread.join(seconds)
    if not outcome.done():
        raise TimeoutError(f"it gave no answer in {seconds:g} seconds.")
    return outcome.result()

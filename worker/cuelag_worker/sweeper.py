"""What makes up for dead workers and lost messages. Every worker runs one."""

import logging
import threading
import time

from cuelag.services.jobs.jobs import announce, tidy
from cuelag.services.site import OUTAGES, Site, cause_of

_TIDY_SECONDS = 600

log = logging.getLogger(__name__)


def keep_sweeping(site: Site, stopping: threading.Event) -> None:
    """With no broker, this is also how a worker hears of new jobs, so it looks more often."""
    tidied = -float("inf")
    while not stopping.wait(0.5 if site.config.broker_url else 0.1):
        try:
            announce(site)
            if time.monotonic() - tidied > _TIDY_SECONDS:
                tidy(site)
                tidied = time.monotonic()
        except OUTAGES as error:
            log.warning("The sweeper cannot reach the database: %s", cause_of(error))
            stopping.wait(1.0)

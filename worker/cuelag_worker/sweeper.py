"""What makes up for dead workers and lost messages. Every worker runs one."""

import logging
import threading
import time

from sqlalchemy.exc import DBAPIError

from cuelag.services.jobs import expire_uploads, sweep
from cuelag.services.site import Site

_EXPIRY_SECONDS = 600

log = logging.getLogger(__name__)


def keep_sweeping(site: Site, stopping: threading.Event) -> None:
    """With no broker, this is also how a worker hears of new jobs, so it looks more often."""
    expired = -float("inf")
    while not stopping.wait(1.0 if site.config.broker_url else 0.1):
        try:
            for job_id in sweep(site):
                site.publish(job_id)
            if time.monotonic() - expired > _EXPIRY_SECONDS:
                expire_uploads(site)
                expired = time.monotonic()
        except (DBAPIError, OSError) as error:
            log.warning("The sweeper cannot reach the database: %s", error)
            stopping.wait(1.0)

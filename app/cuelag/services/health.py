"""Whether a server or a worker can do its work."""

import logging

from cuelag.services.site import Site
from cuelag.store.database import OUTAGES
from cuelag.store.migrate import current_revision, revisions

log = logging.getLogger(__name__)


def faults(site: Site) -> list[str]:
    """What is wrong, in words that are safe to show without a login. The log has the details."""
    found = []
    try:
        with site.database.engine.connect() as connection:
            if current_revision(connection) != revisions()[-1]:
                found.append("The database belongs to another release of cuelag.")
    except OUTAGES as error:
        log.warning("The database cannot be reached: %s", error)
        found.append("The database cannot be reached.")
    if site.config.broker_url:
        try:
            with site.broker() as broker:
                broker.connect()
        except Exception as error:  # Each transport has errors of its own.
            log.warning("The broker cannot be reached: %s", error)
            found.append("The broker cannot be reached.")
    return found

"""The log of a server or a worker."""

import logging


def configure_logging() -> None:
    """Our own lines, and the warnings of the libraries, on standard error."""
    logging.basicConfig(
        level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s %(message)s"
    )
    for name in ("cuelag", "cuelag_worker"):
        logging.getLogger(name).setLevel(logging.INFO)
    # After an outage, the pool gives a traceback for each dead connection that it closes.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
